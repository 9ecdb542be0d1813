// Learns the selector for the link from one page of a post to the next.
import type { Element } from "domhandler";
import { nextPageUrl } from "../../extract/later-pages.ts";
import { metaValues } from "../../extract/metadata/markup/meta-tags.ts";
import { matchText } from "../../html/match.ts";
import type { Page } from "../../html/page.ts";
import { collapse, parentElement } from "../../html/tree.ts";
import { selectorOf } from "../../selectors/custom-fields.ts";
import { ancestorsOf, previousElement } from "../../selectors/relatives.ts";
import { isLasting, stepsFor, tagOf } from "../../selectors/steps.ts";
import type { PostPart } from "../sample/paged-posts.ts";
import { linksToSecondPart } from "../urls/page-numbers.ts";

export interface PagerSelectors {
  /** The link to the next page. */
  next: string;
  /** The rows of links around it, which are no part of the post. */
  rows: string[];
}

export const WORDPRESS_PAGER: PagerSelectors = {
  next: ".post-page-numbers.current ~ a.post-page-numbers",
  rows: [".page-links", ".post-nav-links"],
};

const PAGER_WORDS = /next|pag|current|active|selected/i;
/** How far above its link a pager's own element may be. */
const MAX_ANCESTORS = 4;
const MAX_NAMES_OF_PAGER = 4;
const MAX_ROW_CHARS = 200;
/** A link's text that is the same on every page, and that can stand in `:contains()`. */
const FIXED_LABEL = /^[^\d"\\()]{1,30}$/;

export const isWordPress = (page: Page) =>
  metaValues(page, "generator").some((name) => /^WordPress/i.test(name)) ||
  page.named("link").some(({ attribs }) => attribs.rel === "https://api.w.org/");

/** Selectors by the element's id, classes and other marks, the best first. */
function namesFor(element: Element): string[] {
  const names = stepsFor(element, PAGER_WORDS).map(({ css }) => css);
  return names.filter((css) => css !== tagOf(element) && !css.includes("href") && isLasting(css));
}

/** In a row of numbers, the next page's entry follows the one that is marked as the present page. */
function afterPresentPage(entry: Element | undefined): string[] {
  const present = entry && previousElement(entry);
  if (!entry || !present) return [];
  const byAria = "aria-current" in present.attribs ? ["[aria-current]"] : [];
  return [...namesFor(present), ...byAria, tagOf(present)].map((css) => `${css} + ${tagOf(entry)}`);
}

/** Those within a named pager come first, since a link to the next post is often named like this one. */
export function selectorsForNextLink(link: Element): string[] {
  if (link.name === "link") return ['link[rel="next"]'];
  const label = matchText(link);
  const own = [
    ...namesFor(link),
    ...afterPresentPage(link),
    ...afterPresentPage(parentElement(link)).map((css) => `${css} a`),
    ...(FIXED_LABEL.test(label) ? [`a:contains("${label}")`] : []),
    "a:last-of-type",
  ];
  const pagers = ancestorsOf(link, MAX_ANCESTORS).flatMap((outer) => namesFor(outer).slice(0, MAX_NAMES_OF_PAGER));
  return [...pagers.flatMap((pager) => own.map((css) => `${pager} ${css}`)), ...own];
}

/** The outermost element around the link that never holds more than a few words, and that only paged posts have. */
function rowAround(link: Element, paged: readonly Page[], single: readonly Page[]): string | undefined {
  const textsOf = (css: string, pages: readonly Page[]) =>
    pages.flatMap(({ document }) => selectorOf(css).select(document)).map(matchText);
  const isRow = (css: string) =>
    textsOf(css, paged).every((text) => collapse(text).length <= MAX_ROW_CHARS) &&
    textsOf(css, single).every((text) => text === "");
  return ancestorsOf(link, MAX_ANCESTORS).reverse().flatMap(namesFor).find(isRow);
}

/** The selector must lead from each part to the next, from the last to no new page, and nowhere from a single page. */
function leadsThrough(css: string, posts: readonly PostPart[][], single: readonly Page[]): boolean {
  const nextOf = (page: Page) => nextPageUrl(page, { NEXT_PAGE_SELECTOR: selectorOf(css) });
  const leadsOn = ({ page, next }: PostPart, parts: PostPart[]) => {
    const found = nextOf(page);
    const leadsBackFromLast = next === undefined && parts.some((part) => part.page.url === found);
    return found === next || leadsBackFromLast;
  };
  const leadsThroughPost = (parts: PostPart[]) => parts.every((part) => leadsOn(part, parts));
  return posts.every(leadsThroughPost) && single.every((page) => nextOf(page) === undefined);
}

/** `sampled` are all of the sampled articles, most of which have one page. */
export function learnPager(posts: readonly PostPart[][], sampled: readonly Page[]): PagerSelectors | undefined {
  const single = sampled.filter((page) => linksToSecondPart(page).length === 0);
  const paged = posts.flat().map(({ page }) => page);
  const links = paged[0] ? linksToSecondPart(paged[0]).map(({ link }) => link) : [];
  const next = [WORDPRESS_PAGER.next, ...links.flatMap(selectorsForNextLink)].find((css) =>
    leadsThrough(css, posts, single),
  );
  if (next === undefined) return undefined;
  const visibleLinks = links.filter(({ name }) => name === "a");
  return { next, rows: [...new Set(visibleLinks.flatMap((link) => rowAround(link, paged, single) ?? []))] };
}
