import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { layoutOf } from "../trafilatura/regions.ts";
import { BagWriter } from "./bags.ts";
import { addPageFeatures, outlineOf } from "./page-features.ts";
import { addPlaceFeatures } from "./place-features.ts";
import { addTextFeatures } from "./text-features.ts";
import { addTreeFeatures, shapesOf } from "./tree-features.ts";
import { type PageView, runningSums, WIDTH } from "./view.ts";

/** The blocks that have text, and the view whose rows they are, with every column that needs no model. */
export function readView(page: Page): { blocks: Block[]; view: PageView } {
  const layout = layoutOf(page);
  const places = Array.from(page.blocks.keys()).filter((place) => page.blocks[place]?.text !== "");
  const blocks = places.map((place) => page.blocks[place] as Block);
  const roots = layout.regions.filter(({ parent }) => !parent);
  const total = (key: "chars" | "prose" | "linkChars") => roots.reduce((sum, root) => sum + root[key], 0);
  const whole = { chars: total("chars") || 1, prose: total("prose"), linkChars: total("linkChars") };
  const shapes = shapesOf(
    layout,
    runningSums(page.blocks.length, (place) => Number(page.blocks[place]?.text !== "")),
    whole.chars,
  );

  const count = blocks.length;
  const [sizes, headings, paths, regionOf] = [
    new Int32Array(count),
    new Int32Array(count),
    new Int32Array(count),
    new Int32Array(count),
  ];
  const text = new BagWriter();
  for (const [row, block] of blocks.entries()) {
    const own = layout.ofBlock[places[row] as number]?.index as number;
    sizes[row] = text.addText(block.text);
    text.endBag();
    headings[row] = block.kind === "heading" ? row : (headings[row - 1] ?? -1);
    regionOf[row] = own;
    paths[row] = shapes.paths[own] as number;
  }
  const outline = outlineOf(page, blocks, shapes.table.names);
  const view = {
    count,
    values: new Float32Array(count * WIDTH),
    sizes,
    text: text.done(),
    headings,
    paths,
    regionOf,
    regions: shapes.table,
    outline,
  };
  addTextFeatures(view, page, blocks);
  addPlaceFeatures(
    view,
    page,
    blocks,
    places.map((place) => page.blocks[place - 1]?.text === ""),
  );
  addTreeFeatures(view, layout, shapes, whole);
  addPageFeatures(view, page, blocks, whole);
  return { blocks, view };
}
