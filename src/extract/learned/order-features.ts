// Where a block stands, told by where its family and its groups begin. So the last paragraph of a long text stands
// where the first one does, and length does not count against it.
import type { Block } from "../../html/block.ts";
import { closest } from "../../html/tree.ts";
import { isCaption } from "../content-kinds.ts";
import type { Layout, Region } from "../trafilatura/regions.ts";
import { pointsElsewhere } from "./intrusions.ts";
import type { RowMeasures } from "./row-measures.ts";
import { RowWriter } from "./row-writer.ts";
import {
  COLUMNS,
  firstGroup,
  type PageView,
  type RegionTable,
  runningSums,
  sumBetween,
  WIDTH,
  widerRegion,
} from "./view.ts";

/** Rows are counted only this far from the headline and from a group's edges, where bylines and sign-offs stand. */
const NEAR_ROWS = 8;
const NO_HEADLINE = -10_000;
const GROUP_LEVELS = 2;
const SIDE = { noStory: -2, before: -1, inside: 0, after: 1 };
const HIDING_CLASS = /(?:^|\s)(?:hidden|is-hidden|hide|d-none|invisible)(?:\s|$)/;

const near = (rows: number) => Math.max(-NEAR_ROWS, Math.min(rows, NEAR_ROWS));

/** For each region, whether a class hides it or a region around it. */
function hiddenRegions({ regions }: Layout): boolean[] {
  const isHidden: boolean[] = [];
  for (const { index, parent, element } of regions) {
    isHidden[index] = isHidden[parent?.index ?? -1] || HIDING_CLASS.test(element.attribs.class ?? "");
  }
  return isHidden;
}

/** Where a row stands towards `story`, which is the region of the `<article>` around the headline, or -1. */
function sideOfStory({ starts, ends }: RegionTable, story: number, row: number): number {
  if (story < 0) return SIDE.noStory;
  if (row < (starts[story] as number)) return SIDE.before;
  return row < (ends[story] as number) ? SIDE.inside : SIDE.after;
}

export function addOrderFeatures(view: PageView, layout: Layout, blocks: readonly Block[], sums: RowMeasures): void {
  const out = new RowWriter(view.values, WIDTH, COLUMNS.order);
  const { count, regions, regionOf, family, kin, headline } = view;
  const regionAt = (row: number) => layout.regions[regionOf[row] as number] as Region;
  const isHidden = hiddenRegions(layout);
  const commentRows = runningSums(count, (row) => Number(regionAt(row).pruned === "comments"));
  const storyElement = closest(blocks[headline]?.element, ({ name }) => name === "article");
  const story = (storyElement && layout.byElement.get(storyElement)?.index) ?? -1;
  const fromHeadline = (measure: Float64Array, row: number) =>
    headline < 0 ? NO_HEADLINE : sumBetween(measure, headline, row);
  for (let row = 0; row < count; row++) {
    const familyStart = family.firstRows[family.ofRow[row] as number] as number;
    const kinStart = kin.firstRows[kin.ofRow[row] as number] as number;
    out.startRow(row);
    out.add(headline < 0 ? NO_HEADLINE : near(row - headline));
    out.add(headline < 0 ? NO_HEADLINE : familyStart - headline);
    out.add(fromHeadline(sums.prose, familyStart));
    out.add(fromHeadline(sums.links, familyStart));
    out.share(sums.prose[familyStart] as number, sums.prose[count] as number);
    out.share(sums.prose[kinStart] as number, sums.prose[count] as number);
    out.share(familyStart, count);
    out.add(near(fromHeadline(commentRows, row)));
    out.add(sideOfStory(regions, story, row));
    out.flag(isHidden[regionOf[row] as number]);
    out.flag(isCaption(regionAt(row)));
    out.flag(regionAt(row).isHeaded);
    out.flag(pointsElsewhere(blocks[row] as Block));
    let group = firstGroup(view, row);
    for (let level = 0; level < GROUP_LEVELS; level++, group = widerRegion(regions, group)) {
      const start = regions.starts[group] ?? 0;
      out.add(near(row - start));
      out.add(near((regions.ends[group] ?? count) - 1 - row));
      out.add(fromHeadline(sums.prose, start));
    }
    out.endRow();
  }
}
