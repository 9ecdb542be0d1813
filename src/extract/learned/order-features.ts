// Where a block stands, told by where its family and its groups begin. So the last paragraph of a long text stands
// where the first one does, and length does not count against it.
import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { isCaption } from "../content-kinds.ts";
import { type Layout, layoutOf, type Region } from "../trafilatura/regions.ts";
import { ColumnWriter } from "./column-writer.ts";
import { differences, measured, pickedPlaces, plus, sharesOf, summed, totalOf, valueAt } from "./columns.ts";
import { pointsElsewhere } from "./intrusions.ts";
import { addFromHeadline, NO_HEADLINE } from "./place-features.ts";
import type { RowMeasures } from "./row-measures.ts";
import { COLUMNS, type PageView } from "./view.ts";

/** Rows are counted only this far from the headline and from a group's edges, where bylines and sign-offs stand. */
const NEAR_ROWS = 8;
const GROUP_LEVELS = 2;
const SIDE = { noStory: -2, before: -1, inside: 0, after: 1 };
const HIDING_CLASS = /(?:^|\s)(?:hidden|is-hidden|hide|d-none|invisible)(?:\s|$)/;

function addNear(out: ColumnWriter, distances: Float64Array): void {
  const column = out.next();
  for (let row = 0; row < column.length; row++)
    column[row] = Math.max(-NEAR_ROWS, Math.min(distances[row] as number, NEAR_ROWS));
}

/** For each region, whether a class hides it or a region around it. */
function hiddenRegions({ regions, classLists }: Layout, parents: Int32Array): Int32Array {
  const hides = measured(classLists, ({ text }) => HIDING_CLASS.test(text));
  const isHidden = new Int32Array(regions.length);
  for (let region = 0; region < regions.length; region++) {
    const { classes } = regions[region] as Region;
    isHidden[region] = valueAt(isHidden, parents[region] as number, 0) || (hides[classes.index] as number);
  }
  return isHidden;
}

/** Where each row stands towards the `<article>` around the headline. */
function addSideOfStory(out: ColumnWriter, { regions, headline }: PageView, ofRow: readonly Region[]): void {
  let story = headline < 0 ? undefined : ofRow[headline];
  while (story && story.element.name !== "article") story = story.parent;
  const sides = out.next().fill(story ? SIDE.before : SIDE.noStory);
  if (story) sides.fill(SIDE.inside, regions.starts[story.index]).fill(SIDE.after, regions.ends[story.index]);
}

function regionsOfRows({ regions }: Layout, regionOf: Int32Array): Region[] {
  const ofRow: Region[] = [];
  for (let row = 0; row < regionOf.length; row++) ofRow.push(regions[regionOf[row] as number] as Region);
  return ofRow;
}

const isInComments = ({ pruned }: Region) => pruned === "comments";
const isHeaded = (region: Region) => region.isHeaded;

export function addOrderFeatures(view: PageView, page: Page, blocks: readonly Block[], sums: RowMeasures): void {
  const out = new ColumnWriter(view, COLUMNS.order);
  const { count, rows, nextRows, rowSums, regions, regionOf, familyStarts, kin, headline } = view;
  const layout = layoutOf(page);
  const ofRow = regionsOfRows(layout, regionOf);
  const proseBefore = sharesOf(sums.prose, totalOf(sums.prose));
  const commentRows = summed(measured(ofRow, isInComments));
  if (headline < 0) out.addForAll(NO_HEADLINE);
  else addNear(out, plus(rows, -headline));
  for (const measure of [rowSums, sums.prose, sums.links]) addFromHeadline(out, view, measure, familyStarts);
  out.addPicked(proseBefore, familyStarts);
  out.addPicked(proseBefore, pickedPlaces(kin.firsts, kin.ofMember));
  out.add(sharesOf(familyStarts, count));
  if (headline < 0) out.addForAll(-NEAR_ROWS);
  else addNear(out, plus(commentRows, -(commentRows[headline] as number)));
  addSideOfStory(out, view, ofRow);
  out.addPicked(hiddenRegions(layout, regions.parents), regionOf);
  out.add(measured(ofRow, isCaption));
  out.add(measured(ofRow, isHeaded));
  out.add(measured(blocks, (block) => pointsElsewhere(page, block)));
  for (const group of view.groups.slice(0, GROUP_LEVELS)) {
    addNear(out, differences(rows, group.starts));
    addNear(out, differences(pickedPlaces(regions.ends, group.regions, count), nextRows));
    addFromHeadline(out, view, sums.prose, group.starts);
  }
  out.end();
}
