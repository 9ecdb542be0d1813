// What the page is like as a whole. Scripts and JSON-LD are left aside, since saved pages often lack them.
import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { headlineOf } from "../metadata/headline.ts";
import { metaValues } from "../metadata/markup/meta-tags.ts";
import type { Region } from "../trafilatura/regions.ts";
import { PRICE } from "../words.ts";
import { type Bags, BagWriter } from "./bags.ts";
import { RowWriter } from "./row-writer.ts";
import { COLUMNS, type PageView, WIDTH } from "./view.ts";

const NEAR_HEADLINE_ROWS = 12;
const MAX_OUTLINE_WORDS = 600;

/** The words that tell a shop from a forum: of the URL's path, the body's classes, and the lines after the headline. */
export function outlineOf(page: Page, blocks: readonly Block[], names: Bags): Bags {
  const telling = new BagWriter();
  const path = URL.parse(page.url ?? "")?.pathname ?? "";
  telling.addNames(path.split("/").slice(0, -1).join(" "));
  telling.addNames(page.named("body")[0]?.attribs.class ?? "");
  telling.addMarker(`type ${metaValues(page, "og:type")[0]?.toLowerCase()}`);
  telling.addMarker(`dated ${metaValues(page, "article:published_time").length > 0}`);
  telling.endBag();
  const headline = Math.max(0, blocks.indexOf(headlineOf(page).heading as Block));
  for (const { text } of blocks.slice(headline, headline + NEAR_HEADLINE_ROWS)) telling.addText(text.slice(0, 100));
  telling.endBag();
  for (const word of new Set(names.words)) if (telling.words.push(word) > MAX_OUTLINE_WORDS) break;
  telling.endBag();
  return telling.done();
}

export function addPageFeatures(
  view: PageView,
  page: Page,
  blocks: readonly Block[],
  whole: Pick<Region, "chars" | "prose" | "linkChars">,
): void {
  const out = new RowWriter(view.values, WIDTH, COLUMNS.page);
  const share = (test: (block: Block) => boolean) => out.share(blocks.filter(test).length, blocks.length);
  const type = metaValues(page, "og:type")[0]?.toLowerCase();
  out.startRow(0);
  out.add(view.count);
  out.add(whole.prose);
  out.share(whole.prose, whole.chars);
  out.share(whole.linkChars, whole.chars);
  share(({ text }) => text.length < 60 && PRICE.test(text));
  share(({ kind }) => kind === "heading");
  share(({ kind }) => kind === "code");
  share(({ kind }) => kind === "row");
  out.add(page.named("article").length);
  out.add(page.named("time").length);
  out.flag(page.named("main").length);
  out.flag(headlineOf(page).heading);
  out.flag(type === "article");
  out.flag(type?.includes("product"));
  out.flag(metaValues(page, "article:published_time").length);
  out.add(blocks.reduce((most, { text }) => Math.max(most, text.length), 0));
  out.endRow();
  out.copyFirstRow(view.count);
}
