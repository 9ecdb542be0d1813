// For a spider that has crawled: finds the parts of the site's template that still get into its articles.
import { DEFAULT_ORDER } from "../../core/extractor-names.ts";
import { articleBlocks } from "../../extract/chain.ts";
import { essence } from "../../extract/words.ts";
import type { Page } from "../../html/page.ts";
import { without } from "../../html/without.ts";
import { countOf } from "../../selectors/counting.ts";
import { MIN_REPEATS } from "../../selectors/template/lines.ts";
import { linesOf, type RegionSighting } from "../../selectors/template/readings.ts";
import type { TemplateRemoval } from "../../selectors/template/removals.ts";
import { SiteTemplate } from "../../selectors/template/site-template.ts";
import type { Settings } from "../../spider/settings.ts";
import { type PageProfile, profileOf } from "../pages/profile.ts";
import { hasThreads, isEditorial, isShop } from "../pages/site-kind.ts";
import { sparingBylines } from "./bylines.ts";
import { MIN_PAGES_FOR_SELECTORS } from "./field-selectors.ts";

export interface TemplateLeftovers {
  removals: TemplateRemoval[];
  isManual: boolean;
}

/** Gives a test of whether a region's text is in its page's article. */
function storedTestFor(pages: readonly PageProfile[]): (sighting: RegionSighting) => boolean {
  const storedText = new Map(pages.map(({ page, article }) => [page, essence(article?.content ?? "")]));
  return (sighting) => {
    const texts = linesOf(sighting).map(({ block }) => block.text);
    const text = essence(texts.join(""));
    return text !== "" && storedText.get(sighting.reading.page)?.includes(text) === true;
  };
}

export function learnLeftovers(kept: readonly Page[], settings: Settings): TemplateLeftovers {
  const pages = kept
    .map((page) => profileOf(without(page, settings.REMOVE_SELECTORS), settings))
    .filter(({ article }) => article);
  const isManual = !isEditorial(pages);
  // A thread's names and dates, and a product's facts, recur like a template and are part of the text.
  if (pages.length < MIN_PAGES_FOR_SELECTORS || hasThreads(pages) || isShop(pages)) return { removals: [], isManual };
  // A selector takes all that its element holds, so only the generic extractors have a view of what is content.
  const generic = { ...settings, EXTRACTOR_ORDER: [...DEFAULT_ORDER] };
  const sample = pages.map(({ page }) => ({ page, extracted: new Set(articleBlocks(page, generic)) }));
  const isStored = storedTestFor(pages);
  const { removals } = new SiteTemplate(sample, !isManual);
  const leftovers = removals.filter(({ sightings }) => countOf(sightings, isStored) >= MIN_REPEATS);
  return { removals: isManual ? leftovers : sparingBylines(leftovers, pages), isManual };
}
