// Where a block stands: on the page, among its neighbours, and towards the headline and the densest text.
import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { densestBlocks } from "../trafilatura/density.ts";
import { ColumnWriter } from "./column-writer.ts";
import {
  measured,
  pickedPlaces,
  plus,
  products,
  share,
  sharesOf,
  summed,
  sumsOver,
  totalOf,
  valueAt,
  windowsOf,
} from "./columns.ts";
import type { RowMeasures } from "./row-measures.ts";
import { COLUMNS, type PageView } from "./view.ts";

export const NO_HEADLINE = -10_000;
const WINDOW_ROWS = 5;

/** The columns that count rows or text from the page's top or from its headline, down to the row itself. */
export const PLACE_POSITION_COLUMNS = [0, 1, 2, 4, 5, 6, 9].map((column) => COLUMNS.place[0] + column);

/** For each region, the nearest one from itself outwards that holds this row. */
function meetingPoints({ regions: { parents, starts, ends } }: PageView, row: number): Int32Array {
  const points = new Int32Array(parents.length);
  for (let region = 0; region < parents.length; region++) {
    const holds = (starts[region] as number) <= row && row < (ends[region] as number);
    points[region] = holds ? region : valueAt(points, parents[region] as number, -1);
  }
  return points;
}

/** How many elements end between each row and its neighbour. */
function stepsOut({ count, regions: { parents, starts, ends }, regionOf }: PageView, side: -1 | 1): Int32Array {
  const steps = new Int32Array(count);
  for (let row = 0; row < count; row++) {
    const neighbour = row + side;
    for (let region = regionOf[row] as number; region >= 0; region = parents[region] as number) {
      if ((starts[region] as number) <= neighbour && neighbour < (ends[region] as number)) break;
      (steps[row] as number)++;
    }
  }
  return steps;
}

/** What stands above each row (`side` is -1) or below it (1): its neighbour, and a window of rows. */
function addSide(out: ColumnWriter, view: PageView, measures: RowMeasures, side: -1 | 1): void {
  const { linkShares, traits, chars, prose, links } = measures;
  const windows = windowsOf(view.count, side, WINDOW_ROWS);
  out.addNeighbours(view.sizes, side, -1);
  out.addNeighbours(linkShares, side, -1);
  out.addNeighbours(traits.heading, side);
  out.add(stepsOut(view, side));
  out.add(sumsOver(prose, windows));
  out.addShares(links, chars, windows);
}

/** How far a running sum has risen from the headline to each of these rows. */
export function addFromHeadline(out: ColumnWriter, { headline }: PageView, sums: Float64Array, rows: Int32Array): void {
  if (headline < 0) out.addForAll(NO_HEADLINE);
  else out.addPicked(plus(sums, -(sums[headline] as number)), rows);
}

/** The share of the page's text in the narrowest region that holds both the row and the headline. */
function addSharedWithHeadline(out: ColumnWriter, view: PageView, chars: Float64Array): void {
  const shared = pickedPlaces(meetingPoints(view, view.headline), view.regionOf);
  out.addPicked(sharesOf(sumsOver(chars, view.regions), totalOf(chars)), shared, 1);
}

export function addPlaceFeatures(view: PageView, page: Page, blocks: readonly Block[], measures: RowMeasures): void {
  const out = new ColumnWriter(view, COLUMNS.place);
  const { lengths, linkShares, traits, chars, prose, links } = measures;
  const { count, rows, rowSums, headings } = view;
  const densest = new Set(densestBlocks(page, "balanced"));
  const isDense = measured(blocks, (block) => densest.has(block));
  const dense = summed(products(isDense, lengths));
  out.add(sharesOf(rows, count));
  out.addPicked(sharesOf(chars, totalOf(chars)), rows);
  out.addPicked(sharesOf(prose, totalOf(prose)), rows);
  out.add(sharesOf(lengths, totalOf(chars)));
  for (const sums of [rowSums, prose, links]) addFromHeadline(out, view, sums, rows);
  addSharedWithHeadline(out, view, chars);
  out.add(isDense);
  out.addPicked(sharesOf(dense, totalOf(dense)), rows);
  out.addForAll(share(totalOf(dense), totalOf(chars)));
  out.add(traits.afterImage);
  out.add(headings.map((heading, row) => (heading < 0 ? -1 : row - heading)));
  out.addPicked(linkShares, headings, -1);
  addSide(out, view, measures, -1);
  addSide(out, view, measures, 1);
  out.end();
}
