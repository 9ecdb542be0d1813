// Reads a date in any common spelling, and writes it as ISO 8601 with no more precision than it had.
import { fetchTime } from "../../../core/clock.ts";
import { matchesOf } from "../../matches.ts";
import { inSmallLetters } from "../../words.ts";
import { MAY_HOLD_OTHER_NUMERALS, withAsciiDigits } from "./numerals.ts";
import { relativeDay } from "./relative-days.ts";
import { type DaySpelling, SPELLINGS } from "./spellings.ts";
import { isoTime } from "./time-of-day.ts";

const DATE_PART = /\p{Nd}{4}|\d\.\d\d?\.\d|1\d\d[/-]\d|年|[ก-๎]\.? ?\p{Nd}{2}|תש[א-ת]?["״]/u;
const ASCII_DATE_PART = /\d{4}|\d\.\d\d?\.\d|1\d\d[/-]\d/;

/** A quick test that every spelling passes, and most other text fails. */
export const mayHoldDate = (text: string) =>
  (MAY_HOLD_OTHER_NUMERALS.test(text) ? DATE_PART : ASCII_DATE_PART).test(text);

const HIJRI_YEAR = /(?<!\d)1[34]\d\d(?!\d)/;
const LANGUAGE_TAG = /^[a-z]{2,3}(?:-|$)/;
/** In seconds or in milliseconds. */
const UNIX_TIME = /^1\d{9}(?:\d{3})?$/;
const MILLISECOND_DIGITS = 13;
const MAX_DATE_TEXT_CHARS = 200;

interface DayInText {
  day: string;
  start: number;
  end: number;
  isHijri: boolean;
}

function matchesOfSpelling({ pattern, clue, isInSmallLetters }: DaySpelling, text: string): RegExpExecArray[] {
  if (clue && !clue.test(text)) return [];
  return matchesOf(pattern, isInSmallLetters ? inSmallLetters(text) : text);
}

/** A Hijri month begins when the moon is seen, which differs by country, so a Gregorian date beside it is surer. */
function isPreferred(start: number, isHijri: boolean, best: DayInText | undefined): boolean {
  if (!best) return true;
  return isHijri === best.isHijri ? start < best.start : best.isHijri;
}

/** The first date in the text that has a day, a month and a year. */
export function findDate(text: string, language?: string): string | undefined {
  const opening = text.trim().slice(0, MAX_DATE_TEXT_CHARS);
  if (!mayHoldDate(opening)) return undefined;
  const clues = { language, text: opening };
  const ascii = withAsciiDigits(opening);
  let best: DayInText | undefined;
  for (const spelling of SPELLINGS) {
    for (const found of matchesOfSpelling(spelling, ascii)) {
      const isHijri = HIJRI_YEAR.test(found[0]);
      const day = isPreferred(found.index, isHijri, best) && spelling.read(found.slice(1), clues);
      if (day) best = { day, start: found.index, end: found.index + found[0].length, isHijri };
    }
    if (best?.start === 0 && !best.isHijri) break;
  }
  return best && best.day + isoTime(ascii.slice(best.end));
}

function fromUnixTime(digits: string): string {
  const milliseconds = Number(digits.padEnd(MILLISECOND_DIGITS, "0"));
  return new Date(milliseconds).toISOString().replace(/\.\d+Z/, "Z");
}

/** For text that the user says is a date: also `yesterday`, `3 days ago`, `5 March`, `3/4/24` and Unix times. */
export function parseDateLeniently(
  text: string,
  language?: string | readonly string[],
  now = fetchTime(),
): string | undefined {
  const languages = [language ?? []]
    .flat()
    .map((name) => name.toLowerCase().replace("_", "-"))
    .filter((name) => LANGUAGE_TAG.test(name));
  const exact = languages.length > 0 ? languages.map((name) => findDate(text, name)).find(Boolean) : findDate(text);
  if (exact) return exact;
  const ascii = withAsciiDigits(text.trim().slice(0, MAX_DATE_TEXT_CHARS));
  if (UNIX_TIME.test(ascii)) return fromUnixTime(ascii);
  // A whole date that does not exist, such as 31 February, must not be read as some other day.
  const isImpossibleDate = SPELLINGS.some((spelling) => matchesOfSpelling(spelling, ascii).length > 0);
  return isImpossibleDate ? undefined : relativeDay(ascii, languages, now);
}
