// More for the second stage: how a block stands to the elements that hold the text that the first stage is sure of.
import { ColumnWriter } from "./column-writer.ts";
import { products, share, sharesOf, summed, sumsOver, totalOf } from "./columns.ts";
import { SURE, type Verdicts } from "./context-features.ts";
import { familyMeans } from "./families.ts";
import { COLUMNS, type Group, groupOf, type PageView, sumBetween, widerRegion } from "./view.ts";

/** From this level outwards, a group's own density is given too. */
const FIRST_WIDE_LEVEL = 2;

/** The one region that would give the best expected F1 if it were kept whole, and that F1. */
function bestContainer({ regions }: PageView, { words, mass }: Verdicts) {
  const wordsIn = sumsOver(words, regions);
  const massIn = sumsOver(mass, regions);
  const allMass = totalOf(mass);
  let best = -1;
  let bestF1 = 0;
  for (let region = 0; region < wordsIn.length; region++) {
    const f1 = (2 * (massIn[region] as number)) / ((wordsIn[region] as number) + allMass);
    if (f1 > bestF1) {
      best = region;
      bestF1 = f1;
    }
  }
  return { start: regions.starts[best] ?? 0, end: regions.ends[best] ?? 0, f1: bestF1 };
}

/**
 * A row's holder is the narrowest region with another row that is sure, and its branch is the holder's child with the row.
 * `steps` counts the groups between the two, and is -1 without a holder.
 */
function holdersOf({ count, regions, regionOf, groups }: PageView, sureWords: Float64Array) {
  const sureIn = sumsOver(sureWords, regions);
  const branches = regionOf.slice();
  const holders = (groups[0] as Group).regions.slice();
  const steps = new Int32Array(count);
  for (let row = 0; row < count; row++) {
    const ownWords = sumBetween(sureWords, row, row + 1);
    let holder = holders[row] as number;
    let step = 0;
    for (; holder >= 0 && (sureIn[holder] as number) <= ownWords; step++) {
      branches[row] = holder;
      holder = widerRegion(regions, holder);
    }
    holders[row] = holder;
    steps[row] = holder < 0 ? -1 : step;
  }
  return { holder: groupOf(regions, holders), branch: groupOf(regions, branches), steps };
}

const isPositive = (value: number) => Number(value > 0);

function addHolders(out: ColumnWriter, view: PageView, { probabilities, weights, words, mass }: Verdicts): void {
  const sureWords = summed(weights.map((weight, row) => ((probabilities[row] as number) > SURE ? weight : 0)));
  const { holder, branch, steps } = holdersOf(view, sureWords);
  out.add(steps);
  out.add(sumsOver(words, branch));
  out.addShares(mass, words, branch);
  out.addShares(mass, words, holder);
  const above = sumsOver(sureWords, { starts: holder.starts, ends: view.rows });
  const below = sumsOver(sureWords, { starts: view.nextRows, ends: holder.ends });
  out.add(above.map((sure, row) => ((steps[row] as number) < 0 ? 0 : isPositive(sure))));
  out.add(below.map(isPositive));
}

export function addContainerFeatures(view: PageView, verdicts: Verdicts): void {
  const out = new ColumnWriter(view, COLUMNS.container);
  const { family, kin, groups } = view;
  const { probabilities, weights, words, mass } = verdicts;
  const allMass = totalOf(mass);
  const { start, end, f1 } = bestContainer(view, verdicts);
  out.next().fill(-1, 0, start).fill(0, start, end).fill(1, end);
  out.addForAll(f1);
  out.addForAll(share(sumBetween(mass, start, end), sumBetween(words, start, end)));
  out.addForAll(probabilities.reduce((most, probability) => Math.max(most, probability), 0));
  out.addPicked(familyMeans(kin, probabilities, weights), kin.ofMember);
  const familyMass = products(familyMeans(family, products(weights, probabilities)), family.counts);
  out.addPicked(sharesOf(familyMass, allMass), family.ofMember);
  out.addPicked(probabilities, view.familyStarts);
  addHolders(out, view, verdicts);
  for (const [level, group] of groups.entries()) {
    out.add(sharesOf(sumsOver(mass, group), allMass));
    if (level >= FIRST_WIDE_LEVEL) out.addShares(mass, words, group);
  }
  out.end();
}
