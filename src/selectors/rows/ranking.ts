// Scores a set of rows by how much it looks like the list that a page is there to show.
import type { Element } from "domhandler";
import { matchText } from "../../html/match.ts";
import type { Page } from "../../html/page.ts";
import { closest, findFirst, isText, parentElement } from "../../html/tree.ts";
import { shareOf, sumOf } from "../counting.ts";
import { type ElementMeasure, isHeading, isLink, measuresOf, nextElement, spreadOver } from "./measures.ts";
import { placeWeightsOf } from "./places.ts";
import { commonShape, likenessOf, shapeOf } from "./shapes.ts";
import { headersOver } from "./table-grid.ts";

export interface ScoredRows {
  rows: Element[];
  score: number;
}

const MAX_SAMPLED_ROWS = 24;
/** More text than this makes a row no better. */
const FULL_ROW_CHARS = 200;
/** A row with more text than this is more likely a section of the page. */
const LONG_ROW_CHARS = 2500;
/** So is one with more headings and links than this. */
const MAX_ROW_HEADINGS = 3;
/** Twice the rows are worth less than twice as much, or any long index would beat a short list of cards. */
const COUNT_POWER = 0.8;
const FACTOR = {
  link: 1.5,
  image: 1.5,
  heading: 1.4,
  price: 2,
  oneText: 0.4,
  filter: 0.3,
  section: 0.3,
  header: 3,
  cells: 1.5,
  prose: 0.03,
  pair: 0.5,
  partOrContainer: 0.25,
};
/** Rows that are this much made of another list's rows are only its containers. */
const MIN_CONTAINED_SHARE = 0.7;
const MIN_CONTAINED_ROWS = 2;
/** Nested rows that score less than this share of the other's score are no rival to it. */
const MIN_NESTED_RIVAL_SHARE = 0.3;

const isLinkToOtherPage = (element: Element) => isLink(element) && !element.attribs.href?.startsWith("#");
const meanOf = <T>(list: readonly T[], measure: (entry: T) => number) => sumOf(list, measure) / (list.length || 1);

function worthOfRow({ chars, texts, links, images, headings, prices, choices }: ElementMeasure): number {
  const isSection = headings > MAX_ROW_HEADINGS && links > MAX_ROW_HEADINGS && prices === 0;
  const factors = [
    links > 0 && FACTOR.link,
    images > 0 && FACTOR.image,
    headings > 0 && FACTOR.heading,
    prices > 0 && FACTOR.price,
    texts === 1 && images === 0 && FACTOR.oneText,
    choices > 0 && images === 0 && FACTOR.filter,
    (chars > LONG_ROW_CHARS || isSection) && FACTOR.section,
  ];
  return factors.reduce((worth: number, factor) => worth * (factor || 1), Math.sqrt(Math.min(chars, FULL_ROW_CHARS)));
}

/** A paragraph, or a link within a sentence. */
function isProse(row: Element): boolean {
  const hasWords = (node: Element["next"]) => node !== null && isText(node) && /\p{L}{2}/u.test(node.data);
  const isBarePiece = row.name === "p" && row.attribs.class === undefined;
  return isBarePiece || hasWords(row.prev) || hasWords(row.next);
}

function factorOfKind(sample: readonly Element[]): number {
  const [first] = sample as [Element];
  if (headersOver(first).length > 1) return FACTOR.header;
  if (first.name === "tr" || first.name === "dt") return FACTOR.cells;
  return 1 - shareOf(sample, isProse) * (1 - FACTOR.prose);
}

/** A term's row goes on in the `dd` after it, and a linked heading's in the text after it. */
function descriptionOf(row: Element): Element | undefined {
  const after = nextElement(row);
  if (row.name === "dt") return after?.name === "dd" ? after : undefined;
  const isLinkedHeading = isHeading(row) && findFirst(row, isLinkToOtherPage) !== undefined;
  return isLinkedHeading && after && !isHeading(after) ? after : undefined;
}

/** The share of the rows that differ. A site may show each card twice, once for phones, with one link and other words. */
function varietyOf(page: Page, rows: readonly Element[]): number {
  const measureOf = measuresOf(page);
  function identityOf(row: Element): unknown {
    const { chars, headings } = measureOf(row);
    if (chars > LONG_ROW_CHARS) return row;
    const heading = headings === 1 ? findFirst(row, isHeading) : undefined;
    const link = heading && findFirst(row, isLink);
    return heading && link ? `${link.attribs.href} ${matchText(heading)}` : matchText(row);
  }
  // Twins stand side by side, so a sample that is spread out would miss them.
  const first = rows.slice(0, MAX_SAMPLED_ROWS);
  return new Set(first.map(identityOf)).size / (first.length || 1);
}

export function scoreRows(page: Page, rows: Element[]): ScoredRows {
  const measureOf = measuresOf(page);
  const weightOf = placeWeightsOf(page);
  const sample = spreadOver(rows, MAX_SAMPLED_ROWS);
  const common = commonShape(sample);
  const isUnderHeaders = headersOver(rows[0]).length > 1;
  const likeness = isUnderHeaders ? 1 : meanOf(sample, (row) => likenessOf(shapeOf(row), common));
  const worthWithDescription = (row: Element) =>
    sumOf([row, descriptionOf(row) ?? []].flat(), (part) => worthOfRow(measureOf(part)));
  const worth = meanOf(sample, (row) => worthWithDescription(row) * weightOf(row));
  const variety = varietyOf(page, rows);
  const size = rows.length ** COUNT_POWER * (rows.length === 2 ? FACTOR.pair : 1);
  return { rows, score: size * worth * likeness ** 2 * variety * factorOfKind(sample) };
}

/** The rows of `inner` that lie within those of `outer`. */
function rowsWithin(inner: ScoredRows, outer: ScoredRows): Element[] {
  const outerRows = new Set(outer.rows);
  return inner.rows.filter((row) => closest(parentElement(row), (above) => outerRows.has(above)));
}

/** Of two lists, one within the other: the outer if it only holds the inner, or the inner if it is a detail, like tags. */
function lesserOf(page: Page, outer: ScoredRows, inner: ScoredRows): ScoredRows | undefined {
  const within = rowsWithin(inner, outer);
  if (within.length * 2 <= inner.rows.length) return undefined;
  const measureOf = measuresOf(page);
  const charsOf = (rows: Element[]) => sumOf(rows, (row) => measureOf(row).chars);
  const isFilled = charsOf(within) >= charsOf(outer.rows) * MIN_CONTAINED_SHARE;
  const isContainer = isFilled && within.length * varietyOf(page, within) >= outer.rows.length * MIN_CONTAINED_ROWS;
  if (isContainer && headersOver(outer.rows[0]).length === 0)
    return inner.score >= outer.score * MIN_NESTED_RIVAL_SHARE ? outer : undefined;
  return outer.score >= inner.score * MIN_NESTED_RIVAL_SHARE ? inner : undefined;
}

/** The best first. `others` are further lists of the page, which are not to be chosen. */
export function rankRows(page: Page, candidates: readonly ScoredRows[], others: readonly ScoredRows[]): ScoredRows[] {
  const pairs = candidates.flatMap((outer) =>
    [...candidates, ...others].map((inner) => ({ outer, loser: lesserOf(page, outer, inner) })),
  );
  // What lies in a mere container is no detail of it.
  const containers = new Set(pairs.filter(({ outer, loser }) => loser === outer).map(({ outer }) => outer));
  const lesser = new Set([
    ...containers,
    ...pairs.filter(({ outer }) => !containers.has(outer)).map(({ loser }) => loser),
  ]);
  return candidates
    .map((one) => (lesser.has(one) ? { ...one, score: one.score * FACTOR.partOrContainer } : one))
    .sort((one, other) => other.score - one.score);
}
