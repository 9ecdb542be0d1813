// A page as the model sees it: plain numbers, with no tie to the tree, so that training can hold thousands.
import type { Bags } from "./bags.ts";
import { pickedPlaces, type Spans } from "./columns.ts";
import type { Families } from "./families.ts";

/** How many ever wider groups of blocks around a block are described. */
const LEVELS = 4;

/** A model knows its features by their columns, so groups are only ever added at the end. */
const SIZES = {
  text: 34,
  place: 26,
  tree: 77,
  page: 16,
  lexical: 25,
  context: 21,
  // Models of format 1 know only the groups above.
  company: 41,
  series: 16,
  order: 19,
  story: 8,
  declared: 2,
  cues: 6,
  container: 19,
};

type FeatureGroup = keyof typeof SIZES;

function columnsOf(): Record<FeatureGroup, readonly [from: number, to: number]> {
  let end = 0;
  const ranges = Object.entries(SIZES).map(([group, size]) => {
    end += size;
    return [group, [end - size, end]];
  });
  return Object.fromEntries(ranges);
}

/** The first stage reads all but `context` and `container`, which are made from its output. */
export const COLUMNS = columnsOf();
export const WIDTH = COLUMNS.container[1];

/** Only blocks with text are rows. */
export interface PageView {
  count: number;
  /** One column after another: a row's feature is `values[column * count + row]`. */
  values: Float32Array;
  /** Each row's number, and that plus one. */
  rows: Int32Array;
  nextRows: Int32Array;
  /** The running sum of rows, from 0 to `count`. */
  rowSums: Float64Array;
  /** Each row's words. */
  sizes: Int32Array;
  text: Bags;
  cues: Bags;
  /** The heading that each row stands under, or -1. */
  headings: Int32Array;
  /** The row of the page's headline, or -1. */
  headline: number;
  /** Rows whose elements are marked up alike all the way from the root. */
  family: Families;
  /** The first row of each row's family. */
  familyStarts: Int32Array;
  /** Rows that are alike in their own element and its parent, at whatever depth. */
  kin: Families;
  /** Each row's innermost region. */
  regionOf: Int32Array;
  regions: RegionTable;
  /** The narrowest region around each row that holds other rows too, and then ever wider ones. */
  groups: Group[];
  /** One bag for the whole page, from which its type is told. */
  outline: Bags;
}

/** The elements that hold rows. Parents come before their children, and -1 stands for none. */
export interface RegionTable {
  parents: Int32Array;
  /** The outermost region with the same rows. */
  hulls: Int32Array;
  /** The nearest region, from itself outwards, that is one of several alike. */
  repeats: Int32Array;
  /** Its rows are those from `starts[n]` up to `ends[n]`. */
  starts: Int32Array;
  ends: Int32Array;
  /** The share of the page's text that is outside it. The names of a wrapper around everything say little. */
  narrowness: Float32Array;
  names: Bags;
}

/** A region for each row, with the rows that it holds. A region of -1 is none, and starts and ends at 0. */
export interface Group extends Spans {
  regions: Int32Array;
}

/** The next region outwards that holds more rows. */
export function widerRegion({ parents, hulls }: RegionTable, region: number): number {
  return region < 0 ? -1 : (parents[hulls[region] as number] as number);
}

export function groupOf({ starts, ends }: RegionTable, regions: Int32Array): Group {
  return { regions, starts: pickedPlaces(starts, regions, 0), ends: pickedPlaces(ends, regions, 0) };
}

export function groupsOf(table: RegionTable, regionOf: Int32Array): Group[] {
  const { starts, ends, parents, hulls } = table;
  const wider = pickedPlaces(parents, hulls);
  const holdsSeveralRows = (region: number) => (ends[region] as number) - (starts[region] as number) > 1;
  let regions: Int32Array = regionOf.map((own) => (holdsSeveralRows(own) ? own : (wider[own] as number)));
  const groups: Group[] = [];
  for (let level = 0; level < LEVELS; level++, regions = pickedPlaces(wider, regions))
    groups.push(groupOf(table, regions));
  return groups;
}

/** `sums[n]` is the total of the first `n` values. */
export function runningSums(count: number, valueAt: (index: number) => number): Float64Array {
  const sums = new Float64Array(count + 1);
  for (let index = 0; index < count; index++) sums[index + 1] = (sums[index] as number) + valueAt(index);
  return sums;
}

export function sumBetween(sums: Float64Array, from: number, to: number): number {
  const last = sums.length - 1;
  return (sums[Math.max(0, Math.min(to, last))] as number) - (sums[Math.max(0, Math.min(from, last))] as number);
}
