// Where a block stands: on the page, among its neighbours, and towards the headline and the densest text.
import { type Block, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { densestBlocks } from "../trafilatura/density.ts";
import type { RowMeasures } from "./row-measures.ts";
import { RowWriter } from "./row-writer.ts";
import { COLUMNS, type PageView, runningSums, sumBetween, WIDTH } from "./view.ts";

const NO_HEADLINE = -10_000;
const WINDOW_ROWS = 5;

/** The columns that count rows or text from the page's top or from its headline, down to the row itself. */
export const PLACE_POSITION_COLUMNS = [0, 1, 2, 4, 5, 6, 9].map((column) => COLUMNS.place[0] + column);

/** For each region, the nearest one from itself outwards that holds this row. */
function meetingPoints({ regions: { parents, starts, ends } }: PageView, row: number): Int32Array {
  const points = new Int32Array(parents.length);
  for (let region = 0; region < parents.length; region++) {
    const holds = (starts[region] as number) <= row && row < (ends[region] as number);
    points[region] = holds ? region : (points[parents[region] as number] ?? -1);
  }
  return points;
}

/** How many elements end between a row and its neighbour. */
function stepsOut({ regions: { parents, starts, ends }, regionOf }: PageView, row: number, neighbour: number): number {
  let steps = 0;
  for (let region = regionOf[row] as number; region >= 0; region = parents[region] as number) {
    if ((starts[region] as number) <= neighbour && neighbour < (ends[region] as number)) break;
    steps++;
  }
  return steps;
}

/** What stands above a row (`step` is -1) or below it (1): its neighbour, and a window of rows. */
function addSide(
  out: RowWriter,
  view: PageView,
  blocks: readonly Block[],
  { chars, prose, links }: RowMeasures,
  row: number,
  step: -1 | 1,
): void {
  const neighbour = blocks[row + step];
  const from = step < 0 ? row - WINDOW_ROWS : row + 1;
  const to = from + WINDOW_ROWS;
  out.add(neighbour ? (view.sizes[row + step] as number) : -1);
  out.add(neighbour ? linkShare(neighbour) : -1);
  out.flag(neighbour?.kind === "heading");
  out.add(stepsOut(view, row, row + step));
  out.add(sumBetween(prose, from, to));
  out.share(sumBetween(links, from, to), sumBetween(chars, from, to));
}

export function addPlaceFeatures(view: PageView, page: Page, blocks: readonly Block[], measures: RowMeasures): void {
  const { followsImage, chars, prose, links } = measures;
  const out = new RowWriter(view.values, WIDTH, COLUMNS.place);
  const { count, regions, headline } = view;
  const densest = new Set(densestBlocks(page, "balanced"));
  const dense = runningSums(count, (row) =>
    densest.has(blocks[row] as Block) ? (blocks[row] as Block).text.length : 0,
  );
  const withHeadline = meetingPoints(view, headline);
  const allChars = chars[count] as number;
  const allProse = prose[count] as number;
  const allDense = dense[count] as number;
  for (const [row, block] of blocks.entries()) {
    const shared = withHeadline[view.regionOf[row] as number] as number;
    const heading = view.headings[row] as number;
    out.startRow(row);
    out.share(row, count);
    out.share(chars[row] as number, allChars);
    out.share(prose[row] as number, allProse);
    out.share(block.text.length, allChars);
    out.add(headline < 0 ? NO_HEADLINE : row - headline);
    out.add(headline < 0 ? NO_HEADLINE : sumBetween(prose, headline, row));
    out.add(headline < 0 ? NO_HEADLINE : sumBetween(links, headline, row));
    out.share(sumBetween(chars, regions.starts[shared] ?? 0, regions.ends[shared] ?? count), allChars);
    out.flag(densest.has(block));
    out.share(dense[row] as number, allDense);
    out.share(allDense, allChars);
    out.flag(followsImage[row]);
    out.add(heading < 0 ? -1 : row - heading);
    out.add(heading < 0 ? -1 : linkShare(blocks[heading] as Block));
    addSide(out, view, blocks, measures, row, -1);
    addSide(out, view, blocks, measures, row, 1);
    out.endRow();
  }
}
