// Chooses a page's date of publication. ranking.ts explains the steps.
import { DAY_MS } from "../../core/clock.ts";
import type { Page } from "../../html/page.ts";
import type { Forest } from "../learned/forest.ts";
import { datedPageOf, dateFeatures } from "./dates/features.ts";
import { dateSightings } from "./dates/sightings.ts";
import { DATE_SOURCES, dayOf, declaresPublication } from "./dates/sources.ts";
import { ownPage } from "./own-page.ts";
import { candidatesOf, type FieldCandidate, type FieldChoice, ranked } from "./ranking.ts";

const MIN_PROBABILITY = 0.5;
const TIME_WITH_OFFSET = /T.*(?:Z|[+-]\d\d:\d\d)$/;
/** An archive's folders, such as `/2024/03/05/`. Other digits in a URL may be an id. */
const DAY_FOLDERS = /\/\d{4}[/-]\d\d[/-]\d\d[/-]/;

export function dateCandidates(wholePage: Page): FieldCandidate[] {
  const page = ownPage(wholePage);
  const sightings = dateSightings(page);
  const dated = datedPageOf(page, sightings);
  return candidatesOf(page, DATE_SOURCES, sightings, (best, agreeing) => dateFeatures(dated, best, agreeing));
}

/** Near midnight, the day that a page shows may differ by one from the exact time that it declares. */
function isExactFormOf(declared: FieldChoice, shown: FieldChoice): boolean {
  const gapMs = Math.abs(Date.parse(dayOf(shown.value)) - Date.parse(dayOf(declared.value)));
  return gapMs <= DAY_MS && TIME_WITH_OFFSET.test(declared.value);
}

/**
 * The ranker's choice, if it is likely enough. Otherwise the date that the page declares, or the day that its URL is
 * filed under. Without either the page has no date, which is better than a guess.
 */
export function publishedDateOf(page: Page, ranker: Forest): FieldChoice | undefined {
  const candidates = dateCandidates(page);
  const [best] = ranked(candidates, ranker);
  const declared = candidates.find(({ sources }) => sources.some(declaresPublication));
  if (best && declared && isExactFormOf(declared, best)) return declared;
  if (best && best.probability >= MIN_PROBABILITY) return best;
  if (declared) return declared;
  return DAY_FOLDERS.test(page.url ?? "") ? candidates.find(({ origin }) => origin === "url") : undefined;
}
