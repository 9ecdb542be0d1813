import type { Element } from "domhandler";
import { webUrl } from "../core/urls.ts";
import type { Page } from "../html/page.ts";
import { closest } from "../html/tree.ts";
import { pageAddress } from "./identity.ts";
import type { Router, Verdict } from "./routing.ts";
import type { NumberedRule, Spider } from "./spider.ts";

export type Link = { url: string } & Verdict;

/** Every distinct URL that the page links to, with the elements that link to it. */
export function linkedUrls(
  page: Page,
  tags: Set<string>,
  settings: Parameters<typeof pageAddress>[1],
): Map<string, Element[]> {
  const byUrl = new Map<string, Element[]>();
  const byReference = new Map<string, Element[] | undefined>();
  for (const element of page.elements) {
    const href = element.attribs.href;
    if (href === undefined || !tags.has(element.name)) continue;
    const reference = pageAddress(href, settings);
    if (!byReference.has(reference)) {
      const url = webUrl(reference, page.base)?.href;
      if (url !== undefined && !byUrl.has(url)) byUrl.set(url, []);
      byReference.set(reference, url === undefined ? undefined : byUrl.get(url));
    }
    byReference.get(reference)?.push(element);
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
        (element) => rule.tags.includes(element.name) && (!region || closest(element, (outer) => region.has(outer))),
      );
    };
    return { url, ...router.routeLink(url, sees) };
  });
}
