// Makes a region for each element that holds a block, and sums up its text.
import type { Element } from "domhandler";
import { listOf } from "../../core/lists.ts";
import type { Block } from "../../html/block.ts";
import { parentElement } from "../../html/tree.ts";
import { mayNameRole, type RegionRole, roleOf } from "./furniture.ts";
import { proseChars } from "./prose.ts";
import { type ClassList, type Layout, Region } from "./region.ts";

/** The regions so far. Blocks are added in their order, each after the regions around it. */
class RegionList {
  readonly regions = listOf<Region>();
  readonly ofBlock = listOf<Region>();

  open(element: Element, parent: Region | undefined, classes: ClassList, markedRole: RegionRole): Region {
    const region = new Region(element, parent, classes, markedRole);
    region.index = this.regions.length;
    region.start = this.ofBlock.length;
    region.end = region.start;
    this.regions.push(region);
    return region;
  }

  addBlock(block: Block, region: Region): void {
    region.end = this.ofBlock.push(region);
    region.chars += block.text.length;
    region.linkChars += Math.min(block.linkChars, block.text.length);
    region.prose += proseChars(block);
  }

  /** Adds each region's sums to those of the regions around it. */
  finish(byElement: Layout["byElement"], classLists: ClassList[]): Layout {
    const { regions, ofBlock } = this;
    for (let index = regions.length - 1; index >= 0; index--) {
      const { parent, end, chars, linkChars, prose } = regions[index] as Region;
      if (!parent) continue;
      parent.end = Math.max(parent.end, end);
      parent.chars += chars;
      parent.linkChars += linkChars;
      parent.prose += prose;
    }
    return { regions, ofBlock, byElement, classLists };
  }
}

function classListOf(known: Map<string, ClassList>, text: string): ClassList {
  let classes = known.get(text);
  if (!classes) {
    classes = { index: known.size, text, mayNameRole: mayNameRole(text), namesCaption: undefined };
    known.set(text, classes);
  }
  return classes;
}

export function measure(blocks: readonly Block[]): Layout {
  const list = new RegionList();
  const byElement = new Map<Element, Region>();
  const classLists = new Map<string, ClassList>();
  const regionOf = (element: Element): Region => {
    let region = byElement.get(element);
    if (!region) {
      const outer = parentElement(element);
      const classes = classListOf(classLists, element.attribs.class ?? "");
      region = list.open(element, outer && regionOf(outer), classes, roleOf(element, classes.mayNameRole));
      byElement.set(element, region);
    }
    return region;
  };
  for (const block of blocks) list.addBlock(block, regionOf(block.element));
  return list.finish(byElement, [...classLists.values()]);
}

/** The same as `measure(blocks)`, without reading any markup again. `blocks` are some of `allBlocks`, in their order. */
export function measurePart(blocks: readonly Block[], allBlocks: readonly Block[], whole: Layout): Layout {
  const list = new RegionList();
  const byIndexInWhole = new Array<Region | undefined>(whole.regions.length).fill(undefined);
  const regionOf = ({ index, element, parent, classes, markedRole }: Region): Region => {
    byIndexInWhole[index] ??= list.open(element, parent && regionOf(parent), classes, markedRole);
    return byIndexInWhole[index];
  };
  let at = 0;
  for (const block of blocks) {
    at = allBlocks.indexOf(block, at);
    list.addBlock(block, regionOf(whole.ofBlock[at] as Region));
  }
  const get = (element: Element) => {
    const inWhole = whole.byElement.get(element);
    return inWhole && byIndexInWhole[inWhole.index];
  };
  return list.finish({ get, has: (element) => get(element) !== undefined }, whole.classLists);
}
