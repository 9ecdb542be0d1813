import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { headlineOf } from "../metadata/headline.ts";
import { layoutOf } from "../trafilatura/regions.ts";
import { BagWriter } from "./bags.ts";
import { addCompanyFeatures } from "./company-features.ts";
import { cuesOf } from "./cue-features.ts";
import { addDeclaredFeatures } from "./declared-features.ts";
import { familiesOf } from "./families.ts";
import { addOrderFeatures } from "./order-features.ts";
import { addPageFeatures, outlineOf } from "./page-features.ts";
import { addPlaceFeatures } from "./place-features.ts";
import { measureRows } from "./row-measures.ts";
import { addSeriesFeatures } from "./series-features.ts";
import { type Shapes, shapesOf } from "./shapes.ts";
import { addStoryFeatures } from "./story-features.ts";
import { addTextFeatures } from "./text-features.ts";
import { addTreeFeatures } from "./tree-features.ts";
import { type PageView, runningSums, WIDTH } from "./view.ts";

/** The view with no column filled. `regionOf` has each row's innermost region. */
function emptyView(page: Page, blocks: readonly Block[], regionOf: Int32Array, shapes: Shapes): PageView {
  const { table, paths, likenesses } = shapes;
  const count = blocks.length;
  const sizes = new Int32Array(count);
  const headings = new Int32Array(count);
  const writer = new BagWriter();
  for (const [row, block] of blocks.entries()) {
    sizes[row] = writer.addText(block.text);
    writer.endBag();
    headings[row] = block.kind === "heading" ? row : (headings[row - 1] ?? -1);
  }
  const text = writer.done();
  const kinKey = (region: number) =>
    Math.imul(likenesses[table.parents[region] as number] ?? 0, 31) + (likenesses[region] as number);
  return {
    count,
    values: new Float32Array(count * WIDTH),
    sizes,
    text,
    cues: cuesOf(blocks, text),
    headings,
    headline: blocks.indexOf(headlineOf(page).heading as Block),
    family: familiesOf(regionOf.map((region) => paths[region] as number)),
    kin: familiesOf(regionOf.map(kinKey)),
    regionOf,
    regions: table,
    outline: outlineOf(page, blocks, table.names),
  };
}

/** The blocks that have text, and the view whose rows they are, with every column that needs no model. */
export function readView(page: Page): { blocks: Block[]; view: PageView } {
  const layout = layoutOf(page);
  const places = Array.from(page.blocks.keys()).filter((place) => page.blocks[place]?.text !== "");
  const blocks = places.map((place) => page.blocks[place] as Block);
  const roots = layout.regions.filter(({ parent }) => !parent);
  const total = (key: "chars" | "prose" | "linkChars") => roots.reduce((sum, root) => sum + root[key], 0);
  const whole = { chars: total("chars") || 1, prose: total("prose"), linkChars: total("linkChars") };
  const rowsBefore = runningSums(page.blocks.length, (place) => Number(page.blocks[place]?.text !== ""));
  const shapes = shapesOf(layout, rowsBefore, whole.chars);
  const regionOf = Int32Array.from(places, (place) => layout.ofBlock[place]?.index as number);
  const followsImage = places.map((place) => page.blocks[place - 1]?.text === "");
  const measures = measureRows(blocks, followsImage);

  const view = emptyView(page, blocks, regionOf, shapes);
  addTextFeatures(view, page, blocks);
  addPlaceFeatures(view, page, blocks, measures);
  addTreeFeatures(view, layout, shapes, whole);
  addPageFeatures(view, page, blocks, whole);
  addCompanyFeatures(view, blocks, measures.traits);
  addSeriesFeatures(view, layout, shapes.paths, measures);
  addOrderFeatures(view, layout, blocks, measures);
  addStoryFeatures(view, page, measures);
  addDeclaredFeatures(view, page);
  return { blocks, view };
}
