// Cues are what a bag of a block's words misses: how it begins and ends, and where its link leads.
import { type Bags, BagWriter, pairOf, scoreBags } from "./bags.ts";
import { ColumnWriter } from "./column-writer.ts";
import { familyMeans } from "./families.ts";
import type { Lexicon } from "./lexicon.ts";
import { COLUMNS, type PageView } from "./view.ts";

const OPENING_PAIRS = 8;
const MAX_ADDRESS_CHARS = 80;
/** Stand-ins for the word before a block's first and after its last. */
const START = 1;
const END = 2;

/** `hrefs` has the address of each row's first link. */
export function cuesOf(hrefs: readonly (string | undefined)[], { words, starts }: Bags): Bags {
  const cues = new BagWriter();
  for (let row = 0; row < hrefs.length; row++) {
    const start = starts[row] as number;
    const end = starts[row + 1] as number;
    for (let at = start; at < Math.min(end, start + OPENING_PAIRS); at++)
      cues.words.push(pairOf(at === start ? START : (words[at - 1] as number), words[at] as number));
    if (end > start) cues.words.push(pairOf(words[end - 1] as number, END));
    cues.addNames(hrefs[row]?.slice(0, MAX_ADDRESS_CHARS) ?? "");
    cues.endBag();
  }
  return cues.done();
}

/** `text` has each row's score by its words. */
export function addCueFeatures(view: PageView, lexicon: Lexicon, text: Float32Array): void {
  const out = new ColumnWriter(view, COLUMNS.cues);
  const { family, headings } = view;
  const cues = scoreBags(view.cues, lexicon);
  out.add(cues);
  out.addNeighbours(cues, -1);
  out.addNeighbours(cues, 1);
  out.addPicked(cues, headings);
  out.addPicked(familyMeans(family, cues), family.ofMember);
  out.addPicked(familyMeans(family, text), family.ofMember);
  out.end();
}
