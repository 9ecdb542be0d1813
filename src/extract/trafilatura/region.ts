import type { Element } from "domhandler";
import type { RegionRole } from "./furniture.ts";

/** A `note` is named as one. A `box` is any other aside of running text among a text's own paragraphs. */
export type Inset = "note" | "box" | undefined;

/** A `class` attribute, which many elements share. What follows from it alone need be worked out only once. */
export interface ClassList {
  /** Its place in `classLists`. */
  index: number;
  /** Empty for an element that has none. */
  text: string;
  mayNameRole: boolean;
  /** Undefined until `isCaption` has asked. */
  namesCaption: boolean | undefined;
}

/**
 * An element that holds blocks, with sums over them. Its blocks are `page.blocks.slice(start, end)`.
 * It is a class for the reason that `html/block.ts` gives.
 */
export class Region {
  element: Element;
  /** Its place in `regions`. */
  index = 0;
  parent: Region | undefined;
  classes: ClassList;
  /** What its own markup says. `role` is what is left of that when its surroundings have been heard. */
  markedRole: RegionRole;
  role: RegionRole;
  start = 0;
  end = 0;
  chars = 0;
  linkChars = 0;
  /** Characters in blocks that read as running text. */
  prose = 0;
  /** Why it is left out of the content, whether for itself or for an ancestor. */
  pruned: RegionRole;
  /** Its own heading, or an ancestor's, calls it comments or more to read. */
  isHeaded = false;
  /** It is set apart within a text, or lies in a region that is. Then its markup does not make it an aside. */
  inset: Inset;

  constructor(element: Element, parent: Region | undefined, classes: ClassList, markedRole: RegionRole) {
    this.element = element;
    this.parent = parent;
    this.classes = classes;
    this.markedRole = markedRole;
    this.role = markedRole;
  }
}

export interface Layout {
  /** Parents come before their children. */
  regions: Region[];
  /** Each block's innermost region. */
  ofBlock: Region[];
  byElement: Pick<ReadonlyMap<Element, Region>, "get" | "has">;
  /** The different lists of classes that the regions have. */
  classLists: ClassList[];
}
