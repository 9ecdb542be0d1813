// What a block's own text looks like.

import { type Block, type Inline, inlinesOf } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { headlineOf } from "../metadata/headline.ts";
import { metaValues } from "../metadata/markup/meta-tags.ts";
import { PRICE } from "../words.ts";
import { BagWriter } from "./bags.ts";
import { isAsciiCapital, isComma, isDigit, isDivider, isFullStop, SPACE } from "./char-codes.ts";
import type { RowMeasures } from "./row-measures.ts";
import { RowWriter } from "./row-writer.ts";
import { TAIL_CHARS, type Traits } from "./traits.ts";
import { COLUMNS, type PageView } from "./view.ts";

/** The first columns give a block's size, links and kind. */
export const KIND_COLUMNS = 6;

const SAMPLED_CHARS = 400;
const SAMPLED_WORDS = 60;
const HEAD_CHARS = 120;
const LIST_ITEM = { none: 0, bulleted: 1, numbered: 2 };
const ENDING = { other: 0, colon: 1, questionMark: 2 };
const YEAR_OR_TIME = /\b(?:19|20)\d\d\b|\d:\d\d/;
const QUOTE = /^["“„«‘']/;

function wordSet(text: string): Set<number> {
  const bag = new BagWriter();
  bag.addText(text);
  return new Set(bag.words);
}

function addCharacterCounts(out: RowWriter, text: string): void {
  const length = Math.min(text.length, SAMPLED_CHARS);
  let digits = 0;
  let capitals = 0;
  let initials = 0;
  let spaces = 0;
  let commas = 0;
  let stops = 0;
  let dividers = 0;
  let previous = SPACE;
  for (let index = 0; index < length; index++) {
    const code = text.charCodeAt(index);
    if (code === SPACE) spaces++;
    else if (isDigit(code)) digits++;
    else if (isAsciiCapital(code)) {
      capitals++;
      initials += Number(previous === SPACE);
    } else if (isComma(code)) commas++;
    else if (isFullStop(code)) stops++;
    else if (isDivider(code)) dividers++;
    previous = code;
  }
  out.share(digits, length);
  out.share(capitals, length);
  out.share(initials, spaces + 1);
  out.add(commas);
  out.add(stops);
  out.add(dividers);
}

function addMarkShares(out: RowWriter, inlines: readonly Inline[], chars: number): void {
  let strong = 0;
  let emphasis = 0;
  let code = 0;
  for (const inline of inlines) {
    if (inline.kind !== "text") continue;
    const { marks, text } = inline;
    if (marks.strong) strong += text.length;
    if (marks.emphasis) emphasis += text.length;
    if (marks.code) code += text.length;
  }
  out.share(strong, chars);
  out.share(emphasis, chars);
  out.share(code, chars);
}

function addLinkCounts(out: RowWriter, inlines: readonly Inline[]): void {
  let links = 0;
  let inPage = 0;
  let absolute = 0;
  let lastHref: string | undefined;
  for (const inline of inlines) {
    if (inline.kind !== "text") continue;
    const { href } = inline.marks;
    if (href !== undefined && href !== lastHref) {
      links++;
      if (href.startsWith("#")) inPage++;
      if (href.startsWith("http")) absolute++;
    }
    lastHref = href;
  }
  out.add(links);
  out.share(inPage, links);
  out.share(absolute, links);
}

function countOfKind(inlines: readonly Inline[], kind: Inline["kind"]): number {
  let count = 0;
  for (const inline of inlines) if (inline.kind === kind) count++;
  return count;
}

function addInlineCounts(out: RowWriter, block: Block): void {
  const inlines = inlinesOf(block);
  addMarkShares(out, inlines, block.text.length);
  addLinkCounts(out, inlines);
  out.add(countOfKind(inlines, "image"));
  out.add(countOfKind(inlines, "break"));
}

function listItemOf({ nesting }: Block): number {
  if (nesting?.kind !== "item") return LIST_ITEM.none;
  return nesting.number === undefined ? LIST_ITEM.bulleted : LIST_ITEM.numbered;
}

function addKind(out: RowWriter, block: Block): void {
  out.add(block.kind === "heading" ? block.level : 0);
  out.flag(block.kind === "code");
  out.add(block.kind === "row" ? block.cells.length : 0);
  out.add(listItemOf(block));
}

function endingOf(text: string): number {
  if (text.endsWith(":")) return ENDING.colon;
  return text.endsWith("?") ? ENDING.questionMark : ENDING.other;
}

function addWording(out: RowWriter, text: string, traits: Traits, row: number): void {
  const head = text.slice(0, HEAD_CHARS);
  const tail = text.slice(-TAIL_CHARS);
  out.add(traits.sentence[row] as number);
  out.add(endingOf(tail));
  out.add(traits.cut[row] as number);
  out.flag(PRICE.test(head));
  out.flag(YEAR_OR_TIME.test(head));
  out.flag(QUOTE.test(head));
  out.flag(head.includes("©") || tail.includes("©"));
}

/** How much the row's first words and another text, such as the title, have in common. */
function addOverlap(out: RowWriter, { text, sizes }: PageView, row: number, otherWords: Set<number>): void {
  const start = text.starts[row] as number;
  const sampled = Math.min(sizes[row] as number, SAMPLED_WORDS);
  let shared = 0;
  for (let at = start; at < start + sampled; at++) if (otherWords.has(text.words[at] as number)) shared++;
  out.share(shared, sampled);
  out.share(shared, otherWords.size);
}

export function addTextFeatures(view: PageView, page: Page, blocks: readonly Block[], measures: RowMeasures): void {
  const out = new RowWriter(view, COLUMNS.text);
  const { traits, copies, lengths, linkShares } = measures;
  const title = wordSet(headlineOf(page).title);
  const description = wordSet(metaValues(page, "description", "og:description")[0] ?? "");
  for (let row = 0; row < blocks.length; row++) {
    const block = blocks[row] as Block;
    out.startRow(row);
    out.add(view.sizes[row] as number);
    out.add(lengths[row] as number);
    out.add(linkShares[row] as number);
    addKind(out, block);
    addWording(out, block.text, traits, row);
    out.add(copies.counts[copies.ofMember[row] as number] as number);
    out.add(traits.copy[row] as number);
    addOverlap(out, view, row, title);
    addOverlap(out, view, row, description);
    addCharacterCounts(out, block.text);
    addInlineCounts(out, block);
    out.endRow();
  }
}
