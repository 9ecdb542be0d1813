// Adds a pick to a draft, and tries the draft on the page and on others like it. `pick.ts` has the way through.
import { withinPageTime } from "../../core/time-limit.ts";
import { callbackNamed } from "../../spider/callbacks.ts";
import { buildSpider, type Recipe, type Spider } from "../../spider/spider.ts";
import { applyPick } from "./apply-pick.ts";
import { excerptOf, findingOf, matchedElements, readSample } from "./findings.ts";
import { findInUse, type SelectorInUse, selectorsInUse } from "./in-use.ts";
import { otherPagesOf, type PageFinder } from "./other-pages.ts";
import { callbackOfPage, usualCallbackOf } from "./page-route.ts";
import type { Pick } from "./pick.ts";
import { type FoundPage, numbersAfterCleaning, sampleOf } from "./sample.ts";
import { type ReadSample, sideEffectsOf } from "./side-effects.ts";
import { MAX_SHOWN_ELEMENTS, MAX_SHOWN_ITEMS } from "./terms.ts";

const ARTICLE_FIELDS = ["title", "content", "author", "published_date"];

interface PickTask {
  /** The draft so far. */
  spider: Spider;
  stored: Recipe;
  page: FoundPage;
  isReached: boolean;
  /** The other pages are to be fetched, even if they are kept. */
  fresh: boolean;
  pick: Pick | undefined;
}

const built = ([definition, options]: Recipe, { plugins, root }: Spider) =>
  buildSpider(definition, { ...options, file: undefined, plugins, root });

function fieldNamesOf(spider: Spider, callback: string, inUse: SelectorInUse[]): string[] {
  const own = callbackNamed(callback, spider)?.extract;
  if (own) return Object.keys(own);
  const selected = inUse.filter(({ purpose }) => purpose === "field").map(({ name }) => name);
  return [...new Set([...ARTICLE_FIELDS, ...selected, ...Object.keys(spider.settings.FIELDS)])];
}

function describeSelectors(inUse: SelectorInUse[], pages: ReadSample[], spider: Spider, saved: SelectorInUse[]) {
  const { sample: own } = pages[0] as ReadSample;
  const rows = findInUse(inUse, "rows", undefined)?.selector;
  const ofWhole = new Map(own.whole.elements.map((element, number) => [element, number]));
  const ofCleaned = numbersAfterCleaning(own, spider);
  return inUse.map((used) => ({
    purpose: used.purpose,
    name: used.name,
    selector: used.selector.source,
    changed: findInUse(saved, used.purpose, used.name)?.selector.source !== used.selector.source,
    elements: matchedElements(used, { sample: own, spider, rows })
      .slice(0, MAX_SHOWN_ELEMENTS)
      .flatMap((element) => (used.purpose === "remove" ? ofWhole : ofCleaned).get(element) ?? []),
    findings: pages.map(({ sample, reading }) => findingOf(used, { sample, spider, rows }, reading)),
  }));
}

function describePage({ sample, reading: { items, message } }: ReadSample, fields: string[]) {
  return {
    url: sample.url,
    message: message ?? null,
    item_count: items.length,
    items: items
      .slice(0, MAX_SHOWN_ITEMS)
      .map((item) => Object.fromEntries(fields.map((name) => [name, excerptOf(item[name])]))),
  };
}

/** @throws ConfigError if the pick cannot be made, or PageError `too_slow` */
export async function tryPick(task: PickTask, finder: PageFinder) {
  const { spider: before, stored: recipe, page, isReached, fresh, pick } = task;
  const own = sampleOf(page, before);
  async function sceneOf(spider: Spider) {
    const callback = callbackOfPage(own, spider) ?? usualCallbackOf(spider);
    const { samples: others, unread } = await otherPagesOf(own, callback, spider, finder, fresh);
    return { spider, callback, own, others, unread, isReached };
  }
  const first = await sceneOf(before);
  const applied = pick && withinPageTime(() => applyPick(pick, first));
  const spider = applied ? built([applied.definition, before.recipe[1]], before) : before;
  const keepsCallback = (callbackOfPage(own, spider) ?? usualCallbackOf(spider)) === first.callback;
  const { callback, others, unread } = keepsCallback ? first : await sceneOf(spider);

  const pages: ReadSample[] = [];
  for (const sample of [own, ...others]) pages.push({ sample, reading: await readSample(sample, callback, spider) });
  const stored = built(recipe, before);
  const inUse = selectorsInUse(spider, callback);
  const fields = fieldNamesOf(spider, callback, inUse);
  const isAsStored = spider.fingerprint === stored.fingerprint;
  const sideEffects = isAsStored ? [] : await sideEffectsOf({ stored, draft: spider, callback, pages, fields });
  return {
    definition: applied?.definition,
    picked: applied?.picked ?? null,
    callback: callbackOfPage(own, spider) ?? null,
    fields,
    selectors: withinPageTime(() => describeSelectors(inUse, pages, spider, selectorsInUse(stored, callback))),
    pages: pages.map((read) => describePage(read, fields)),
    unread,
    warnings: [...sideEffects, ...spider.warnings, ...spider.uncovered],
  };
}
