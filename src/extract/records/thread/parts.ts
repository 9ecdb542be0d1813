// The names that forum programs give to the parts of a post.
import type { Element } from "domhandler";
import { classesOf } from "../../../html/tree.ts";

/** Such a class tells what an element has or how it looks, and not what it is. */
const STATE_CLASS = /(?:^|\s)(?:has|no|not|with|without|is|js|show|hide|can|text|justify|align)[-_A-Z]\S*/g;
const MAX_NAMING_CHARS = 300;

/** Names as lower-case words: `postBody` and `post_body` are both "post body". */
function wordsOf(names: string): string {
  return names
    .slice(0, MAX_NAMING_CHARS)
    .replace(STATE_CLASS, "")
    .replace(/(?<=[a-z])(?=[A-Z])/g, " ")
    .toLowerCase()
    .replace(/[^a-z]+/g, " ");
}

/** What an element is called besides its classes. Most elements have only classes, and then this is undefined. */
export function otherNamesOf({ attribs }: Element): string | undefined {
  const { id = "", itemprop = "", "data-role": role = "", "data-testid": testId = "" } = attribs;
  return id || itemprop || role || testId ? `${itemprop} ${role} ${testId} ${id}` : undefined;
}

const NO_OTHER_NAMES = "   ";

export function namingOf(classes: string, otherNames?: string): string {
  return classes || otherNames ? wordsOf(`${otherNames ?? NO_OTHER_NAMES} ${classes}`) : "";
}

const BODY =
  /\b(?:post|message|msg|comment|reply|answer|question|topic|posting|rich|user) ?(?:body|text|content|message|msg|copy)\b/;
const TEXT = /body|text|content|message|msg|prose|markdown|cooked/;
const QUOTE = /(?<!select |multi |to )\b(?:quote(?:d|box|main|title|top|header)?|zitat|citation)\b/;
const SIGNATURE = /signatur|\b(?:sig|sign|usersig)\b/;
const EDIT_NOTE = /\b(?:last ?edit(?:ed)?|edited|edit ?(?:note|time|info|reason|by)|modified|pstatus)\b/;
const CONTROLS =
  /\b(?:reactions?|likes?|thanks|votes?|voting|share|sharing|toolbar|buttons?|btn|actions|action ?bar|controls|dropdown|expand link|ads?|advert\w*|adsbygoogle)\b/;

const MARGIN_TAGS = new Set(["nav", "aside", "footer", "dialog"]);
const MARGIN =
  /\b(?:side ?bar|footer|cookies?|consent|modal|related|similar|recommend\w*|breadcrumbs?|alert|notices?)\b|^ *side *$/;

const AUTHOR =
  /\b(?:author|user ?name|nick(?:name)?|poster|creator|byline|display name|member ?name|pseudo|autor|auteur|authi)\b|bigusername/;
const USER_DETAIL =
  /\b(?:rank|title|group|role|badges?|status|count|stats?|location|reputation|level|mention|avatar|label|flair|\w*crumbs?|icon|online|date|time)\b/;

const TITLE = /(?:forum|topic|thread|node) ?title|subject/;

/** What an element's names call it. */
export interface NamedParts {
  /** The names as lower-case words. */
  words: string;
  isBody: boolean;
  isText: boolean;
  isQuote: boolean;
  isSignature: boolean;
  /** What the program adds to a post: a note of the last edit, buttons, reactions or an advertisement. */
  isControl: boolean;
  isMargin: boolean;
  isAuthor: boolean;
  /** Something that stands beside a user's name, such as a rank. */
  isUserDetail: boolean;
  isTitle: boolean;
}

export function namedPartsOf(words: string): NamedParts {
  return {
    words,
    isBody: BODY.test(words),
    isText: TEXT.test(words),
    isQuote: QUOTE.test(words),
    isSignature: SIGNATURE.test(words),
    isControl: EDIT_NOTE.test(words) || CONTROLS.test(words),
    isMargin: MARGIN.test(words),
    isAuthor: AUTHOR.test(words),
    isUserDetail: USER_DETAIL.test(words),
    isTitle: TITLE.test(words),
  };
}

export function isDeclaredBody({ attribs }: Element): boolean {
  const { itemprop } = attribs;
  return itemprop !== undefined && /(?:^|\s)(?:text|commentText|articleBody)(?:\s|$)/.test(itemprop);
}

/** Some programs set the whole body of a post in a `blockquote`. */
export function isQuote({ name }: Element, named: NamedParts): boolean {
  return !named.isBody && (name === "blockquote" || named.isQuote);
}

const EDIT_OPENING =
  /^\W*(?:last edit|edited\b|zuletzt (?:bearbeitet|geändert)|dernière (?:modification|édition)|modifié par|本帖最后由)/i;

export const opensEditNote = (text: string) => EDIT_OPENING.test(text);

/** What stands around a thread, such as a sidebar. A later class, or a modifier, only says that an element has one. */
export function isMargin(element: Element, named: NamedParts): boolean {
  if (MARGIN_TAGS.has(element.name)) return true;
  if (!named.isMargin) return false;
  const [ownClass = ""] = classesOf(element);
  return MARGIN.test(wordsOf(`${element.attribs.id ?? ""} ${ownClass.replace(/--.*/, "")}`));
}
