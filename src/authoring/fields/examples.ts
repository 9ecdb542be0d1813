// Learns a field's directive from a value that the user has seen on a page.
import type { Element } from "domhandler";
import { escapeRegex } from "../../crawl/advice.ts";
import { matchText } from "../../html/match.ts";
import type { Page } from "../../html/page.ts";
import { closest, collapse, contains, joinPieces } from "../../html/tree.ts";
import { menusLast, smallElements } from "../../selectors/anchors.ts";
import { rankedCandidates } from "../../selectors/choose.ts";
import { selectorOf, wordsFor } from "../../selectors/custom-fields.ts";
import { haveSameForm, squeezed } from "../../selectors/likeness.ts";

/** A page, and the field's value as it shows it. */
export interface ShownValue {
  page: Page;
  value: string;
}

export interface LearnedDirective {
  directive: { css: string; to_text: true; processors?: { type: "regex"; pattern: string }[] };
  /** How many of the other pages gave a value like the example. */
  agreed: number;
}

/** One way to read the field. */
interface FieldRecipe {
  css: string;
  /** A regex that cuts the value out of the element's text, if that has a label too. */
  pattern: string | undefined;
  /** The selector's place among those that work for its element, from 0. */
  rank: number;
}

const MAX_HOLDERS = 8;
/** For each element that holds the value, this many selectors are tried on the example's pages. */
const MAX_TRIED = 200;
/** Of the selectors that work there, this many are checked on the other pages. */
const MAX_CHECKED = 15;
const MAX_LABEL_CHARS = 60;
/** A value with digits and more letters than this is a text, and no price or measure. */
const MAX_UNIT_LETTERS = 4;
/** Another page's text may be this many times as long as the example, and a label's length more. */
const MAX_LENGTH_RATIO = 4;
/** A recipe's merit is the share of other pages on which it works, less these. */
const PENALTY = { eachRank: 0.02, needsPattern: 0.05, unfittingName: 0.1 };
/** The same value on every page is more likely a banner's, such as the price for free delivery. */
const CONSTANT_VALUE_WEIGHT = 0.5;

const isSameText = (first: string, second: string) => squeezed(first) === squeezed(second);

const smallElementsOfBody = (page: Page) =>
  smallElements(page.document).filter((element) => !closest(element, ({ name }) => name === "head"));

/** Finds `£4` in `only £4 today`, but not in `£40` or `£4.50`. */
const asWholeValue = (value: string) =>
  new RegExp(`(?<![\\p{L}\\p{N}])${escapeRegex(collapse(value))}(?![\\p{L}\\p{N}]|[.,]\\d)`, "u");

/** The elements whose text is the value, and the tightest that have it beside a label. */
export function holdersOf(page: Page, value: string): Element[] {
  const wholeValue = asWholeValue(value);
  const texts = page.derive(smallElementsOfBody).map((element) => ({ element, text: collapse(matchText(element)) }));
  const elementsWhere = (test: (text: string) => boolean) =>
    texts.filter(({ text }) => test(text)).map(({ element }) => element);
  const exact = elementsWhere((text) => isSameText(text, value));
  const labelled = elementsWhere((text) => text.length <= value.length + MAX_LABEL_CHARS && wholeValue.test(text));
  const isTightest = (element: Element) =>
    ![...exact, ...labelled].some((inner) => inner !== element && contains(element, inner));
  return menusLast([...new Set([...exact, ...labelled.filter(isTightest)])]).slice(0, MAX_HOLDERS);
}

/** A regex for the label's words, with any number where it has one. */
const labelPattern = (label: string) =>
  escapeRegex(label.trim())
    .replace(/\d+(?:\\?[.,]\d+)*/g, "[\\d.,]+")
    .replace(/ /g, "\\s+");

/** For `£40` in `Now only £40 with tax`, a regex that captures what stands between `Now only` and `with`. */
function patternAround(text: string, value: string): string | undefined {
  if (isSameText(text, value)) return undefined;
  const [before = "", after = ""] = collapse(text).split(collapse(value));
  const [nextWord] = after.trim().split(" ");
  return `${labelPattern(before)}\\s*(.+?)\\s*${nextWord ? labelPattern(nextWord) : "$"}`;
}

/** Empty unless the selector has exactly one match. */
function readField(page: Page, css: string, pattern: string | undefined): string {
  const matches = selectorOf(css).select(page.document, 2);
  const text = matches.length === 1 ? joinPieces(matches.map(matchText)) : "";
  return pattern === undefined ? text : (new RegExp(pattern).exec(text)?.[1] ?? "");
}

function isLikeExample(found: string, example: string): boolean {
  const isNumeric = /\d/.test(example) && example.replace(/[^\p{L}]/gu, "").length <= MAX_UNIT_LETTERS;
  if (isNumeric) return haveSameForm(found, example);
  return found !== "" && found.length <= example.length * MAX_LENGTH_RATIO + MAX_LABEL_CHARS;
}

/** The recipes that give each shown value. They are made from the elements that hold the first. */
function recipesFor(first: ShownValue, shown: readonly ShownValue[], words: RegExp): FieldRecipe[] {
  return holdersOf(first.page, first.value).flatMap((holder) => {
    const pattern = patternAround(matchText(holder), first.value);
    const givesAll = (css: string) =>
      shown.every(({ page, value }) => isSameText(readField(page, css, pattern), value));
    const ranked = rankedCandidates([{ root: first.page.document, anchors: () => [holder] }], { words });
    const working = ranked.slice(0, MAX_TRIED).filter(givesAll);
    return working.slice(0, MAX_CHECKED).map((css, rank) => ({ css, pattern, rank }));
  });
}

function tryOnOthers({ css, pattern, rank }: FieldRecipe, example: string, others: readonly Page[], words: RegExp) {
  const values = others.map((page) => readField(page, css, pattern)).filter((found) => isLikeExample(found, example));
  const isConstant = values.length > 1 && values.every((found) => isSameText(found, example));
  const share = (values.length / (others.length || 1)) * (isConstant ? CONSTANT_VALUE_WEIGHT : 1);
  const penalty =
    rank * PENALTY.eachRank + (pattern ? PENALTY.needsPattern : 0) + (words.test(css) ? 0 : PENALTY.unfittingName);
  return { css, pattern, agreed: values.length, merit: share - penalty };
}

/** `others` are more pages of the kind that show the values. Undefined if no one selector gives all of the values. */
export function learnFromExamples(
  field: string,
  shown: readonly ShownValue[],
  others: readonly Page[],
): LearnedDirective | undefined {
  const [first] = shown;
  if (!first) return undefined;
  const words = wordsFor(field);
  const tried = recipesFor(first, shown, words).map((recipe) => tryOnOthers(recipe, first.value, others, words));
  const [best] = tried.sort((a, b) => b.merit - a.merit);
  if (!best) return undefined;
  const { css, pattern, agreed } = best;
  return { directive: { css, to_text: true, ...(pattern && { processors: [{ type: "regex", pattern }] }) }, agreed };
}
