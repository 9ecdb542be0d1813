// The page's regions as columns of numbers: how they nest, what they are called, and which are marked up alike.
import type { Element } from "domhandler";
import { hashText } from "../../core/random.ts";
import { isMarkedHidden } from "../../html/visibility.ts";
import type { Layout, Region } from "../trafilatura/regions.ts";
import { type Bags, BagWriter } from "./bags.ts";
import { SPACE } from "./char-codes.ts";
import type { RegionTable } from "./view.ts";

const NAMING_ATTRIBUTES = ["class", "id", "role", "itemprop", "itemtype", "data-testid", "data-component"];
const MAX_NAME_CHARS = 300;
const MIN_REPEATS = 3;

/** The tags for which a region has a flag, if it is in one. Models know the flags by their order. */
const INSIDE = [
  "article",
  "main",
  "nav",
  "aside",
  "footer",
  "header",
  "form",
  "figure",
  "figcaption",
  "blockquote",
  "table",
  "button",
  "details",
  "a",
  "noscript",
  "section",
];
const INSIDE_BITS = new Map(INSIDE.map((tag, bit) => [tag, 1 << bit]));
const ROLE_BITS = { aside: 1 << 16, comments: 1 << 17, trimming: 1 << 18, content: 1 << 19 };
const HIDDEN_BIT = 1 << 20;
export const FLAG_COUNT = 21;

const FNV_PRIME = 0x01000193;
const GOLDEN_RATIO = 0x9e3779b1;
/** Keeps a hash among the small integers, which a Map holds without boxing them. */
const SMALL_INTEGER = 0x3fffffff;
/** The code of "9". Digits, and signs such as "-" that come before them, are left out of a likeness. */
const LAST_DIGIT = 0x39;

/** Siblings that are marked up alike, with sums over them. */
interface Peers {
  count: number;
  /** The index of the first of them. */
  first: number;
  chars: number;
  prose: number;
  linkChars: number;
}

/** Each list has an entry for each region. */
export interface Shapes {
  table: RegionTable;
  depths: Int32Array;
  /** The likeness of the region and of all around it. */
  paths: Int32Array;
  likenesses: Int32Array;
  flags: Int32Array;
  /** The siblings that are like it, itself included. */
  peers: Peers[];
}

/** The tag and the first class without its digits: what the items of a list of posts or products have in common. */
function likenessOf({ name, attribs }: Element): number {
  const classes = attribs.class ?? "";
  let hash = hashText(name);
  for (let index = 0; index < classes.length; index++) {
    const code = classes.charCodeAt(index);
    if (code <= SPACE && index > 0) break;
    if (code > LAST_DIGIT) hash = Math.imul(hash ^ code, FNV_PRIME);
  }
  return hash & SMALL_INTEGER;
}

/** Within a text, `aside` and "sidebar" mean a note, and the model must not read them as it does beside the text. */
const isAsideInText = ({ inset, element }: Region) => inset !== undefined && element.name === "aside";
const tagOf = (region: Region) => (isAsideInText(region) ? "div" : region.element.name);

function ownFlagsOf(region: Region): number {
  const { element, role } = region;
  const isHidden = isMarkedHidden(element) || element.attribs["aria-hidden"] === "true";
  return (INSIDE_BITS.get(tagOf(region)) ?? 0) | (role ? ROLE_BITS[role] : 0) | (isHidden ? HIDDEN_BIT : 0);
}

function addAttributeNames(names: BagWriter, { element, inset }: Region): void {
  if (element.name === "body" || element.name === "html") return;
  for (const attribute of NAMING_ATTRIBUTES) {
    const value = element.attribs[attribute]?.slice(0, MAX_NAME_CHARS);
    if (value !== undefined) names.addNames(inset ? value.replace(/sidebar/gi, "note") : value);
  }
}

function namesOf(regions: Region[]): Bags {
  const names = new BagWriter();
  for (const region of regions) {
    names.addMarker(tagOf(region));
    if (isAsideInText(region)) names.addNames("note");
    addAttributeNames(names, region);
    names.endBag();
  }
  return names.done();
}

function peersOf(regions: Region[], likenesses: Int32Array): Peers[] {
  const groups = new Map<number, Peers>();
  return regions.map(({ parent, index, chars, prose, linkChars }) => {
    const key = (Math.imul(parent?.index ?? -1, GOLDEN_RATIO) ^ (likenesses[index] as number)) & SMALL_INTEGER;
    const group = groups.get(key) ?? { count: 0, first: index, chars: 0, prose: 0, linkChars: 0 };
    if (group.count++ === 0) groups.set(key, group);
    group.chars += chars;
    group.prose += prose;
    group.linkChars += linkChars;
    return group;
  });
}

function tableOf(regions: Region[], peers: Peers[], rowsBefore: Float64Array, pageChars: number): RegionTable {
  const parents = new Int32Array(regions.length);
  const hulls = new Int32Array(regions.length);
  const repeats = new Int32Array(regions.length);
  const starts = new Int32Array(regions.length);
  const ends = new Int32Array(regions.length);
  const narrowness = new Float32Array(regions.length);
  for (const { parent, index, start, end, chars } of regions) {
    const outer = parent?.index ?? -1;
    const firstRow = rowsBefore[start] as number;
    const endRow = rowsBefore[end] as number;
    const fillsParent = parent !== undefined && starts[outer] === firstRow && ends[outer] === endRow;
    const isRepeat = (peers[index] as Peers).count >= MIN_REPEATS && endRow - firstRow > 1;
    parents[index] = outer;
    starts[index] = firstRow;
    ends[index] = endRow;
    hulls[index] = fillsParent ? (hulls[outer] as number) : index;
    repeats[index] = isRepeat ? index : (repeats[outer] ?? -1);
    narrowness[index] = 1 - chars / pageChars;
  }
  return { parents, hulls, repeats, starts, ends, narrowness, names: namesOf(regions) };
}

/** `rowsBefore[n]` is the number of rows among the page's first `n` blocks. */
export function shapesOf({ regions }: Layout, rowsBefore: Float64Array, pageChars: number): Shapes {
  const likenesses = new Int32Array(regions.length);
  const depths = new Int32Array(regions.length);
  const paths = new Int32Array(regions.length);
  const flags = new Int32Array(regions.length);
  for (const region of regions) {
    const { index, parent, element } = region;
    const likeness = likenessOf(element);
    const outerPath = parent ? (paths[parent.index] as number) : 0;
    const outerFlags = parent ? (flags[parent.index] as number) : 0;
    likenesses[index] = likeness;
    depths[index] = parent ? (depths[parent.index] as number) + 1 : 0;
    paths[index] = (Math.imul(outerPath, 31) + likeness) & SMALL_INTEGER;
    flags[index] = outerFlags | ownFlagsOf(region);
  }
  const peers = peersOf(regions, likenesses);
  return { table: tableOf(regions, peers, rowsBefore, pageChars), depths, paths, likenesses, flags, peers };
}
