// Python's date formats, in its default (C) locale, as spider files use them.
//
// d3-time-format does the writing. Its parser is not used: it reads 31 February as 2 March and "24" as a whole year,
// where Python refuses both, and it loses a time's offset. The strftime package only writes, and lacks ISO weeks.
import type * as TimeFormat from "d3-time-format";
import { lazyPackage } from "./lazy.ts";

const timeFormat = lazyPackage<typeof TimeFormat>("d3-time-format");

const MONTHS = "January February March April May June July August September October November December".split(" ");
const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
const ABBREVIATION_CHARS = 3;

/** The directives that stand for several others. */
const COMPOUNDS: Record<string, string> = {
  c: "%a %b %d %H:%M:%S %Y",
  x: "%m/%d/%y",
  X: "%H:%M:%S",
  F: "%Y-%m-%d",
  D: "%m/%d/%y",
  T: "%H:%M:%S",
  R: "%H:%M",
  h: "%b",
};
/** Its groups are the `-` that leaves padding out, and the letter. */
const DIRECTIVE = /%(-?)(.?)/gs;

const expanded = (format: string) =>
  format.replace(DIRECTIVE, (whole, _flag, letter: string) => COMPOUNDS[letter] ?? whole);
const abbreviated = (name: string) => name.slice(0, ABBREVIATION_CHARS).toLowerCase();

const DAY_OF_MONTH = String.raw`3[01]|[12]\d|0[1-9]|[1-9]| [1-9]`;
const TO_TWELVE = "1[0-2]|0[1-9]|[1-9]";
const WEEK = String.raw`5[0-3]|[0-4]\d|\d`;

/** What each directive matches, in any letter case. */
const PATTERNS: Record<string, string> = {
  Y: String.raw`\d{4}`,
  G: String.raw`\d{4}`,
  y: String.raw`\d\d`,
  m: TO_TWELVE,
  d: DAY_OF_MONTH,
  e: DAY_OF_MONTH,
  j: String.raw`36[0-6]|3[0-5]\d|[12]\d\d|0[1-9]\d|00[1-9]|[1-9]\d|0[1-9]|[1-9]`,
  H: String.raw`2[0-3]|[01]\d|\d`,
  I: TO_TWELVE,
  M: String.raw`[0-5]\d|\d`,
  S: String.raw`[0-5]\d|\d`,
  f: String.raw`\d{1,6}`,
  p: "am|pm",
  B: MONTHS.join("|"),
  b: MONTHS.map(abbreviated).join("|"),
  A: WEEKDAYS.join("|"),
  a: WEEKDAYS.map(abbreviated).join("|"),
  w: "[0-6]",
  u: "[1-7]",
  U: WEEK,
  W: WEEK,
  V: WEEK,
  z: String.raw`[+-]\d\d:?[0-5]\d(?::?[0-5]\d)?|Z`,
  Z: "UTC|GMT",
};

/** Python's year for a format without one. */
const DEFAULT_YEAR = 1900;
/** A year of two digits is in the 1900s from this one on. */
const CENTURY_PIVOT = 69;
const DAYS_IN_WEEK = 7;
/** Counted from Monday as 0. */
const THURSDAY = 3;
const MICROSECOND_DIGITS = 6;

/** The first directive in a format that is not known here, such as `%Q`. */
export function unknownDirective(format: string): string | undefined {
  const directives = [...expanded(format).matchAll(DIRECTIVE)];
  return directives.find(([, , letter = ""]) => letter !== "%" && !PATTERNS[letter])?.[0];
}

/** The text that each directive matched, by its letter. */
type MatchedDirectives = Record<string, string | undefined>;

function matchFormat(text: string, format: string): MatchedDirectives | undefined {
  const letters: string[] = [];
  const source = expanded(format).replace(/%-?(.)|\s+|[^\w]/gs, (whole, letter: string | undefined) => {
    if (letter === undefined) return /^\s/.test(whole) ? "\\s+" : whole.replace(/[\\^$.*+?()[\]{}|/]/, "\\$&");
    if (letter === "%") return "%";
    letters.push(letter);
    return `(${PATTERNS[letter]})`;
  });
  const found = new RegExp(`^${source}$`, "i").exec(text);
  return found ? Object.fromEntries(letters.map((letter, index) => [letter, found[index + 1]])) : undefined;
}

/** The index of a month's or a weekday's name, whole or abbreviated, or -1. */
function indexOfName(names: string[], name: string | undefined): number {
  return name === undefined ? -1 : names.map(abbreviated).indexOf(abbreviated(name));
}

function yearOf({ Y: year, G: isoYear, y: shortYear }: MatchedDirectives): number {
  if (shortYear === undefined) return Number(year ?? isoYear ?? DEFAULT_YEAR);
  return Number(shortYear) + (Number(shortYear) < CENTURY_PIVOT ? 2000 : 1900);
}

/** From 0. January if the format has no month. */
function monthOf({ m: number, B: name, b: shortName }: MatchedDirectives): number {
  return number === undefined ? Math.max(0, indexOfName(MONTHS, name ?? shortName)) : Number(number) - 1;
}

/** From Sunday as 0, or -1 if the format has no weekday. */
function weekdayOf({ w: fromSunday, u: fromMonday, A: name, a: shortName }: MatchedDirectives): number {
  const number = fromSunday ?? fromMonday;
  return number === undefined ? indexOfName(WEEKDAYS, name ?? shortName) : Number(number) % DAYS_IN_WEEK;
}

/** Days from 1 January to the start of week 1. `newYear` is how far into its own week 1 January is. */
function startOfFirstWeek(newYear: number, isIsoWeek: boolean): number {
  // ISO's first week is the one with the year's first Thursday. Otherwise it is the first whole week.
  const startsWithNewYear = isIsoWeek ? newYear <= THURSDAY : newYear === 0;
  return startsWithNewYear ? -newYear : DAYS_IN_WEEK - newYear;
}

/** Days after 1 January, for a format that gives a week and a weekday. */
function daysByWeek(matched: MatchedDirectives, year: number): number | undefined {
  const { U: sundayWeek, W: mondayWeek, V: isoWeek } = matched;
  const writtenWeek = sundayWeek ?? mondayWeek ?? isoWeek;
  const weekday = weekdayOf(matched);
  if (writtenWeek === undefined || weekday < 0) return undefined;
  const firstWeekday = sundayWeek === undefined ? 1 : 0;
  const daysIntoWeek = (day: number) => (day - firstWeekday + DAYS_IN_WEEK) % DAYS_IN_WEEK;
  const newYear = daysIntoWeek(new Date(Date.UTC(year, 0, 1)).getUTCDay());
  const week = Number(writtenWeek);
  const weekStart =
    week === 0 ? -newYear : startOfFirstWeek(newYear, isoWeek !== undefined) + DAYS_IN_WEEK * (week - 1);
  return weekStart + daysIntoWeek(weekday);
}

/** `Date.UTC` would take the years up to 99 for the 1900s. */
function utcDay(year: number, month: number, day: number): Date {
  const date = new Date(0);
  date.setUTCFullYear(year, month, day);
  return date;
}

/** Nothing if there is no such day. */
function dayOf(matched: MatchedDirectives): Date | undefined {
  const { j: dayOfYear, d: dayOfMonth, e: spacedDayOfMonth } = matched;
  const year = yearOf(matched);
  if (year === 0) return undefined;
  const daysIntoYear = dayOfYear === undefined ? daysByWeek(matched, year) : Number(dayOfYear) - 1;
  if (daysIntoYear !== undefined) return utcDay(year, 0, daysIntoYear + 1);
  const day = Number(dayOfMonth ?? spacedDayOfMonth ?? 1);
  const date = utcDay(year, monthOf(matched), day);
  return date.getUTCDate() === day ? date : undefined;
}

function hourOf({ H: of24, I: of12, p: halfOfDay }: MatchedDirectives): number {
  if (of12 === undefined) return Number(of24 ?? 0);
  return (Number(of12) % 12) + (halfOfDay?.toLowerCase() === "pm" ? 12 : 0);
}

function offsetOf({ z: offset, Z: utcName }: MatchedDirectives): string {
  if (offset === undefined) return utcName ? "Z" : "";
  return offset.toUpperCase().replace(/^([+-]\d\d):?(\d\d).*/, "$1:$2");
}

/** Such as `T09:30:00+01:00`. Empty if the format has neither hours nor minutes. */
function timeOf(matched: MatchedDirectives): string {
  const { M: minute, S: second, f: fraction = "" } = matched;
  if ((matched.H ?? matched.I ?? minute) === undefined) return "";
  const clock = [hourOf(matched), minute ?? 0, second ?? 0].map((part) => String(part).padStart(2, "0")).join(":");
  const microseconds = Number(fraction) > 0 ? `.${fraction.padEnd(MICROSECOND_DIGITS, "0")}` : "";
  return `T${clock}${microseconds}${offsetOf(matched)}`;
}

/** ISO 8601, with a time only if the format has one. Nothing unless the whole text fits. */
export function strptime(text: string, format: string): string | undefined {
  const matched = matchFormat(text, format);
  const day = matched && dayOf(matched);
  if (!matched || !day) return undefined;
  return day.toISOString().slice(0, "YYYY-MM-DD".length) + timeOf(matched);
}

/** d3's format for the directives that it writes otherwise than Python does for whole seconds with no zone. */
const AS_IN_PYTHON: Record<string, string> = {
  "%Y": "%-Y",
  "%G": "%-G",
  "%f": "000000",
  "%-f": "0",
  "%z": "",
  "%-z": "",
  "%Z": "",
  "%-Z": "",
};

/** Writes a time in UTC. `%-d` and the like leave the padding out. An unknown directive stays as it is written. */
export function strftime(time: Date, format: string): string {
  const d3Format = expanded(format).replace(DIRECTIVE, (directive, _flag, letter: string) => {
    const isKnown = letter === "%" || letter in PATTERNS;
    return isKnown ? (AS_IN_PYTHON[directive] ?? directive) : `%${directive}`;
  });
  return timeFormat().utcFormat(d3Format)(time);
}
