// What a spider makes of a page, by a crawl's own code, and what each of its selectors matches there.
import type { Element, ParentNode } from "domhandler";
import type { Json, JsonObject } from "../../core/article.ts";
import { fieldsOf, type ItemValues, isBlank } from "../../core/item.ts";
import { replayWithHooks } from "../../crawl/pages/replay.ts";
import { rowsOf } from "../../extract/fields/evaluate.ts";
import { matchText } from "../../html/match.ts";
import type { Selector } from "../../html/selector.ts";
import { collapse, isElement, parentElement } from "../../html/tree.ts";
import { countOf, sumOf } from "../../selectors/counting.ts";
import { customValue } from "../../selectors/custom-fields.ts";
import { directiveValue } from "../../selectors/directive-fields.ts";
import { outermost } from "../../selectors/rows/groups.ts";
import { Router } from "../../spider/routing.ts";
import { readsRow } from "../../spider/source-checks.ts";
import type { Spider } from "../../spider/spider.ts";
import { customKeyOf, type SelectorInUse } from "./in-use.ts";
import { cleanedPage, type Sample } from "./sample.ts";

export interface PageReading {
  /** Each item's fields. */
  items: JsonObject[];
  /** Why the page gives no item, or why its selectors were passed over. */
  message: string | undefined;
  isByCustom: boolean;
}

export interface Finding {
  matches: number;
  /** In how many items the selector gives no value. */
  missed: number;
  /** In how many it matches several elements, where one is wanted. */
  repeated: number;
  /** What a removal takes out. */
  text: string | null;
}

const EXCERPT_CHARS = { start: 110, end: 60, whole: 300 };
const NEEDS_FETCH = "a crawl would also use a browser or a further request here, so its values may differ";

/** A long text by its start and its end, where a selector's faults show. */
export function excerptOf(value: Json | undefined): string | null {
  if (isBlank(value ?? null)) return null;
  const textOf = (part: Json | undefined) => (typeof part === "string" ? part : JSON.stringify(part));
  const text = collapse([value].flat().map(textOf).join(", "));
  const { start, end, whole } = EXCERPT_CHARS;
  if (text.length <= whole) return text;
  const opening = text.slice(0, start).replace(/ \S{0,20}$/, "");
  const ending = text.slice(-end).replace(/^\S{0,20} /, "");
  return `${opening} […] ${ending}`.toWellFormed();
}

const valuesOf = (item: ItemValues): JsonObject => ({ url: item.url, ...fieldsOf(item) });

export async function readSample({ snapshot }: Sample, callback: string, spider: Spider): Promise<PageReading> {
  const verdict = await replayWithHooks({ ...snapshot, id: 0 }, callback, spider, new Router(spider));
  const { item, rowItems, rows = [], attempts = [], reason, wasCutShort } = verdict;
  const stored = item ? [item] : rowItems?.map((row) => row.item);
  const isByCustom = item?.source === "custom";
  const refusal = attempts.find(({ extractor, outcome }) => extractor === "custom" && outcome === "rejected");
  const passedOver = refusal && !isByCustom ? `the body was found automatically, since ${refusal.message}` : undefined;
  return {
    items: stored?.map(valuesOf) ?? rows.map(({ row }) => row),
    message: reason?.message ?? passedOver ?? (wasCutShort ? NEEDS_FETCH : undefined),
    isByCustom,
  };
}

/** The elements that match, or whose text or attribute does. One with several pieces of text is among them once. */
function ownersIn(root: ParentNode, selector: Selector): Element[] {
  const nodes = selector.locate(root).flatMap(({ node }) => node ?? []);
  const owners = [...new Set(nodes.flatMap((node) => (isElement(node) ? node : (parentElement(node) ?? []))))];
  return nodes.every(isElement) ? owners : outermost(owners);
}

/** A value that XPath computes has no element. */
const matchesIn = (root: ParentNode, selector: Selector) =>
  ownersIn(root, selector).length || selector.select(root, 1).length;

export interface SelectorScene {
  sample: Sample;
  spider: Spider;
  /** The selector of the page's rows, if it has any. */
  rows: Selector | undefined;
}

/** Where the selector is run: on the page, or in each row. */
function rootsOf({ purpose, directive }: SelectorInUse, { sample, spider, rows }: SelectorScene): ParentNode[] {
  if (purpose === "remove") return [sample.whole.document];
  const { document } = cleanedPage(sample, spider);
  return rows && directive && readsRow(directive, false) ? rowsOf(document, rows) : [document];
}

/** They are of the whole page for a removal, and otherwise of the cleaned one. */
export function matchedElements(used: SelectorInUse, scene: SelectorScene): Element[] {
  return rootsOf(used, scene).flatMap((root) => ownersIn(root, used.selector));
}

/** An article's field may have a value that the extractors found, although its selector gave none. */
function givesNothing({ name, selector, directive }: SelectorInUse, scene: SelectorScene, reading: PageReading) {
  const page = cleanedPage(scene.sample, scene.spider);
  if (!directive)
    return !reading.isByCustom || !customValue(customKeyOf(name), selector.select(page.document, 1)[0], page);
  if (scene.rows || directive.kind !== "value") return false;
  const isUnreadDate = name === "published_date" && reading.items[0]?.published_date_text !== undefined;
  return isUnreadDate || isBlank(directiveValue({ page, root: page.document }, directive));
}

export function findingOf(used: SelectorInUse, scene: SelectorScene, reading: PageReading): Finding {
  const { items } = reading;
  const { purpose, name, selector, directive } = used;
  const counts = rootsOf(used, scene).map((root) => matchesIn(root, selector));
  const matches = sumOf(counts, (count) => count);
  if (purpose !== "field") {
    const removed = purpose === "remove" ? matchedElements(used, scene) : [];
    const isMissed = purpose === "rows" ? items.length === 0 : matches === 0;
    return { matches, missed: Number(isMissed), repeated: 0, text: excerptOf(removed.map(matchText).join(" ")) };
  }
  const isPassedOver = matches === 0 || givesNothing(used, scene, reading);
  const blanks = countOf(items, (item) => isPassedOver || isBlank(item[name] ?? null));
  const takesAll = directive !== undefined && (directive.kind !== "value" || directive.gives === "all");
  const repeated = takesAll ? 0 : countOf(counts, (count) => count > 1);
  return { matches, missed: items.length === 0 ? 1 : blanks, repeated, text: null };
}
