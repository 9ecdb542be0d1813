// Where the headline and the text stand on a page. A "place" is an index into `page.blocks`.
import type { Element } from "domhandler";
import type { Block } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { closest } from "../../html/tree.ts";
import { densestBlocks } from "../trafilatura/density.ts";
import { layoutOf } from "../trafilatura/regions.ts";
import { headlineOf } from "./headline.ts";

/** Each is a place, or -1 if the page has no such block. */
interface Landmarks {
  headline: number;
  /** The text's first long paragraph. */
  start: number;
  /** The text's last long paragraph. */
  end: number;
}

export interface BylineAreaLine {
  block: Block;
  at: number;
}

const LONG_PARAGRAPH_CHARS = 100;
const BYLINE_AREA = { linesBefore: 6, linesAfter: 14, maxLineChars: 200 };

function readLandmarks(page: Page): Landmarks {
  const body = densestBlocks(page, "balanced").filter(({ text }) => text.length > LONG_PARAGRAPH_CHARS);
  const placeOf = (block: Block | undefined) => (block ? page.blocks.indexOf(block) : -1);
  return { headline: placeOf(headlineOf(page).heading), start: placeOf(body[0]), end: placeOf(body.at(-1)) };
}

export const landmarksOf = (page: Page) => page.derive(readLandmarks);

function readBylineArea(page: Page): BylineAreaLine[] {
  const { headline, start, end } = landmarksOf(page);
  const { linesBefore, linesAfter, maxLineChars } = BYLINE_AREA;
  const { blocks } = page;
  const places: number[] = [];
  blocks.forEach(({ text }, at) => {
    if (text !== "") places.push(at);
  });
  const near = new Set<number>();
  for (const landmark of [headline, start, end]) {
    const centre = places.findIndex((at) => at >= landmark);
    for (const at of places.slice(Math.max(0, centre - linesBefore), centre + linesAfter + 1)) near.add(at);
  }
  return [...near]
    .sort((a, b) => a - b)
    .map((at) => ({ block: blocks[at] as Block, at }))
    .filter(({ block }) => block.kind !== "code" && block.text.length <= maxLineChars);
}

/** The short lines around the headline and around the text's start and end, where bylines and dates stand. */
export const bylineArea = (page: Page) => page.derive(readBylineArea);

/** The place of the first block in or around an element. Undefined for an element in the `<head>`. */
export function placeOfElement(page: Page, element: Element): number | undefined {
  const { byElement } = layoutOf(page);
  const holder = closest(element, (outer) => byElement.has(outer));
  return holder && holder.name !== "html" ? byElement.get(holder)?.start : undefined;
}

export function blockAt(page: Page, at: number | undefined): Block | undefined {
  return at === undefined ? undefined : page.blocks[at];
}

/** Whether the place is in a menu, a sidebar, or the site's header or footer. */
export function isInAside(page: Page, at: number | undefined): boolean {
  return at !== undefined && layoutOf(page).ofBlock[at]?.pruned === "aside";
}
