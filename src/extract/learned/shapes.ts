// The page's regions as columns of numbers: how they nest, what they are called, and which are marked up alike.
import { hashText } from "../../core/random.ts";
import { isMarkedHidden } from "../../html/visibility.ts";
import type { Layout, Region } from "../trafilatura/regions.ts";
import { type Bags, BagWriter } from "./bags.ts";
import { SPACE } from "./char-codes.ts";
import { measured, valueAt } from "./columns.ts";
import { type Families, familiesOf } from "./families.ts";
import type { RegionTable } from "./view.ts";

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

export type TextAmounts = Pick<Region, "chars" | "prose" | "linkChars">;

/** Each list has an entry for each region. */
export interface Shapes {
  table: RegionTable;
  depths: Int32Array;
  /** The likeness of the region and of all around it. */
  paths: Int32Array;
  likenesses: Int32Array;
  flags: Int32Array;
  chars: Float64Array;
  prose: Float64Array;
  linkChars: Float64Array;
  /** Siblings that are marked up alike. */
  peers: Families;
  /** The sums over the page. */
  whole: TextAmounts;
}

/** The tag and the first class without its digits: what the items of a list of posts or products have in common. */
function likenessOf(tag: string, classes: string): number {
  let hash = hashText(tag);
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

function addNamesIn(names: BagWriter, attribute: string | undefined, { inset }: Region): void {
  if (attribute === undefined) return;
  const value = attribute.slice(0, MAX_NAME_CHARS);
  names.addNames(inset ? value.replace(/sidebar/gi, "note") : value);
}

/** Writes each region's bag of names. The words of a list of classes are read once, and copied after that. */
class NameWriter {
  readonly bags = new BagWriter();
  /** Where the words of each list of classes stand in the bags. An end of 0 means that it is still unread. */
  readonly #starts: Int32Array;
  readonly #ends: Int32Array;

  constructor({ classLists }: Layout) {
    this.#starts = new Int32Array(classLists.length);
    this.#ends = new Int32Array(classLists.length);
  }

  add(region: Region): void {
    const { bags } = this;
    const { name, attribs } = region.element;
    bags.addMarker(tagOf(region));
    if (isAsideInText(region)) bags.addNames("note");
    if (name !== "body" && name !== "html") {
      if (region.inset) addNamesIn(bags, region.classes.text, region);
      else this.#addClasses(region);
      addNamesIn(bags, attribs.id, region);
      addNamesIn(bags, attribs.role, region);
      addNamesIn(bags, attribs.itemprop, region);
      addNamesIn(bags, attribs.itemtype, region);
      addNamesIn(bags, attribs["data-testid"], region);
      addNamesIn(bags, attribs["data-component"], region);
    }
    bags.endBag();
  }

  #addClasses(region: Region): void {
    const { bags } = this;
    const { index, text } = region.classes;
    if (this.#ends[index] === 0) {
      this.#starts[index] = bags.words.length;
      addNamesIn(bags, text, region);
      this.#ends[index] = bags.words.length;
    } else bags.addAgain(this.#starts[index] as number, this.#ends[index] as number);
  }
}

function namesOf(layout: Layout): Bags {
  const names = new NameWriter(layout);
  for (const region of layout.regions) names.add(region);
  return names.bags.done();
}

/** What each region's own markup, and that of the regions around it, makes of it. */
function markupOf(regions: readonly Region[]) {
  const parents = new Int32Array(regions.length);
  const likenesses = new Int32Array(regions.length);
  const depths = new Int32Array(regions.length);
  const paths = new Int32Array(regions.length);
  const flags = new Int32Array(regions.length);
  const peerKeys = new Int32Array(regions.length);
  for (let index = 0; index < regions.length; index++) {
    const region = regions[index] as Region;
    const parent = region.parent?.index ?? -1;
    const likeness = likenessOf(region.element.name, region.classes.text);
    parents[index] = parent;
    likenesses[index] = likeness;
    depths[index] = valueAt(depths, parent, -1) + 1;
    paths[index] = (Math.imul(valueAt(paths, parent, 0), 31) + likeness) & SMALL_INTEGER;
    flags[index] = valueAt(flags, parent, 0) | ownFlagsOf(region);
    peerKeys[index] = (Math.imul(parent, GOLDEN_RATIO) ^ likeness) & SMALL_INTEGER;
  }
  return { parents, likenesses, depths, paths, flags, peerKeys };
}

/** The rows that each region holds, and what follows from that. */
function extentsOf(regions: readonly Region[], peers: Families, rowsBefore: Int32Array, pageChars: number) {
  const hulls = new Int32Array(regions.length);
  const repeats = new Int32Array(regions.length);
  const starts = new Int32Array(regions.length);
  const ends = new Int32Array(regions.length);
  const narrowness = new Float32Array(regions.length);
  for (let index = 0; index < regions.length; index++) {
    const { parent, start, end, chars } = regions[index] as Region;
    const outer = parent?.index ?? -1;
    const firstRow = rowsBefore[start] as number;
    const endRow = rowsBefore[end] as number;
    const fillsParent = outer >= 0 && starts[outer] === firstRow && ends[outer] === endRow;
    const isRepeat = (peers.counts[peers.ofMember[index] as number] as number) >= MIN_REPEATS && endRow - firstRow > 1;
    starts[index] = firstRow;
    ends[index] = endRow;
    hulls[index] = fillsParent ? (hulls[outer] as number) : index;
    repeats[index] = isRepeat ? index : valueAt(repeats, outer, -1);
    narrowness[index] = 1 - chars / pageChars;
  }
  return { hulls, repeats, starts, ends, narrowness };
}

const isRoot = ({ parent }: Region) => parent === undefined;
const charsOf = ({ chars }: Region) => chars;
const proseOf = ({ prose }: Region) => prose;
const linkCharsOf = ({ linkChars }: Region) => linkChars;

/** `rowsBefore[n]` is the number of rows among the page's first `n` blocks. */
export function shapesOf(layout: Layout, rowsBefore: Int32Array): Shapes {
  const { regions } = layout;
  const roots = regions.filter(isRoot);
  const total = (amountOf: (region: Region) => number) => roots.reduce((sum, root) => sum + amountOf(root), 0);
  const whole = { chars: total(charsOf) || 1, prose: total(proseOf), linkChars: total(linkCharsOf) };
  const { parents, likenesses, depths, paths, flags, peerKeys } = markupOf(regions);
  const peers = familiesOf(peerKeys);
  const { hulls, repeats, starts, ends, narrowness } = extentsOf(regions, peers, rowsBefore, whole.chars);
  return {
    table: { parents, hulls, repeats, starts, ends, narrowness, names: namesOf(layout) },
    depths,
    paths,
    likenesses,
    flags,
    chars: measured(regions, charsOf),
    prose: measured(regions, proseOf),
    linkChars: measured(regions, linkCharsOf),
    peers,
    whole,
  };
}
