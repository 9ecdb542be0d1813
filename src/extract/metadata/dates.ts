// Reads a date in any common spelling, and writes it as ISO 8601 with no more precision than it had.

import type * as Chrono from "chrono-node";
import { fetchTime } from "../../core/clock.ts";
import { lazyPackage } from "../../core/lazy.ts";
import { type Calendar, gregorianDay } from "./calendars.ts";
import { monthNamed } from "./month-names.ts";
import { withAsciiDigits } from "./numerals.ts";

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

/** What tells the calendar of a date, besides its own numbers. */
interface Context {
  language: string | undefined;
  /** The whole text, in its own digits. */
  text: string;
}

/** Of a year that is counted from a reign or a republic: the year before its first. */
const ERAS: Record<string, number> = {
  明治: 1867,
  大正: 1911,
  昭和: 1925,
  平成: 1988,
  令和: 2018,
  H: 1988,
  R: 2018,
  民國: 1911,
  民国: 1911,
};
const MINGUO_OFFSET = 1911;
const BUDDHIST_OFFSET = 543;
const THAI = /\p{Script=Thai}/u;

const isIn = ({ language }: Context, languages: RegExp) => languages.test(language?.split("-")[0] ?? "");

/** Thai software writes Buddhist years into ISO dates too. Nothing is published in the Gregorian 2500s. */
function isBuddhistYear(year: number, context: Context): boolean {
  const isLocal = isIn(context, /^(?:th|lo|km)$/) || THAI.test(context.text);
  return year > (isLocal ? 2400 : 2530) && year < 2600;
}

/** The Persian and the Hijri year are some forty apart, so a year in the 1400s may be either. */
function hijriCalendarOf(year: number, context: Context): Calendar | undefined {
  if (year < 1300 || year >= 1500) return undefined;
  if (/هـ|\d ?A\.?H\b/.test(context.text) || isIn(context, /^(?:ar|ur)$/)) return "islamic-umalqura";
  if (isIn(context, /^(?:fa|ps|ckb)$/) || /[۰-۹]/.test(context.text)) return "persian";
  return /[٠-٩]/.test(context.text) ? "islamic-umalqura" : undefined;
}

function numberedDay(year: number, month: number, day: number, context: Context): string | undefined {
  const calendar = hijriCalendarOf(year, context);
  if (calendar) return gregorianDay(calendar, year, month, day);
  return isoDay(isBuddhistYear(year, context) ? year - BUDDHIST_OFFSET : year, month, day);
}

/** `names` are the readings of the words in the month's place, the likeliest first. */
function namedDay(year: number, names: string[], day: number, context: Context): string | undefined {
  const month = names.map((name) => monthNamed(name, year, context.language)).find(Boolean);
  if (!month) return undefined;
  if (month.calendar !== "gregory") return gregorianDay(month.calendar, year, month.number, day);
  return isoDay(isBuddhistYear(year, context) ? year - BUDDHIST_OFFSET : year, month.number, day);
}

type Reader = (parts: string[], context: Context) => string | undefined;

const spelling = (...pieces: string[]) => new RegExp(pieces.join(""), "giu");

/** Thai abbreviations have dots inside, and Persian words a joiner. */
const WORD = String.raw`\p{L}[\p{L}\p{M}.'’׳\u200c]{1,20}`;
/** Arabic months may have two words, and papers print two regions' names side by side. */
const MONTH = String.raw`${WORD}(?:(?: | ?[/(] ?)${WORD}\)?){0,3}?`;
const DAY = String.raw`(?<!\d)(\d{1,2})(?:st|nd|rd|th|er|\.|º)?`;
const BEFORE_YEAR = String.raw`[,،]?[\s-]*(?:de |del |ماه |سنة |พ\.ศ\. ?|ค\.ศ\. ?)?`;
const YEAR = String.raw`(\d{4})(?!\d)`;

const SPELLINGS: [RegExp, Reader][] = [
  [
    /(?<!\d)(\d{4})\s?[-/.年년]\s?(\d{1,2})\s?[-/.月월]\s?(\d{1,2})(?!\d)[日일]?/gu,
    ([y, m, d], context) => numberedDay(Number(y), Number(m), Number(d), context),
  ],
  [/^((?:19|20)\d\d)(\d\d)(\d\d)(?=$|T|\d{4,6}$)/g, ([y, m, d]) => isoDay(Number(y), Number(m), Number(d))],
  [
    spelling(DAY, String.raw`[\s-]*(?:of |de |d['’]|من )?(${MONTH})`, BEFORE_YEAR, YEAR),
    ([d, name = "", y], context) => namedDay(Number(y), name.split(/[/(]/), Number(d), context),
  ],
  [
    spelling(String.raw`(?<![\p{L}\p{M}])(?:(${WORD}) )?(${WORD})\s+`, DAY, String.raw`[,،]?\s+(?:ቀን )?`, YEAR),
    ([before, name = "", d, y], context) =>
      namedDay(Number(y), before ? [name, `${before} ${name}`] : [name], Number(d), context),
  ],
  [
    /(?<![\d.])(\d{1,2})([./-])\s?(\d{1,2})\2\s?(\d{4})(?!\d)/g,
    ([first, separator = "", second, y], context) =>
      numberedDay(Number(y), ...dayAndMonth(Number(first), Number(second), separator, context.language), context),
  ],
  // Unlike a version number, such a date has two digits in each part.
  [/(?<![\d.])([0-3]\d)\.([01]\d)\.([0-3]\d)(?![\d.])/g, ([d, m, y]) => isoDay(2000 + Number(y), Number(m), Number(d))],
  // Hungarian, Lithuanian and Basque put the year first.
  [
    spelling(String.raw`(?<!\d)(\d{4})(?:\.| m\.|e?ko) (${WORD}) (\d{1,2})(?![\d:])(?:\.| d\.)?`),
    ([y, name = "", d], context) => namedDay(Number(y), [name, name.replace(/ren$/, "")], Number(d), context),
  ],
  [
    spelling(String.raw`(?<!\d)(\d{4})\. gada (\d{1,2})\. (${WORD})`),
    ([y, d, name = ""], context) => namedDay(Number(y), [name, name.replace(/ī$/, "is")], Number(d), context),
  ],
  [
    spelling(DAY, String.raw` tháng (\d{1,2}),? (?:năm )?`, YEAR),
    ([d, m, y]) => isoDay(Number(y), Number(m), Number(d)),
  ],
  // Thai papers shorten 2565 to 65.
  [
    spelling(DAY, String.raw` ?([ก-๎][ก-๎.]{2,12}) ?([4-9]\d)(?![\d:])`),
    ([d, name = "", y], context) => namedDay(2500 + Number(y), [name], Number(d), context),
  ],
  [
    /(明治|大正|昭和|平成|令和|民[國国]|\b[HR](?=\d\d?\.))\s?(\d{1,3}|元)\s?(?:[(（]\d{4}年?[)）])?[年./]\s?(?:[(（]\d{4}年?[)）])?(\d{1,2})\s?[月./]\s?(\d{1,2})(?!\d)日?/gu,
    ([era = "", y, m, d], context) => {
      // Outside Japan, "R5.10.14" is a version.
      const offset = era.length > 1 || isIn(context, /^ja$/) ? ERAS[era] : undefined;
      return offset === undefined ? undefined : isoDay(offset + (Number(y) || 1), Number(m), Number(d));
    },
  ],
  // Taiwan's offices leave out the era's name.
  [
    /(?<![\d.])(1[0-2]\d)\s?([年./-])\s?(\d{1,2})\s?[月./-]\s?(\d{1,2})(?![\d.])日?/gu,
    ([y, separator, m, d], context) =>
      separator === "年" || isIn(context, /^zh$/) ? isoDay(MINGUO_OFFSET + Number(y), Number(m), Number(d)) : undefined,
  ],
];

/** A quick test that every spelling passes, and most other text fails. */
export const MAY_HOLD_DATE = /\p{Nd}{4}|\d\.\d\d?\.\d|1\d\d[/-]\d|年|[ก-๎]\.? ?\p{Nd}{2}|תש[א-ת]?["״]/u;

const HIJRI_YEAR = /(?<!\d)1[34]\d\d(?!\d)/;

/** The first date in the text that has a day, a month and a year. */
export function findDate(text: string, language?: string): string | undefined {
  const context = { language, text: text.trim().slice(0, MAX_DATE_TEXT_CHARS) };
  if (!MAY_HOLD_DATE.test(context.text)) return undefined;
  const start = withAsciiDigits(context.text);
  const dates: { at: number; isHijri: boolean; date: string }[] = [];
  for (const [pattern, read] of SPELLINGS) {
    for (const found of start.matchAll(pattern)) {
      const day = read(found.slice(1), context);
      if (!day) continue;
      const time = isoTime(start.slice(found.index + found[0].length));
      dates.push({ at: found.index, isHijri: HIJRI_YEAR.test(found[0]), date: day + time });
    }
  }
  // A Hijri month begins when the moon is seen, which differs by country, so a Gregorian date beside it is surer.
  return dates.sort((a, b) => Number(a.isHijri) - Number(b.isHijri) || a.at - b.at)[0]?.date;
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
  const trimmed = withAsciiDigits(text.trim().slice(0, MAX_DATE_TEXT_CHARS));
  if (/^1\d{9}(?:\d{3})?$/.test(trimmed))
    return new Date(Number(trimmed.padEnd(13, "0"))).toISOString().replace(/\.\d+Z/, "Z");
  // A whole date that does not exist, such as 31 February, must not be read as some other day.
  if (SPELLINGS.some(([pattern]) => trimmed.search(pattern) >= 0)) return undefined;
  return relativeDay(trimmed, [...languages, ...RELATIVE_PARSERS.keys()], now);
}
