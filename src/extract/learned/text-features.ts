// What a block's own text looks like.
import { type Block, inlinesOf, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { headlineOf } from "../metadata/headline.ts";
import { metaValues } from "../metadata/meta-tags.ts";
import { ELLIPSIS, PRICE } from "../words.ts";
import { BagWriter } from "./bags.ts";
import { RowWriter } from "./row-writer.ts";
import { FULL_STOP } from "./traits.ts";
import { COLUMNS, type PageView, WIDTH } from "./view.ts";

/** The first columns give a block's size, links and kind. */
export const KIND_COLUMNS = 6;

const SAMPLED_CHARS = 400;
const YEAR_OR_TIME = /\b(?:19|20)\d\d\b|\d:\d\d/;
const QUOTE = /^["“„«‘']/;

function wordSet(text: string): Set<number> {
  const bag = new BagWriter();
  bag.addText(text);
  return new Set(bag.words);
}

function addCharacterCounts(out: RowWriter, text: string): void {
  const length = Math.min(text.length, SAMPLED_CHARS);
  let [digits, capitals, initials, spaces, commas, stops, dividers] = [0, 0, 0, 0, 0, 0, 0];
  for (let index = 0, previous = 32; index < length; index++) {
    const code = text.charCodeAt(index);
    if (code === 32) spaces++;
    else if (code >= 48 && code <= 57) digits++;
    else if (code >= 65 && code <= 90) {
      capitals++;
      if (previous === 32) initials++;
    } else if (code === 44 || code === 0xff0c || code === 0x3001) commas++;
    else if (code === 46 || code === 0x3002) stops++;
    else if (code === 124 || code === 47 || code === 0xb7 || code === 0x2022) dividers++;
    previous = code;
  }
  out.share(digits, length);
  out.share(capitals, length);
  out.share(initials, spaces + 1);
  out.add(commas);
  out.add(stops);
  out.add(dividers);
}

function addInlineCounts(out: RowWriter, block: Block): void {
  let [strong, emphasis, code, links, inPage, absolute, images, breaks] = [0, 0, 0, 0, 0, 0, 0, 0];
  let lastHref: string | undefined;
  for (const inline of inlinesOf(block)) {
    if (inline.kind === "image") images++;
    if (inline.kind === "break") breaks++;
    if (inline.kind !== "text") continue;
    const { marks, text } = inline;
    if (marks.strong) strong += text.length;
    if (marks.emphasis) emphasis += text.length;
    if (marks.code) code += text.length;
    if (marks.href !== undefined && marks.href !== lastHref) {
      links++;
      if (marks.href.startsWith("#")) inPage++;
      if (marks.href.startsWith("http")) absolute++;
    }
    lastHref = marks.href;
  }
  out.share(strong, block.text.length);
  out.share(emphasis, block.text.length);
  out.share(code, block.text.length);
  out.add(links);
  out.share(inPage, links);
  out.share(absolute, links);
  out.add(images);
  out.add(breaks);
}

export function addTextFeatures(view: PageView, page: Page, blocks: readonly Block[]): void {
  const out = new RowWriter(view.values, WIDTH, COLUMNS.text);
  const title = wordSet(headlineOf(page).title);
  const description = wordSet(metaValues(page, "description", "og:description")[0] ?? "");
  const copies = new Map<string, { first: number; count: number }>();
  const copiesOf = blocks.map(({ text }, row) => {
    const same = copies.get(text) ?? { first: row, count: 0 };
    if (same.count++ === 0) copies.set(text, same);
    return same;
  });
  for (const [row, block] of blocks.entries()) {
    const { text } = block;
    const [start, size] = [view.text.starts[row] as number, view.sizes[row] as number];
    const sampled = Math.min(size, 60);
    let [inTitle, inDescription] = [0, 0];
    for (let at = start; at < start + sampled; at++) {
      if (title.has(view.text.words[at] as number)) inTitle++;
      if (description.has(view.text.words[at] as number)) inDescription++;
    }
    const [head, tail] = [text.slice(0, 120), text.slice(-40)];
    out.startRow(row);
    out.add(size);
    out.add(text.length);
    out.add(linkShare(block));
    out.add(block.kind === "heading" ? block.level : 0);
    out.flag(block.kind === "code");
    out.add(block.kind === "row" ? block.cells.length : 0);
    out.add(block.nesting?.kind === "item" ? 1 + Number(block.nesting.number !== undefined) : 0);
    out.flag(FULL_STOP.test(tail));
    out.add(tail.endsWith(":") ? 1 : tail.endsWith("?") ? 2 : 0);
    out.flag(ELLIPSIS.test(tail));
    out.flag(PRICE.test(head));
    out.flag(YEAR_OR_TIME.test(head));
    out.flag(QUOTE.test(head));
    out.flag(head.includes("©") || tail.includes("©"));
    out.add(copiesOf[row]?.count ?? 0);
    out.flag(copiesOf[row]?.first !== row);
    out.share(inTitle, sampled);
    out.share(inTitle, title.size);
    out.share(inDescription, sampled);
    out.share(inDescription, description.size);
    addCharacterCounts(out, text);
    addInlineCounts(out, block);
    out.endRow();
  }
}
