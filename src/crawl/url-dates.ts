import { DAY_MS } from "../core/clock.ts";
import type { Reason } from "../core/outcomes.ts";

/** A year alone could be any number, so a month must follow. */
const PATH_DATE =
  /(?<=[/_-])((?:19|20)\d\d)(?:([/-])(0[1-9]|1[0-2])(?:\2(0[1-9]|[12]\d|3[01]))?|(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01]))(?=[/_.-]|$)/;

/** Refuses a URL whose path has a day, or a month, that had ended by then. */
export function whyTooOld(url: string, since: number | undefined): Reason | undefined {
  const found = since === undefined ? null : PATH_DATE.exec(new URL(url).pathname);
  if (!found || since === undefined) return undefined;
  const [year, month, day] = [found[1], found[3] ?? found[5], found[4] ?? found[6]];
  const endedAt =
    day === undefined
      ? Date.UTC(Number(year), Number(month), 1)
      : Date.UTC(Number(year), Number(month) - 1, Number(day)) + DAY_MS;
  return endedAt <= since
    ? { code: "too_old", message: `its URL is dated ${[year, month, day].filter(Boolean).join("-")}, before --since` }
    : undefined;
}
