// A series is a run of like boxes: a thread's posts, an article's comments, a row of teasers or a manual's sections.
import type { Layout, Region } from "../trafilatura/regions.ts";
import type { RowMeasures } from "./row-measures.ts";
import { RowWriter } from "./row-writer.ts";
import { countBetween, type Trait, type TraitSums } from "./traits.ts";
import { COLUMNS, type PageView, sumBetween, WIDTH } from "./view.ts";

const SERIES_TRAITS: Trait[] = ["dated", "profile", "linkedTitle", "afterImage", "price", "cut"];
/** A box has at least one of these, which tells it from a wrapper around a few paragraphs. */
const BOX_TRAITS: Trait[] = ["dated", "profile", "linkedTitle", "heading", "price"];

interface BoxSeries {
  boxes: number;
  /** The first row of its first box, and the row after its last. */
  start: number;
  end: number;
  chars: number;
  prose: number;
  /** For each of `SERIES_TRAITS`, how many boxes have a row with it. */
  withTrait: number[];
  /** The characters of each family of rows in its boxes. */
  familyChars: Map<number, number>;
  mostFamilyChars: number;
}

/** For each region, the series of the regions that have its path, if it is a box of one. */
function seriesByRegion(
  view: PageView,
  layout: Layout,
  paths: Int32Array,
  traits: TraitSums,
): (BoxSeries | undefined)[] {
  const { starts, ends, parents } = view.regions;
  const pathCounts = new Map<number, number>();
  for (const path of paths) pathCounts.set(path, (pathCounts.get(path) ?? 0) + 1);
  const copiesOf = (region: number) => pathCounts.get(paths[region] ?? -1) ?? 1;
  const byPath = new Map<number, BoxSeries>();
  return layout.regions.map(({ index, chars, prose }) => {
    const start = starts[index] as number;
    const end = ends[index] as number;
    const has = (trait: Trait) => countBetween(traits[trait], start, end) > 0;
    const isRepeated = copiesOf(index) > copiesOf(parents[index] as number);
    if (end - start < 2 || !isRepeated || !BOX_TRAITS.some(has)) return undefined;
    const path = paths[index] as number;
    const series = byPath.get(path) ?? {
      boxes: 0,
      start,
      end,
      chars: 0,
      prose: 0,
      withTrait: SERIES_TRAITS.map(() => 0),
      familyChars: new Map(),
      mostFamilyChars: 0,
    };
    byPath.set(path, series);
    series.boxes++;
    series.end = end;
    series.chars += chars;
    series.prose += prose;
    for (const [place, trait] of SERIES_TRAITS.entries()) (series.withTrait[place] as number) += Number(has(trait));
    return series;
  });
}

/** For each region, the box around it whose series has the most boxes, or -1. */
function boxesOf({ regions }: PageView, series: (BoxSeries | undefined)[]): Int32Array {
  const boxes = new Int32Array(series.length);
  for (let region = 0; region < series.length; region++) {
    const outer = boxes[regions.parents[region] as number] ?? -1;
    boxes[region] = (series[region]?.boxes ?? 0) > (series[outer]?.boxes ?? 1) ? region : outer;
  }
  return boxes;
}

export function addSeriesFeatures(
  view: PageView,
  layout: Layout,
  paths: Int32Array,
  { traits, chars, prose }: RowMeasures,
): void {
  const out = new RowWriter(view.values, WIDTH, COLUMNS.series);
  const { count, regionOf, regions, family, headline } = view;
  const series = seriesByRegion(view, layout, paths, traits);
  const boxes = boxesOf(view, series);
  const boxOf = (row: number) => boxes[regionOf[row] as number] as number;
  for (let row = 0; row < count; row++) {
    const own = series[boxOf(row)];
    if (!own) continue;
    const ownFamily = family.ofRow[row] as number;
    const sum = (own.familyChars.get(ownFamily) ?? 0) + sumBetween(chars, row, row + 1);
    own.familyChars.set(ownFamily, sum);
    own.mostFamilyChars = Math.max(own.mostFamilyChars, sum);
  }
  for (let row = 0; row < count; row++) {
    const box = boxOf(row);
    const own = series[box];
    out.startRow(row);
    if (!own) {
      out.fill(-1);
      continue;
    }
    const boxStart = regions.starts[box] as number;
    out.add(own.boxes);
    for (const boxesWithTrait of own.withTrait) out.share(boxesWithTrait, own.boxes);
    out.share(own.prose, prose[count] as number);
    out.share(own.chars, own.boxes);
    out.share((layout.regions[box] as Region).chars, own.chars / own.boxes);
    out.share(own.familyChars.get(family.ofRow[row] as number) ?? 0, own.mostFamilyChars);
    out.flag(boxStart === own.start);
    out.flag(own.start <= headline && headline < own.end);
    // Comments and teasers follow a text of their page's own, and a thread's posts do not.
    out.add(sumBetween(prose, Math.max(headline, 0), own.start));
    out.add(countBetween(traits.linkedTitle, boxStart, row));
    out.add(countBetween(traits.profile, boxStart, row));
    out.endRow();
  }
}
