// What became of each text of a page: in the item as it is stored, or in what a spider gives today.
import type { AnyNode } from "domhandler";
import type { Json } from "../../core/article.ts";
import { callbackOf, type ItemValues } from "../../core/item.ts";
import type { Replayed } from "../../crawl/pages/replay.ts";
import { textOf } from "../../extract/custom.ts";
import type { Fate } from "../../extract/left-out.ts";
import { ownBlocks } from "../../extract/navigation.ts";
import { counterparts } from "../../html/counterparts.ts";
import type { Page } from "../../html/page.ts";
import { collapse, isText } from "../../html/tree.ts";
import { without } from "../../html/without.ts";
import type { Callback } from "../../spider/schema.ts";
import type { Spider } from "../../spider/spider.ts";
import { hashValues } from "../../store/item-values.ts";
import { articleFates, bylineNodes, selectionBehind } from "./article-fates.ts";
import { nodesOfBlocks, textNodesIn } from "./nodes.ts";
import { rowOfItem, SelectorReads } from "./selector-reads.ts";
import type { CopyMarks } from "./write-copy.ts";

export interface PageMarks extends CopyMarks {
  /** The blocks of each fate. One that is partly kept counts for both, and a text outside any block as one. */
  counts: Record<Fate, number>;
  isExact: boolean;
  /** The spider does not give the stored item from this page today. */
  isOutdated: boolean;
  unplacedFields: string[];
}

/** On the page without its `REMOVE_SELECTORS`. */
type Reading = Pick<PageMarks, "isExact" | "unplacedFields" | "ownRow"> & { fates: Map<AnyNode, Fate> };

function byNode(page: Page, fates: readonly Fate[]): Map<AnyNode, Fate> {
  return new Map(nodesOfBlocks(page).flatMap((nodes, at) => nodes.map((node) => [node, fates[at] as Fate] as const)));
}

function withNothingKept(page: Page): Map<AnyNode, Fate> {
  const own = new Set(ownBlocks(page));
  return byNode(
    page,
    page.blocks.map((block) => (own.has(block) ? "dropped" : "navigation")),
  );
}

function keep(fates: Map<AnyNode, Fate>, nodes: Iterable<AnyNode>): Map<AnyNode, Fate> {
  for (const node of nodes) fates.set(node, "kept");
  return fates;
}

function readByCallback(page: Page, callback: Callback, stored: ItemValues | undefined): Reading {
  const reads = new SelectorReads(page);
  reads.addCallback(callback);
  const ownRow = stored && rowOfItem(page, callback, stored);
  return { fates: keep(new Map(), reads.nodes), isExact: true, unplacedFields: [...reads.unplaced], ownRow };
}

function readsOfArticle(page: Page, item: ItemValues, { settings, projectFields }: Spider): SelectorReads {
  const reads = new SelectorReads(page);
  const isStored = (name: string) => projectFields?.some((field) => field.name === name) ?? true;
  reads.addFields(Object.fromEntries(Object.entries(settings.FIELDS).filter(([name]) => isStored(name))));
  for (const [field, selector] of item.source === "custom" ? Object.entries(settings.CUSTOM_SELECTORS) : []) {
    // The body is marked by its blocks, unless the item has every word of the element.
    const isWhole = field !== "content" || textOf(selector.select(page.document, 1)[0]) === item.content;
    if (isWhole) reads.addSelector(field, selector, page.document, 1);
  }
  return reads;
}

function readAsArticle(page: Page, item: ItemValues, spider: Spider): Reading {
  const { settings } = spider;
  const reads = readsOfArticle(page, item, spider);
  const unplacedFields = [...reads.unplaced];
  const isContentAField = settings.FIELDS.content?.selector?.locate(page.document, 1)[0]?.node !== undefined;
  const fromChain = isContentAField ? { ...item, content: null } : item;
  const { fates, isExact } = articleFates(page, fromChain, selectionBehind(page, fromChain, settings));
  return { fates: keep(byNode(page, fates), [...reads.nodes, ...bylineNodes(page, item)]), isExact, unplacedFields };
}

function textsIn(value: Json | undefined): string[] {
  if (value === null || value === undefined) return [];
  return typeof value === "object" ? Object.values(value).flatMap(textsIn) : [collapse(String(value))];
}

/** For an item whose selectors are no longer known. An article's metadata has much that is on no page. */
function readByValues(page: Page, item: ItemValues): Reading {
  const isArticle = callbackOf(item) === undefined;
  const values = new Set(textsIn([item.title, item.content, isArticle ? null : [item.author, item.metadata]]));
  const found = textNodesIn(page.document).filter(({ data }) => /\S/.test(data) && values.has(collapse(data)));
  const fates = item.content ? byNode(page, articleFates(page, item, undefined).fates) : new Map();
  return { fates: keep(fates, isArticle && item.content ? [] : found), isExact: false, unplacedFields: [] };
}

function countOf(page: Page, fates: ReadonlyMap<AnyNode, Fate>): PageMarks["counts"] {
  const counts = { kept: 0, lost: 0, dropped: 0, navigation: 0 };
  const isVisible = (node: AnyNode) => !isText(node) || /\S/.test(node.data);
  const inBlocks = new Set(nodesOfBlocks(page).flat());
  const loose = [...fates.keys()].filter((node) => isText(node) && !inBlocks.has(node)).map((node) => [node]);
  for (const nodes of [...nodesOfBlocks(page), ...loose])
    for (const fate of new Set(nodes.filter(isVisible).flatMap((node) => fates.get(node) ?? []))) counts[fate]++;
  return counts;
}

/** `today` is what the spider gives from the page, if it sends it to a callback. */
export function marksOf(whole: Page, spider: Spider, today: Replayed | undefined, stored: ItemValues | undefined) {
  const given = [today?.item ?? [], today?.rowItems?.map(({ item }) => item) ?? []].flat();
  const storedHash = stored && hashValues(stored);
  const isOutdated = stored !== undefined && !given.some((item) => hashValues(item) === storedHash);
  const page = isOutdated ? whole : without(whole, spider.settings.REMOVE_SELECTORS);

  function read(item: ItemValues): Reading {
    if (isOutdated) return readByValues(page, item);
    const callback = spider.callbacks[callbackOf(item) ?? ""];
    return callback ? readByCallback(page, callback, stored) : readAsArticle(page, item, spider);
  }
  const item = stored ?? given[0];
  const reading = item && read(item);
  const fates = withNothingKept(whole);
  let ownRow: PageMarks["ownRow"];
  for (const [node, counterpart] of counterparts(whole.document, page.document)) {
    const fate = reading?.fates.get(counterpart);
    if (fate) fates.set(node, fate);
    if (counterpart === reading?.ownRow) ownRow = node as typeof ownRow;
  }
  const { isExact = true, unplacedFields = [] } = reading ?? {};
  return { fates, ownRow, counts: countOf(whole, fates), isExact, isOutdated, unplacedFields } satisfies PageMarks;
}
