// Reads a date in any common spelling, and writes it as ISO 8601 with no more precision than it had.
import { fetchTime } from "../../../core/clock.ts";
import { withAsciiDigits } from "./numerals.ts";
import { relativeDay } from "./relative-days.ts";
import { SPELLINGS } from "./spellings.ts";
import { isoTime } from "./time-of-day.ts";

/** A quick test that every spelling passes, and most other text fails. */
export const MAY_HOLD_DATE = /\p{Nd}{4}|\d\.\d\d?\.\d|1\d\d[/-]\d|年|[ก-๎]\.? ?\p{Nd}{2}|תש[א-ת]?["״]/u;

const HIJRI_YEAR = /(?<!\d)1[34]\d\d(?!\d)/;
const LANGUAGE_TAG = /^[a-z]{2,3}(?:-|$)/;
/** In seconds or in milliseconds. */
const UNIX_TIME = /^1\d{9}(?:\d{3})?$/;
const MILLISECOND_DIGITS = 13;
const MAX_DATE_TEXT_CHARS = 200;

interface DateInText {
  date: string;
  offset: number;
  isHijri: boolean;
}

/** The first date in the text that has a day, a month and a year. */
export function findDate(text: string, language?: string): string | undefined {
  const clues = { language, text: text.trim().slice(0, MAX_DATE_TEXT_CHARS) };
  if (!MAY_HOLD_DATE.test(clues.text)) return undefined;
  const ascii = withAsciiDigits(clues.text);
  const dates: DateInText[] = [];
  for (const { pattern, read } of SPELLINGS) {
    for (const found of ascii.matchAll(pattern)) {
      const day = read(found.slice(1), clues);
      if (!day) continue;
      const time = isoTime(ascii.slice(found.index + found[0].length));
      dates.push({ date: day + time, offset: found.index, isHijri: HIJRI_YEAR.test(found[0]) });
    }
  }
  // A Hijri month begins when the moon is seen, which differs by country, so a Gregorian date beside it is surer.
  dates.sort((a, b) => Number(a.isHijri) - Number(b.isHijri) || a.offset - b.offset);
  return dates[0]?.date;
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
  const isImpossibleDate = SPELLINGS.some(({ pattern }) => ascii.search(pattern) >= 0);
  return isImpossibleDate ? undefined : relativeDay(ascii, languages, now);
}
