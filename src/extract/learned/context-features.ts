// The second stage's features: what the first stage made of the blocks around a block, and of those like it.
import { familyMeans } from "./families.ts";
import { RowWriter } from "./row-writer.ts";
import { COLUMNS, firstGroup, type PageView, runningSums, sumBetween, WIDTH, widerRegion } from "./view.ts";

const SURE = 0.7;
/** The rows on each side that are given one by one. */
const NEIGHBOURS = 3;
/** The numbers of rows on each side over which means are taken. */
const WINDOWS = [4, 15];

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

/** For each row, how much of the other rows that use its words is content. A teaser for another story shares few. */
function topicShares({ count, text: { words, starts } }: PageView, probabilities: Float32Array): Float32Array {
  const mask = 2 ** Math.ceil(Math.log2(words.length * 4 + 2)) - 1;
  const mass = new Float32Array(mask + 1);
  const lastRow = new Int32Array(mask + 1).fill(-1);
  for (let row = 0; row < count; row++) {
    for (let at = starts[row] as number; at < (starts[row + 1] as number); at++) {
      const slot = (words[at] as number) & mask;
      if (lastRow[slot] !== row) (mass[slot] as number) += probabilities[row] as number;
      lastRow[slot] = row;
    }
  }
  return probabilities.map((own, row) => {
    let shared = 0;
    for (let at = starts[row] as number; at < (starts[row + 1] as number); at++)
      shared += Math.min(1, (mass[(words[at] as number) & mask] as number) - own);
    return shared / ((starts[row + 1] as number) - (starts[row] as number) || 1);
  });
}

/** For each row, the first later row that stands under another heading. */
function sectionEndsOf({ count, headings }: PageView): Int32Array {
  const ends = new Int32Array(count);
  for (let row = count - 1; row >= 0; row--) {
    ends[row] = headings[row + 1] === headings[row] ? (ends[row + 1] as number) : row + 1;
  }
  return ends;
}

function addNeighbours(out: RowWriter, probabilities: Float32Array, row: number): void {
  for (let other = row - NEIGHBOURS; other <= row + NEIGHBOURS; other++) {
    const exists = other >= 0 && other < probabilities.length;
    out.add(exists ? (probabilities[other] as number) : -1);
  }
}

export function addContextFeatures(view: PageView, probabilities: Float32Array): void {
  const out = new RowWriter(view.values, WIDTH, COLUMNS.context);
  const { count, regions, sizes, headings, family } = view;
  const sizeOf = (row: number) => (sizes[row] as number) + 1;
  const words = runningSums(count, sizeOf);
  const mass = runningSums(count, (row) => sizeOf(row) * (probabilities[row] as number));
  const addMean = (from: number, to: number) => out.share(sumBetween(mass, from, to), sumBetween(words, from, to));
  const gapsBefore = gapsToSure(view, probabilities, 1);
  const gapsAfter = gapsToSure(view, probabilities, -1);
  const topic = topicShares(view, probabilities);
  const sectionEnds = sectionEndsOf(view);
  const ofFamilies = familyMeans(family, (row) => probabilities[row] as number, sizeOf);
  for (let row = 0; row < count; row++) {
    out.startRow(row);
    addNeighbours(out, probabilities, row);
    for (const rows of WINDOWS) {
      addMean(row - rows, row);
      addMean(row + 1, row + 1 + rows);
    }
    const group = firstGroup(view, row);
    for (const around of [group, widerRegion(regions, group)])
      addMean(regions.starts[around] ?? 0, regions.ends[around] ?? 0);
    addMean(regions.starts[group] ?? 0, row);
    addMean(row + 1, regions.ends[group] ?? 0);
    addMean(row + 1, sectionEnds[row] as number);
    out.add(probabilities[headings[row] as number] ?? -1);
    out.add(ofFamilies[family.ofRow[row] as number] as number);
    out.add(gapsBefore[row] as number);
    out.add(gapsAfter[row] as number);
    out.add(topic[row] as number);
    out.endRow();
  }
}
