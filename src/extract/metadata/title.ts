// Chooses a page's title. ranking.ts explains the steps.
import type { Page } from "../../html/page.ts";
import type { Forest } from "../learned/forest.ts";
import { ownPage } from "./own-page.ts";
import { candidatesOf, type FieldCandidate, type FieldChoice, ranked } from "./ranking.ts";
import { isSiteName, pathOf } from "./site.ts";
import { titledPageOf, titleFeatures } from "./titles/features.ts";
import { hasManualName } from "./titles/manual-name.ts";
import { TITLE_SOURCES, titleSightings } from "./titles/sightings.ts";

/** "Section 2.2" says only where a page stands in a manual. */
const SECTION_LABEL = /^Section (?:\d+|[A-Z])(?:\.\d+)*$/;

export function titleCandidates(wholePage: Page): FieldCandidate[] {
  const page = ownPage(wholePage);
  const sightings = titleSightings(page);
  const titled = titledPageOf(page, sightings);
  return candidatesOf(page, TITLE_SOURCES, sightings, (best) => titleFeatures(titled, best));
}

/** The name of the site or the manual is a good title only for the home page. */
function saysLittleOfPage(page: Page, title: string): boolean {
  if (SECTION_LABEL.test(title)) return true;
  const isHomePage = pathOf(page) === "/";
  const beforeColon = title.split(": ")[0] ?? title;
  return !isHomePage && (isSiteName(page, beforeColon) || hasManualName(page, title));
}

/**
 * The likeliest candidate that says something of this page. If it is shorter than `minChars`, as "FAQ" may be, a longer
 * one such as "FAQ | Site" is taken, so that the page is not lost for want of a valid title.
 */
export function titleOf(page: Page, ranker: Forest, minChars: number): FieldChoice | undefined {
  const likeliestFirst = ranked(titleCandidates(page), ranker);
  const weak = likeliestFirst.filter(({ value }) => saysLittleOfPage(ownPage(page), value));
  const titles = [...likeliestFirst.filter((title) => !weak.includes(title)), ...weak];
  const [best] = titles;
  if (!best) return undefined;
  const longEnough = titles.filter(({ value }) => value.length >= minChars);
  return longEnough.find(({ value }) => value.includes(best.value)) ?? longEnough[0] ?? best;
}
