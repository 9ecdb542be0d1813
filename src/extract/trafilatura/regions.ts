import type { Element } from "domhandler";
import { type Block, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { parentElement } from "../../html/tree.ts";
import { headlineOf } from "../metadata/headline.ts";
import { UNSPACED_SCRIPT } from "../words.ts";
import { type RegionRole, roleOf } from "./furniture.ts";
import { isSectionOfManual, roleOfHeading } from "./headed-sections.ts";
import { insetOf, regionsAmongText } from "./insets.ts";
import type { Region } from "./region.ts";

export type { Region };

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

/** The role that a region's first block gives it, as the heading "3 comments" does. Only below the headline. */
function roleByHeading({ start, end }: Region, blocks: readonly Block[], headlineAt: number): RegionRole {
  const isSectionBelowHeadline = headlineAt >= 0 && start > headlineAt && end - start > 1;
  return isSectionBelowHeadline ? roleOfHeading(blocks[start]) : undefined;
}

/** A region with the headline needs only half as much prose to be a wrapper. Comments without it never are one. */
function wrapsContent({ start, end, prose, role }: Region, headlineAt: number, pageProse: number): boolean {
  const holdsHeadline = start <= headlineAt && headlineAt < end;
  if (holdsHeadline) return prose > pageProse * (WRAPPER_PROSE_SHARE / 2);
  return role !== "comments" && prose > pageProse * WRAPPER_PROSE_SHARE;
}

function prune(regions: Region[], blocks: readonly Block[], headlineAt: number): void {
  const pageProse = regions.reduce((sum, region) => (region.parent ? sum : sum + region.prose), 0);
  for (const region of regions) {
    let headedRole = roleByHeading(region, blocks, headlineAt);
    const seemsComments = headedRole === "comments" || region.role === "comments";
    if (seemsComments && isSectionOfManual(region.element)) {
      region.role = undefined;
      headedRole = undefined;
    }
    const isContent = region.role === "content" || wrapsContent(region, headlineAt, pageProse);
    region.isHeaded = headedRole !== undefined || region.parent?.isHeaded === true;
    region.pruned = region.parent?.pruned ?? headedRole ?? (isContent ? undefined : region.role);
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
