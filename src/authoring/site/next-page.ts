// Learns the selector for the link from one page of a post to the next.
import type { Element } from "domhandler";
import { nextPageUrl } from "../../extract/later-pages.ts";
import { metaValues } from "../../extract/metadata/meta-tags.ts";
import { matchText } from "../../html/match.ts";
import type { Page } from "../../html/page.ts";
import { collapse, isElement, parentElement } from "../../html/tree.ts";
import { selectorOf } from "../../selectors/custom-fields.ts";
import { isLasting, stepsFor, tagOf } from "../../selectors/steps.ts";
import type { PageFacts } from "./page-facts.ts";
import { linksToPart, type Part } from "./paged-posts.ts";

export interface Pager {
  /** The link to the next page. */
  next: string;
  /** The row of links around it, which is no part of the post. */
  rows: string[];
}

export const WORDPRESS_PAGER: Pager = {
  next: ".post-page-numbers.current ~ a.post-page-numbers",
  rows: [".page-links", ".post-nav-links"],
};

const PAGER_WORDS = /next|pag|current|active|selected/i;
const MAX_ANCESTORS = 4;
const MAX_ROW_CHARS = 200;
const STEPS_PER_ELEMENT = 4;
const LABEL = /^[^\d"\\()]{1,30}$/;

export const isWordPress = (page: Page) =>
  metaValues(page, "generator").some((name) => /^WordPress/i.test(name)) ||
  page.named("link").some(({ attribs }) => attribs.rel === "https://api.w.org/");

function namesFor(element: Element): string[] {
  const names = stepsFor(element, PAGER_WORDS).map(({ css }) => css);
  return names.filter((css) => css !== tagOf(element) && !css.includes("href") && isLasting(css));
}

/** In a row of numbers, the next page's link follows the one that is marked as the present page. */
function afterPresent(entry: Element | undefined): string[] {
  let before = entry?.prev;
  while (before && !isElement(before)) before = before.prev;
  if (!entry || !before) return [];
  const present = [...namesFor(before), ...("aria-current" in before.attribs ? ["[aria-current]"] : []), tagOf(before)];
  return present.map((css) => `${css} + ${tagOf(entry)}`);
}

function ancestorsOf(link: Element): Element[] {
  const ancestors: Element[] = [];
  for (let outer = parentElement(link); outer && ancestors.length < MAX_ANCESTORS; outer = parentElement(outer))
    ancestors.push(outer);
  return ancestors;
}

/** The outermost element around the link that never holds more than a few words, and that only paged posts have. */
function rowAround(link: Element, paged: readonly Page[], single: readonly Page[]): string | undefined {
  const matchesOf = (css: string, pages: readonly Page[]) =>
    pages.flatMap(({ document }) => selectorOf(css).select(document));
  const isRow = (css: string) =>
    matchesOf(css, paged).every((match) => collapse(matchText(match)).length <= MAX_ROW_CHARS) &&
    matchesOf(css, single).every((match) => matchText(match) === "");
  return ancestorsOf(link).reverse().flatMap(namesFor).find(isRow);
}

/** Those within a named pager come first, since a link to the next post is often named like this one. */
function selectorsFor(link: Element): string[] {
  if (link.name === "link") return ['link[rel="next"]'];
  const parent = parentElement(link);
  const label = matchText(link);
  const own = [
    ...namesFor(link),
    ...afterPresent(link),
    ...afterPresent(parent).map((css) => `${css} a`),
    ...(LABEL.test(label) ? [`a:contains("${label}")`] : []),
    "a:last-of-type",
  ];
  const pagers = ancestorsOf(link).flatMap((outer) => namesFor(outer).slice(0, STEPS_PER_ELEMENT));
  return [...pagers.flatMap((pager) => own.map((css) => `${pager} ${css}`)), ...own];
}

/** It leads from each part to the next, on from the last to no new page, and nowhere from a post of one page. */
export function learnNextPage(posts: readonly Part[][], sampled: readonly PageFacts[]): Pager | undefined {
  const hasSecond = (page: Page) => linksToPart(page, page.url ?? "", 2).length > 0;
  const single = sampled.map(({ page }) => page).filter((page) => !hasSecond(page));
  const holds = (css: string) => {
    const nextOf = (page: Page) => nextPageUrl(page, { NEXT_PAGE_SELECTOR: selectorOf(css) });
    const leadsOn = (parts: Part[]) =>
      parts.every(({ page, next }) => {
        const found = nextOf(page);
        return found === next || (next === undefined && parts.some((part) => part.page.url === found));
      });
    return posts.every(leadsOn) && single.every((page) => nextOf(page) === undefined);
  };
  const first = posts[0]?.[0]?.page;
  const links = first ? linksToPart(first, first.url ?? "", 2) : [];
  const next = [WORDPRESS_PAGER.next, ...links.flatMap(({ link }) => selectorsFor(link))].find(holds);
  if (next === undefined) return undefined;
  const paged = posts.flat().map(({ page }) => page);
  const shown = links.filter(({ link }) => link.name === "a");
  return { next, rows: [...new Set(shown.flatMap(({ link }) => rowAround(link, paged, single) ?? []))] };
}
