import type { Element } from "domhandler";
import { appendTo } from "../core/lists.ts";
import { isInert } from "../html/inert.ts";
import { linkUrl } from "../html/link-url.ts";
import type { Page } from "../html/page.ts";
import { closest } from "../html/tree.ts";
import { pageAddress } from "./identity.ts";
import type { LinkVerdict, Route, Router } from "./routing.ts";
import type { NumberedRule, Spider } from "./spider.ts";

/** `callback` is for a link that was taken and then refused: the one that would have read it. */
export type Link = { url: string; callback?: string | null | undefined } & LinkVerdict;

/** A frame that no rule takes is still a part of its page, so its links are read. */
const FRAME_ROUTE: Route = { rule: null, callback: null, follow: true };

const isFrame = ({ name }: Element) => name === "frame";

/** A frameset's frames count as its `a` links. */
const isAmong = (element: Element, tags: readonly string[]) =>
  tags.includes(element.name) || (isFrame(element) && tags.includes("a"));

function referenceOf(element: Element, tags: Set<string>): string | undefined {
  if (isFrame(element)) return element.attribs.src;
  return tags.has(element.name) ? element.attribs.href : undefined;
}

/** Every distinct URL that the page links to or has as a frame of its frameset, with the elements that link to it. */
export function linkedUrls(
  page: Page,
  tags: Set<string>,
  settings: Parameters<typeof pageAddress>[1],
): Map<string, Element[]> {
  const byUrl = new Map<string, Element[]>();
  // Pages repeat their links, and parsing a URL is the costly part.
  const resolved = new Map<string, string | undefined>();
  const hasTemplates = page.named("template").length > 0;
  for (const element of page.elements) {
    const written = referenceOf(element, tags);
    if (written === undefined || (hasTemplates && isInert(element))) continue;
    const reference = pageAddress(written, settings);
    if (!resolved.has(reference)) resolved.set(reference, linkUrl(reference, page.base, page.encoding)?.href);
    const url = resolved.get(reference);
    if (url !== undefined) appendTo(byUrl, url, element);
  }
  return byUrl;
}

function regionsOf(page: Page, rule: NumberedRule): Set<unknown> | undefined {
  const selectors = [...rule.restrict_css, ...rule.restrict_xpaths];
  return selectors.length > 0 ? new Set(selectors.flatMap((selector) => selector.select(page.document))) : undefined;
}

/** The page's links in document order, each with the rule that takes it or the reason that none does. */
export function findLinks(page: Page, spider: Spider, router: Router): Link[] {
  const regions = new Map(spider.rules.map((rule) => [rule, regionsOf(page, rule)]));
  const tags = new Set(["a", "area", ...spider.rules.flatMap((rule) => rule.tags)]);
  return Array.from(linkedUrls(page, tags, spider.settings), ([url, elements]) => {
    const sees = (rule: NumberedRule) => {
      const region = regions.get(rule);
      return elements.some(
        (element) => isAmong(element, rule.tags) && (!region || closest(element, (outer) => region.has(outer))),
      );
    };
    const verdict = router.routeLink(url, sees);
    const isUntakenFrame = verdict.refusal?.code === "no_rule" && spider.rules.length > 0 && elements.some(isFrame);
    return isUntakenFrame ? { url, route: FRAME_ROUTE } : { url, ...verdict };
  });
}
