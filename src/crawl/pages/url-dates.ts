import { DAY_MS } from "../../core/clock.ts";
import type { Reason } from "../../core/outcomes.ts";

const YEAR = String.raw`(?:19|20)\d\d`;
const MONTH = "0[1-9]|1[0-2]";
const DAY = String.raw`0[1-9]|[12]\d|3[01]`;
/** As in `2024/05` and `2024-05-17`. */
const SEPARATED = String.raw`(?<separator>[/-])(?<month>${MONTH})(?:\k<separator>(?<day>${DAY}))?`;
/** As in `20240517`. */
const PACKED = `(?<packedMonth>${MONTH})(?<packedDay>${DAY})`;
/** A year alone could be any number, so a month must follow. */
const PATH_DATE = new RegExp(`(?<=[/_-])(?<year>${YEAR})(?:${SEPARATED}|${PACKED})(?=[/_.-]|$)`);

/** Refuses a URL whose path has a day, or a month, that had ended by then. */
export function whyTooOld(url: string, since: number | undefined): Reason | undefined {
  if (since === undefined) return undefined;
  const found = PATH_DATE.exec(new URL(url).pathname)?.groups;
  if (!found) return undefined;
  const { year, month = found.packedMonth, day = found.packedDay } = found;
  const endedAt =
    day === undefined
      ? Date.UTC(Number(year), Number(month), 1)
      : Date.UTC(Number(year), Number(month) - 1, Number(day)) + DAY_MS;
  if (endedAt > since) return undefined;
  const date = [year, month, day].filter(Boolean).join("-");
  return { code: "too_old", message: `its URL is dated ${date}, before --since` };
}
