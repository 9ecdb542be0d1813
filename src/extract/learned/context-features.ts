// The second stage's features: what the first stage made of the blocks around a block, and of those like it.
import { ColumnWriter } from "./column-writer.ts";
import { plus, products, summed, windowsOf } from "./columns.ts";
import { familyMeans } from "./families.ts";
import { COLUMNS, type Group, type PageView } from "./view.ts";

export const SURE = 0.7;
/** The rows on each side that are given one by one. */
const NEIGHBOURS = 3;
/** The numbers of rows on each side over which means are taken. */
const WINDOWS = [4, 15];

/** What the first stage made of a page. */
export interface Verdicts {
  probabilities: Float32Array;
  /** Each row's words, and one more. */
  weights: Float64Array;
  /** Running sums of the weights, and of the weights times the probabilities. */
  words: Float64Array;
  mass: Float64Array;
}

export function verdictsOf({ sizes }: PageView, probabilities: Float32Array): Verdicts {
  const weights = plus(sizes, 1);
  return { probabilities, weights, words: summed(weights), mass: summed(products(weights, probabilities)) };
}

/** For each row, the words between it and the nearest sure row on one side, or -1. */
function gapsToSure({ count, sizes }: PageView, probabilities: Float32Array, step: 1 | -1): Int32Array {
  const gaps = new Int32Array(count);
  for (let row = step > 0 ? 0 : count - 1, gap = -1; row >= 0 && row < count; row += step) {
    gaps[row] = gap;
    if ((probabilities[row] as number) > SURE) gap = 0;
    else if (gap >= 0) gap += sizes[row] as number;
  }
  return gaps;
}

/** For the low bits of each word's hash, the sum of the probabilities of the rows that use it. */
function massOfWords({ count, text: { words, starts } }: PageView, probabilities: Float32Array): Float32Array {
  const mass = new Float32Array(2 ** Math.ceil(Math.log2(words.length * 4 + 2)));
  const mask = mass.length - 1;
  const rowsCounted = new Int32Array(mass.length);
  for (let row = 0; row < count; row++) {
    for (let at = starts[row] as number; at < (starts[row + 1] as number); at++) {
      const slot = (words[at] as number) & mask;
      if ((rowsCounted[slot] as number) <= row) (mass[slot] as number) += probabilities[row] as number;
      rowsCounted[slot] = row + 1;
    }
  }
  return mass;
}

/** For each row, how much of the other rows that use its words is content. A teaser for another story shares few. */
function topicShares(view: PageView, probabilities: Float32Array): Float32Array {
  const { words, starts } = view.text;
  const mass = massOfWords(view, probabilities);
  const mask = mass.length - 1;
  return probabilities.map((own, row) => {
    let shared = 0;
    for (let at = starts[row] as number; at < (starts[row + 1] as number); at++)
      shared += Math.min(1, (mass[(words[at] as number) & mask] as number) - own);
    return shared / ((starts[row + 1] as number) - (starts[row] as number) || 1);
  });
}

/** For each row, the first later row that stands under another heading. */
function sectionEndsOf({ count, headings }: PageView): Int32Array {
  const ends = new Int32Array(count).fill(count);
  for (let row = count - 2; row >= 0; row--)
    ends[row] = headings[row + 1] === headings[row] ? (ends[row + 1] as number) : row + 1;
  return ends;
}

export function addContextFeatures(view: PageView, { probabilities, weights, words, mass }: Verdicts): void {
  const out = new ColumnWriter(view, COLUMNS.context);
  const { count, rows, nextRows, headings, family } = view;
  const [group, widerGroup] = view.groups as [Group, Group];
  for (let step = -NEIGHBOURS; step <= NEIGHBOURS; step++) out.addNeighbours(probabilities, step, -1);
  for (const size of WINDOWS) {
    out.addShares(mass, words, windowsOf(count, -1, size));
    out.addShares(mass, words, windowsOf(count, 1, size));
  }
  out.addShares(mass, words, group);
  out.addShares(mass, words, widerGroup);
  out.addShares(mass, words, { starts: group.starts, ends: rows });
  out.addShares(mass, words, { starts: nextRows, ends: group.ends });
  out.addShares(mass, words, { starts: nextRows, ends: sectionEndsOf(view) });
  out.addPicked(probabilities, headings, -1);
  out.addPicked(familyMeans(family, probabilities, weights), family.ofMember);
  out.add(gapsToSure(view, probabilities, 1));
  out.add(gapsToSure(view, probabilities, -1));
  out.add(topicShares(view, probabilities));
  out.end();
}
