// What the elements around a block are, and how much of the page's text they hold.
import type { Element } from "domhandler";
import type { Layout, Region } from "../trafilatura/regions.ts";
import { RowWriter } from "./row-writer.ts";
import { FLAG_COUNT, type Shapes } from "./shapes.ts";
import { COLUMNS, firstGroup, LEVELS, type PageView, WIDTH, widerRegion } from "./view.ts";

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

/** What the features of every row are read from. */
interface MeasuredTree extends Shapes {
  regions: Region[];
  whole: Pick<Region, "chars" | "prose">;
}

interface FamilySums {
  count: number;
  chars: number;
  linkChars: number;
}

const rowsIn = ({ table }: MeasuredTree, region: number) => (table.ends[region] ?? 0) - (table.starts[region] ?? 0);
const peerCount = ({ table, peers }: MeasuredTree, region: number) => peers[table.hulls[region] ?? -1]?.count ?? 0;

/** The sums of each family of rows. A region's text is shared out evenly among its rows. */
function familySumsOf({ family, regionOf }: PageView, tree: MeasuredTree): FamilySums[] {
  const families = Array.from(family.counts, (count) => ({ count, chars: 0, linkChars: 0 }));
  for (let row = 0; row < regionOf.length; row++) {
    const own = regionOf[row] as number;
    const { chars, linkChars } = tree.regions[own] as Region;
    const sums = families[family.ofRow[row] as number] as FamilySums;
    sums.chars += chars / rowsIn(tree, own);
    sums.linkChars += linkChars / rowsIn(tree, own);
  }
  return families;
}

function addOwnRegion(out: RowWriter, tree: MeasuredTree, own: number): void {
  const { regions, table, depths, flags } = tree;
  const region = regions[own] as Region;
  const hull = table.hulls[own] as number;
  out.add(tagRank(region.element));
  out.add(tagRank((regions[hull] as Region).element));
  out.flag(region.element.attribs.class);
  out.add(depths[own] as number);
  out.add((depths[own] as number) - (depths[hull] as number));
  out.add(PRUNED_ORDER.indexOf(region.pruned));
  out.add(peerCount(tree, own));
  for (let bit = 0; bit < FLAG_COUNT; bit++) out.add(((flags[own] as number) >> bit) & 1);
}

function addFamily(out: RowWriter, { whole }: MeasuredTree, { count, chars, linkChars }: FamilySums): void {
  out.add(count);
  out.share(chars, whole.chars);
  out.share(chars, count);
  out.share(linkChars, chars);
}

/** One of the ever wider regions around a row. `group` is -1 beyond the outermost. */
function addGroup(out: RowWriter, tree: MeasuredTree, group: number, row: number): void {
  const { regions, table, whole } = tree;
  const { chars = 0, prose = 0, linkChars = 0, element } = regions[group] ?? {};
  const rows = rowsIn(tree, group);
  out.add(rows);
  out.share(chars, whole.chars);
  out.share(prose, whole.prose);
  out.share(prose, chars);
  out.share(linkChars, chars);
  out.share(row - (table.starts[group] ?? 0), rows - 1);
  out.add(peerCount(tree, group));
  out.add(element ? tagRank(element) : -1);
  out.share(chars, rows);
}

/** The nearest region around a row that is one of several alike, such as a post or a product. `item` is -1 for none. */
function addRepeatedItem(out: RowWriter, tree: MeasuredTree, item: number, row: number): void {
  const { regions, table, peers, whole } = tree;
  const { count = 0, first = -1, chars = 0, prose = 0, linkChars = 0 } = peers[item] ?? {};
  out.add(count);
  out.flag(first === item);
  out.add(rowsIn(tree, item));
  out.add(item < 0 ? -1 : row - (table.starts[item] as number));
  out.share(chars, whole.chars);
  out.share(prose, whole.prose);
  out.share(linkChars, chars);
  out.share(chars, count);
  out.share(regions[item]?.chars ?? 0, chars / count);
}

export function addTreeFeatures(
  view: PageView,
  { regions }: Layout,
  shapes: Shapes,
  whole: MeasuredTree["whole"],
): void {
  const out = new RowWriter(view.values, WIDTH, COLUMNS.tree);
  const tree = { ...shapes, regions, whole };
  const families = familySumsOf(view, tree);
  for (let row = 0; row < view.count; row++) {
    const own = view.regionOf[row] as number;
    out.startRow(row);
    addOwnRegion(out, tree, own);
    addFamily(out, tree, families[view.family.ofRow[row] as number] as FamilySums);
    let group = firstGroup(view, row);
    for (let level = 0; level < LEVELS; level++) {
      addGroup(out, tree, group, row);
      group = widerRegion(tree.table, group);
    }
    addRepeatedItem(out, tree, tree.table.repeats[own] as number, row);
    out.endRow();
  }
}
