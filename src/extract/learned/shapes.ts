// The page's regions as columns of numbers: how they nest, what they are called, and which are marked up alike.
import { hashText } from "../../core/random.ts";
import { isMarkedHidden } from "../../html/visibility.ts";
import { judgedOnce } from "../judged-once.ts";
import type { Layout, Region } from "../trafilatura/regions.ts";
import { BagWriter, markerOf } from "./bags.ts";
import { SPACE } from "./char-codes.ts";
import { newColumn, valueAt } from "./columns.ts";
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

/** Roughly from the most to the least likely to hold content, so that one threshold can part them. */
const TAG_ORDER = new Map(
  "p pre blockquote article main section tbody tr td dd dt ol div h2 h3 h4 li ul span a"
    .split(" ")
    .map((tag, rank) => [tag, rank]),
);
const PRUNED_ORDER = [undefined, "trimming", "comments", "aside"];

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
  tagRanks: Float64Array;
  prunedRanks: Float64Array;
  hasClass: Float64Array;
  chars: Float64Array;
  prose: Float64Array;
  linkChars: Float64Array;
  /** Siblings that are marked up alike. */
  peers: Families;
  /** The sums over the page. */
  whole: TextAmounts;
}

/** What follows from an element's name. */
interface TagFacts {
  hash: number;
  /** Its word in a bag of names. */
  marker: number;
  insideBit: number;
  rank: number;
}

function readTag(tag: string): TagFacts {
  const rank = TAG_ORDER.get(tag) ?? TAG_ORDER.size;
  return { hash: hashText(tag), marker: markerOf(tag), insideBit: INSIDE_BITS.get(tag) ?? 0, rank };
}

/** Within a text, `aside` and "sidebar" mean a note, and the model must not read them as it does beside the text. */
const isAsideInText = ({ inset, element }: Region) => inset !== undefined && element.name === "aside";
const NOTE_TAG = readTag("div");

/** The tag and the first class without its digits: what the items of a list of posts or products have in common. */
function likenessOf(tag: TagFacts, classes: string): number {
  let { hash } = tag;
  for (let index = 0; index < classes.length; index++) {
    const code = classes.charCodeAt(index);
    if (code <= SPACE && index > 0) break;
    if (code > LAST_DIGIT) hash = Math.imul(hash ^ code, FNV_PRIME);
  }
  return hash & SMALL_INTEGER;
}

function ownFlagsOf({ element, role }: Region, { insideBit }: TagFacts): number {
  const isHidden = isMarkedHidden(element) || element.attribs["aria-hidden"] === "true";
  return insideBit | (role ? ROLE_BITS[role] : 0) | (isHidden ? HIDDEN_BIT : 0);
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

  add(region: Region, { marker }: TagFacts): void {
    const { bags } = this;
    const { name, attribs } = region.element;
    bags.words.push(marker);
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

/** The columns that each region's own markup gives, with that of the regions around it. */
class MarkupColumns {
  readonly parents: Int32Array;
  readonly likenesses: Int32Array;
  readonly depths: Int32Array;
  readonly paths: Int32Array;
  readonly flags: Int32Array;
  readonly peerKeys: Int32Array;
  readonly tagRanks: Float64Array;
  readonly prunedRanks: Float64Array;
  readonly hasClass: Float64Array;
  readonly names: NameWriter;

  constructor(layout: Layout) {
    const count = layout.regions.length;
    this.parents = new Int32Array(count);
    this.likenesses = new Int32Array(count);
    this.depths = new Int32Array(count);
    this.paths = new Int32Array(count);
    this.flags = new Int32Array(count);
    this.peerKeys = new Int32Array(count);
    this.tagRanks = newColumn(count);
    this.prunedRanks = newColumn(count);
    this.hasClass = newColumn(count);
    this.names = new NameWriter(layout);
  }

  add(region: Region, tag: TagFacts): void {
    const { index, classes } = region;
    const parent = region.parent?.index ?? -1;
    const readAs = isAsideInText(region) ? NOTE_TAG : tag;
    const likeness = likenessOf(tag, classes.text);
    this.parents[index] = parent;
    this.likenesses[index] = likeness;
    this.depths[index] = valueAt(this.depths, parent, -1) + 1;
    this.paths[index] = (Math.imul(valueAt(this.paths, parent, 0), 31) + likeness) & SMALL_INTEGER;
    this.flags[index] = valueAt(this.flags, parent, 0) | ownFlagsOf(region, readAs);
    this.peerKeys[index] = (Math.imul(parent, GOLDEN_RATIO) ^ likeness) & SMALL_INTEGER;
    this.tagRanks[index] = tag.rank;
    this.prunedRanks[index] = PRUNED_ORDER.indexOf(region.pruned);
    this.hasClass[index] = Number(classes.text !== "");
    this.names.add(region, readAs);
  }
}

function markupOf(layout: Layout): MarkupColumns {
  const columns = new MarkupColumns(layout);
  const factsOf = judgedOnce(readTag);
  for (const region of layout.regions) columns.add(region, factsOf(region.element.name));
  return columns;
}

/** The rows and the text that each region holds, and what follows from that. */
function extentsOf(regions: readonly Region[], peers: Families, rowsBefore: Int32Array, pageChars: number) {
  const hulls = new Int32Array(regions.length);
  const repeats = new Int32Array(regions.length);
  const starts = new Int32Array(regions.length);
  const ends = new Int32Array(regions.length);
  const narrowness = new Float32Array(regions.length);
  const chars = newColumn(regions.length);
  const prose = newColumn(regions.length);
  const linkChars = newColumn(regions.length);
  for (let index = 0; index < regions.length; index++) {
    const region = regions[index] as Region;
    const outer = region.parent?.index ?? -1;
    const firstRow = rowsBefore[region.start] as number;
    const endRow = rowsBefore[region.end] as number;
    const fillsParent = outer >= 0 && starts[outer] === firstRow && ends[outer] === endRow;
    const isRepeat = (peers.counts[peers.ofMember[index] as number] as number) >= MIN_REPEATS && endRow - firstRow > 1;
    starts[index] = firstRow;
    ends[index] = endRow;
    hulls[index] = fillsParent ? (hulls[outer] as number) : index;
    repeats[index] = isRepeat ? index : valueAt(repeats, outer, -1);
    narrowness[index] = 1 - region.chars / pageChars;
    chars[index] = region.chars;
    prose[index] = region.prose;
    linkChars[index] = region.linkChars;
  }
  return { hulls, repeats, starts, ends, narrowness, chars, prose, linkChars };
}

/** `rowsBefore[n]` is the number of rows among the page's first `n` blocks. */
export function shapesOf(layout: Layout, rowsBefore: Int32Array): Shapes {
  const { regions } = layout;
  const roots = regions.filter(({ parent }) => parent === undefined);
  const total = (amount: keyof TextAmounts) => roots.reduce((sum, root) => sum + root[amount], 0);
  const whole = { chars: total("chars") || 1, prose: total("prose"), linkChars: total("linkChars") };
  const { parents, likenesses, depths, paths, flags, peerKeys, tagRanks, prunedRanks, hasClass, names } =
    markupOf(layout);
  const peers = familiesOf(peerKeys);
  const { chars, prose, linkChars, ...extents } = extentsOf(regions, peers, rowsBefore, whole.chars);
  const table = { parents, names: names.bags.done(), ...extents };
  return {
    table,
    depths,
    paths,
    likenesses,
    flags,
    tagRanks,
    prunedRanks,
    hasClass,
    chars,
    prose,
    linkChars,
    peers,
    whole,
  };
}
