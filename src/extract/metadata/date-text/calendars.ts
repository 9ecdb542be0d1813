// Turns a day of another calendar into a Gregorian one. Intl only goes the other way, so the day is searched for.
import { DAY_MS } from "../../../core/clock.ts";

/** For each calendar: a year, the day on which it began, and the mean length of its years in days. */
const CALENDARS = {
  persian: { year: 1400, began: Date.UTC(2021, 2, 21), yearDays: 365.2422 },
  "islamic-umalqura": { year: 1443, began: Date.UTC(2021, 7, 9), yearDays: 354.367 },
  hebrew: { year: 5782, began: Date.UTC(2021, 8, 7), yearDays: 365.2468 },
  ethiopic: { year: 2014, began: Date.UTC(2021, 8, 11), yearDays: 365.25 },
  indian: { year: 1943, began: Date.UTC(2021, 2, 22), yearDays: 365.2425 },
};

export type Calendar = keyof typeof CALENDARS;

/** The months as Intl names them. A leap year has Adar I and II in place of Adar, so Intl's numbers for them vary. */
const HEBREW_MONTHS = [
  "Tishri",
  "Heshvan",
  "Kislev",
  "Tevet",
  "Shevat",
  "Adar I",
  "Adar",
  "Adar II",
  "Nisan",
  "Iyar",
  "Sivan",
  "Tamuz",
  "Av",
  "Elul",
];

/** A year further than this from a calendar's present is not of that calendar, whatever month's name is beside it. */
const MAX_YEARS_AWAY = 150;
/** The days around the estimated new year that are searched. A year may begin a month earlier or later than estimated. */
const SEARCHED_DAYS = { from: -40, to: 420 };

interface CalendarDate {
  year: number;
  /** From 1. For the Hebrew calendar, the place in `HEBREW_MONTHS`. */
  month: number;
  day: number;
}

const formats = new Map<Calendar, Intl.DateTimeFormat>();

/** One number that rises with the date. */
const ordinal = ({ year, month, day }: CalendarDate) => (year * 100 + month) * 100 + day;

/** The date that a calendar has at this time, in UTC. */
export function dateAt(time: number, calendar: Calendar): CalendarDate {
  const month = calendar === "hebrew" ? "long" : "numeric";
  const format =
    formats.get(calendar) ??
    new Intl.DateTimeFormat("en", { calendar, year: "numeric", month, day: "numeric", timeZone: "UTC" });
  formats.set(calendar, format);
  const parts = Object.fromEntries(format.formatToParts(time).map(({ type, value }) => [type, value]));
  const monthNumber = Number(parts.month) || HEBREW_MONTHS.indexOf(parts.month ?? "") + 1;
  return { year: Number(parts.year), month: monthNumber, day: Number(parts.day) };
}

export const isYearOf = (calendar: Calendar, year: number) =>
  Math.abs(year - CALENDARS[calendar].year) <= MAX_YEARS_AWAY;

/** The day as ISO 8601, found by bisection. Nothing if the calendar has no such day. */
export function gregorianDay(calendar: Calendar, year: number, month: number, day: number): string | undefined {
  const known = CALENDARS[calendar];
  const newYear = known.began + Math.round((year - known.year) * known.yearDays) * DAY_MS;
  const wanted = ordinal({ year, month, day });
  let from = SEARCHED_DAYS.from;
  let to = SEARCHED_DAYS.to;
  while (from <= to) {
    const middle = Math.floor((from + to) / 2);
    const time = newYear + middle * DAY_MS;
    const found = ordinal(dateAt(time, calendar));
    if (found === wanted) return new Date(time).toISOString().slice(0, "YYYY-MM-DD".length);
    if (found < wanted) from = middle + 1;
    else to = middle - 1;
  }
  return undefined;
}
