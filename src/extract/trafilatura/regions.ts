import type { Element } from "domhandler";
import { type Block, linkShare } from "../../html/block.ts";
import type { Page } from "../../html/page.ts";
import { parentElement } from "../../html/tree.ts";
import { headlineOf } from "../metadata/headline.ts";
import { UNSPACED_SCRIPT } from "../words.ts";
import { mayNameRole, type RegionRole, roleOf } from "./furniture.ts";
import { isSectionOfManual, roleOfHeading } from "./headed-sections.ts";
import { insetOf, regionsAmongText } from "./insets.ts";
import type { ClassList, Region } from "./region.ts";

export type { Region };

export interface Layout {
  /** Parents come before their children. */
  regions: Region[];
  /** Each block's innermost region. */
  ofBlock: Region[];
  byElement: ReadonlyMap<Element, Region>;
  /** The different lists of classes that the regions have. */
  classLists: ClassList[];
}

/** A word in Chinese or Japanese takes about a third of the characters. */
const UNSPACED_WEIGHT = 2.5;
/** A text's script is told from this many characters. */
const SCRIPT_SAMPLE_CHARS = 20;
/** Thai has the lowest codes of the scripts that have no spaces. */
const FIRST_UNSPACED_CODE = 0x0e00;
const MAX_PROSE_LINK_SHARE = 0.5;
const MIN_PROSE_CHARS = 60;
/** Whatever its name, an element with this much of the page's prose is a wrapper around the content. */
const WRAPPER_PROSE_SHARE = 0.5;

function isUnspaced(text: string): boolean {
  const end = Math.min(text.length, SCRIPT_SAMPLE_CHARS);
  for (let at = 0; at < end; at++)
    if (text.charCodeAt(at) >= FIRST_UNSPACED_CODE) return UNSPACED_SCRIPT.test(text.slice(0, end));
  return false;
}

export function weightedLength({ text }: Block): number {
  return isUnspaced(text) ? text.length * UNSPACED_WEIGHT : text.length;
}

export function proseChars(block: Block): number {
  if (block.text.length * UNSPACED_WEIGHT < MIN_PROSE_CHARS) return 0;
  const links = linkShare(block);
  if (links >= MAX_PROSE_LINK_SHARE) return 0;
  const chars = weightedLength(block) * (1 - links);
  return chars >= MIN_PROSE_CHARS ? chars : 0;
}

/** Makes a region for each element that holds a block. */
class RegionMaker {
  readonly regions: Region[] = [];
  readonly byElement = new Map<Element, Region>();
  readonly classLists = new Map<string, ClassList>();

  /** `start` is the index of the block at hand. */
  regionOf(element: Element, start: number): Region {
    const known = this.byElement.get(element);
    if (known) return known;
    const outer = parentElement(element);
    const parent = outer && this.regionOf(outer, start);
    const classes = this.#classListOf(element.attribs.class ?? "");
    const region: Region = {
      element,
      index: this.regions.length,
      parent,
      classes,
      role: roleOf(element, classes.mayNameRole),
      start,
      end: start,
      chars: 0,
      linkChars: 0,
      prose: 0,
      pruned: undefined,
      isHeaded: false,
      inset: undefined,
    };
    this.regions.push(region);
    this.byElement.set(element, region);
    return region;
  }

  #classListOf(text: string): ClassList {
    let classes = this.classLists.get(text);
    if (!classes) {
      classes = { index: this.classLists.size, text, mayNameRole: mayNameRole(text) };
      this.classLists.set(text, classes);
    }
    return classes;
  }
}

function addToParents(regions: readonly Region[]): void {
  for (let index = regions.length - 1; index >= 0; index--) {
    const { parent, end, chars, linkChars, prose } = regions[index] as Region;
    if (!parent) continue;
    parent.end = Math.max(parent.end, end);
    parent.chars += chars;
    parent.linkChars += linkChars;
    parent.prose += prose;
  }
}

function measure(blocks: readonly Block[]): Layout {
  const maker = new RegionMaker();
  const ofBlock: Region[] = [];
  for (const block of blocks) {
    const region = maker.regionOf(block.element, ofBlock.length);
    region.end = ofBlock.push(region);
    region.chars += block.text.length;
    region.linkChars += Math.min(block.linkChars, block.text.length);
    region.prose += proseChars(block);
  }
  const { regions, byElement, classLists } = maker;
  addToParents(regions);
  return { regions, ofBlock, byElement, classLists: [...classLists.values()] };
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
