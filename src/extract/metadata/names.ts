// Reads the names in a byline.
import { collapse } from "../../html/tree.ts";

const BY_WORDS = String.raw`(?:(?:written|posted|published|story|words|text|reported|escrito|publié|geschrieben|verfasst|veröffentlicht)\s+)?(?:by|von|vom|par|por|door|av|af|di|od)|thread starter`;
const AUTHOR_LABEL = String.raw`(?:authors?|contributors?|autor(?:in|en|a)?(?:/autor)?|auteur(?:e|s)?|autore|text|texte|tekst|автор|作者|记者|文)\s*[:：/]`;
/** What announces a name, anywhere in a line. */
export const ANNOUNCEMENT = new RegExp(
  String.raw`(?:^|[\s|·•,(—–-])(?:(?:${BY_WORDS})[\s:]+|${AUTHOR_LABEL}\s*)`,
  "iu",
);
const OPENING = new RegExp(
  String.raw`^(?:(?:${BY_WORDS})[\s:]+|${AUTHOR_LABEL}\s*|(?:about the )?(?:author|autor)\s+|about\s+)+`,
  "iu",
);
/** A byline may begin with its date, whose month is no name. */
const OPENING_DATE =
  /^(?:\p{L}{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}|\d\d?\.? \p{L}{3,9}\.?,? \d{4}|\d{1,4}[./-]\d\d?[./-]\d{2,4})[\s|·•,—–-]*/u;
/** A label that announces something else than the author. */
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
const NAME_PARTICLE =
  /^(?:v[ao]n|d[aeiou]s?|de[lnr]|della|l[aeo]s?|[ae]l|bint?|ibn|te[nr]|zu|of|the|staff|team|\S+-\p{Lu}\S+|d['’]\S+)$/u;
const MAX_NAME_WORDS = 6;
const MAX_NAME_CHARS = 60;

function withoutJob(name: string, index: number): string {
  const bare = name.replace(JOB_WORDS, "");
  // "Staff Reporter" alone is the byline, but after a name it is that person's job.
  if (index > 0) return bare === name ? name : "";
  return bare.includes(" ") ? bare : name;
}

export function namesIn(byline: string): string[] {
  if (/^\s*https?:/i.test(byline)) return [];
  const start = byline.trim().slice(0, 500).replace(OPENING, "");
  if (OTHER_LABEL.test(start)) return [];
  const names = start.replace(OPENING_DATE, "").replace(OPENING, "").split(AFTER_NAME, 1)[0] ?? "";
  const listed = collapse(names).split(BETWEEN_NAMES).map(withoutJob);
  // After a job title comes the employer.
  return (listed.includes("") ? listed.slice(0, listed.indexOf("", 1) >>> 0) : listed).filter(
    (name) =>
      /\p{L}.*\p{L}/u.test(name) &&
      name.length <= MAX_NAME_CHARS &&
      name.split(" ").length <= MAX_NAME_WORDS &&
      !NOT_A_NAME.test(name) &&
      !DATE_LABEL.test(name),
  );
}

/** Two to four capitalised words, with the particles that surnames have. */
export const PERSON = /^\p{Lu}[\p{L}'’.-]*(?: (?:\p{Lu}[\p{L}'’.-]*|van|von|de|der|den|da|di|del|la|le|al|bin)){1,3}$/u;

/** The address of a page about a person. */
export const PROFILE_PATH =
  /\/(?:authors?|autor(?:en|es)?|auteurs?|by|profiles?|people|staff|team|contributors?|writers?|journalists?|users?|members?|u)\/[^/]|\/@\w/i;

/** A person's or a newsroom's name, a user's handle, or a name in a script without capitals. */
export function isNameLike(name: string): boolean {
  const words = name.split(" ");
  return words.length === 1 || words.every((word) => !/^\p{Ll}/u.test(word) || NAME_PARTICLE.test(word));
}
