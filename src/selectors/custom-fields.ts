// Examples for the selectors of `CUSTOM_SELECTORS`, read as `custom` reads them.

import type { Element } from "domhandler";
import QuickLRU from "quick-lru";
import { dateOf, textOf } from "../extract/custom.ts";
import { findDate } from "../extract/metadata/dates.ts";
import { headlineOf } from "../extract/metadata/headline.ts";
import { declaredLanguage } from "../extract/metadata/meta-tags.ts";
import type { Boilerplate } from "../extract/site-boilerplate.ts";
import { CssSelector } from "../html/css.ts";
import type { Match } from "../html/match.ts";
import type { Page } from "../html/page.ts";
import { closest, contains } from "../html/tree.ts";
import { containersOf, isDateOfUpdate, menusLast, smallElements } from "./anchors.ts";
import type { Example } from "./choose.ts";
import { isSameDay, likeness, SAME, SHORT_CHARS, textOverlap, tokensOf } from "./likeness.ts";

const WORDS: Record<string, RegExp> = {
  title: /title|headline/i,
  content: /content|body|text|story|article|entry|prose|markdown|post\b/i,
  author: /author|byline|writer|creator|\bfn\b/i,
  date: /date|time|publish|posted/i,
};

const compiled = new QuickLRU<string, CssSelector>({ maxSize: 2000 });

export function selectorOf(css: string): CssSelector {
  const selector = compiled.get(css) ?? new CssSelector(css);
  compiled.set(css, selector);
  return selector;
}

/** The words of the field's name, and of the selector that it had. */
export function wordsFor(field: string, earlier = ""): RegExp {
  const own =
    `${field} ${earlier.replace(/::.*/, "")}`
      .toLowerCase()
      .match(/[a-z]{3,}/g)
      ?.filter((word) => !/^(?:div|span|class|nth|type|child|contains)$/.test(word)) ?? [];
  return new RegExp([WORDS[field.replace("published_", "")]?.source, ...own].filter(Boolean).join("|") || "^$", "i");
}

export function customValue(field: string, match: Match | undefined, page: Page): string | undefined {
  return (field === "date" ? dateOf(match, declaredLanguage(page)) : textOf(match)) || undefined;
}

/** A menu or a trail of breadcrumbs names the page too, but may shorten its title. */
function isMenuEntry(element: Element): boolean {
  return closest(element, ({ name }) => /^(?:h\d|nav|li)$/.test(name))?.name.startsWith("h") === false;
}

const smallOf = (page: Page) => smallElements(page.document);

export interface CustomDemands {
  /** A selector that gives only the day would lose the time that is wanted. */
  keepsTime?: boolean;
  boilerplate?: Boilerplate;
}

export function customExample(
  page: Page,
  field: string,
  wanted: string | null,
  { keepsTime, boilerplate = [] }: CustomDemands = {},
): Example {
  // The stored content may lack the headline and the boilerplate, which its element holds.
  const leftOut =
    field === "content"
      ? [headlineOf(page).title, ...boilerplate.map(({ text }) => text)].map((text) => tokensOf(text).join(" "))
      : [];
  const own = (text: string) => leftOut.reduce((rest, part) => rest.replace(part, ""), tokensOf(text).join(" "));
  const scores = new Map<Match, number | undefined>();
  const scoreOf = (match: Match) => {
    const value = customValue(field, match, page);
    if (value === undefined || wanted === null) return value === undefined ? undefined : 0;
    if (field === "content") return textOverlap(own(value), own(wanted)).f1;
    if (field !== "date") return field === "title" && isMenuEntry(match as Element) ? 0 : likeness(value, wanted);
    const losesTime = wanted.length > 10 && value.length === 10;
    return !isSameDay(value, wanted) || isDateOfUpdate(match as Element) || (losesTime && keepsTime)
      ? 0
      : losesTime
        ? 0.95
        : 1;
  };
  const score = (match: Match | undefined) => {
    if (match !== undefined && !scores.has(match)) scores.set(match, scoreOf(match));
    return match === undefined ? undefined : scores.get(match);
  };
  // Looser readings, such as "today" in a sentence, would find a date anywhere.
  const mayHold = (element: Element) =>
    field !== "date" ||
    findDate(element.attribs.datetime ?? textOf(element) ?? "", declaredLanguage(page)) !== undefined;
  const anchors = () => {
    const pool =
      field === "content" || (wanted ?? "").length > SHORT_CHARS
        ? containersOf(page.document, wanted ?? "")
        : page.derive(smallOf).filter(mayHold);
    const found = pool.filter((element) => (score(element) ?? 0) >= SAME);
    const isInHeading = (element: Element) =>
      found.some((outer) => outer !== element && /^h\d$/.test(outer.name) && contains(outer, element));
    return menusLast(found.filter((element) => !isInHeading(element)));
  };
  return {
    root: page.document,
    isEmpty: wanted === null,
    anchors,
    score: (css) => score(selectorOf(css).select(page.document, 1)[0]),
  };
}
