import type { Element } from "domhandler";
import { type Block, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { parentElement } from "../../html/tree.ts";
import { headlineOf } from "../metadata/headline.ts";
import { UNSPACED_SCRIPT } from "../words.ts";
import { type Role, roleOf } from "./furniture.ts";
import { isSectionOfManual, roleOfHeading } from "./headed-sections.ts";
import { type Inset, insetOf, regionsAmongText } from "./insets.ts";

/** An element that holds blocks, with sums over them. Its blocks are `page.blocks.slice(start, end)`. */
export interface Region {
  element: Element;
  /** Its place in `regions`. */
  index: number;
  parent: Region | undefined;
  role: Role;
  start: number;
  end: number;
  chars: number;
  linkChars: number;
  /** Characters in blocks that read as running text. */
  prose: number;
  /** Why it is left out of the content, whether for itself or for an ancestor. */
  pruned: Role;
  /** Its own heading, or an ancestor's, calls it comments or more to read. */
  isHeaded: boolean;
  /** It is set apart within a text, or lies in a region that is. Then its markup does not make it an aside. */
  inset: Inset;
}

export interface Layout {
  /** Parents come before their children. */
  regions: Region[];
  /** Each block's innermost region. */
  ofBlock: Region[];
  byElement: ReadonlyMap<Element, Region>;
}

/** A word in Chinese or Japanese takes about a third of the characters. */
const UNSPACED_WEIGHT = 2.5;
const MIN_PROSE_CHARS = 60;
/** Whatever its name, an element with this much of the page's prose is a wrapper around the content. */
const WRAPPER_PROSE_SHARE = 0.5;

export function weightedLength({ text }: Block): number {
  return UNSPACED_SCRIPT.test(text.slice(0, 20)) ? text.length * UNSPACED_WEIGHT : text.length;
}

export function proseChars(block: Block): number {
  const chars = weightedLength(block) * (1 - linkShare(block));
  return chars >= MIN_PROSE_CHARS && linkShare(block) < 0.5 ? chars : 0;
}

function measure(blocks: readonly Block[]): Layout {
  const byElement = new Map<Element, Region>();
  const regionOf = (element: Element, start: number): Region => {
    let region = byElement.get(element);
    if (!region) {
      const outer = parentElement(element);
      const parent = outer && regionOf(outer, start);
      region = {
        element,
        index: byElement.size,
        parent,
        role: roleOf(element),
        start,
        end: start,
        chars: 0,
        linkChars: 0,
        prose: 0,
        pruned: undefined,
        isHeaded: false,
        inset: undefined,
      };
      byElement.set(element, region);
    }
    return region;
  };
  const ofBlock = blocks.map((block, index) => {
    const region = regionOf(block.element, index);
    region.end = index + 1;
    region.chars += block.text.length;
    region.linkChars += Math.min(block.linkChars, block.text.length);
    region.prose += proseChars(block);
    return region;
  });
  const regions = [...byElement.values()];
  for (const { parent, end, chars, linkChars, prose } of regions.toReversed()) {
    if (!parent) continue;
    parent.end = Math.max(parent.end, end);
    parent.chars += chars;
    parent.linkChars += linkChars;
    parent.prose += prose;
  }
  return { regions, ofBlock, byElement };
}

function markInsets({ regions, ofBlock }: Layout, blocks: readonly Block[]): void {
  const amongText = regionsAmongText(blocks, ofBlock, (block) => block.kind === "code" || proseChars(block) > 0);
  for (const region of regions) {
    region.inset = region.parent?.inset ?? insetOf(region, amongText);
    if (region.inset && !region.parent?.inset && region.role === "aside") region.role = undefined;
  }
}

function prune(regions: Region[], blocks: readonly Block[], headlineAt: number): void {
  const pageProse = regions.reduce((sum, region) => (region.parent ? sum : sum + region.prose), 0);
  for (const region of regions) {
    const { parent, prose, start, end } = region;
    const opening = headlineAt >= 0 && start > headlineAt && end - start > 1 ? roleOfHeading(blocks[start]) : undefined;
    const isManualSection = (opening === "comments" || region.role === "comments") && isSectionOfManual(region.element);
    if (isManualSection) region.role = undefined;
    const { role } = region;
    const holdsHeadline = start <= headlineAt && headlineAt < end;
    const isWrapper =
      prose > pageProse * (holdsHeadline ? WRAPPER_PROSE_SHARE / 2 : WRAPPER_PROSE_SHARE) &&
      (role !== "comments" || holdsHeadline);
    const headed = isManualSection ? undefined : opening;
    region.isHeaded = headed !== undefined || parent?.isHeaded === true;
    region.pruned = parent?.pruned ?? headed ?? (role === "content" || isWrapper ? undefined : role);
  }
}

function readLayout(page: Page): Layout {
  const layout = measure(page.blocks);
  markInsets(layout, page.blocks);
  const { heading } = headlineOf(page);
  prune(layout.regions, page.blocks, heading ? page.blocks.indexOf(heading) : -1);
  return layout;
}

/** The page's regions, with its furniture marked. */
export function layoutOf(page: Page): Layout {
  return page.derive(readLayout);
}
