// What the elements around a block are, and how much of the page's text they hold.
import type { Element } from "domhandler";
import { hashText } from "../../core/random.ts";
import { isMarkedHidden } from "../../html/visibility.ts";
import type { Layout, Region } from "../trafilatura/regions.ts";
import { BagWriter } from "./bags.ts";
import { RowWriter } from "./row-writer.ts";
import { COLUMNS, firstGroup, LEVELS, type PageView, type RegionTable, WIDTH, widerRegion } from "./view.ts";

const NAMING_ATTRIBUTES = ["class", "id", "role", "itemprop", "itemtype", "data-testid", "data-component"];
const MAX_NAME_CHARS = 300;
const MIN_REPEATS = 3;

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
const FLAG_COUNT = 21;
/** Roughly from the most to the least likely to hold content, so that one threshold can part them. */
const TAG_ORDER = new Map(
  "p pre blockquote article main section tbody tr td dd dt ol div h2 h3 h4 li ul span a"
    .split(" ")
    .map((tag, rank) => [tag, rank]),
);
const PRUNED_ORDER = [undefined, "trimming", "comments", "aside"];

/** For each level of groups, the column that says how far down its group the row is. */
export const TREE_POSITION_COLUMNS = [37, 46, 55, 64].map((column) => COLUMNS.tree[0] + column);

const tagRank = ({ name }: Element) => TAG_ORDER.get(name) ?? TAG_ORDER.size;

/** The tag and the first class without its digits: what the items of a list of posts or products have in common. */
function likeness({ name, attribs }: Element): number {
  const classes = attribs.class ?? "";
  let hash = hashText(name);
  for (let index = 0; index < classes.length; index++) {
    const code = classes.charCodeAt(index);
    if (code <= 32 && index > 0) break;
    if (code > 57) hash = Math.imul(hash ^ code, 0x01000193);
  }
  return hash & 0x3fffffff;
}

export interface Shapes {
  table: RegionTable;
  depths: Int32Array;
  /** The likeness of the region and of all around it. */
  paths: Int32Array;
  likenesses: Int32Array;
  flags: Int32Array;
  /** The siblings that are like it, itself included. */
  peers: { count: number; first: number; chars: number; prose: number; linkChars: number }[];
}

/** `rowsBefore[n]` is the number of rows among the page's first `n` blocks. */
export function shapesOf({ regions }: Layout, rowsBefore: Float64Array, pageChars: number): Shapes {
  const column = () => new Int32Array(regions.length);
  const [parents, hulls, repeats, starts, ends, depths, paths, flags] = [
    column(),
    column(),
    column(),
    column(),
    column(),
    column(),
    column(),
    column(),
  ];
  const likenesses = column();
  const narrowness = new Float32Array(regions.length);
  const names = new BagWriter();
  const groups = new Map<number, Shapes["peers"][number]>();
  const peers = regions.map(({ element, parent, index, role, inset, start, end, chars, prose, linkChars }) => {
    const outer = parent?.index ?? -1;
    const like = likeness(element);
    // Within a text, `aside` and "sidebar" mean a note, and the model must not read them as it does beside the text.
    const isAsideInText = inset !== undefined && element.name === "aside";
    const tag = isAsideInText ? "div" : element.name;
    likenesses[index] = like;
    parents[index] = outer;
    starts[index] = rowsBefore[start] as number;
    ends[index] = rowsBefore[end] as number;
    hulls[index] =
      parent && starts[outer] === starts[index] && ends[outer] === ends[index] ? (hulls[outer] as number) : index;
    depths[index] = parent ? (depths[outer] as number) + 1 : 0;
    paths[index] = (Math.imul(parent ? (paths[outer] as number) : 0, 31) + like) & 0x3fffffff;
    const hidden = isMarkedHidden(element) || element.attribs["aria-hidden"] === "true";
    flags[index] =
      (parent ? (flags[outer] as number) : 0) |
      (INSIDE_BITS.get(tag) ?? 0) |
      (role ? ROLE_BITS[role] : 0) |
      (hidden ? HIDDEN_BIT : 0);
    narrowness[index] = 1 - chars / pageChars;
    names.addMarker(tag);
    if (isAsideInText) names.addNames("note");
    for (const attribute of element.name === "body" || element.name === "html" ? [] : NAMING_ATTRIBUTES) {
      const value = element.attribs[attribute]?.slice(0, MAX_NAME_CHARS);
      if (value !== undefined) names.addNames(inset ? value.replace(/sidebar/gi, "note") : value);
    }
    names.endBag();
    const key = (Math.imul(outer, 0x9e3779b1) ^ like) & 0x3fffffff;
    const group = groups.get(key) ?? { count: 0, first: index, chars: 0, prose: 0, linkChars: 0 };
    if (group.count++ === 0) groups.set(key, group);
    group.chars += chars;
    group.prose += prose;
    group.linkChars += linkChars;
    return group;
  });
  for (const [index, { count }] of peers.entries()) {
    const isRepeat = count >= MIN_REPEATS && (ends[index] as number) - (starts[index] as number) > 1;
    repeats[index] = isRepeat ? index : (repeats[parents[index] as number] ?? -1);
  }
  return {
    table: { parents, hulls, repeats, starts, ends, narrowness, names: names.done() },
    depths,
    paths,
    likenesses,
    flags,
    peers,
  };
}

export function addTreeFeatures(
  view: PageView,
  { regions }: Layout,
  { table, depths, flags, peers }: Shapes,
  whole: Pick<Region, "chars" | "prose">,
): void {
  const out = new RowWriter(view.values, WIDTH, COLUMNS.tree);
  const rowsIn = (region: number) => (table.ends[region] ?? 0) - (table.starts[region] ?? 0);
  const peersOf = (region: number) => peers[table.hulls[region] ?? -1];
  const byPath = new Map<number, { count: number; chars: number; linkChars: number }>();
  const alike = Array.from(view.regionOf, (own, row) => {
    const same = byPath.get(view.family.ofRow[row] as number) ?? { count: 0, chars: 0, linkChars: 0 };
    if (same.count++ === 0) byPath.set(view.family.ofRow[row] as number, same);
    same.chars += (regions[own] as Region).chars / rowsIn(own);
    same.linkChars += (regions[own] as Region).linkChars / rowsIn(own);
    return same;
  });
  for (const [row, same] of alike.entries()) {
    const own = view.regionOf[row] as number;
    const region = regions[own] as Region;
    out.startRow(row);
    out.add(tagRank(region.element));
    out.add(tagRank((regions[table.hulls[own] as number] as Region).element));
    out.flag(region.element.attribs.class);
    out.add(depths[own] as number);
    out.add((depths[own] as number) - (depths[table.hulls[own] as number] as number));
    out.add(PRUNED_ORDER.indexOf(region.pruned));
    out.add(peersOf(own)?.count ?? 0);
    for (let bit = 0; bit < FLAG_COUNT; bit++) out.add(((flags[own] as number) >> bit) & 1);
    out.add(same.count);
    out.share(same.chars, whole.chars);
    out.share(same.chars, same.count);
    out.share(same.linkChars, same.chars);
    for (let level = 0, around = firstGroup(view, row); level < LEVELS; level++, around = widerRegion(table, around)) {
      const { chars = 0, prose = 0, linkChars = 0, element } = regions[around] ?? {};
      out.add(rowsIn(around));
      out.share(chars, whole.chars);
      out.share(prose, whole.prose);
      out.share(prose, chars);
      out.share(linkChars, chars);
      out.share(row - (table.starts[around] ?? 0), rowsIn(around) - 1);
      out.add(peersOf(around)?.count ?? 0);
      out.add(element ? tagRank(element) : -1);
      out.share(chars, rowsIn(around));
    }
    const item = table.repeats[own] as number;
    const { count = 0, first = -1, chars = 0, prose = 0, linkChars = 0 } = peers[item] ?? {};
    out.add(count);
    out.flag(first === item);
    out.add(rowsIn(item));
    out.add(item < 0 ? -1 : row - (table.starts[item] as number));
    out.share(chars, whole.chars);
    out.share(prose, whole.prose);
    out.share(linkChars, chars);
    out.share(chars, count);
    out.share(regions[item]?.chars ?? 0, chars / count);
    out.endRow();
  }
}
