// Chooses a page's main list, says how sure that choice is, and finds the same list on a later page.
import type { Element } from "domhandler";
import type { Page } from "../../html/page.ts";
import { countOf } from "../counting.ts";
import { findLists } from "./find-lists.ts";
import type { ScoredRows } from "./ranking.ts";
import { rowsMatching, selectorForRows } from "./row-selector.ts";
import { commonShape, likenessOf } from "./shapes.ts";
import { headersOver } from "./table-grid.ts";

export interface ChosenList {
  css: string;
  /** What `css` matches. */
  rows: Element[];
  score: number;
  /** From 0 to 1: the chance that these are the rows that a person would have picked. */
  confidence: number;
  /** The page's other lists, the best first. */
  rivals: ScoredRows[];
}

/** A page's menus and paragraphs score less than this. */
const MIN_LIST_SCORE = 16;
/** The logistic regression behind `confidence`, on natural logarithms. docs/new-rows.md says how well it holds. */
const WEIGHT = { bias: -6.7, ofScore: 1.3, ofLead: 1.6 };
/** A greater lead over the second list, or a greater score, makes a choice no surer. */
const MAX_LEAD = 8;
const MAX_SCORE = 500;
/** Even a clear winner is sometimes a few rows short, or has strays. */
const MAX_CONFIDENCE = 0.94;
const MIN_SAME_LIST_LIKENESS = 0.7;

function confidenceOf(score: number, lead: number): number {
  const logit =
    WEIGHT.bias +
    WEIGHT.ofScore * Math.log(Math.min(score, MAX_SCORE)) +
    WEIGHT.ofLead * Math.log(Math.min(lead, MAX_LEAD));
  return MAX_CONFIDENCE / (1 + Math.exp(-logit));
}

/** Without `accepts`, a page whose best list is no better than a menu has none. */
export function chooseList(page: Page, accepts?: (rows: readonly Element[]) => boolean): ChosenList | undefined {
  const [best, ...others] = findLists(page, accepts);
  if (!best || (!accepts && best.score < MIN_LIST_SCORE)) return undefined;
  const css = selectorForRows([{ page, rows: best.rows }]);
  const rows = rowsMatching(css, page);
  const wanted = new Set(best.rows);
  const fit = countOf(rows, (row) => wanted.has(row)) / Math.max(rows.length, wanted.size);
  // A list that the user has pointed to need not look like a page's main one.
  const confidence = fit * confidenceOf(accepts ? MAX_SCORE : best.score, best.score / (others[0]?.score ?? 0));
  return { css, rows, score: best.score, confidence, rivals: others.filter(({ score }) => score >= MIN_LIST_SCORE) };
}

/** The rows with which a list goes on. They are found afresh, so that they can show what its selector misses. */
export function sameListOn(page: Page, { css, rows }: ChosenList): Element[] {
  const shape = commonShape(rows);
  const headers = headersOver(rows[0]).join("\n");
  const isAlike = (others: readonly Element[]) =>
    others[0]?.name === rows[0]?.name &&
    headersOver(others[0]).join("\n") === headers &&
    (headers !== "" || likenessOf(commonShape(others), shape) >= MIN_SAME_LIST_LIKENESS);
  const matches = rowsMatching(css, page);
  const matched = new Set(matches);
  const lists = findLists(page, isAlike).map((list) => list.rows);
  if (matches.length === 0) return lists[0] ?? [];
  const found = lists.find((list) => list.some((row) => matched.has(row)));
  if (found) return found.length > matches.length ? found : matches;
  // A last page may have one row, which is no list.
  return headersOver(matches[0]).join("\n") === headers ? matches : [];
}
