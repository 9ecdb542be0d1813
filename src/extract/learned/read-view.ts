import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { headlineOf } from "../metadata/headline.ts";
import { type Layout, layoutOf, type Region } from "../trafilatura/regions.ts";
import { BagWriter } from "./bags.ts";
import { pickedPlaces, rowsAt, valueAt } from "./columns.ts";
import { addCompanyFeatures } from "./company-features.ts";
import { cuesOf } from "./cue-features.ts";
import { addDeclaredFeatures } from "./declared-features.ts";
import { familiesOf } from "./families.ts";
import { addOrderFeatures } from "./order-features.ts";
import { addPageFeatures, outlineOf } from "./page-features.ts";
import { addPlaceFeatures } from "./place-features.ts";
import { measureRows, type RowMeasures } from "./row-measures.ts";
import { addSeriesFeatures } from "./series-features.ts";
import { type Shapes, shapesOf } from "./shapes.ts";
import { addStoryFeatures } from "./story-features.ts";
import { addTextFeatures } from "./text-features.ts";
import { addTreeFeatures } from "./tree-features.ts";
import { groupsOf, type PageView, WIDTH } from "./view.ts";

/** The blocks that have text. `rowsBefore[n]` is the number of them among the page's first `n` blocks. */
function rowsOf(all: readonly Block[], { ofBlock }: Layout) {
  const blocks: Block[] = [];
  const rowsBefore = new Int32Array(all.length + 1);
  const regionOf = new Int32Array(all.length);
  const followsImage = new Float64Array(all.length + 1);
  for (let place = 0; place < all.length; place++) {
    const block = all[place] as Block;
    if (block.text === "") followsImage[blocks.length] = 1;
    else regionOf[blocks.push(block) - 1] = (ofBlock[place] as Region).index;
    rowsBefore[place + 1] = blocks.length;
  }
  const count = blocks.length;
  return { blocks, rowsBefore, regionOf: regionOf.subarray(0, count), followsImage: followsImage.subarray(0, count) };
}

function wordsOf(blocks: readonly Block[]): Pick<PageView, "sizes" | "text"> {
  const sizes = new Int32Array(blocks.length);
  const writer = new BagWriter();
  for (let row = 0; row < blocks.length; row++) {
    sizes[row] = writer.addText((blocks[row] as Block).text);
    writer.endBag();
  }
  return { sizes, text: writer.done() };
}

function headingsOf(isHeading: Float64Array): Int32Array {
  const headings = new Int32Array(isHeading.length);
  for (let row = 0; row < headings.length; row++) headings[row] = isHeading[row] ? row : valueAt(headings, row - 1, -1);
  return headings;
}

function kinKeysOf(regionOf: Int32Array, { table, likenesses }: Shapes): Int32Array {
  return regionOf.map(
    (region) => Math.imul(valueAt(likenesses, table.parents[region] as number, 0), 31) + (likenesses[region] as number),
  );
}

/** The view with no column filled. `regionOf` has each row's innermost region. */
function emptyView(
  page: Page,
  blocks: readonly Block[],
  regionOf: Int32Array,
  shapes: Shapes,
  { hrefs, traits }: RowMeasures,
): PageView {
  const count = blocks.length;
  const { sizes, text } = wordsOf(blocks);
  const headline = blocks.indexOf(headlineOf(page).heading as Block);
  const family = familiesOf(pickedPlaces(shapes.paths, regionOf));
  return {
    count,
    values: new Float32Array(count * WIDTH),
    rows: rowsAt(count, 0),
    nextRows: rowsAt(count, 1),
    rowSums: new Float64Array(rowsAt(count + 1, 0)),
    sizes,
    text,
    cues: cuesOf(hrefs, text),
    headings: headingsOf(traits.heading),
    headline,
    family,
    familyStarts: pickedPlaces(family.firsts, family.ofMember),
    kin: familiesOf(kinKeysOf(regionOf, shapes)),
    regionOf,
    regions: shapes.table,
    groups: groupsOf(shapes.table, regionOf),
    outline: outlineOf(page, blocks, headline, shapes.table.names),
  };
}

/** The blocks that have text, and the view whose rows they are, with every column that needs no model. */
export function readView(page: Page): { blocks: Block[]; view: PageView } {
  const layout = layoutOf(page);
  const { blocks, rowsBefore, regionOf, followsImage } = rowsOf(page.blocks, layout);
  const shapes = shapesOf(layout, rowsBefore);
  const measures = measureRows(blocks, followsImage);

  const view = emptyView(page, blocks, regionOf, shapes, measures);
  addTextFeatures(view, page, blocks, measures);
  addPlaceFeatures(view, page, blocks, measures);
  addTreeFeatures(view, shapes);
  addPageFeatures(view, page, blocks, shapes.whole);
  addCompanyFeatures(view, measures);
  addSeriesFeatures(view, shapes, measures);
  addOrderFeatures(view, page, blocks, measures);
  addStoryFeatures(view, page, measures);
  addDeclaredFeatures(view, page);
  return { blocks, view };
}
