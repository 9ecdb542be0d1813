// What the elements around a block are, and how much of the page's text they hold.
import { ColumnWriter } from "./column-writer.ts";
import { differences, picked, pickedPlaces, plus, shares, sharesOf } from "./columns.ts";
import { familySums } from "./families.ts";
import { FLAG_COUNT, type Shapes } from "./shapes.ts";
import { COLUMNS, type PageView } from "./view.ts";

/** For each level of groups, the column that says how far down its group the row is. */
export const TREE_POSITION_COLUMNS = [37, 46, 55, 64].map((column) => COLUMNS.tree[0] + column);

/** Each list has an entry for each region. */
interface MeasuredTree extends Shapes {
  rowCounts: Float64Array;
  /** How many siblings are like its hull, that one included. */
  peerCounts: Float64Array;
}

function addOwnRegion(out: ColumnWriter, { regionOf }: PageView, tree: MeasuredTree): void {
  const { table, depths, tagRanks, peerCounts } = tree;
  const hulls = pickedPlaces(table.hulls, regionOf);
  const flags = pickedPlaces(tree.flags, regionOf);
  out.addPicked(tagRanks, regionOf);
  out.addPicked(tagRanks, hulls);
  out.addPicked(tree.hasClass, regionOf);
  out.addPicked(depths, regionOf);
  out.add(differences(picked(depths, regionOf), picked(depths, hulls)));
  out.addPicked(tree.prunedRanks, regionOf);
  out.addPicked(peerCounts, regionOf);
  for (let bit = 0; bit < FLAG_COUNT; bit++) out.addBit(flags, bit);
}

function addFamily(out: ColumnWriter, { family, regionOf }: PageView, tree: MeasuredTree): void {
  // A region's text is shared out evenly among its rows.
  const sumsOf = (values: Float64Array) => familySums(family, picked(shares(values, tree.rowCounts), regionOf));
  const chars = sumsOf(tree.chars);
  out.addPicked(family.counts, family.ofMember);
  out.addPicked(sharesOf(chars, tree.whole.chars), family.ofMember);
  out.addPicked(shares(chars, family.counts), family.ofMember);
  out.addPicked(shares(sumsOf(tree.linkChars), chars), family.ofMember);
}

/** The ever wider regions around each row. */
function addGroups(out: ColumnWriter, { groups, rows }: PageView, tree: MeasuredTree): void {
  const { chars, prose, linkChars, whole, rowCounts } = tree;
  const textMeasures = [
    sharesOf(chars, whole.chars),
    sharesOf(prose, whole.prose),
    shares(prose, chars),
    shares(linkChars, chars),
  ];
  const otherRows = plus(rowCounts, -1);
  const charsPerRow = shares(chars, rowCounts);
  for (const { regions, starts } of groups) {
    out.addPicked(rowCounts, regions);
    for (const measure of textMeasures) out.addPicked(measure, regions);
    out.add(shares(differences(rows, starts), picked(otherRows, regions)));
    out.addPicked(tree.peerCounts, regions);
    out.addPicked(tree.tagRanks, regions, -1);
    out.addPicked(charsPerRow, regions);
  }
}

/** The nearest region around each row that is one of several alike, such as a post or a product. */
function addRepeatedItem(out: ColumnWriter, { regionOf }: PageView, tree: MeasuredTree): void {
  const { table, peers, whole } = tree;
  const items = pickedPlaces(table.repeats, regionOf);
  const itemPeers = pickedPlaces(peers.ofMember, items);
  const chars = familySums(peers, tree.chars);
  const meanChars = shares(chars, peers.counts);
  out.addPicked(peers.counts, itemPeers);
  out.add(pickedPlaces(peers.firsts, itemPeers).map((first, row) => Number(first === items[row])));
  out.addPicked(tree.rowCounts, items);
  out.add(items.map((item, row) => (item < 0 ? -1 : row - (table.starts[item] as number))));
  out.addPicked(sharesOf(chars, whole.chars), itemPeers);
  out.addPicked(sharesOf(familySums(peers, tree.prose), whole.prose), itemPeers);
  out.addPicked(shares(familySums(peers, tree.linkChars), chars), itemPeers);
  out.addPicked(meanChars, itemPeers);
  out.add(shares(picked(tree.chars, items), picked(meanChars, itemPeers)));
}

export function addTreeFeatures(view: PageView, shapes: Shapes): void {
  const out = new ColumnWriter(view, COLUMNS.tree);
  const { table, peers } = shapes;
  const tree = {
    ...shapes,
    rowCounts: differences(table.ends, table.starts),
    peerCounts: picked(peers.counts, pickedPlaces(peers.ofMember, table.hulls)),
  };
  addOwnRegion(out, view, tree);
  addFamily(out, view, tree);
  addGroups(out, view, tree);
  addRepeatedItem(out, view, tree);
  out.end();
}
