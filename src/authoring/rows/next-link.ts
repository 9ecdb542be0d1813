// Finds the link to a listing's next page, and a selector that goes on finding it.
import type { Element } from "domhandler";
import { urlKey } from "../../core/urls.ts";
import type { Page } from "../../html/page.ts";
import { closest, descendants, findFirst, shortText } from "../../html/tree.ts";
import { firstMatch } from "../../selectors/custom-fields.ts";
import { ancestorsOf, previousElement } from "../../selectors/relatives.ts";
import { textOf } from "../../selectors/rows/columns/column.ts";
import { wordsOfName } from "../../selectors/rows/places.ts";
import { selectorsForNextLink } from "../fields/next-page.ts";
import { asNumberedPage, postKey } from "../urls/page-numbers.ts";

export interface NextLink {
  url: string;
  /** The elements that lead there, the surest first. */
  links: Element[];
}

const NEXT_WORDS =
  "next|older|weiter|nächste|ältere|suivante?|siguiente|próxim[ao]|seguinte|successiv[ao]|avanti|volgende|nästa|næste|neste|następna|další|sonraki|далее|следующая|التالي|次へ|次のページ|下一页|下一頁|다음";
const NEXT_LABEL = new RegExp(
  String.raw`^\P{L}*(?:go to )?(?:the |page |página |pagina )?(?:${NEXT_WORDS})(?: (?:page|posts|entries|results|seite|pagina|página|\d+))*\P{L}*$`,
  "iu",
);
const MORE_LABEL =
  /^\P{L}*(?:(?:load|show|view|see) more(?: \p{L}+)?|more (?:results|posts|stories)|mehr (?:laden|anzeigen)|voir plus|ver más)\P{L}*$/iu;
const ARROW = /^[>›»→❯]$/;
const PAGER_WORD = /\bpag(?:er|es|ing|ination|inator|e numbers)\b/;
const PRESENT_WORD = /\b(?:current|active|selected)\b/;
const CAROUSEL_WORD = /\b(?:carousel|slider?|slick|swiper|gallery)\b/;
const PAGER_LEVELS = 3;
const MAX_LABEL_CHARS = 60;
/** A link counts once its signs add up to one. An arrow alone may lead to the last page. */
const POINTS = { rel: 3, label: 2, number: 1.5, named: 1, more: 1, arrow: 0.6, inPager: 0.4 };

const nameWordsOf = (elements: Element[]) =>
  wordsOfName(
    elements
      .map(({ attribs }) => `${attribs.id ?? ""} ${attribs.class ?? ""} ${attribs["aria-label"] ?? ""}`)
      .join(" "),
  );

function labelsOf(element: Element): string[] {
  const text = shortText(element, MAX_LABEL_CHARS) === undefined ? "" : textOf(element);
  const image = findFirst(element, ({ name }) => name === "img");
  return [text, element.attribs["aria-label"], element.attribs.title, image?.attribs.alt].flatMap(
    (label) => label || [],
  );
}

function leadsTo(link: Element | undefined, page: Page): string | undefined {
  const url = page.resolve(link?.attribs.href)?.replace(/#.*/, "");
  return url !== undefined && urlKey(url) !== urlKey(page.url ?? url) ? url : undefined;
}

/** The number that is all of an element's text, as in a pager's `2` or `Page 2`. */
function pageNumberOf(element: Element): number | undefined {
  const [, digits] = /^\s*(?:\p{L}+\s+)?(\d{1,4})\s*$/u.exec(shortText(element, MAX_LABEL_CHARS) ?? "") ?? [];
  return digits === undefined ? undefined : Number(digits);
}

/** Whether the link's number comes after that of the present page, which is marked as such or is no link. */
function followsPresentPage(link: Element, page: Page): boolean {
  const number = pageNumberOf(link);
  if (number === undefined) return false;
  return [link, ...ancestorsOf(link, 1)].some((entry) => {
    const before = previousElement(entry);
    if (!before || before.name === "td" || pageNumberOf(before) !== number - 1) return false;
    const parts = [before, ...descendants(before)];
    const isMarked = parts.some(({ attribs }) => attribs["aria-current"]) || PRESENT_WORD.test(nameWordsOf(parts));
    return isMarked || !parts.some((part) => leadsTo(part, page));
  });
}

/** `/shop/2` may be a product, so only a URL that says "page" counts. */
const numberedPagesOf = (url: string | null | undefined) =>
  asNumberedPage(url ?? "").filter(({ numbering }) => numbering === "query" || numbering === "word");

/** The links to the page with the next number: by their place in a pager, or else by their URLs. */
function linksToNextNumber(page: Page): Set<Element> {
  const links = page.named("a");
  const inPager = links.filter((link) => followsPresentPage(link, page));
  if (inPager.length > 0) return new Set(inPager);
  const [present = { post: postKey(page.url ?? ""), number: 1 }] = numberedPagesOf(page.url);
  const isNext = (link: Element) =>
    numberedPagesOf(page.resolve(link.attribs.href)).some(({ post, number }) => {
      // Where pages count from 0, `?page=2` is the third, and the link to it says so.
      const skipsOne =
        present.number === 1 && pageNumberOf(link) === number + 1 && numberedPagesOf(page.url).length === 0;
      return post === present.post && number === (skipsOne ? 1 : present.number + 1);
    });
  return new Set(links.filter(isNext));
}

function pointsOf(link: Element, page: Page, numbered: ReadonlySet<Element>): number {
  const labels = labelsOf(link);
  const around = nameWordsOf([link, ...ancestorsOf(link, PAGER_LEVELS)]);
  const url = leadsTo(link, page) ?? "";
  const staysOnPath = URL.parse(url)?.pathname === URL.parse(page.url ?? "")?.pathname;
  const signs: Record<keyof typeof POINTS, boolean> = {
    rel: /\bnext\b/i.test(link.attribs.rel ?? ""),
    label: labels.some((label) => NEXT_LABEL.test(label)),
    number: numbered.has(link),
    named: /\bnext\b/.test(nameWordsOf([link, ...ancestorsOf(link, 1)])) && PAGER_WORD.test(around),
    more: labels.some((label) => MORE_LABEL.test(label)) && (staysOnPath || asNumberedPage(url).length > 0),
    arrow: labels.some((label) => ARROW.test(label)),
    inPager: PAGER_WORD.test(around),
  };
  if (url === "" || (CAROUSEL_WORD.test(around) && !signs.inPager)) return 0;
  return Object.entries(POINTS).reduce(
    (sum, [sign, points]) => sum + (signs[sign as keyof typeof signs] ? points : 0),
    0,
  );
}

export function nextLinkOf(page: Page, rows: readonly Element[]): NextLink | undefined {
  const inRows = new Set(rows);
  const numbered = linksToNextNumber(page);
  const scored = [...page.named("a"), ...page.named("link")]
    .filter((link) => !closest(link, (outer) => inRows.has(outer)))
    .map((link) => ({ link, points: pointsOf(link, page, numbered) }))
    .filter(({ points }) => points >= 1)
    .sort((one, other) => other.points - one.points);
  const url = leadsTo(scored[0]?.link, page);
  if (url === undefined) return undefined;
  return { url, links: scored.map(({ link }) => link).filter((link) => leadsTo(link, page) === url) };
}

/** The label of a control that shows more rows by a script, and has no address. */
export function moreButtonOf(page: Page, rows: readonly Element[]): string | undefined {
  const inRows = new Set(rows);
  const last = page.elements.indexOf(rows.at(-1) as Element);
  const isControl = (element: Element) =>
    (element.name === "button" || (element.name === "a" && leadsTo(element, page) === undefined)) &&
    element.attribs.disabled === undefined &&
    !closest(element, (outer) => inRows.has(outer)) &&
    !CAROUSEL_WORD.test(nameWordsOf([element, ...ancestorsOf(element, PAGER_LEVELS)]));
  const labels = page.elements.slice(last).filter(isControl).flatMap(labelsOf);
  return labels.find((label) => NEXT_LABEL.test(label) || (MORE_LABEL.test(label) && /\s/.test(label)));
}

/** A selector that names the link as the next one cannot lead back from the last page, as one by place can. */
function candidatesFor(links: readonly Element[]): string[] {
  const declared = links.filter(({ attribs }) => /\bnext\b/.test(attribs.rel ?? ""));
  const isTiedToPage = (css: string) => /"[^"]*\d[^"]*"\]|[-_]\d+\b|:last-of-type$/.test(css);
  const others = links.flatMap((link) => {
    const selectors = selectorsForNextLink(link).filter((css) => !isTiedToPage(css));
    // A selector for the link `2` itself would end the listing on its second page, and only a number has a fixed neighbour.
    return selectors.filter((css) => css.includes(" + ") === (pageNumberOf(link) !== undefined));
  });
  const saysNext = (css: string) => /next|:contains/i.test(css);
  return [...declared.map(({ name }) => `${name}[rel~="next"]`), ...others.filter(saysNext), ...others];
}

/** Whether the page has a pager with links. */
export function showsPager(page: Page): boolean {
  const isNumberInPager = (link: Element) =>
    /^\W*\d[\d\s–-]*\W*$/.test(labelsOf(link)[0] ?? "") &&
    PAGER_WORD.test(nameWordsOf(ancestorsOf(link, PAGER_LEVELS)));
  return page.named("a").some((link) => leadsTo(link, page) !== undefined && isNumberInPager(link));
}

/** For a pager that no selector can follow: the parameter that counts the pages, if the link only sets that. */
export function pageParameterOf(
  page: Page,
  { url }: NextLink,
): { page_param: string; first_page?: number } | undefined {
  const here = new URL(page.url ?? url);
  const next = new URL(url);
  const [changed, ...others] = [...next.searchParams].filter(([name, value]) => here.searchParams.get(name) !== value);
  if (!changed || others.length > 0 || here.pathname !== next.pathname) return undefined;
  const [page_param, value] = changed;
  const present = here.searchParams.get(page_param);
  if (present !== null) return Number(value) === Number(present) + 1 ? { page_param } : undefined;
  if (value === "1") return { page_param, first_page: 0 };
  return value === "2" ? { page_param } : undefined;
}

/** The first selector that leads from each of the pages to its own next page, and from a last one to no new page. */
export function nextSelectorFor(pages: readonly { page: Page; next: NextLink | undefined }[]): string | undefined {
  const known = pages.map(({ page }) => urlKey(page.url ?? ""));
  const leadsOn = (css: string) =>
    pages.every(({ page, next }) => {
      const found = leadsTo(firstMatch(css, page), page);
      return found === next?.url || (next === undefined && known.includes(urlKey(found ?? "")));
    });
  return candidatesFor(pages[0]?.next?.links ?? []).find(leadsOn);
}
