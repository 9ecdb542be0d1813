// The parts of a page that a document's selectors leave.
import type { Element } from "domhandler";
import QuickLRU from "quick-lru";
import { CssSelector } from "../../html/css.ts";
import type { Page } from "../../html/page.ts";
import { closest, parentElement } from "../../html/tree.ts";
import { without } from "../../html/without.ts";
import type { DocumentOptions } from "./document.ts";

export interface SelectedParts {
  /** The page without `excludeTags`. */
  trimmed: Page;
  /** The outermost matches of `includeTags`, or else the body. They are elements of the whole page. */
  roots: Element[];
  /** The matches of `excludeTags` in the whole page. */
  excluded: ReadonlySet<Element>;
}

const compiled = new QuickLRU<string, CssSelector>({ maxSize: 500 });

function selectorOf(source: string): CssSelector {
  const selector = compiled.get(source) ?? new CssSelector(source);
  compiled.set(source, selector);
  return selector;
}

export function elementsMatching(page: Page, source: string): Element[] {
  return selectorOf(source)
    .select(page.document)
    .filter((match) => typeof match !== "string");
}

const matchesOf = (page: Page, sources: readonly string[]) =>
  new Set(sources.flatMap((source) => elementsMatching(page, source)));

function outermostOf(page: Page, matches: ReadonlySet<Element>): Element[] {
  const isWithinMatch = (element: Element) => closest(parentElement(element), (outer) => matches.has(outer));
  return page.elements.filter((element) => matches.has(element) && !isWithinMatch(element));
}

/** Both lists are matched against the whole page, so that `:first-child` means the same in each. */
export function selectParts(page: Page, { includeTags, excludeTags }: DocumentOptions): SelectedParts {
  const excluded = matchesOf(page, excludeTags);
  const body = [...page.named("body"), ...page.named("frameset")].slice(0, 1);
  const roots = includeTags.length > 0 ? outermostOf(page, matchesOf(page, includeTags)) : body;
  return {
    trimmed: without(page, excludeTags.map(selectorOf)),
    roots: roots.filter((root) => !excluded.has(root)),
    excluded,
  };
}
