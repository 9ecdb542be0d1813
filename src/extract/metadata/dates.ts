// Reads a date in any common spelling, and writes it as ISO 8601 with no more precision than it had.

import type * as Chrono from "chrono-node";
import { fetchTime } from "../../core/clock.ts";
import { lazyPackage } from "../../core/lazy.ts";

/** For relative dates, such as "vor 3 Tagen". */
const RELATIVE_PARSERS = new Map(
  "en de fr es it pt nl sv ru uk ja zh fi"
    .split(" ")
    .map((language) => [language, lazyPackage<typeof Chrono.en>(`chrono-node/${language}`)]),
);

const MAX_DATE_TEXT_CHARS = 200;
/** The parser is certain only of the unit that is named, and "2 months ago" still means a day. */
const RELATIVE_SPAN = /\bago$|^(?:vor|il y a|hace|há) |(?: fa| geleden| sedan| назад|前)$/i;

const pad = (number: number | string) => String(number).padStart(2, "0");

function isoDay(year: number, month: number, day: number): string | undefined {
  const date = new Date(Date.UTC(year, month - 1, day));
  const exists = year >= 1000 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists ? `${year}-${pad(month)}-${pad(day)}` : undefined;
}

const ZONE_OFFSETS: Record<string, string> = {
  Z: "Z",
  UTC: "Z",
  GMT: "Z",
  BST: "+01:00",
  CET: "+01:00",
  CEST: "+02:00",
  EST: "-05:00",
  EDT: "-04:00",
  CDT: "-05:00",
  MST: "-07:00",
  MDT: "-06:00",
  PST: "-08:00",
  PDT: "-07:00",
  JST: "+09:00",
};

const TIME =
  /^(?:T|[\s,|·@-]*(?:at|um|à|a las)?\s*)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.?m\b\.?)?\s*(?:(?:GMT|UTC)?([+-])(0\d|1[0-4]):?([0-5]\d)?(?![\d:])|([A-Z]{1,4})\b)?/i;

/** The time and offset at the start of the text that follows a day. */
function isoTime(rest: string): string {
  const [, written, minute, second = "00", half, sign, offsetHours, offsetMinutes = "00", zone] = TIME.exec(rest) ?? [];
  const hour = half ? (Number(written) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(written);
  if (!(hour < 24 && Number(minute) < 60 && Number(second) < 60)) return "";
  const offset = sign ? `${sign}${offsetHours}:${offsetMinutes}` : (ZONE_OFFSETS[zone?.toUpperCase() ?? ""] ?? "");
  return `T${pad(hour)}:${minute}:${second}${offset}`;
}

const foldName = (name: string) =>
  name
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\p{M}.]/gu, "");
const monthNames = new Map<string, Map<string, number>>();
/** Tried when the page's own language has no such month, since pages often declare none or the wrong one. */
const COMMON_LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "pl", "ru", "tr", "sv"];

function monthsOf(language: string): Map<string, number> {
  let names = monthNames.get(language);
  if (names) return names;
  names = new Map();
  // With a day beside it, many languages inflect the month.
  for (const options of [
    { month: "long" },
    { month: "short" },
    { month: "long", day: "numeric" },
    { month: "short", day: "numeric" },
  ] as const) {
    const format = new Intl.DateTimeFormat(language, { ...options, calendar: "gregory", timeZone: "UTC" });
    for (let month = 1; month <= 12; month++) {
      const name = format.formatToParts(Date.UTC(2020, month - 1, 15)).find(({ type }) => type === "month")?.value;
      if (name) names.set(foldName(name), month);
    }
  }
  if (language === "en") names.set("sept", 9);
  monthNames.set(language, names);
  return names;
}

function monthNumber(name: string, language: string | undefined): number {
  for (const candidate of language ? [language.split("-")[0] ?? language, ...COMMON_LANGUAGES] : COMMON_LANGUAGES) {
    const month = monthsOf(candidate).get(foldName(name));
    if (month) return month;
  }
  return Number.NaN;
}

/** `3/4/2024` is March in the United States, and April nearly everywhere else. */
function dayAndMonth(
  first: number,
  second: number,
  separator: string,
  language: string | undefined,
): [month: number, day: number] {
  const monthFirst = separator !== "." && (language === undefined || language === "en" || language === "en-us");
  return first <= 12 && (monthFirst || second > 12) ? [first, second] : [second, first];
}

type Reader = (parts: string[], language: string | undefined) => string | undefined;

const SPELLINGS: [RegExp, Reader][] = [
  [
    /(?<!\d)(\d{4})\s?[-/.年년]\s?(\d{1,2})\s?[-/.月월]\s?(\d{1,2})(?!\d)[日일]?/gu,
    ([y, m, d]) => isoDay(Number(y), Number(m), Number(d)),
  ],
  [/^((?:19|20)\d\d)(\d\d)(\d\d)(?=$|T|\d{4,6}$)/g, ([y, m, d]) => isoDay(Number(y), Number(m), Number(d))],
  [
    /(?<!\d)(\d{1,2})(?:st|nd|rd|th|er|\.|º)?[\s-]*(?:of |de )?(\p{L}[\p{L}\p{M}]{2,})\.?,?[\s-]*(?:de |del )?(\d{4})(?!\d)/giu,
    ([d, name = "", y], language) => isoDay(Number(y), monthNumber(name, language), Number(d)),
  ],
  [
    /(?<!\p{L})(\p{L}{3,})\.?\s+(\d{1,2})(?:st|nd|rd|th)?,?\s+(\d{4})(?!\d)/giu,
    ([name = "", d, y], language) => isoDay(Number(y), monthNumber(name, language), Number(d)),
  ],
  [
    /(?<![\d.])(\d{1,2})([./-])\s?(\d{1,2})\2\s?(\d{4})(?!\d)/g,
    ([first, separator = "", second, y], language) =>
      isoDay(Number(y), ...dayAndMonth(Number(first), Number(second), separator, language)),
  ],
  // Unlike a version number, such a date has two digits in each part.
  [/(?<![\d.])([0-3]\d)\.([01]\d)\.([0-3]\d)(?![\d.])/g, ([d, m, y]) => isoDay(2000 + Number(y), Number(m), Number(d))],
];

/** The first date in the text that has a day, a month and a year. */
export function findDate(text: string, language?: string): string | undefined {
  const start = text.trim().slice(0, MAX_DATE_TEXT_CHARS);
  // Most texts that are tried have no year at all.
  if (!/\d\d/.test(start)) return undefined;
  let first: { at: number; date: string } | undefined;
  for (const [spelling, read] of SPELLINGS) {
    for (const found of start.matchAll(spelling)) {
      if (first && found.index >= first.at) break;
      const day = read(found.slice(1), language);
      if (day) first = { at: found.index, date: day + isoTime(start.slice(found.index + found[0].length)) };
    }
  }
  return first?.date;
}

function relativeDay(text: string, languages: readonly string[], now: Date): string | undefined {
  for (const language of languages) {
    const start = RELATIVE_PARSERS.get(language.split("-")[0] ?? "")?.().casual.parse(text, {
      instant: now,
      timezone: 0,
    })[0]?.start;
    // Only the day: the time of "2 hours ago" would differ with each fetch, and the item with it.
    if (start && (start.isCertain("day") || start.isCertain("weekday") || RELATIVE_SPAN.test(text))) {
      return isoDay(start.get("year") ?? 0, start.get("month") ?? 0, start.get("day") ?? 0);
    }
  }
  return undefined;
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
    .filter((name) => /^[a-z]{2,3}(?:-|$)/.test(name));
  const exact = (languages.length > 0 ? languages : [undefined]).map((name) => findDate(text, name)).find(Boolean);
  if (exact) return exact;
  const trimmed = text.trim().slice(0, MAX_DATE_TEXT_CHARS);
  if (/^1\d{9}(?:\d{3})?$/.test(trimmed))
    return new Date(Number(trimmed.padEnd(13, "0"))).toISOString().replace(/\.\d+Z/, "Z");
  // A whole date that does not exist, such as 31 February, must not be read as some other day.
  if (SPELLINGS.some(([spelling]) => trimmed.search(spelling) >= 0)) return undefined;
  return relativeDay(trimmed, [...languages, ...RELATIVE_PARSERS.keys()], now);
}
