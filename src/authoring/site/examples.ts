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

export interface LearnedExample {
  directive: { css: string; to_text: true; processors?: { type: "regex"; pattern: string }[] };
  /** Other pages of the same kind, and how many of them gave a value like the example. */
  checked_on: number;
  agreed: number;
}

const MAX_HOLDERS = 8;
const MAX_TRIED = 200;
const MAX_CHECKED = 15;
const MAX_LABEL_CHARS = 60;
const smallOf = (page: Page) =>
  smallElements(page.document).filter((element) => !closest(element, ({ name }) => name === "head"));

/** The elements whose text is the value, and the tightest that have it beside a label. */
export function holdersOf(page: Page, value: string): Element[] {
  const within = new RegExp(`(?<![\\p{L}\\p{N}])${escapeRegex(collapse(value))}(?![\\p{L}\\p{N}]|[.,]\\d)`, "u");
  const texts = page.derive(smallOf).map((element) => ({ element, text: collapse(matchText(element)) }));
  const exact = texts.filter(({ text }) => squeezed(text) === squeezed(value)).map(({ element }) => element);
  const labelled = texts
    .filter(({ text }) => text.length <= value.length + MAX_LABEL_CHARS && within.test(text))
    .map(({ element }) => element);
  const isTightest = (element: Element) =>
    ![...exact, ...labelled].some((inner) => inner !== element && contains(element, inner));
  return menusLast([...new Set([...exact, ...labelled.filter(isTightest)])]).slice(0, MAX_HOLDERS);
}

function patternAround(text: string, value: string): string | undefined {
  if (squeezed(text) === squeezed(value)) return undefined;
  const [before = "", after = ""] = collapse(text).split(collapse(value));
  const literal = (part: string) =>
    escapeRegex(part.trim())
      .replace(/\d+(?:\\?[.,]\d+)*/g, "[\\d.,]+")
      .replace(/ /g, "\\s+");
  return `${literal(before)}\\s*(.+?)\\s*${after.trim() === "" ? "$" : literal(after.trim().split(" ")[0] ?? "")}`;
}

function read(css: string, pattern: string | undefined, page: Page): string {
  const matches = selectorOf(css).select(page.document, 2);
  const text = matches.length === 1 ? joinPieces(matches.map(matchText)) : "";
  return pattern === undefined ? text : (new RegExp(pattern).exec(text)?.[1] ?? "");
}

function isLike(given: string, value: string): boolean {
  const isNumeric = /\d/.test(value) && value.replace(/[^\p{L}]/gu, "").length < 5;
  return isNumeric ? haveSameForm(given, value) : given !== "" && given.length <= value.length * 4 + MAX_LABEL_CHARS;
}

/** `shown` are the pages with the values given for one field, and `others` more pages of their kind. */
export function learnExample(
  field: string,
  shown: { page: Page; value: string }[],
  others: readonly Page[],
): LearnedExample | undefined {
  const [{ page, value }] = shown as [(typeof shown)[number]];
  const words = wordsFor(field);
  const tried = holdersOf(page, value).flatMap((holder) => {
    const pattern = patternAround(matchText(holder), value);
    const ranked = rankedCandidates([{ root: page.document, anchors: () => [holder], score: () => undefined }], {
      words,
    });
    const fitting = ranked
      .slice(0, MAX_TRIED)
      .filter((css) => shown.every((known) => squeezed(read(css, pattern, known.page)) === squeezed(known.value)));
    return fitting.slice(0, MAX_CHECKED).map((css, rank) => {
      const values = others.map((other) => read(css, pattern, other)).filter((given) => isLike(given, value));
      // The same value on every page is more likely a banner's, such as the price for free delivery.
      const isConstant = values.length > 1 && values.every((other) => squeezed(other) === squeezed(value));
      const doubt = rank * 0.02 + (pattern ? 0.05 : 0) + (words.test(css) ? 0 : 0.1);
      return {
        css,
        pattern,
        agreed: values.length,
        merit: (values.length / (others.length || 1)) * (isConstant ? 0.5 : 1) - doubt,
      };
    });
  });
  const [best] = tried.sort((a, b) => b.merit - a.merit);
  if (!best) return undefined;
  const { css, pattern, agreed } = best;
  return {
    directive: { css, to_text: true, ...(pattern && { processors: [{ type: "regex", pattern }] }) },
    checked_on: others.length,
    agreed,
  };
}
