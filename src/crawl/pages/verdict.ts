// What a page gives the callback that it was sent to: an item, rows, a reason for neither, or a request for I/O first.

import type { Article, Attempt, JsonObject } from "../../core/article.ts";
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import type { ItemValues, RowItem } from "../../core/item.ts";
import { type LeftOut, leftOutOf } from "../../core/left-out.ts";
import type { Outcome, Reason } from "../../core/outcomes.ts";
import { isPluginFailure } from "../../core/plugin-calls.ts";
import { type Need, pluginFailureIn, type RenderedPage, shownPage, whyNoArticle } from "../../extract/chain.ts";
import { type AjaxCall, type AjaxReplies, ajaxCallsOf } from "../../extract/fields/ajax.ts";
import { articleItem } from "../../extract/fields/article-fields.ts";
import { type CallbackInput, iterateRows, runCallback } from "../../extract/fields/callback.ts";
import { readRows } from "../../extract/fields/rows.ts";
import { runChainOnPages } from "../../extract/later-pages.ts";
import { measureLeftOut, selectionOfText } from "../../extract/left-out.ts";
import { isListing } from "../../extract/listing.ts";
import type { ModelAnswer } from "../../extract/readerlm/answer.ts";
import { passwordFields } from "../../extract/walls/password.ts";
import { wallOf } from "../../extract/walls/wall.ts";
import { Page } from "../../html/page.ts";
import { without } from "../../html/without.ts";
import { fieldsMakeItem } from "../../spider/checks.ts";
import { itemUrl } from "../../spider/identity.ts";
import type { Callback } from "../../spider/schema.ts";
import type { Spider } from "../../spider/spider.ts";

/** What earlier readings of the page asked for, and how far the chain had come. */
export interface Resumption {
  attempts?: Attempt[] | undefined;
  answer?: ModelAnswer | undefined;
  replies?: AjaxReplies | undefined;
  /** The pages on which an article goes on. */
  laterPages?: { url: string; html: string }[] | undefined;
}

/** What must be fetched before the page is read again: a rendering, a model's answer, AJAX replies, or later pages. */
export type IoRequest = (
  | { next: "render"; needsSelector: boolean }
  | { next: "ask"; prompt: string }
  | { next: "call"; calls: AjaxCall[] }
  | { next: "read on"; url: string }
) & { attempts?: Attempt[] };

export interface PageVerdict {
  outcome: Outcome;
  reason?: Reason | undefined;
  item?: ItemValues | undefined;
  /**
   * In the place of `item`, from a callback with `rows`. Two of them may have the same key.
   * A `reason` beside them says that other rows of the page gave no item.
   */
  rowItems?: RowItem[] | undefined;
  /** Only for an article. */
  leftOut?: LeftOut | undefined;
  attempts?: Attempt[] | undefined;
  asksForPassword?: boolean | undefined;
  /** The pages that a listing's rows lead to. */
  rows?: { url: string; row: JsonObject; callback: string }[];
}

/** A page as it was fetched and rendered, with what has been learned of it so far. */
export interface ParsedPage extends Resumption {
  url: string;
  fetched: Page;
  rendered: RenderedPage | undefined;
  /** It has not been rendered, and the spider allows that. */
  mayRender: boolean;
  /** Where the article goes on. */
  nextUrl: string | undefined;
  /** The fields of the listing's row that led here. */
  row: JsonObject | undefined;
}

const LISTING: PageVerdict = {
  outcome: "followed",
  reason: { code: "listing", message: "it is mainly a list of links" },
};

/** An application's shell may still carry its data, so it is the one wall that does not rule out an item. */
const rulesOutItem = (wall: Reason | undefined) => wall !== undefined && wall.code !== "app_shell";

/** Running a bot check's script would be an attempt to get past it. */
export const mayRenderPast = (wall: Reason | undefined) => wall?.code !== "bot_check";

/** `FIELDS` may have put another text in the place of the article's. */
function measured(item: ItemValues, article: Article | null, page: Page): Pick<PageVerdict, "item" | "leftOut"> {
  if (!article || item.content === null) return { item };
  if (item.content === article.content) return { item, leftOut: leftOutOf(article) };
  const leftOut = measureLeftOut(page, selectionOfText(item.content));
  return { item: leftOutOf(item) ? { ...item, metadata: { ...item.metadata, left_out: leftOut } } : item, leftOut };
}

function requestFor(need: Need, attempts: Attempt[]): IoRequest {
  if (need.kind === "answer") return { next: "ask", prompt: need.prompt, attempts };
  return { next: "render", needsSelector: true, attempts };
}

function verdictWithoutArticle(attempts: Attempt[], parsed: ParsedPage, input: CallbackInput, spider: Spider) {
  const { settings } = spider;
  const rejected = (reason: Reason): PageVerdict => ({ outcome: "rejected", reason, attempts });
  if (!fieldsMakeItem(settings) || rulesOutItem(wallOf(input.page, settings))) return rejected(whyNoArticle(attempts));
  const item = articleItem(null, input, spider);
  if (item) return { outcome: "stored", attempts, item } satisfies PageVerdict;
  return rejected(parsed.rendered?.failure ?? { code: "no_match", message: "no directive of FIELDS matched" });
}

function articleVerdict(parsed: ParsedPage, input: CallbackInput, spider: Spider): PageVerdict | IoRequest {
  const { settings } = spider;
  const { laterPages, nextUrl } = parsed;
  if (settings.SKIP_LISTINGS && isListing(input.page)) return LISTING;
  if (nextUrl !== undefined && !laterPages)
    return { next: "read on", url: nextUrl, ...(parsed.attempts && { attempts: parsed.attempts }) };
  // A kept page may have later pages from a time when the spider still joined them.
  const joined = settings.NEXT_PAGE_SELECTOR ? (laterPages ?? []) : [];
  const later = joined.map(({ html, url }) => new Page(html, url));
  const { article, attempts, need } = runChainOnPages(parsed, later, settings);
  if (need) return requestFor(need, attempts);
  const pluginFailure = pluginFailureIn(attempts);
  if (pluginFailure) return { outcome: "failed", reason: pluginFailure, attempts };
  const item = article && articleItem(article, input, spider);
  if (!item) return verdictWithoutArticle(attempts, parsed, input, spider);
  return { outcome: "stored", attempts, ...measured(item, article, input.page) };
}

function linkedRows({ page, row: outer }: CallbackInput, callback: Callback): NonNullable<PageVerdict["rows"]> {
  return iterateRows(page, callback).map(({ url, row }) => ({
    url,
    row: { ...outer, ...row },
    callback: callback.iterate?.follow.callback as string,
  }));
}

function rowsVerdict(
  { mayRender, rendered }: ParsedPage,
  input: CallbackInput,
  name: string,
  callback: Callback,
  { settings }: Spider,
): PageVerdict | IoRequest {
  const { rowItems, reason } = readRows(name, callback, input);
  if (reason?.code === "too_many_rows") return { outcome: "rejected", reason };
  const hasItems = rowItems.length > 0;
  const wall = hasItems ? undefined : wallOf(input.page, settings);
  const mayShowMore = !hasItems || settings.INFINITE_SCROLL;
  if (mayRender && mayShowMore && mayRenderPast(wall)) return { next: "render", needsSelector: !hasItems };
  const rows = linkedRows(input, callback);
  if (hasItems) return { outcome: "stored", reason, rowItems, rows };
  return { outcome: "rejected", reason: rendered?.failure ?? wall ?? reason, rows };
}

function iterateVerdict(
  { mayRender, rendered }: ParsedPage,
  input: CallbackInput,
  name: string,
  callback: Callback,
  { settings }: Spider,
): PageVerdict | IoRequest {
  const { page } = input;
  const rows = linkedRows(input, callback);
  const wall = rows.length === 0 ? wallOf(page, settings) : undefined;
  const mayShowMore = rows.length === 0 || settings.INFINITE_SCROLL;
  if (mayRender && mayShowMore && mayRenderPast(wall)) return { next: "render", needsSelector: false };
  if (rows.length > 0) return { outcome: "followed", rows };
  return {
    outcome: "followed",
    reason: rendered?.failure ?? wall ?? { code: "no_match", message: `no row of ${name} has a link` },
  };
}

function callbackVerdict(
  { mayRender, rendered, replies }: ParsedPage,
  input: CallbackInput,
  name: string,
  callback: Callback,
  { settings }: Spider,
): PageVerdict | IoRequest {
  const calls = replies ? [] : ajaxCallsOf(input.page, callback.extract);
  if (calls.length > 0) return { next: "call", calls };
  const { item, everyFieldMatched } = runCallback(name, callback, { ...input, replies });
  if (settings.SKIP_LISTINGS && !everyFieldMatched && isListing(input.page)) return LISTING;
  // A wall's headline would pass for a product's name.
  const wall = everyFieldMatched ? undefined : wallOf(input.page, settings);
  if (item && !rulesOutItem(wall)) return { outcome: "stored", item };
  if (mayRender && mayRenderPast(wall)) return { next: "render", needsSelector: true };
  return {
    outcome: "rejected",
    reason: rendered?.failure ?? wall ?? { code: "no_match", message: `no selector of ${name} matched` },
  };
}

function verdictOfCallback(parsed: ParsedPage, name: string, spider: Spider): PageVerdict | IoRequest {
  const { settings } = spider;
  const shown = shownPage(parsed);
  const input = {
    page: without(shown, settings.REMOVE_SELECTORS),
    url: itemUrl(parsed.url, settings),
    row: parsed.row,
  };
  const callback = name === ARTICLE_CALLBACK ? undefined : spider.callbacks[name];
  if (callback?.rows) return rowsVerdict(parsed, input, name, callback, spider);
  if (callback?.iterate) return iterateVerdict(parsed, input, name, callback, spider);
  const verdict = callback
    ? callbackVerdict(parsed, input, name, callback, spider)
    : articleVerdict(parsed, input, spider);
  const asksForPassword = settings.REJECT_WALLS && "item" in verdict && passwordFields(shown).length > 0;
  return asksForPassword ? { ...verdict, asksForPassword } : verdict;
}

/** A plugin's failure is a verdict too, so that the page's links are still followed. */
export function verdictOn(parsed: ParsedPage, name: string, spider: Spider): PageVerdict | IoRequest {
  try {
    return verdictOfCallback(parsed, name, spider);
  } catch (error) {
    if (!isPluginFailure(error)) throw error;
    return { outcome: "failed", reason: error.reason };
  }
}
