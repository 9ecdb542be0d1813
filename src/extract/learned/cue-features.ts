// Cues are what a bag of a block's words misses: how it begins and ends, and where its link leads.
import type { Block } from "../../html/block.ts";
import { type Bags, BagWriter, type Lexicon, pairOf, scoreBags } from "./bags.ts";
import { familyMeans } from "./families.ts";
import { RowWriter } from "./row-writer.ts";
import { firstHref } from "./traits.ts";
import { COLUMNS, type PageView, WIDTH } from "./view.ts";

const OPENING_PAIRS = 8;
const MAX_ADDRESS_CHARS = 80;
/** Stand-ins for the word before a block's first and after its last. */
const START = 1;
const END = 2;

export function cuesOf(blocks: readonly Block[], { words, starts }: Bags): Bags {
  const cues = new BagWriter();
  for (const [row, block] of blocks.entries()) {
    const start = starts[row] as number;
    const end = starts[row + 1] as number;
    for (let at = start; at < Math.min(end, start + OPENING_PAIRS); at++)
      cues.words.push(pairOf(at === start ? START : (words[at - 1] as number), words[at] as number));
    if (end > start) cues.words.push(pairOf(words[end - 1] as number, END));
    cues.addNames(firstHref(block)?.slice(0, MAX_ADDRESS_CHARS) ?? "");
    cues.endBag();
  }
  return cues.done();
}

/** `text` has each row's score by its words. */
export function addCueFeatures(view: PageView, lexicon: Lexicon, text: Float32Array): void {
  const out = new RowWriter(view.values, WIDTH, COLUMNS.cues);
  const { count, family, headings } = view;
  const cues = scoreBags(view.cues, lexicon);
  const familyCues = familyMeans(family, (row) => cues[row] as number);
  const familyText = familyMeans(family, (row) => text[row] as number);
  for (let row = 0; row < count; row++) {
    out.startRow(row);
    out.add(cues[row] as number);
    out.add(cues[row - 1] ?? 0);
    out.add(cues[row + 1] ?? 0);
    out.add(cues[headings[row] as number] ?? 0);
    out.add(familyCues[family.ofRow[row] as number] as number);
    out.add(familyText[family.ofRow[row] as number] as number);
    out.endRow();
  }
}
