// Helps a person find selectors in a saved page.

import type { Element } from "domhandler";
import { startOf } from "../core/well-formed.ts";
import { findDate } from "../extract/metadata/date-text/find-date.ts";
import { documentTitle } from "../extract/metadata/headline.ts";
import { layoutOf } from "../extract/trafilatura/regions.ts";
import { type Match, matchText } from "../html/match.ts";
import type { Page } from "../html/page.ts";
import type { Selector } from "../html/selector.ts";
import { selectorFor } from "../html/selector-for.ts";
import { collapse, isElement, isText } from "../html/tree.ts";

export interface Suggestion {
  selector: string;
  /** As `CUSTOM_SELECTORS` would read it, cut short. */
  text: string;
  chars: number;
}

export interface Questions {
  /** What does this selector match? */
  test?: Selector | undefined;
  /** Which elements have this word in their class or id? */
  find?: string | undefined;
  /** Which elements hold this text? */
  findText?: string | undefined;
}

export interface Analysis {
  title: string;
  structure?: Record<"h1" | "h2" | "content" | "dates" | "authors", Suggestion[]>;
  test?: { selector: string; count: number; values: string[] };
  find?: Suggestion[];
  find_text?: Suggestion[];
}

const SHOWN = { structure: 5, test: 3, find: 10, findText: 8 };
const PREVIEW_CHARS = 200;
const MAX_LABEL_CHARS = 150;
/** Pages have thousands of elements with a class such as `date`; the page's own comes early. */
const MAX_CANDIDATES = 200;

function textOf(match: Match): string {
  return collapse(
    matchText(match) || (typeof match === "string" ? "" : (match.attribs.content ?? match.attribs.datetime ?? "")),
  );
}

function suggestions(page: Page, elements: readonly Element[], limit: number): Suggestion[] {
  return elements.slice(0, limit).map((element) => {
    const whole = textOf(element);
    return { selector: selectorFor(page, element), text: startOf(whole, PREVIEW_CHARS), chars: whole.length };
  });
}

/** The regions with the most running text, without the wrappers that add none of their own. */
function contentBlocks(page: Page): Element[] {
  const { regions } = layoutOf(page);
  const containers = regions.filter(
    ({ prose, pruned, element }) => prose > 0 && !pruned && !/^(?:html|p|span|li)$/.test(element.name),
  );
  const wrappers = new Set(
    containers.filter(({ prose, parent }) => prose === parent?.prose).map(({ parent }) => parent),
  );
  const density = ({ prose, chars }: (typeof regions)[number]) => (prose * prose) / Math.max(prose, chars);
  return containers
    .filter((region) => !wrappers.has(region) || region.role === "content")
    .sort((a, b) => density(b) - density(a) || b.start - a.start)
    .map(({ element }) => element);
}

function structureOf(page: Page): NonNullable<Analysis["structure"]> {
  const marked = (names: RegExp, test: (element: Element, value: string) => boolean) =>
    page.elements
      .filter(({ name, attribs }) =>
        names.test(
          [name, attribs.class, attribs.id, attribs.itemprop, attribs.rel, attribs.name, attribs.property].join(" "),
        ),
      )
      .slice(0, MAX_CANDIDATES)
      .filter((element) => {
        const value = textOf(element);
        return value !== "" && value.length <= MAX_LABEL_CHARS && test(element, value);
      })
      .sort((a, b) => Number(a.name === "meta") - Number(b.name === "meta"));
  const dates = marked(
    /date|time|publish|posted/i,
    ({ name, attribs }, value) => name === "time" || /date/i.test(attribs.class ?? "") || findDate(value) !== undefined,
  );
  const found = (elements: readonly Element[]) => suggestions(page, elements, SHOWN.structure);
  return {
    h1: found(page.named("h1")),
    h2: found(page.named("h2")),
    content: found(contentBlocks(page)),
    dates: found(dates),
    authors: found(marked(/author|byline|writer/i, () => true)),
  };
}

/** The elements that hold the text and have no child that does, shortest first. */
function tightestAround(page: Page, wanted: string): Element[] {
  const squeeze = (piece: string) => piece.toLowerCase().replace(/\s+/g, "");
  const needle = squeeze(wanted);
  const found: { element: Element; chars: number }[] = [];
  /** Gives the element's text, or nothing once the needle has been found in it. */
  const visit = (element: Element): string | undefined => {
    if (/^(?:script|style|template)$/.test(element.name)) return "";
    const pieces = element.children.map((child) => {
      if (isElement(child)) return visit(child);
      return isText(child) ? squeeze(child.data) : "";
    });
    if (pieces.includes(undefined)) return undefined;
    const whole = pieces.join("");
    if (!whole.includes(needle)) return whole;
    found.push({ element, chars: whole.length });
    return undefined;
  };
  page.document.children.filter(isElement).forEach(visit);
  return found.sort((a, b) => a.chars - b.chars).map(({ element }) => element);
}

function namedWith(page: Page, word: string): Element[] {
  const wanted = word.trim().toLowerCase();
  return page.elements.filter(({ attribs }) =>
    `${attribs.class ?? ""} ${attribs.id ?? ""}`.toLowerCase().includes(wanted),
  );
}

/** Answers each question. Without any, it gives the page's structure. */
export function analyzePage(page: Page, { test, find, findText }: Questions): Analysis {
  const analysis: Analysis = { title: documentTitle(page) };
  if (test !== undefined) {
    const matches = test.select(page.document);
    analysis.test = { selector: test.source, count: matches.length, values: matches.slice(0, SHOWN.test).map(textOf) };
  }
  if (find !== undefined) analysis.find = suggestions(page, namedWith(page, find), SHOWN.find);
  if (findText !== undefined) analysis.find_text = suggestions(page, tightestAround(page, findText), SHOWN.findText);
  if ((test ?? find ?? findText) === undefined) analysis.structure = structureOf(page);
  return analysis;
}
