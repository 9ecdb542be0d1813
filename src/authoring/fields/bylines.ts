// Keeps `REMOVE_SELECTORS` off the elements that an article's author and date are read from.
import type { Article } from "../../core/article.ts";
import { findDate } from "../../extract/metadata/date-text/find-date.ts";
import { findFirst } from "../../html/tree.ts";
import { countOf } from "../../selectors/counting.ts";
import { isSameDay } from "../../selectors/likeness.ts";
import { linesOf, type RegionSighting } from "../../selectors/template/readings.ts";
import type { TemplateRemoval } from "../../selectors/template/removals.ts";
import type { PageProfile } from "../pages/profile.ts";

/** A value from the page's head survives any removal. */
const isFromHead = (origin: string | null) => origin === "meta" || origin === "json-ld";

const textsIn = (sighting: RegionSighting) => linesOf(sighting).map(({ block }) => block.text);

function isSourceOfAuthor(sighting: RegionSighting, { author, metadata }: Article): boolean {
  if (author === null || isFromHead(metadata.provenance.author)) return false;
  const firstAuthor = author.replace(/,.*/, "");
  return textsIn(sighting).some((text) => text.includes(firstAuthor));
}

function isSourceOfDate(sighting: RegionSighting, { published_date, metadata }: Article): boolean {
  if (published_date === null || isFromHead(metadata.provenance.published_date)) return false;
  const { element } = sighting.region;
  const hasTime = element.name === "time" || findFirst(element, ({ name }) => name === "time") !== undefined;
  return hasTime || textsIn(sighting).some((text) => isSameDay(findDate(text) ?? "", published_date));
}

/** Elements are removed before the author and the date are read, so one that is their only source must stay. */
export function sparingBylines(removals: readonly TemplateRemoval[], pages: readonly PageProfile[]): TemplateRemoval[] {
  const articleOfPage = new Map(pages.map(({ page, article }) => [page, article]));
  const isByline = (sighting: RegionSighting) => {
    const article = articleOfPage.get(sighting.reading.page);
    return article && (isSourceOfAuthor(sighting, article) || isSourceOfDate(sighting, article));
  };
  // The comments go even though they have names and dates.
  return removals.filter(
    ({ kind, sightings }) => kind === "comments" || countOf(sightings, isByline) * 2 < sightings.length,
  );
}
