// Finds where a page says when something was written, whether or not that tells the day.
import type { Element } from "domhandler";
import { findDate } from "../../metadata/date-text/find-date.ts";
import { BEYOND_ASCII_WORDS, inSmallLetters } from "../../words.ts";
import type { NamedParts } from "./parts.ts";

/** No line that only dates a post is longer. */
const MAX_STAMP_CHARS = 90;

const MONTH = String.raw`(?:jan|feb|f[ée]v|m[aä]r|a[pvb]r|ma[iy]|ju[nli]|au?g|ao[uû]|se[pt]|o[ck]t|nov|d[eéi][cz]|ene|gen|giu|lug|ott)\p{L}{0,6}\.?`;
const NEAR_DAYS = "today|yesterday|heute|gestern|hier|aujourd'hui|hoy|ayer|oggi|ieri|сегодня|вчера|just now";
const FORMS = [
  String.raw`\d{4} ?[-/.年년] ?\d\d? ?[-/.月월] ?\d`,
  String.raw`(?<![\d.])\d\d?([-/.]) ?\d\d?\1 ?(?:\d\d){1,2}(?![\d.])`,
  String.raw`\d(?:st|nd|rd|th|\.)?[ -](?:de )?${MONTH}(?!\p{L})`,
  String.raw`(?<!\p{L})${MONTH} '?\d`,
  String.raw`\d\.? \p{L}{3,12}\.?,? (?:19|20)\d\d`,
  String.raw`(?:19|20)\d\d\. \p{L}{3,12}\.? \d|\d tháng \d`,
  String.raw`\d:\d\d(?::\d\d)? ?(?:[ap]m|uhr)?$`,
  String.raw`(?:\d ?|\ban? )\p{L}{1,8}\.? (?:ago|fa|geleden|sedan|назад|temu|önce)(?!\p{L})`,
  String.raw`\b(?:vor|il y a|hace|há) (?:\d+|eine[mr]|une?) \p{L}`,
  String.raw`^(?:${NEAR_DAYS})(?:$|,| at| um| à| \d)`,
  String.raw`^\d\d? ?(?:[hdwy]|mo|yr|min)s?$`,
  String.raw`(?:分钟|小时|[天周月年])前|^[昨前今]天|\d月\d\d?日`,
];
/** For text in small letters. With the `i` flag, the class of all letters is slow to compile. */
const STAMP = new RegExp(FORMS.join("|"), "u");
/** Each of `FORMS` has a digit, an article, or a word of its own. */
const MAY_BE_STAMP = new RegExp(String.raw`\d|\b(?:an?|eine[mr]|une?) |^(?:${NEAR_DAYS})|[前天]`, "i");
const OTHER_SCRIPT = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Thai}\p{Script=Devanagari}\p{Script=Bengali}]/u;
const MAX_WORDS_BESIDE_STAMP = 9;

/** Whether the text is a date or an age such as "3 days ago", with few words around it. */
export function isStamp(text: string): boolean {
  if (text.length > MAX_STAMP_CHARS) return false;
  const hasForm = MAY_BE_STAMP.test(text) && STAMP.test(inSmallLetters(text));
  // The date reader knows other calendars and numerals, but is too slow to be asked about every line.
  if (!hasForm && !(BEYOND_ASCII_WORDS.test(text) && OTHER_SCRIPT.test(text) && findDate(text))) return false;
  return (text.match(/\p{L}{2,}/gu)?.length ?? 0) <= MAX_WORDS_BESIDE_STAMP;
}

const MAX_AGE_CHARS = 30;
const DATE_NAME = /\b(?:date|time|timestamp|timeago|ago|age|created)\b/;

/** An age in a language that `isStamp` does not know is still told by its element. */
export function isMarkedAge(text: string, { element, named }: { element: Element; named: NamedParts }): boolean {
  if (text.length > MAX_AGE_CHARS) return false;
  return element.name === "time" || (DATE_NAME.test(named.words) && /\p{Nd}/u.test(text) && /\p{L}/u.test(text));
}

const UNIX_TIME = /^1\d{9}(?:\d{3})?$/;
const TIME_ATTRIBUTES = ["datetime", "data-timestamp", "data-time", "data-date", "data-xutime", "data-utime", "title"];

export const isUnixTime = (value: string) => UNIX_TIME.test(value);

/** The date that an element has for programs, or for the mouse to show. */
export function stampAttributeOf(element: Element): string | undefined {
  const { attribs } = element;
  const { itemprop } = attribs;
  if ((itemprop === "datePublished" || itemprop === "dateCreated") && attribs.content) return attribs.content;
  for (const name of TIME_ATTRIBUTES) {
    const value = attribs[name];
    if (value && /\d\d/.test(value) && (isUnixTime(value) || isStamp(value))) return value;
  }
  return undefined;
}
