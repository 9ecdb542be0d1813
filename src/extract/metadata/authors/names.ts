// Reads the names in a byline.
import { collapse } from "../../../html/tree.ts";
import { BEYOND_ASCII_WORDS } from "../../words.ts";

const BY_WORDS = String.raw`(?:(?:written|posted|published|story|words|text|reported|escrito|publié|geschrieben|verfasst|veröffentlicht)\s+)?(?:by|von|vom|par|por|door|av|af|di|od)|thread starter`;
const AUTHOR_LABEL = String.raw`(?:authors?|contributors?|autor(?:in|en|a)?(?:/autor)?|auteur(?:e|s)?|autore|text|texte|tekst|автор|作者|记者|文)\s*[:：/]`;
/** Words that announce a name, such as "by" or "Author:", anywhere in a line. */
export const ANNOUNCEMENT = new RegExp(
  String.raw`(?:^|[\s|·•,(—–-])(?:(?:${BY_WORDS})[\s:]+|${AUTHOR_LABEL}\s*)`,
  "iu",
);

export const opensWithAnnouncement = (line: string) => ANNOUNCEMENT.exec(line)?.index === 0;

/** All the announcing words at the start of a byline. */
const OPENING = new RegExp(
  String.raw`^(?:(?:${BY_WORDS})[\s:]+|${AUTHOR_LABEL}\s*|(?:about the )?(?:author|autor)\s+|about\s+)+`,
  "iu",
);
/** A byline may begin with its date, whose month is no name. */
const OPENING_DATE =
  /^(?:\p{L}{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}|\d\d?\.? \p{L}{3,9}\.?,? \d{4}|\d{1,4}[./-]\d\d?[./-]\d{2,4})[\s|·•,—–-]*/u;
/** A label that announces something other than the author. */
const OTHER_LABEL = /^(?:photos?|fotos?|images?|bild|source|quelle|tags?|category|categories|date|datum):/i;
/** Where a byline goes on to a date, a job title or a place. */
const AFTER_NAME =
  /\s(?:on|am|le|in|at|for|[-–—])\s|\s*(?:[|·•:\n]|<|\((?!\p{Lu}\p{Ll}+\) \p{Lu}))|\.?\s(?:last updated|updated|published|posted|reviewed|edited|aktualisiert|follow)\b|[\s,]+(?:\p{L}{3,9}\.? \d{1,2}(?:st|nd|rd|th)?,|\d)/iu;
const BETWEEN_NAMES = /\s*(?:[,;、&]|\s(?:[Aa]nd|und|et|y|\/)\s)\s*/;
const NOT_A_NAME =
  /https?:|www\.|@|\/|^(?:admin|administrator|authors?|unknown|by|von|par|por|null|written by|\d+ min\w* read|undefined|share|twitter|facebook|email(?: this)?|follow|folgen|blog|article|people|team|(?:\w+ )?(?:log ?in|sign ?(?:in|up))|(?:view |my )?profile)$/i;
/** All that is left of a byline that has a date and no name. */
const DATE_LABEL =
  /^(?:last )?(?:published|posted|updated|modified|created|written|submitted|on|veröffentlicht|aktualisiert|publié|mis à jour|publicad[oa]|pubblicato|gepubliceerd|geplaatst|opublikowano|опубликовано|发布于|投稿日)(?: (?:on|at|in|am|le|el|em|il|op))?$/i;
const JOB_WORDS =
  /\s*\b(?:senior|staff|chief|managing|contributing|associate|executive|editor|writer|reporter|correspondent|contributor|expert|founder|director|manager|ceo|head of|sr\. \w+|attorney|specialist|president|analyst|engineer|consultant|redakteur(?:in)?)\b.*/i;
/** Words in lower case that a name may have, such as "van". */
const NAME_PARTICLE =
  /^(?:v[ao]n|d[aeiou]s?|de[lnr]|della|l[aeo]s?|[ae]l|bint?|ibn|te[nr]|zu|of|the|staff|team|\S+-\p{Lu}\S+|d['’]\S+)$/u;
const MAX_NAME_WORDS = 6;
const MAX_NAME_CHARS = 60;
const MAX_BYLINE_CHARS = 500;
const TWO_LETTERS = /\p{L}.*\p{L}/u;

/** Takes the job off "Ann Lee Senior Editor". "Staff Reporter" has no name before the job, and is the byline itself. */
function withoutJob(entry: string): string {
  const name = entry.replace(JOB_WORDS, "");
  return name.includes(" ") ? name : entry;
}

/** In "Ann Lee, Bo Chen, Reporter, Daily Planet" the names end at the job, since the employer comes after it. */
function entriesBeforeJob([first = "", ...others]: string[]): string[] {
  const end = others.findIndex((entry) => entry === "" || JOB_WORDS.test(entry));
  return [withoutJob(first), ...(end < 0 ? others : others.slice(0, end))];
}

function mayBeName(text: string): boolean {
  const fits = TWO_LETTERS.test(text) && text.length <= MAX_NAME_CHARS && text.split(" ").length <= MAX_NAME_WORDS;
  return fits && !NOT_A_NAME.test(text) && !DATE_LABEL.test(text);
}

/** "By Ann Lee and Bo Chen on 5 March" gives "Ann Lee" and "Bo Chen". */
export function namesIn(byline: string): string[] {
  if (/^\s*https?:/i.test(byline)) return [];
  const afterOpening = byline.trim().slice(0, MAX_BYLINE_CHARS).replace(OPENING, "");
  if (OTHER_LABEL.test(afterOpening)) return [];
  const fromFirstName = afterOpening.replace(OPENING_DATE, "").replace(OPENING, "");
  const [list = ""] = fromFirstName.split(AFTER_NAME, 1);
  return entriesBeforeJob(collapse(list).split(BETWEEN_NAMES)).filter(mayBeName);
}

const personPattern = (capital: string, letter: string) => {
  const word = `${capital}[${letter}'’.-]*`;
  return new RegExp(`^${word}(?: (?:${word}|van|von|de|der|den|da|di|del|la|le|al|bin)){1,3}$`, "u");
};
const PERSON = personPattern(String.raw`\p{Lu}`, String.raw`\p{L}`);
const ASCII_PERSON = personPattern("[A-Z]", "A-Za-z");

/** Two to four capitalised words, with the particles that surnames have. */
export const isPerson = (text: string) => (BEYOND_ASCII_WORDS.test(text) ? PERSON : ASCII_PERSON).test(text);

/** The address of a page about a person. */
export const PROFILE_PATH =
  /\/(?:authors?|autor(?:en|es)?|auteurs?|by|profiles?|people|staff|team|contributors?|writers?|journalists?|users?|members?|u)\/[^/]|\/@\w/i;

/** A person's or a newsroom's name, a user's handle, or a name in a script without capitals. */
export function isNameLike(name: string): boolean {
  const words = name.split(" ");
  return words.length === 1 || words.every((word) => !/^\p{Ll}/u.test(word) || NAME_PARTICLE.test(word));
}
