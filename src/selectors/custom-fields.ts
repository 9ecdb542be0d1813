// Examples for the selectors of `CUSTOM_SELECTORS`, read as the `custom` extractor reads them.
import type { Element } from "domhandler";
import QuickLRU from "quick-lru";
import { dateOf, textOf } from "../extract/custom.ts";
import { findDate } from "../extract/metadata/date-text/find-date.ts";
import { headlineOf } from "../extract/metadata/headline.ts";
import { declaredLanguage } from "../extract/metadata/markup/meta-tags.ts";
import type { Boilerplate } from "../extract/site-boilerplate.ts";
import type { Match } from "../html/match.ts";
import type { Page } from "../html/page.ts";
import { compileSelector, type Selector } from "../html/selector.ts";
import { closest, contains } from "../html/tree.ts";
import { containersOf, isDateOfUpdate, menusLast, smallElements } from "./anchors.ts";
import type { SelectorExample } from "./choose.ts";
import { dayOf, isSameDay, likeness, plainWords, SAME, SHORT_CHARS, textOverlap } from "./likeness.ts";

const USUAL_WORDS: Record<string, RegExp> = {
  title: /title|headline/i,
  content: /content|body|text|story|article|entry|prose|markdown|post\b/i,
  author: /author|byline|writer|creator|\bfn\b/i,
  date: /date|time|publish|posted/i,
};
const CSS_WORD = /^(?:div|span|class|nth|type|child|contains)$/;
/** The right day without its time is good enough, but loses to an element that has the time too. */
const SCORE_WITHOUT_TIME = 0.95;

const compiled = new QuickLRU<string, Selector>({ maxSize: 2000 });

/** Learning tries each selector on many pages, so the compiled ones are kept. */
export function selectorOf(css: string): Selector {
  const selector = compiled.get(css) ?? compileSelector(css);
  compiled.set(css, selector);
  return selector;
}

/** For a selector of elements, with no `::text` or `::attr`. */
export const firstMatch = (css: string, page: Page) =>
  selectorOf(css).select(page.document, 1)[0] as Element | undefined;

/** Matches the names that suit a field: the usual ones, and the words of its name and of the selector that it had. */
export function wordsFor(field: string, earlierCss = ""): RegExp {
  const text = `${field} ${earlierCss.replace(/::.*/, "")}`.toLowerCase();
  const own = (text.match(/[a-z]{3,}/g) ?? []).filter((word) => !CSS_WORD.test(word));
  const usual = USUAL_WORDS[field.replace("published_", "")];
  const options = usual ? [usual.source, ...own] : own;
  return new RegExp(options.join("|") || "^$", "i");
}

export function customValue(field: string, match: Match | undefined, page: Page): string | undefined {
  return (field === "date" ? dateOf(match, declaredLanguage(page)) : textOf(match)) || undefined;
}

export interface CustomDemands {
  /** A selector that gives only the day is wrong, if the wanted date has a time. */
  keepsTime?: boolean;
  /** Text that the content's element may hold although the wanted content lacks it. */
  boilerplate?: Boilerplate;
}

/** Says how like the wanted value an element's is, from 0 to 1. */
type ValueScorer = (value: string, element: Element) => number;

/** The wanted content may lack the headline and the boilerplate, which its element holds. */
function contentScorer(wanted: string, page: Page, boilerplate: Boilerplate): ValueScorer {
  const leftOut = [headlineOf(page).title, ...boilerplate.map(({ text }) => text)].map(plainWords);
  const ownWords = (text: string) => leftOut.reduce((rest, part) => rest.replace(part, ""), plainWords(text));
  const wantedWords = ownWords(wanted);
  return (value) => textOverlap(ownWords(value), wantedWords).f1;
}

function dateScorer(wanted: string, keepsTime: boolean): ValueScorer {
  return (value, element) => {
    if (!isSameDay(value, wanted) || isDateOfUpdate(element)) return 0;
    const losesTime = wanted !== dayOf(wanted) && value === dayOf(value);
    if (!losesTime) return 1;
    return keepsTime ? 0 : SCORE_WITHOUT_TIME;
  };
}

/** A menu or a trail of breadcrumbs names the page too, but may shorten its title. */
function isMenuEntry(element: Element): boolean {
  const holder = closest(element, ({ name }) => /^(?:h\d|nav|li)$/.test(name));
  return holder?.name === "nav" || holder?.name === "li";
}

function scorerFor(field: string, wanted: string | null, page: Page, demands: CustomDemands): ValueScorer {
  if (wanted === null) return () => 0;
  if (field === "content") return contentScorer(wanted, page, demands.boilerplate ?? []);
  if (field === "date") return dateScorer(wanted, demands.keepsTime ?? false);
  return (value, element) => (field === "title" && isMenuEntry(element) ? 0 : likeness(value, wanted));
}

const smallElementsOf = (page: Page) => smallElements(page.document);

function possibleHolders(field: string, wanted: string, page: Page): Element[] {
  if (field === "content" || wanted.length > SHORT_CHARS) return containersOf(page.document, wanted);
  const small = page.derive(smallElementsOf);
  if (field !== "date") return small;
  // `custom` also reads looser dates, such as "today" in a sentence, which would be found anywhere.
  const showsDate = (element: Element) =>
    findDate(element.attribs.datetime ?? textOf(element) ?? "", declaredLanguage(page)) !== undefined;
  return small.filter(showsDate);
}

/** Of a heading and a link within it that have the same text, the heading is the better anchor. */
function withoutPartsOfHeadings(elements: Element[]): Element[] {
  const headings = elements.filter(({ name }) => /^h\d$/.test(name));
  return elements.filter((element) => !headings.some((heading) => heading !== element && contains(heading, element)));
}

/** `wanted` is null for a page that is known to have no value for the field. */
export function customExample(
  page: Page,
  field: string,
  wanted: string | null,
  demands: CustomDemands = {},
): SelectorExample {
  const scoreValue = scorerFor(field, wanted, page, demands);
  // Many selectors find the same element.
  const scores = new Map<Element, number | undefined>();
  function scoreOf(element: Element | undefined): number | undefined {
    if (element === undefined) return undefined;
    if (!scores.has(element)) {
      const value = customValue(field, element, page);
      scores.set(element, value === undefined ? undefined : scoreValue(value, element));
    }
    return scores.get(element);
  }
  function anchors(): Element[] {
    const holders = possibleHolders(field, wanted ?? "", page).filter((element) => (scoreOf(element) ?? 0) >= SAME);
    return menusLast(withoutPartsOfHeadings(holders));
  }
  return { root: page.document, isEmpty: wanted === null, anchors, score: (css) => scoreOf(firstMatch(css, page)) };
}
