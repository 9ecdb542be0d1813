// Finds a selector for an element that the user has pointed at, with the finders that `new` uses.
import type { Element } from "domhandler";
import { matchText } from "../../html/match.ts";
import type { Page } from "../../html/page.ts";
import { selectorFor } from "../../html/selector-for.ts";
import { classesOf, closest, contains } from "../../html/tree.ts";
import { rankedCandidates } from "../../selectors/choose.ts";
import { shareOf, sumOf } from "../../selectors/counting.ts";
import { selectorOf, wordsFor } from "../../selectors/custom-fields.ts";
import { tryParts } from "../../selectors/rows/columns/part-selectors.ts";
import { tableColumnsOf } from "../../selectors/rows/columns/table-columns.ts";
import { findLists } from "../../selectors/rows/find-lists.ts";
import { spreadOver } from "../../selectors/rows/measures.ts";
import { selectorForRows } from "../../selectors/rows/row-selector.ts";
import { tableOf } from "../../selectors/rows/table-grid.ts";
import { isLasting } from "../../selectors/steps.ts";
import { learnFromElement } from "../fields/examples.ts";
import { refusal } from "./pick.ts";

/** Such an element is taken for a row as it is. Any other may be a part of one, even if it has siblings like it. */
const ROW_TAG = /^(?:tr|li|article|dt)$/;
const MAX_ROWS_TRIED = 200;
/** As a share of the rows that a part's selector must do better on, to be worth one more of cost. */
const COST_WEIGHT = 0.02;
const MAX_NAMES_TRIED = 20;
/** Elements that together hold more of a page's text than this are no repeated ornament. */
const MAX_REPEATED_SHARE = 0.3;
const ADDRESS_FIELD = /(?:^|_)(?:url|link|href)$/;

export const proposeField = (name: string, element: Element, page: Page, others: readonly Page[]) =>
  learnFromElement(name, element, page, others) ?? selectorFor(page, element);

/** For an element that has others like it, such as a tag or the mark beside each heading: a selector for them all. */
export function proposeRepeated(name: string, element: Element, page: Page): string | undefined {
  const [ownClass] = classesOf(element);
  const pageChars = matchText(page.named("body")[0] ?? element).length;
  const isAlike = (match: Element) => match.name === element.name && classesOf(match)[0] === ownClass;
  const accepts = (css: string) => isLasting(css) && /[.[]/.test(css);
  const candidates = rankedCandidates([{ root: page.document, anchors: () => [element] }], {
    words: wordsFor(name),
    accepts,
  });
  const matchesOf = (css: string) => selectorOf(css).select(page.document) as Element[];
  return candidates.slice(0, MAX_NAMES_TRIED).find((css) => {
    const matches = matchesOf(css);
    const isSmall = sumOf(matches, (match) => matchText(match).length) <= pageChars * MAX_REPEATED_SHARE;
    // The user has seen how large their own element is, such as a long table of contents.
    return matches.includes(element) && matches.every(isAlike) && (isSmall || matches.length === 1);
  });
}

/** The list that the element is a row of, or else lies in, or else holds. */
export function proposeRows(element: Element, page: Page): { selector: string; element: Element } {
  const around = new Set<Element>();
  closest(element, (outer) => !around.add(outer));
  const tests = [
    (row: Element) => row === element && ROW_TAG.test(row.name),
    (row: Element) => around.has(row),
    (row: Element) => contains(element, row),
  ];
  for (const test of tests) {
    const rows = findLists(page, (group) => group.some(test))[0]?.rows;
    if (rows) return { selector: selectorForRows([{ page, rows }]), element: rows.find(test) ?? element };
  }
  throw refusal("nothing there repeats like the rows of a list", "Point at one row, or type a selector for them all.");
}

/** For a table's cell, or its link or picture. */
function columnOf(part: Element, rows: readonly Element[]): string | undefined {
  if (!rows.every((row) => row.name === "tr" && tableOf(row))) return undefined;
  const hasPart = (matches: Element[][]) => matches.some((found) => found.includes(part));
  return tableColumnsOf(rows).columns.find(({ matches }) => hasPart(matches))?.selector;
}

/** A selector that counts from the row: one that gives just this element here, and one element in most other rows. */
export function proposeInRow(element: Element, allRows: readonly Element[]): string {
  const rowSet = new Set(allRows);
  const ownRow = closest(element, (outer) => rowSet.has(outer));
  if (!ownRow)
    throw refusal("that lies outside the rows", "Point at a part of a row, or type an XPath such as /html//h1.");
  const rows = [ownRow, ...spreadOver(allRows, MAX_ROWS_TRIED).filter((row) => row !== ownRow)];
  const column = columnOf(element, rows);
  if (column) return column;
  const [best] = tryParts(rows, [[element]])
    .filter(({ matches: [own] }) => own?.length === 1 && own[0] === element)
    .map(({ css, cost, matches }) => ({
      css,
      merit: shareOf(matches, ({ length }) => length <= 1) - cost * COST_WEIGHT,
    }))
    .sort((one, other) => other.merit - one.merit);
  if (!best) throw refusal("no selector tells that element from the rest of its row", "Point at a wider one.");
  return best.css;
}

/** What a new field takes from its element, if not its text. */
export function endingFor(name: string, { name: tag, attribs }: Element): string {
  if (tag === "img" && attribs.src) return "::attr(src)";
  if (attribs.href && ADDRESS_FIELD.test(name)) return "::attr(href)";
  return attribs.datetime && name === "published_date" ? "::attr(datetime)" : "";
}
