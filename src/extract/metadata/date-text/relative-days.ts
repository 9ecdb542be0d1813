// Reads days that are counted from today, such as "yesterday" and "vor 3 Tagen".
import type * as Chrono from "chrono-node";
import { lazyPackage } from "../../../core/lazy.ts";
import { isoDay } from "./days.ts";

const LANGUAGES = ["en", "de", "fr", "es", "it", "pt", "nl", "sv", "ru", "uk", "ja", "zh", "fi"];
const PARSERS = new Map(LANGUAGES.map((name) => [name, lazyPackage<typeof Chrono.en>(`chrono-node/${name}`)]));

/** Of "2 months ago" the parser is certain only of the month, although the words still mean a day. */
const RELATIVE_SPAN = /\bago$|^(?:vor|il y a|hace|há) |(?: fa| geleden| sedan| назад|前)$/i;

/**
 * Tries the `preferred` languages, then all the others. It gives only the day: the time of "2 hours ago" would differ
 * with each fetch, and the item would seem to have changed.
 */
export function relativeDay(text: string, preferred: readonly string[], now: Date): string | undefined {
  for (const language of [...preferred, ...LANGUAGES]) {
    const parser = PARSERS.get(language.split("-")[0] ?? "")?.();
    const date = parser?.casual.parse(text, { instant: now, timezone: 0 })[0]?.start;
    if (!date) continue;
    const meansDay = date.isCertain("day") || date.isCertain("weekday") || RELATIVE_SPAN.test(text);
    if (meansDay) return isoDay(date.get("year") ?? 0, date.get("month") ?? 0, date.get("day") ?? 0);
  }
  return undefined;
}
