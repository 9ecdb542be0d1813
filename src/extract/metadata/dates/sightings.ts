// Reads the dates in a page's texts, and drops those that cannot be its date of publication.
import type { Page } from "../../../html/page.ts";
import { findDate } from "../date-text/find-date.ts";
import { documentTitle } from "../headline.ts";
import { isInAside } from "../landmarks.ts";
import { declaredLanguage } from "../markup/meta-tags.ts";
import { siteHost } from "../site.ts";
import { type DateSighting, type DateSource, dayOf, declaresPublication, tellsOfUpdate } from "./sources.ts";
import { type DateText, dateTexts } from "./texts.ts";
import { wordingAt } from "./wording.ts";

/** A site's generator stamps every page with the day on which it ran. */
const BUILD_STAMP =
  /^(?!.*(?:publish|posted)).*\b(?:generated|built|converted|compiled)(?::| (?:on|at|by|using|with|from) )/is;
const LAST_UPDATE = /^last (?:updated?|modified)\b/i;
const RELEASE = /release date|: (?:version|release) v?\d+\.\d/i;
/** A country's domain, except those that put the month first and those that are sold worldwide. */
const DAY_FIRST_DOMAIN = /\.(?!us|ca|ph|io|ai|co|me|tv)[a-z]{2}$/;

/** Software writes the first day of Unix time for "unknown". */
const UNIX_EPOCH = "1970-01-01";
/** A date from before the web is that of an event in the text, unless the page declares it as its own. */
const EARLIEST_UNDECLARED_YEAR = "1991";
const EARLIEST_DECLARED_YEAR = "1600";
/** Dates from this year on are software's "never", or belong to a calendar that is not read. */
const FAR_FUTURE_YEAR = "2060";

/** Most English pages declare no country, but their domain may tell that `3/4/2024` has the day first. */
function languageOfDates(page: Page): string | undefined {
  const declared = declaredLanguage(page);
  const mayBeEnglish = declared === undefined || declared === "en";
  return mayBeEnglish && DAY_FIRST_DOMAIN.test(siteHost(page) ?? "") ? "en-gb" : declared;
}

/** "Last updated" in a sidebar or footer tells when the site was built. The words may be in a label above the date. */
function isSiteUpdate(page: Page, at: number | undefined): boolean {
  if (at === undefined || !isInAside(page, at)) return false;
  return [page.blocks[at], page.blocks[at - 1]].some((block) => LAST_UPDATE.test(block?.text ?? ""));
}

/** Whether the date is that of the site's last build, or of a product's release. */
function datesSomethingElse(page: Page, { source, at }: DateText, isNews: boolean): boolean {
  if (declaresPublication(source)) return false;
  const wording = wordingAt(page, at);
  // In the news, a release date is that of the press release itself.
  const isProductRelease = !isNews && RELEASE.test(wording);
  return BUILD_STAMP.test(wording) || isSiteUpdate(page, at) || isProductRelease;
}

function isPlausible(date: string, source: DateSource): boolean {
  const earliest = declaresPublication(source) ? EARLIEST_DECLARED_YEAR : EARLIEST_UNDECLARED_YEAR;
  return date >= earliest && date < FAR_FUTURE_YEAR && !date.startsWith(UNIX_EPOCH);
}

function plausibleDates(page: Page): DateSighting[] {
  const language = languageOfDates(page);
  const isNews = /press|news/i.test(`${page.url} ${documentTitle(page)}`);
  const sightings: DateSighting[] = [];
  for (const found of dateTexts(page)) {
    const { source, text, at } = found;
    const value = findDate(text, language);
    if (value === undefined || !isPlausible(value, source) || datesSomethingElse(page, found, isNews)) continue;
    sightings.push({ source, value, key: dayOf(value), at });
  }
  return sightings;
}

/** Today's date in the masthead, and the dates in a sidebar, give way to a date beside the text. */
function withoutAsides(page: Page, sightings: DateSighting[]): DateSighting[] {
  const outsideAsides = sightings.filter(({ at }) => !isInAside(page, at));
  return outsideAsides.some(({ source }) => source === "line") ? outsideAsides : sightings;
}

/** Where a page declares its date of publication, a day that is seen only as an update is never the answer. */
function withoutMereUpdates(sightings: DateSighting[]): DateSighting[] {
  if (!sightings.some(({ source }) => declaresPublication(source))) return sightings;
  const publishedDays = new Set(sightings.filter(({ source }) => !tellsOfUpdate(source)).map(({ key }) => key));
  return sightings.filter(({ key }) => publishedDays.has(key));
}

export function dateSightings(page: Page): DateSighting[] {
  return withoutMereUpdates(withoutAsides(page, plausibleDates(page)));
}
