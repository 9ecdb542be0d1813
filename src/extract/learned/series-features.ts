// A series is a run of like boxes: a thread's posts, an article's comments, a row of teasers or a manual's sections.
import { ColumnWriter } from "./column-writer.ts";
import { measured, pickedPlaces, share, totalOf, valueAt } from "./columns.ts";
import { familiesOf } from "./families.ts";
import type { RowMeasures } from "./row-measures.ts";
import type { Shapes } from "./shapes.ts";
import type { Trait, Traits } from "./traits.ts";
import { COLUMNS, type PageView, sumBetween } from "./view.ts";

const SERIES_TRAITS: Trait[] = ["dated", "profile", "linkedTitle", "afterImage", "price", "cut"];
/** A box has at least one of these, which tells it from a wrapper around a few paragraphs. */
const BOX_TRAITS: Trait[] = ["dated", "profile", "linkedTitle", "heading", "price"];
/** Every feature of a row that is in no series. */
const NO_SERIES = -1;

interface BoxSeries {
  /** Its place in the list of series. */
  index: number;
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

/** The regions of several rows whose path is more common than their parent's. */
function repeatedRegions({ table: { starts, ends, parents }, paths }: Shapes): number[] {
  const alike = familiesOf(paths);
  const copies = pickedPlaces(alike.counts, alike.ofMember);
  const repeated: number[] = [];
  for (let region = 0; region < parents.length; region++) {
    const isRepeated = (copies[region] as number) > valueAt(copies, parents[region] as number, 1);
    if (isRepeated && (ends[region] as number) - (starts[region] as number) > 1) repeated.push(region);
  }
  return repeated;
}

function emptySeries(index: number, start: number): BoxSeries {
  const withTrait = SERIES_TRAITS.map(() => 0);
  return {
    index,
    boxes: 0,
    start,
    end: start,
    chars: 0,
    prose: 0,
    withTrait,
    familyChars: new Map(),
    mostFamilyChars: 0,
  };
}

/** Boxes with the same path are a series. `ofRegion` has the index of each box's series, and -1 for other regions. */
function seriesOf(shapes: Shapes, traitSums: Traits): { all: BoxSeries[]; ofRegion: Int32Array } {
  const { table, paths, chars, prose } = shapes;
  const byPath = new Map<number, BoxSeries>();
  const ofRegion = new Int32Array(paths.length).fill(-1);
  for (const region of repeatedRegions(shapes)) {
    const start = table.starts[region] as number;
    const end = table.ends[region] as number;
    const has = (trait: Trait) => sumBetween(traitSums[trait], start, end) > 0;
    if (!BOX_TRAITS.some(has)) continue;
    const path = paths[region] as number;
    const series = byPath.get(path) ?? emptySeries(byPath.size, start);
    byPath.set(path, series);
    ofRegion[region] = series.index;
    series.boxes++;
    series.end = end;
    series.chars += chars[region] as number;
    series.prose += prose[region] as number;
    for (const [place, trait] of SERIES_TRAITS.entries()) (series.withTrait[place] as number) += Number(has(trait));
  }
  return { all: [...byPath.values()], ofRegion };
}

/** For each region, the box around it whose series has the most boxes, or -1. */
function boxesOf(parents: Int32Array, seriesSizes: Int32Array): Int32Array {
  const boxes = new Int32Array(parents.length);
  for (let region = 0; region < parents.length; region++) {
    const outer = valueAt(boxes, parents[region] as number, -1);
    boxes[region] = (seriesSizes[region] as number) > valueAt(seriesSizes, outer, 1) ? region : outer;
  }
  return boxes;
}

function countFamilyChars(
  { family }: PageView,
  all: BoxSeries[],
  seriesOfRow: Int32Array,
  lengths: Float64Array,
): void {
  for (let row = 0; row < seriesOfRow.length; row++) {
    if ((seriesOfRow[row] as number) < 0) continue;
    const series = all[seriesOfRow[row] as number] as BoxSeries;
    const ownFamily = family.ofMember[row] as number;
    const sum = (series.familyChars.get(ownFamily) ?? 0) + (lengths[row] as number);
    series.familyChars.set(ownFamily, sum);
    series.mostFamilyChars = Math.max(series.mostFamilyChars, sum);
  }
}

export function addSeriesFeatures(view: PageView, shapes: Shapes, { traitSums, lengths, prose }: RowMeasures): void {
  const out = new ColumnWriter(view, COLUMNS.series);
  const { regionOf, regions, family, headline } = view;
  const { all, ofRegion } = seriesOf(shapes, traitSums);
  const seriesSizes = pickedPlaces(new Int32Array(all.map(({ boxes }) => boxes)), ofRegion, 0);
  const boxOfRow = pickedPlaces(boxesOf(regions.parents, seriesSizes), regionOf);
  const seriesOfRow = pickedPlaces(ofRegion, boxOfRow);
  countFamilyChars(view, all, seriesOfRow, lengths);

  const addOfSeries = (measure: (series: BoxSeries) => number | boolean) =>
    out.addPicked(measured(all, measure), seriesOfRow, NO_SERIES);
  const addOfRow = (measure: (series: BoxSeries, box: number, row: number) => number) => {
    const column = out.next();
    for (let row = 0; row < column.length; row++) {
      const box = boxOfRow[row] as number;
      column[row] = box < 0 ? NO_SERIES : measure(all[seriesOfRow[row] as number] as BoxSeries, box, row);
    }
  };
  addOfSeries(({ boxes }) => boxes);
  for (const place of SERIES_TRAITS.keys()) addOfSeries(({ withTrait, boxes }) => (withTrait[place] as number) / boxes);
  addOfSeries((series) => share(series.prose, totalOf(prose)));
  addOfSeries(({ chars, boxes }) => chars / boxes);
  addOfRow(({ chars, boxes }, box) => share(shapes.chars[box] as number, chars / boxes));
  addOfRow((series, _, row) =>
    share(series.familyChars.get(family.ofMember[row] as number) ?? 0, series.mostFamilyChars),
  );
  addOfRow(({ start }, box) => Number(regions.starts[box] === start));
  addOfSeries(({ start, end }) => start <= headline && headline < end);
  // Comments and teasers follow a text of their page's own, and a thread's posts do not.
  addOfSeries(({ start }) => sumBetween(prose, Math.max(headline, 0), start));
  for (const sums of [traitSums.linkedTitle, traitSums.profile])
    addOfRow((_, box, row) => sumBetween(sums, regions.starts[box] as number, row));
  out.end();
}
