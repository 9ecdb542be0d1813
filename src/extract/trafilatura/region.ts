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

/** An element that holds blocks, with sums over them. Its blocks are `page.blocks.slice(start, end)`. */
export interface Region {
  element: Element;
  /** Its place in `regions`. */
  index: number;
  parent: Region | undefined;
  classes: ClassList;
  /** What its own markup says. `role` is what is left of that when its surroundings have been heard. */
  markedRole: RegionRole;
  role: RegionRole;
  start: number;
  end: number;
  chars: number;
  linkChars: number;
  /** Characters in blocks that read as running text. */
  prose: number;
  /** Why it is left out of the content, whether for itself or for an ancestor. */
  pruned: RegionRole;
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
  byElement: Pick<ReadonlyMap<Element, Region>, "get" | "has">;
  /** The different lists of classes that the regions have. */
  classLists: ClassList[];
}
