// What the page is like as a whole. Scripts and JSON-LD are left aside, since saved pages often lack them.
import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { metaValues } from "../metadata/markup/meta-tags.ts";
import { PRICE } from "../words.ts";
import { type Bags, BagWriter, markerOf } from "./bags.ts";
import { ColumnWriter } from "./column-writer.ts";
import { share } from "./columns.ts";
import type { TextAmounts } from "./shapes.ts";
import { COLUMNS, type PageView } from "./view.ts";

const NEAR_HEADLINE_ROWS = 12;
const MAX_OUTLINE_WORDS = 600;
const MAX_PRICE_CHARS = 60;

function addDifferentWords(outline: BagWriter, words: Int32Array): void {
  const seen = new Set<number>();
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as number;
    if (seen.has(word)) continue;
    seen.add(word);
    if (outline.words.push(word) > MAX_OUTLINE_WORDS) return;
  }
}

/** The words that tell a shop from a forum: of the URL's path, the body's classes, and the lines after the headline. */
export function outlineOf(page: Page, blocks: readonly Block[], headline: number, names: Bags): Bags {
  const telling = new BagWriter();
  const path = URL.parse(page.url ?? "")?.pathname ?? "";
  telling.addNames(path.split("/").slice(0, -1).join(" "));
  telling.addNames(page.named("body")[0]?.attribs.class ?? "");
  telling.words.push(markerOf(`type ${metaValues(page, "og:type")[0]?.toLowerCase()}`));
  telling.words.push(markerOf(`dated ${metaValues(page, "article:published_time").length > 0}`));
  telling.endBag();
  const start = Math.max(0, headline);
  for (const { text } of blocks.slice(start, start + NEAR_HEADLINE_ROWS)) telling.addText(text.slice(0, 100));
  telling.endBag();
  addDifferentWords(telling, names.words);
  telling.endBag();
  return telling.done();
}

function countBlocks(blocks: readonly Block[]) {
  const counts = { prices: 0, headings: 0, listings: 0, tableRows: 0, mostChars: 0 };
  for (const { text, kind } of blocks) {
    if (text.length < MAX_PRICE_CHARS && PRICE.test(text)) counts.prices++;
    if (kind === "heading") counts.headings++;
    else if (kind === "code") counts.listings++;
    else if (kind === "row") counts.tableRows++;
    counts.mostChars = Math.max(counts.mostChars, text.length);
  }
  return counts;
}

export function addPageFeatures(view: PageView, page: Page, blocks: readonly Block[], whole: TextAmounts): void {
  const out = new ColumnWriter(view, COLUMNS.page);
  const { prices, headings, listings, tableRows, mostChars } = countBlocks(blocks);
  const type = metaValues(page, "og:type")[0]?.toLowerCase() ?? "";
  out.addForAll(view.count);
  out.addForAll(whole.prose);
  out.addForAll(share(whole.prose, whole.chars));
  out.addForAll(share(whole.linkChars, whole.chars));
  for (const rows of [prices, headings, listings, tableRows]) out.addForAll(share(rows, view.count));
  out.addForAll(page.named("article").length);
  out.addForAll(page.named("time").length);
  out.addForAll(page.named("main").length > 0);
  out.addForAll(view.headline >= 0);
  out.addForAll(type === "article");
  out.addForAll(type.includes("product"));
  out.addForAll(metaValues(page, "article:published_time").length > 0);
  out.addForAll(mostChars);
  out.end();
}
