// What is left of a text or a URL without the parts that differ on every page of a calendar.
import { createHash } from "node:crypto";
import { now } from "../../core/clock.ts";
import type { ItemValues } from "../../core/item.ts";
import { withoutRandomIds } from "../../core/session-ids.ts";
import { afterHost } from "../../core/urls.ts";

const MONTH_NAME =
  /(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])/gi;
const CALENDAR_URL =
  /[ck]alend|agenda|year|month|week|date|(?<!\d)[12]\d{3}(?:\D{1,8}\d\d?|\d\d|\d{4})(?!\d)|(?<!\d)\d\d?\D{1,8}[12]\d{3}(?!\d)/i;
/** A minus belongs to a number only where the number stands alone, as in `?offset=-3`. */
const NUMBER = /(?:(?<=[=/])-)?\d+/g;
const NUMERIC_DATE = /\d{4}[-/.]\d\d?|\d[-/.]\d{4}/;
/** A year, with the day and the month that stand before or after it. */
const DATE = /(?<!\d)(?:\d\d?\D{1,14}){0,2}([12]\d{3})(?:[^\d\s:]\d\d?){0,2}(?!\d)/g;
const MAX_HEADING_CHARS = 60;
const ARCHIVE_YEARS = 30;

export const withoutClockTimes = (text: string) => text.replace(/\d\d?:\d\d:\d\d(?:\.\d+)?/g, "");

/** A URL with 0 for each number and month. It is the same for all pages of a calendar, or of a numbered list. */
export function shapeOf(url: string): string {
  const stable = withoutRandomIds(url);
  const path = afterHost(stable);
  return stable.slice(0, -path.length) + path.replace(MONTH_NAME, "0").replace(NUMBER, "0");
}

/** A sentence about a day of the last decades may be a real record of that day, so there the date counts as text. */
function mayBeRecord(line: string, year: number): boolean {
  const thisYear = new Date(now()).getUTCFullYear();
  return line.length > MAX_HEADING_CHARS && year <= thisYear && year > thisYear - ARCHIVE_YEARS;
}

/** A hash that is the same for items that differ only in the date that they are for. */
export function markOfText({ title, content, metadata }: ItemValues, url: string): string {
  const isInCalendar = CALENDAR_URL.test(afterHost(withoutRandomIds(url)));
  const withoutDate = (line: string) => {
    const mayHaveDate = isInCalendar || line.search(MONTH_NAME) >= 0 || NUMERIC_DATE.test(line);
    return mayHaveDate ? line.replace(DATE, (date, year) => (mayBeRecord(line, Number(year)) ? date : "")) : line;
  };
  // A callback's fields are in the metadata.
  const fields = metadata._callback === undefined ? [] : Object.values(metadata).map((field) => JSON.stringify(field));
  const lines = [title ?? "", ...(content ?? "").split("\n"), ...fields].map(withoutDate);
  return createHash("sha1")
    .update(withoutClockTimes(lines.join("\n")))
    .digest("base64");
}
