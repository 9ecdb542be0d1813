// Turns a written year, month and day into an ISO day, from whichever calendar they are in.
import { type Calendar, gregorianDay } from "./calendars.ts";
import { monthNamed } from "./month-names.ts";

/** What tells the calendar of a date, besides its own numbers. */
export interface DateClues {
  language: string | undefined;
  /** The whole text, in its own digits. */
  text: string;
}

const FIRST_FOUR_DIGIT_YEAR = 1000;

/** The Buddhist year is this far ahead of the Gregorian. */
const BUDDHIST_OFFSET = 543;
/** Where nothing else suggests Thailand or its neighbours, only a recent Buddhist year is taken for one. */
const BUDDHIST_YEARS = { after: 2530, afterIfLocal: 2400, before: 2600 };
const THAI = /\p{Script=Thai}/u;

const HIJRI_YEARS = { from: 1300, before: 1500 };
const ISLAMIC_ERA_MARK = /هـ|\d ?A\.?H\b/;
const PERSIAN_DIGIT = /[۰-۹]/;
const ARABIC_DIGIT = /[٠-٩]/;

const twoDigits = (number: number) => String(number).padStart(2, "0");

/** A Gregorian day as `YYYY-MM-DD`, or nothing if there is no such day. */
export function isoDay(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = year >= FIRST_FOUR_DIGIT_YEAR && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists ? `${year}-${twoDigits(month)}-${twoDigits(day)}` : undefined;
}

export function isInLanguage({ language }: DateClues, ...languages: string[]): boolean {
  return languages.includes(language?.split("-")[0] ?? "");
}

/** Thai software writes Buddhist years even into ISO dates. Nothing is published in the Gregorian 2500s. */
function gregorianYear(year: number, clues: DateClues): number {
  if (year <= BUDDHIST_YEARS.afterIfLocal) return year;
  const isLocal = isInLanguage(clues, "th", "lo", "km") || THAI.test(clues.text);
  const after = isLocal ? BUDDHIST_YEARS.afterIfLocal : BUDDHIST_YEARS.after;
  const isBuddhist = year > after && year < BUDDHIST_YEARS.before;
  return isBuddhist ? year - BUDDHIST_OFFSET : year;
}

/** The Persian and the Islamic year are only some forty apart, so the language or the digits must tell which it is. */
function hijriCalendarOf(year: number, clues: DateClues): Calendar | undefined {
  if (year < HIJRI_YEARS.from || year >= HIJRI_YEARS.before) return undefined;
  if (ISLAMIC_ERA_MARK.test(clues.text) || isInLanguage(clues, "ar", "ur")) return "islamic-umalqura";
  if (isInLanguage(clues, "fa", "ps", "ckb") || PERSIAN_DIGIT.test(clues.text)) return "persian";
  return ARABIC_DIGIT.test(clues.text) ? "islamic-umalqura" : undefined;
}

/** The ISO day of a date whose month is a number. */
export function numberedDay(year: number, month: number, day: number, clues: DateClues): string | undefined {
  const calendar = hijriCalendarOf(year, clues);
  return calendar ? gregorianDay(calendar, year, month, day) : isoDay(gregorianYear(year, clues), month, day);
}

/** The ISO day of a date whose month is a word. `names` are what that word may be, the likeliest first. */
export function namedDay(year: number, names: string[], day: number, clues: DateClues): string | undefined {
  const month = names.map((name) => monthNamed(name, year, clues.language)).find(Boolean);
  if (!month) return undefined;
  if (month.calendar !== "gregory") return gregorianDay(month.calendar, year, month.number, day);
  return isoDay(gregorianYear(year, clues), month.number, day);
}
