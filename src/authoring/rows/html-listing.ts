// Learns a listing from its first page, and checks what it has learned on the second.
import type { Element } from "domhandler";
import { PageError, ScrapaiError } from "../../core/errors.ts";
import { withinPageTime } from "../../core/time-limit.ts";
import { mayRenderPast } from "../../crawl/pages/verdict-kinds.ts";
import { declaredLanguage } from "../../extract/metadata/markup/meta-tags.ts";
import { wallOf } from "../../extract/walls/wall.ts";
import type { Rendered } from "../../render/tab.ts";
import { type ChosenList, chooseList, sameListOn } from "../../selectors/rows/choose-list.ts";
import { textOf } from "../../selectors/rows/columns/column.ts";
import { columnsOf } from "../../selectors/rows/columns/columns.ts";
import { rowsMatching, selectorForRows } from "../../selectors/rows/row-selector.ts";

import type { SpiderBrief } from "../brief.ts";

import { showsAll } from "./examples.ts";
import { type Listing, type ListingNext, type ListingSite, MAX_OTHER_LISTS, MAX_SHOWN_CHARS } from "./listing.ts";
import { afterRefreshes, type ShownPage, shownPageOf } from "./listing-reader.ts";
import { moreButtonOf, type NextLink, nextLinkOf, nextSelectorFor, pageParameterOf, showsPager } from "./next-link.ts";

interface FirstPage extends ShownPage {
  list: ChosenList;
}

interface PageWithRows extends ShownPage {
  rows: Element[];
  next: NextLink | undefined;
}

/** A list that is less sure than this may only be what a page shows until its scripts have fetched the real one. */
const SURE_WITHOUT_SCRIPTS = 0.7;
/** A browser is slow, so its list must be this much better. */
const MIN_RENDERING_GAIN = 1.5;
const ENDS_IN_NUMBER = /\d(?:\.\w+|\/)?$/;

function listOn({ page }: ShownPage, { examples }: SpiderBrief): ChosenList | undefined {
  return withinPageTime(() => chooseList(page, examples.length > 0 ? (rows) => showsAll(rows, examples) : undefined));
}

function noRows({ url, examples, optionNames }: SpiderBrief, cause: string | undefined): ScrapaiError {
  const values = examples.map(({ value }) => `"${value}"`).join(" and ");
  const [problem, fix] =
    examples.length > 0
      ? [`no list on the page shows ${values}`, `Copy each ${optionNames.example} from the rows of one list.`]
      : [
          "the page has no table or list of like things, apart from menus",
          `Give a page that shows the rows, point to one with ${optionNames.example}, or leave out ${optionNames.rows} for articles.`,
        ];
  return new ScrapaiError("no_rows", `${url}: ${problem}${cause ? ` (${cause})` : ""}. ${fix}`);
}

async function firstPageOf(answer: Rendered, site: ListingSite, warnings: string[]): Promise<FirstPage> {
  const { brief, settings, reader } = site;
  const plain = await afterRefreshes(answer, reader, settings);
  const list = listOn(plain, brief);
  if (list && list.confidence >= SURE_WITHOUT_SCRIPTS) return { ...plain, list };
  const wall = withinPageTime(() => wallOf(plain.page, settings));
  const mayRender = !plain.isRendered && plain.page.named("script").length > 0 && mayRenderPast(wall);
  const rendered = mayRender ? shownPageOf(await reader.render(plain.reply), settings) : undefined;
  const renderedList = rendered?.isRendered ? listOn(rendered, brief) : undefined;
  if (rendered && renderedList && renderedList.score > (list?.score ?? 0) * MIN_RENDERING_GAIN)
    return { ...rendered, list: renderedList };
  const fault = rendered?.browserFault?.message;
  // An empty shell explains nothing once its scripts have run.
  const explains = wall?.code !== "app_shell" || !rendered?.isRendered;
  if (!list) throw noRows(brief, fault ?? (explains ? wall?.message : undefined));
  if (fault) warnings.push(`The page's scripts may show another list, but they could not be run: ${fault}.`);
  return { ...plain, list };
}

/** The page that the link leads to, or why it cannot be had. */
async function secondPageOf(
  first: FirstPage,
  url: string,
  { reader, settings }: ListingSite,
): Promise<PageWithRows | PageError> {
  try {
    const shown = await afterRefreshes(
      await reader.read(url, first.isRendered ? "rendered page" : "page"),
      reader,
      settings,
    );
    return withinPageTime(() => {
      const rows = sameListOn(shown.page, first.list);
      return { ...shown, rows, next: nextLinkOf(shown.page, rows) };
    });
  } catch (error) {
    if (error instanceof PageError) return error;
    throw error;
  }
}

function hasNewRows(second: PageWithRows, first: PageWithRows): boolean {
  const known = new Set(first.rows.map(textOf));
  return second.rows.some((row) => !known.has(textOf(row)));
}

/** The page's heading without the numbers and the single letters that tell a listing's pages apart. */
function subjectOf({ page }: ShownPage): string {
  const heading = page.named("h1")[0] ?? page.named("title")[0];
  return ((heading && textOf(heading).match(/\p{L}{2,}/gu)) ?? []).join(" ");
}

/** A manual's "Next" leads to its next chapter, and from there through the whole manual. */
function isOtherDocument(url: string, second: ShownPage, first: ShownPage): boolean {
  const { pathname, search } = new URL(url);
  const mayCountPages = search !== "" || ENDS_IN_NUMBER.test(pathname);
  return !mayCountPages && !subjectOf(second).startsWith(subjectOf(first));
}

async function followNext(shown: FirstPage, site: ListingSite, warnings: string[]) {
  const { page, list } = shown;
  const first: PageWithRows = { ...shown, rows: list.rows, next: withinPageTime(() => nextLinkOf(page, list.rows)) };
  const onlyFirst = (warning?: string) => {
    if (warning) warnings.push(`Only this page is read: ${warning}`);
    return { pages: [first], next: undefined };
  };
  if (!first.next) {
    if (showsPager(page))
      return onlyFirst('its pager shows no next page. If there is one, add a "next" to the callback.');
    const button = moreButtonOf(page, list.rows);
    return onlyFirst(button && `"${button}" has no address to follow. Try PLAYWRIGHT_CLICK or INFINITE_SCROLL.`);
  }
  const { url } = first.next;
  const second = await secondPageOf(shown, url, site);
  const isUnread = second instanceof PageError;
  if (!isUnread && !hasNewRows(second, first))
    return onlyFirst(`the next one, ${url}, has no further rows of this kind.`);
  const pages = isUnread ? [first] : [first, second];
  const css = withinPageTime(() => nextSelectorFor(pages));
  const written = css === undefined ? pageParameterOf(page, first.next) : { css };
  if (written === undefined) return onlyFirst(`no selector finds the link to ${url}. Add a "next" to the callback.`);
  if (!isUnread && isOtherDocument(url, second, first))
    return onlyFirst(
      `the next one, ${url}, has another subject. To read on, add next: ${JSON.stringify(written)} to the callback.`,
    );
  if (isUnread) warnings.push(`Nothing was checked on the next page, ${url}: ${second.message}.`);
  const basis = isUnread ? `it leads to ${url}, which could not be read` : `it leads to ${url}, which has further rows`;
  const checked = isUnread ? 0 : pages.length;
  const next: ListingNext = { written, trial: { agreed: checked, checked }, basis };
  return { pages, next };
}

/** @throws ScrapaiError if the page has no rows */
export async function htmlListingOf(answer: Rendered, site: ListingSite): Promise<Listing> {
  const warnings: string[] = [];
  const first = await firstPageOf(answer, site, warnings);
  const { pages, next } = await followNext(first, site, warnings);
  return withinPageTime(() => {
    const selector = pages.length > 1 ? selectorForRows(pages) : first.list.css;
    const rows = pages.flatMap(({ page }) => rowsMatching(selector, page));
    const matched = new Set(rows);
    const missed = pages.flatMap((onPage) => onPage.rows).filter((row) => !matched.has(row));
    if (missed[0])
      warnings.push(
        `${selector} misses ${missed.length} rows, such as "${textOf(missed[0]).slice(0, MAX_SHOWN_CHARS)}".`,
      );
    const { columns, warnings: losses } = columnsOf(rows, declaredLanguage(first.page)?.toLowerCase());
    warnings.push(...losses);
    const otherLists = first.list.rivals.slice(0, MAX_OTHER_LISTS).map((rival) => ({
      selector: selectorForRows([{ page: first.page, rows: rival.rows }]),
      rows: rival.rows.length,
      first: textOf(rival.rows[0] as Element).slice(0, MAX_SHOWN_CHARS),
    }));
    const { confidence } = first.list;
    const jobs = pages.map(({ job }) => job);
    return {
      source: { selector },
      confidence,
      columns,
      next,
      pages: jobs,
      otherLists,
      needsBrowser: first.isRendered,
      warnings,
    };
  });
}
