// Where a product's headline and its buttons stand, and how any other spot of the page stands to them.
import type { Page } from "../../../../html/page.ts";
import { isMarkedHidden } from "../../../../html/visibility.ts";
import { likenessToTitle, MAX_NAME_CHARS } from "../names.ts";
import { isBuyControl } from "./buy-controls.ts";
import { type Box, boxesAround, isLink, namesOf, type ShownText, shownTextOf, sizeOf, textOf } from "./shown-text.ts";

export interface ProductLayout {
  shown: ShownText;
  /** The element with the product's name. */
  headline: Box | undefined;
  /** The headline and every box around it. */
  aroundHeadline: ReadonlySet<Box>;
  buyControls: Box[];
  tiles: ReadonlySet<Box>;
}

export interface Placement {
  /** Negative before the headline. */
  charsAfterHeadline: number;
  /** How much text the smallest box has that holds both this spot and the headline. */
  sharedChars: number;
  /** In the page's menus, footer or cart, or among other products. */
  isAside: boolean;
  /** In the tile of another product. */
  isInTile: boolean;
  isInLink: boolean;
  isHidden: boolean;
}

const HEADING_MERITS = new Map([
  ["h1", 0.6],
  ["h2", 0.15],
  ["h3", 0.05],
]);
const NAME_CLASS = /(?:product|item|prod|goods)[\w-]{0,12}(?:name|title)/i;
const MIN_HEADLINE_MERIT = 0.55;
const MAX_HEADLINES = 200;
const MAX_BUY_CONTROLS = 100;
const MAX_TILE_CHARS = 400;
const MAX_KIND_CHARS = 100;
const ASIDE_NAME =
  /^(?:nav|footer|aside) |related|recommend|recs\b|similar|(?:up|cross)-?sell|also-|recently|viewed|suggest|carousel|slider|swiper|slick|accessor|bought|sponsor|mini-?(?:cart|basket)|cart-(?:drawer|total|item)|drawer|mega-?menu|announcement|footer|\breviews?\b/;
const HIDING_CLASS = /(?:^|\s)(?:hidden|hide|d-none|is-hidden|\w+-hidden)(?:\s|$)/;
/** As in `hidden md:block`, which a wide screen shows. */
const SHOWING_CLASS = /\b(?:sm|md|lg|xl)[:-](?:block|flex|inline|grid)|visually-hidden|overflow-hidden/;

function isHiddenBox({ element }: Box): boolean {
  const classes = element.attribs.class ?? "";
  return isMarkedHidden(element) || (HIDING_CLASS.test(classes) && !SHOWING_CLASS.test(classes));
}

function mayBeHeadline(box: Box): boolean {
  if (sizeOf(box) === 0 || sizeOf(box) > MAX_NAME_CHARS) return false;
  return HEADING_MERITS.has(box.element.name) || NAME_CLASS.test(box.element.attribs.class ?? "");
}

function headlineIn(page: Page, shown: ShownText): Box | undefined {
  const boxes = shown.boxes.filter(mayBeHeadline);
  const weighed = boxes
    .filter((box, at) => at < MAX_HEADLINES || box.element.name === "h1")
    .slice(0, 2 * MAX_HEADLINES);
  const merits = weighed.map((box) => {
    const likeness = likenessToTitle(page, textOf(shown, box));
    // A logo is often an `<h1>` that links to the home page.
    const doubt = box.hasLink || isHiddenBox(box) ? 0.3 : 0;
    return likeness + (HEADING_MERITS.get(box.element.name) ?? 0) - doubt;
  });
  const best = Math.max(...merits);
  return best >= MIN_HEADLINE_MERIT ? weighed[merits.indexOf(best)] : undefined;
}

/** What the entries of one list have in common. */
export function kindOf({ element: { name, attribs } }: Box): string {
  const [firstClass = ""] = (attribs.class ?? "").slice(0, MAX_KIND_CHARS).trim().split(/\s/);
  return `${name} ${firstClass.replace(/\d+/g, "")}`;
}

/** Small boxes with a picture and a link, which are links themselves or have a sibling of their kind. */
function tilesIn({ boxes }: ShownText): Set<Box> {
  const small = boxes.filter((box) => box.hasImage && box.hasLink && sizeOf(box) > 0 && sizeOf(box) <= MAX_TILE_CHARS);
  const tiles = new Set(small.filter(({ element }) => isLink(element)));
  const lastChildOf = new Map<Box | undefined, Box>();
  for (const box of small) {
    const sibling = lastChildOf.get(box.parent);
    if (sibling && kindOf(sibling) === kindOf(box)) tiles.add(sibling).add(box);
    lastChildOf.set(box.parent, box);
  }
  return tiles;
}

function readLayout(page: Page): ProductLayout {
  const shown = shownTextOf(page);
  const headline = headlineIn(page, shown);
  return {
    shown,
    headline,
    aroundHeadline: new Set(headline && boxesAround(headline, () => true)),
    tiles: tilesIn(shown),
    buyControls: shown.boxes.filter(({ element }) => isBuyControl(element)).slice(0, MAX_BUY_CONTROLS),
  };
}

export const productLayoutOf = (page: Page) => page.derive(readLayout);

const traitsOfBoxes = new WeakMap<Box, Record<"isAside" | "isLink" | "isHidden", boolean>>();

/** Remembered, since one box may be around hundreds of prices. */
function traitsOf(box: Box) {
  let traits = traitsOfBoxes.get(box);
  if (!traits) {
    traits = {
      isAside: ASIDE_NAME.test(namesOf(box.element)),
      isLink: isLink(box.element),
      isHidden: isHiddenBox(box),
    };
    traitsOfBoxes.set(box, traits);
  }
  return traits;
}

export function placementOf(
  { shown, headline, aroundHeadline, tiles }: ProductLayout,
  box: Box,
  at = box.start,
): Placement {
  // What is said of a box that also holds the headline, or most of the page, is not said of this spot.
  const own = boxesAround(box, (outer) => !aroundHeadline.has(outer) && outer.element.name !== "body");
  const minor = own.filter((outer) => sizeOf(outer) < shown.text.length * 0.8);
  const traits = minor.map(traitsOf);
  const { start = 0, end = 0 } = headline ?? {};
  return {
    charsAfterHeadline: at < start ? at - start : Math.max(0, at - end),
    sharedChars: sizeOf(own.at(-1)?.parent ?? box),
    isAside: traits.some(({ isAside }) => isAside),
    isInTile: minor.some((outer) => tiles.has(outer)),
    isInLink: traits.some(({ isLink }) => isLink),
    isHidden: traits.some(({ isHidden }) => isHidden),
  };
}

/** Text before the headline is less often about the product than text after it. */
const BEFORE_HEADLINE_FACTOR = 4;

export function distanceOf({ charsAfterHeadline }: Placement): number {
  return charsAfterHeadline < 0 ? -charsAfterHeadline * BEFORE_HEADLINE_FACTOR : charsAfterHeadline;
}

/** Whether nothing says that this spot is about something other than the page's product. */
export const isOwn = ({ isAside, isInTile }: Placement) => !isAside && !isInTile;

function readOwnBuyControl(page: Page): Box | undefined {
  const layout = productLayoutOf(page);
  const placed = layout.buyControls.map((box) => ({ box, placement: placementOf(layout, box) }));
  const own = placed.filter(({ placement }) => !placement.isAside && !placement.isHidden);
  return own.sort((a, b) => distanceOf(a.placement) - distanceOf(b.placement))[0]?.box;
}

/** The button that is likeliest to buy the page's own product. */
export const ownBuyControlOf = (page: Page) => page.derive(readOwnBuyControl);
