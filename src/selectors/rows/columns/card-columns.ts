// Finds the columns of rows that have no headers: cards, search results, a list's entries.
import type { Element } from "domhandler";
import { contains, isText, parentElement } from "../../../html/tree.ts";
import { countOf, holdsForMost, shareOf, tally } from "../../counting.ts";
import { spreadOver } from "../measures.ts";
import { kindOf } from "../shapes.ts";
import { type FoundColumn, type Reading, textOf } from "./column.ts";
import { holdersIn, holdsBlocks, labelAtStartOf, labelBefore } from "./holders.ts";
import { type CardSample, linkAt, linkSelectorFor, mainColumnsOf } from "./main-parts.ts";
import { matchesInRows, POSITION_COST, type TriedPart, tryParts } from "./part-selectors.ts";

const MAX_SAMPLED_ROWS = 48;
/** A selector with a name may fill few rows, as a badge does. One by place must fill most. */
const MIN_FILLED_SHARE = { byName: 0.1, byPlace: 0.5 };
/** The share of a column's values that must be alike, and that no other column may have. */
const MIN_OWN_SHARE = 0.85;
/** Each point of a selector's cost weighs as much as this share of the rows. */
const COST_WEIGHT = 0.035;
/** A selector that costs less names its field, so its matches belong together however they are built. */
const TELLING_COST = 1.5;

const LIST_NAME = /tag|author|categor|genre|topic/i;
const MIN_PARAGRAPH_CHARS = 60;

const isParagraph = (element: Element) => element.name === "p" && textOf(element).length >= MIN_PARAGRAPH_CHARS;

function labelOf(holder: Element): string | undefined {
  const around = parentElement(holder);
  const isAllOfParent = around !== undefined && textOf(around) === textOf(holder);
  return (labelBefore(holder) ?? (isAllOfParent ? labelBefore(around) : undefined))?.text;
}

function commonestShare(keys: readonly unknown[]): number {
  return Math.max(...tally(keys).values()) / keys.length;
}

/** Whether the matches are the same part of each row, and not whatever stands in one place. */
function isOnePart({ matches, cost }: TriedPart): boolean {
  const found = matches.flat();
  const labels = found.map((holder) => labelOf(holder) ?? labelAtStartOf(textOf(holder)));
  const isLabelled = holdsForMost(labels, Boolean);
  if (isLabelled && commonestShare(labels) < 1) return false;
  const builds = found.map((holder) => `${kindOf(parentElement(holder) ?? holder)} ${kindOf(holder)}`);
  return cost < TELLING_COST || commonestShare(builds) >= MIN_OWN_SHARE;
}

/** Tags or authors: like things side by side. As many in each row are rather several columns. */
function isListOfValues({ css, matches }: TriedPart): boolean {
  const areSideBySide = (found: Element[]) =>
    new Set(found.map(({ parent }) => parent?.parent)).size <= 1 && new Set(found.map(kindOf)).size <= 1;
  const counts = new Set(matches.map(({ length }) => length).filter(Boolean));
  const areCells = matches.flat().some(({ name }) => name === "td");
  return (
    !areCells &&
    matches.every(areSideBySide) &&
    (counts.size > 1 || LIST_NAME.test(css) || matches.flat().every(isParagraph))
  );
}

function readingOf(part: TriedPart, holders: ReadonlySet<Element>): Reading | undefined {
  const { matches } = part;
  const found = matches.flat();
  if (matches.some(({ length }) => length > 1)) {
    if (!isListOfValues(part)) return undefined;
    const isOneText = (one: Element) => !isParagraph(one) && one.children.length === 1 && one.children.every(isText);
    return found.every(isOneText) ? "texts" : "text";
  }
  if (found.every(({ name, attribs }) => name === "time" && attribs.datetime)) return { attribute: "datetime" };
  return holdsForMost(found, (holder) => holders.has(holder) && holdsBlocks(holder)) ? "own text" : "text";
}

/** The holders whose text the main columns give already. */
function takenBy(main: readonly FoundColumn[], { holders }: CardSample): Set<Element> {
  const ofText = main.filter(({ reading }) => reading === "text");
  return new Set(
    holders.flatMap((ofRow, index) => {
      const texts = ofText.flatMap(({ matches }) => matches[index] ?? []).map(textOf);
      return ofRow.filter((holder) => texts.includes(textOf(holder)));
    }),
  );
}

function otherColumnsOf(sample: CardSample, main: readonly FoundColumn[]): FoundColumn[] {
  const { rows, holders } = sample;
  const allHolders = new Set(holders.flat());
  const taken = takenBy(main, sample);
  const tried = tryParts(
    rows,
    holders.map((ofRow) => ofRow.filter((holder) => !taken.has(holder))),
  )
    .map((part) => ({ ...part, matches: part.matches.map((found) => found.filter(textOf)) }))
    .map((part) => ({ ...part, filled: shareOf(part.matches, ({ length }) => length) }))
    .sort((one, other) => other.filled * (1 - other.cost * COST_WEIGHT) - one.filled * (1 - one.cost * COST_WEIGHT));
  const columns: FoundColumn[] = [];
  for (const part of tried) {
    const found = part.matches.flat();
    const isOpen = (match: Element) => allHolders.has(match) && !taken.has(match);
    const minFilled = part.cost >= POSITION_COST ? MIN_FILLED_SHARE.byPlace : MIN_FILLED_SHARE.byName;
    if (part.filled < minFilled || shareOf(found, isOpen) < MIN_OWN_SHARE || !isOnePart(part)) continue;
    const reading = readingOf(part, allHolders);
    if (!reading) continue;
    for (const match of found) taken.add(match);
    const labels = found.map(labelOf);
    const heading = commonestShare(labels) === 1 ? labels[0] : undefined;
    columns.push({ selector: part.css, reading, heading, matches: part.matches });
  }
  return columns;
}

/** The link of a column that is a link's text, such as an author's name, unless it is the row's own link. */
function linkColumnOf(column: FoundColumn, rows: readonly Element[], own: FoundColumn | undefined): FoundColumn[] {
  if (column.reading !== "text" || column.matches.some(({ length }) => length > 1)) return [];
  const links = rows.map((row, index) => {
    const [holder] = column.matches[index] ?? [];
    const link = holder && linkAt(holder, row);
    const isOwn = link?.attribs.href === own?.matches[index]?.[0]?.attribs.href;
    return holder && link && !isOwn && textOf(link) === textOf(holder) ? link : undefined;
  });
  if (countOf(links, Boolean) * 2 <= countOf(column.matches, ({ length }) => length)) return [];
  const selector = linkSelectorFor(rows, links);
  return selector ? [{ selector, reading: { attribute: "href" }, role: "link", linkOf: column, matches: [] }] : [];
}

/** Where in its row a column stands, from 0 to 1. */
function placeOf({ matches }: FoundColumn, { holders }: CardSample): number {
  const index = matches.findIndex(({ length }) => length > 0);
  const [match] = matches[index] as [Element];
  const ofRow = holders[index] ?? [];
  return ofRow.findIndex((holder) => contains(match, holder)) / ofRow.length;
}

/** The title and the prices come first, then the other texts in the card's order, then the links and the picture. */
export function cardColumnsOf(allRows: readonly (Element | undefined)[]): FoundColumn[] {
  const rows = spreadOver(
    allRows.filter((row) => row !== undefined),
    MAX_SAMPLED_ROWS,
  );
  const sample = { rows, holders: rows.map(holdersIn) };
  const main = mainColumnsOf(sample);
  const others = otherColumnsOf(sample, main).sort((one, other) => placeOf(one, sample) - placeOf(other, sample));
  const ownLink = main.find(({ role }) => role === "link");
  const columns = [
    ...main.filter(({ reading }) => reading === "text"),
    ...others,
    ...main.filter(({ reading }) => reading !== "text"),
    ...others.flatMap((column) => linkColumnOf(column, rows, ownLink)),
  ];
  for (const column of columns) column.matches = matchesInRows(column.selector, allRows);
  return columns;
}
