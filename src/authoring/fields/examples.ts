// Learns a field's directive from a value that the user has seen on a page, or from an element that they pointed at.
import type { Element } from "domhandler";
import { escapeRegex } from "../../crawl/advice.ts";
import { matchText } from "../../html/match.ts";
import type { Page } from "../../html/page.ts";
import { closest, collapse, contains } from "../../html/tree.ts";
import { menusLast, smallElements } from "../../selectors/anchors.ts";
import { rankedCandidates } from "../../selectors/choose.ts";
import { estimateField, type FieldEstimate, isAlike, onlyValue, type Reading } from "../../selectors/confidence.ts";
import { countOf, shareOf } from "../../selectors/counting.ts";
import { selectorOf, wordsFor } from "../../selectors/custom-fields.ts";
import { haveSameForm, SHORT_CHARS, squeezed } from "../../selectors/likeness.ts";
import { isLasting, tagOf } from "../../selectors/steps.ts";

/** A page, and the field's value as it shows it. */
export interface ShownValue {
  page: Page;
  value: string;
}

export interface LearnedDirective {
  directive: { css: string; to_text: true; processors?: { type: "regex"; pattern: string }[] };
  /** What it finds on each of the other pages. */
  readings: Reading[];
  estimate: FieldEstimate;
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
/** For an element that was pointed at there is only one, so more of its selectors are checked, and their rank counts less. */
const POINTED_AT = { maxTried: 600, maxChecked: 60, eachRank: 0.1, rankOfPassing: 5 };
const ANY_NAME = /./;
const RANK_OF_LEADING_WORDS = 2;
const MAX_LABEL_CHARS = 60;
/** A recipe's merit is the share of other pages on which it works, less these. */
const PENALTY = { eachRank: 0.02, needsPattern: 0.05, unfittingName: 0.1 };
/** A page on which a crawl would store a wrong text counts this much against a recipe. One that gives null does not. */
const GARBLED_WEIGHT = 0.5;
/** A number in another form than the example's, such as `4 kg` for `4`, counts as this much of a page that works. */
const OTHER_FORM_WEIGHT = 0.5;
/** A rival is half as likely to be what the user means for each so much merit that it lacks. */
const MERIT_PER_HALVING = 0.05;
/** The selector has a label, or its last step is a class, an id, an attribute or a tag with a meaning of its own. */
const NAMES_ITS_ELEMENT = /:contains\(|(?:[.#][\w-]+|\]|\b(?:h1|time))$/;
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

/**
 * For `£40` in `Now only £40 with tax`, a regex that captures what stands between `Now only` and `with`. A second one
 * starts at `only`, since the words before that may be the page's own, as in `Red kettle – £40`.
 */
function patternsAround(text: string, value: string): (string | undefined)[] {
  if (isSameText(text, value)) return [undefined];
  const [before = "", after = ""] = collapse(text).split(collapse(value));
  const [nextWord] = after.trim().split(" ");
  const fromValueOn = `\\s*(.+?)\\s*${nextWord ? labelPattern(nextWord) : "$"}`;
  const lastWord = / \S+$/.exec(before.trim())?.[0];
  const labels = [labelPattern(before), ...(lastWord ? [`\\s${labelPattern(lastWord)}`] : [])];
  return labels.map((label) => label + fromValueOn);
}

/** Two matches are as bad as more, so no more are read. */
function readField(page: Page, css: string, pattern: string | undefined): Reading {
  const texts = selectorOf(css).select(page.document, 2).map(matchText);
  if (texts.length > 1) return texts;
  return texts
    .filter(Boolean)
    .map((text) => (pattern === undefined ? text : (new RegExp(pattern).exec(text)?.[1] ?? "")));
}

/**
 * Such as `li:contains("SHA-256:")`, or `h2:contains("Release")` for the date in `Release 3.1 on 2 May`. A colon vouches
 * for a label, so that one is tried `first`. Other words may be the page's own, and are the `last` resort.
 */
function byOwnLabel(holder: Element, value: string): { first: string[]; last: string[] } {
  const [before = ""] = collapse(matchText(holder)).split(collapse(value));
  const selectorsBy = (label: RegExp) =>
    (label.exec(before.trim()) ?? []).map((words) => `${tagOf(holder)}:contains("${words}")`);
  return { first: selectorsBy(/^[^"\\()]+:$/), last: selectorsBy(/^\p{L}[\p{L} ]+\p{L}/u) };
}

/** The recipes that give each shown value. They are made from the elements that hold the first. */
function recipesFor(first: ShownValue, shown: readonly ShownValue[], words: RegExp): FieldRecipe[] {
  return holdersOf(first.page, first.value).flatMap((holder) => {
    const ranked = rankedCandidates([{ root: first.page.document, anchors: () => [holder] }], { words });
    const labelled = byOwnLabel(holder, first.value);
    const candidates = [...new Set([...labelled.first, ...ranked.slice(0, MAX_TRIED)])];
    return patternsAround(matchText(holder), first.value).flatMap((pattern) => {
      const givesAll = (css: string) =>
        shown.every(({ page, value }) => isSameText(onlyValue(readField(page, css, pattern)) ?? "", value));
      const working = candidates.filter(givesAll).slice(0, MAX_CHECKED);
      const byWords = labelled.last.filter(givesAll).map((css) => ({ css, pattern, rank: RANK_OF_LEADING_WORDS }));
      return [...working.map((css, rank) => ({ css, pattern, rank })), ...byWords];
    });
  });
}

function tryOnOthers({ css, pattern, rank }: FieldRecipe, example: string, others: readonly Page[], words: RegExp) {
  const readings = others.map((page) => readField(page, css, pattern));
  // One article's body may be many times as long as another's.
  const isOfKind = (found: string) => example.length > SHORT_CHARS || isAlike(found, example);
  const values = readings.flatMap((reading) => onlyValue(reading) ?? []).filter(isOfKind);
  const isConstant = values.length > 1 && values.every((found) => isSameText(found, example));
  const isOfOtherForm = (found: string) => /^\P{L}*\d/u.test(example) && !haveSameForm(example, found);
  const working = values.length - countOf(values, isOfOtherForm) * (1 - OTHER_FORM_WEIGHT);
  const share = (working / (others.length || 1)) * (isConstant ? CONSTANT_VALUE_WEIGHT : 1);
  const penalty =
    rank * PENALTY.eachRank + (pattern ? PENALTY.needsPattern : 0) + (words.test(css) ? 0 : PENALTY.unfittingName);
  const garbled = shareOf(readings, (reading) => reading.length > 1 || reading[0] === "");
  return { css, pattern, readings, merit: share - garbled * GARBLED_WEIGHT - penalty };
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
  const [best, ...beaten] = tried.sort((a, b) => b.merit - a.merit);
  if (!best) return undefined;
  const { css, pattern, readings } = best;
  const estimate = estimateField({
    examples: shown.map(({ value }) => value),
    readings,
    isNamed: words.test(css) || NAMES_ITS_ELEMENT.test(css),
    rivals: beaten.map((rival) => ({ ...rival, weight: 2 ** ((rival.merit - best.merit) / MERIT_PER_HALVING) })),
  });
  const processors = pattern ? { processors: [{ type: "regex" as const, pattern }] } : {};
  return { directive: { css, to_text: true, ...processors }, readings, estimate };
}

/** A selector that matches the element alone, and one like it on as many of `others` as can be. */
export function learnFromElement(field: string, element: Element, page: Page, others: readonly Page[]) {
  const words = wordsFor(field);
  const ranked = rankedCandidates([{ root: page.document, anchors: () => [element] }], { words });
  const working: string[] = [];
  for (const css of ranked.slice(0, POINTED_AT.maxTried)) {
    const matches = selectorOf(css).select(page.document, 2);
    if (matches.length === 1 && matches[0] === element) working.push(css);
    if (working.length === POINTED_AT.maxChecked) break;
  }
  const example = collapse(matchText(element));
  const tried = working.map((css, place) => {
    const rank = place * POINTED_AT.eachRank + (isLasting(css) ? 0 : POINTED_AT.rankOfPassing);
    // The user has said which element is meant, so no name need vouch for it.
    return tryOnOthers({ css, pattern: undefined, rank }, example, others, ANY_NAME);
  });
  return tried.sort((a, b) => b.merit - a.merit)[0]?.css;
}
