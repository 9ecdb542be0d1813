import { DEFAULT_ORDER } from "../../core/extractor-names.ts";
import { articleBlocks } from "../../extract/chain.ts";
import { essence } from "../../extract/words.ts";
import type { Page } from "../../html/page.ts";
import { without } from "../../html/without.ts";
import { Frame } from "../../selectors/template/frame.ts";
import { linesOf, MIN_REPEATS, type Sighting } from "../../selectors/template/readings.ts";
import type { Removal } from "../../selectors/template/removals.ts";
import type { Settings } from "../../spider/settings.ts";
import { sparingBylines } from "./article-selectors.ts";
import { factsOf } from "./page-facts.ts";
import { isEditorial, isShop } from "./site-kind.ts";
import { MIN_PAGES_FOR_SELECTORS } from "./template.ts";

/** For a spider that has crawled: the parts of the template that its articles still have. */
export function learnLeftovers(given: readonly Page[], settings: Settings): { removals: Removal[]; isManual: boolean } {
  const pages = given
    .map((page) => factsOf(without(page, settings.REMOVE_SELECTORS), settings))
    .filter(({ article }) => article);
  const isManual = !isEditorial(pages);
  if (pages.length < MIN_PAGES_FOR_SELECTORS || pages.some(({ isThread }) => isThread) || isShop(pages))
    return { removals: [], isManual };
  const stored = new Map(pages.map(({ page, article }) => [page, essence(article?.content ?? "")]));
  const isStored = (sighting: Sighting) => {
    const text = essence(
      linesOf(sighting)
        .map(({ block }) => block.text)
        .join(""),
    );
    return text !== "" && stored.get(sighting.reading.page)?.includes(text) === true;
  };
  // A selector takes all that its element holds, so only the generic extractors have a view of what is content.
  const generic = { ...settings, EXTRACTOR_ORDER: [...DEFAULT_ORDER] };
  const sample = pages.map(({ page }) => ({ page, extracted: new Set(articleBlocks(page, generic)) }));
  const leftovers = new Frame(sample, !isManual).removals.filter(
    ({ sightings }) => sightings.filter(isStored).length >= MIN_REPEATS,
  );
  return { removals: isManual ? leftovers : sparingBylines(leftovers, pages), isManual };
}
