// Finds the sets of elements that could be a page's rows: siblings that are built alike, and their kin elsewhere.
import type { Element } from "domhandler";
import type { Page } from "../../html/page.ts";
import { classesOf, closest, parentElement } from "../../html/tree.ts";
import { tally } from "../counting.ts";
import { ancestorsOf } from "../relatives.ts";
import { childElements, measuresOf } from "./measures.ts";
import { isFurnitureWeight, placeWeightsOf } from "./places.ts";
import { commonShape, kindOf, likenessOf, shapeOf } from "./shapes.ts";
import { gridOf, headersOver, tableOf } from "./table-grid.ts";

export const MIN_ROWS = 2;
const MIN_SIBLING_LIKENESS = 0.45;
const MIN_KIN_LIKENESS = 0.6;
const MAX_CLASS_GROUPS = 3;
/** Containers are alike if they and so many elements above them are of one kind. */
const CONTAINER_LEVELS = 3;
/** A list with this share of all rows of its kind is the page's own. The others then show related things. */
const MIN_DOMINANT_SHARE = 0.5;
const NEVER_ROWS = /^(?:td|th|thead|tbody|tfoot|dd|body|label|button|b|i|em|strong|code|pre|sup|font)$/;

function alikeAmong(siblings: Element[]): Element[] {
  const common = commonShape(siblings);
  return siblings.filter((sibling) => likenessOf(shapeOf(sibling), common) >= MIN_SIBLING_LIKENESS);
}

/** All of them, and those with each of the commonest classes, since a list's headings often have its rows' tag. */
function groupsOfOneTag(siblings: Element[]): Element[][] {
  const classes = [...tally(siblings.flatMap(classesOf))]
    .filter(([, count]) => count >= MIN_ROWS && count < siblings.length)
    .sort(([, one], [, other]) => other - one)
    .slice(0, MAX_CLASS_GROUPS);
  const byClass = classes.map(([name]) => siblings.filter((sibling) => classesOf(sibling).includes(name)));
  return [siblings, ...byClass].map(alikeAmong);
}

function groupsWithin(parent: Element, showsText: (element: Element) => boolean): Element[][] {
  if (parent.name === "table" && gridOf(parent).headers.length > 0)
    return [[...gridOf(parent).cells.keys()].filter(showsText)];
  const byTag = new Map<string, Element[]>();
  for (const child of childElements(parent)) {
    if (!showsText(child) || NEVER_ROWS.test(child.name)) continue;
    const table = tableOf(child);
    if (table && (gridOf(table).headers.length > 0 || !gridOf(table).cells.has(child))) continue;
    if (!byTag.get(child.name)?.push(child)) byTag.set(child.name, [child]);
  }
  return [...byTag.values()].filter(({ length }) => length >= MIN_ROWS).flatMap(groupsOfOneTag);
}

/** Each is in document order. */
export function siblingGroupsOf(page: Page): Element[][] {
  const measureOf = measuresOf(page);
  const showsText = (element: Element) => measureOf(element).chars > 0;
  return page.elements
    .filter((parent) => parent.children.length > 0 && !closest(parent, ({ name }) => name === "pre"))
    .flatMap((parent) => groupsWithin(parent, showsText))
    .filter(({ length }) => length >= MIN_ROWS);
}

const containerKindOf = (row: Element) => ancestorsOf(row, CONTAINER_LEVELS).map(kindOf).join(" ");

/** Leaves out each element that lies within another. */
export function outermost(elements: readonly Element[]): Element[] {
  const all = new Set(elements);
  return elements.filter((element) => !closest(parentElement(element), (outer) => all.has(outer)));
}

function kinTestFor(group: readonly Element[]): (element: Element) => boolean {
  const [first] = group as [Element];
  const headers = headersOver(first).join("\n");
  if (headers !== "") {
    const isDataRow = (row: Element) => gridOf(tableOf(row) as Element).cells.has(row);
    return (row) => headersOver(row).join("\n") === headers && isDataRow(row);
  }
  const common = commonShape(group);
  const kinds = new Set(group.map(kindOf));
  const containers = new Set(group.map(({ parent }) => parent));
  // Siblings that the group left out stay out, and two tables without headers cannot be known to have the same columns.
  return (row) =>
    tableOf(row) === tableOf(first) &&
    !containers.has(row.parent) &&
    kinds.has(kindOf(row)) &&
    likenessOf(shapeOf(row), common) >= MIN_KIN_LIKENESS;
}

/** The group with the rest of its list, where that is split over several containers: a grid's lines, an index's letters. */
export function withKin(page: Page, group: readonly Element[]): Element[] {
  const [first] = group as [Element];
  const members = new Set(group);
  const measureOf = measuresOf(page);
  const weightOf = placeWeightsOf(page);
  const isKin = kinTestFor(group);
  const isWellPlaced = (row: Element) => weightOf(row) >= weightOf(first) || !isFurnitureWeight(weightOf(row) / 2);
  const isOutsideGroup = (row: Element) => !closest(row, (outer) => members.has(outer));
  const holdsGroup = new Set(ancestorsOf(first, Number.POSITIVE_INFINITY));
  const mayJoin = (row: Element) =>
    measureOf(row).chars > 0 && !holdsGroup.has(row) && isWellPlaced(row) && isKin(row) && isOutsideGroup(row);
  const all = outermost(page.named(first.name).filter((row) => members.has(row) || mayJoin(row)));
  const containerKind = containerKindOf(first);
  const inLikeContainers = all.filter((row) => members.has(row) || containerKindOf(row) === containerKind);
  const isNamed = classesOf(first).length > 0 || first.name === "article";
  const hasRivals = group.length < all.length * MIN_DOMINANT_SHARE;
  return isNamed && hasRivals && measureOf(first).prices === 0 ? all : inLikeContainers;
}
