// More for the second stage: how a block stands to the elements that hold the text that the first stage is sure of.
import { familyMeans } from "./families.ts";
import { RowWriter } from "./row-writer.ts";
import { COLUMNS, firstGroup, type PageView, runningSums, sumBetween, WIDTH, widerRegion } from "./view.ts";

const SURE = 0.7;
const GROUP_LEVELS = 4;

/** The one region that would give the best expected F1 if it were kept whole, and that F1. */
function bestContainer({ regions: { starts, ends } }: PageView, words: Float64Array, mass: Float64Array) {
  const allMass = mass.at(-1) as number;
  let best = { start: 0, end: 0, f1: 0 };
  for (let region = 0; region < starts.length; region++) {
    const start = starts[region] as number;
    const end = ends[region] as number;
    const f1 = (2 * sumBetween(mass, start, end)) / (sumBetween(words, start, end) + allMass);
    if (f1 > best.f1) best = { start, end, f1 };
  }
  return best;
}

export function addContainerFeatures(view: PageView, probabilities: Float32Array): void {
  const out = new RowWriter(view.values, WIDTH, COLUMNS.container);
  const { count, regions, regionOf, sizes, family, kin } = view;
  const sizeOf = (row: number) => (sizes[row] as number) + 1;
  const probabilityOf = (row: number) => probabilities[row] as number;
  const words = runningSums(count, sizeOf);
  const mass = runningSums(count, (row) => sizeOf(row) * probabilityOf(row));
  const sureWords = runningSums(count, (row) => (probabilityOf(row) > SURE ? sizeOf(row) : 0));
  const allMass = mass[count] as number;
  const container = bestContainer(view, words, mass);
  const familyMass = familyMeans(family, (row) => sizeOf(row) * probabilityOf(row));
  const kinMeans = familyMeans(kin, probabilityOf, sizeOf);
  const highest = probabilities.reduce((most, probability) => Math.max(most, probability), 0);
  const startOf = (region: number) => regions.starts[region] ?? 0;
  const endOf = (region: number) => regions.ends[region] ?? 0;
  const within = (sums: Float64Array, region: number) => sumBetween(sums, startOf(region), endOf(region));
  for (let row = 0; row < count; row++) {
    const own = family.ofRow[row] as number;
    out.startRow(row);
    out.add(Number(row >= container.end) - Number(row < container.start));
    out.add(container.f1);
    out.share(sumBetween(mass, container.start, container.end), sumBetween(words, container.start, container.end));
    out.add(highest);
    out.add(kinMeans[kin.ofRow[row] as number] as number);
    out.share((familyMass[own] as number) * (family.counts[own] as number), allMass);
    out.add(probabilityOf(family.firstRows[own] as number));

    // The holder is the narrowest region with another row that is sure, and the branch is its child with this row.
    let branch = regionOf[row] as number;
    let holder = firstGroup(view, row);
    let steps = 0;
    for (; holder >= 0 && within(sureWords, holder) <= sumBetween(sureWords, row, row + 1); steps++) {
      branch = holder;
      holder = widerRegion(regions, holder);
    }
    out.add(holder < 0 ? -1 : steps);
    out.add(within(words, branch));
    out.share(within(mass, branch), within(words, branch));
    out.share(within(mass, holder), within(words, holder));
    out.flag(holder >= 0 && sumBetween(sureWords, startOf(holder), row) > 0);
    out.flag(holder >= 0 && sumBetween(sureWords, row + 1, endOf(holder)) > 0);

    let group = firstGroup(view, row);
    for (let level = 0; level < GROUP_LEVELS; level++, group = widerRegion(regions, group)) {
      out.share(within(mass, group), allMass);
      if (level >= 2) out.share(within(mass, group), within(words, group));
    }
    out.endRow();
  }
}
