// What a page gives the callback that it was sent to.

import type { Article, Attempt, JsonObject } from "../core/article.ts";
import { ARTICLE_CALLBACK } from "../core/extractor-names.ts";
import type { ItemValues } from "../core/item.ts";
import { type LeftOut, leftOutOf } from "../core/left-out.ts";
import type { Outcome, Reason } from "../core/outcomes.ts";
import { type Rendered, whyNoArticle } from "../extract/chain.ts";
import { type AjaxCall, type AjaxReplies, ajaxCallsOf } from "../extract/fields/ajax.ts";
import { articleItem } from "../extract/fields/article-fields.ts";
import { type CallbackInput, iterateRows, runCallback } from "../extract/fields/callback.ts";
import { runChainOnPages } from "../extract/later-pages.ts";
import { measureLeftOut, selectionOfText } from "../extract/left-out.ts";
import { isListing } from "../extract/listing.ts";
import type { ModelAnswer } from "../extract/readerlm/answer.ts";
import { passwordFields } from "../extract/walls/password.ts";
import { wallOf } from "../extract/walls/wall.ts";
import { Page } from "../html/page.ts";
import { without } from "../html/without.ts";
import { fieldsMakeItem } from "../spider/checks.ts";
import { itemUrl } from "../spider/identity.ts";
import type { Callback } from "../spider/schema.ts";
import type { Spider } from "../spider/spider.ts";
import type { LaterPage } from "./later-pages.ts";

/** What an earlier call asked for, and how far it had come. */
export interface Resumption {
  attempts?: Attempt[] | undefined;
  answer?: ModelAnswer | undefined;
  replies?: AjaxReplies | undefined;
  laterPages?: LaterPage[] | undefined;
}

export type IoRequest = (
  | { next: "render"; needsSelector: boolean }
  | { next: "ask"; prompt: string }
  | { next: "call"; calls: AjaxCall[] }
  | { next: "read on"; url: string }
) & { attempts?: Attempt[] };

export interface Verdict {
  outcome: Outcome;
  reason?: Reason | undefined;
  item?: ItemValues | undefined;
  /** Only for an article. */
  leftOut?: LeftOut | undefined;
  attempts?: Attempt[] | undefined;
  asksForPassword?: boolean | undefined;
  /** The pages that a listing's rows lead to. */
  rows?: { url: string; row: JsonObject; callback: string }[];
}

interface Sighted extends Resumption {
  url: string;
  fetched: Page;
  rendered: Rendered | undefined;
  mayRender: boolean;
  /** Where the article goes on. */
  nextUrl: string | undefined;
  row: JsonObject | undefined;
}

const LISTING: Verdict = { outcome: "followed", reason: { code: "listing", message: "it is mainly a list of links" } };
const RENDER = { next: "render", needsSelector: true } as const;

/** `FIELDS` may have put another text in the place of the article's. */
function measured(item: ItemValues, article: Article, page: Page): Pick<Verdict, "item" | "leftOut"> {
  if (item.content === null) return { item };
  if (item.content === article.content) return { item, leftOut: leftOutOf(article) };
  const leftOut = measureLeftOut(page, selectionOfText(item.content));
  return { item: leftOutOf(item) ? { ...item, metadata: { ...item.metadata, left_out: leftOut } } : item, leftOut };
}

function articleVerdict(sighted: Sighted, input: CallbackInput, spider: Spider): Verdict | IoRequest {
  if (spider.settings.SKIP_LISTINGS && isListing(input.page)) return LISTING;
  const { laterPages, nextUrl } = sighted;
  if (nextUrl !== undefined && !laterPages)
    return { next: "read on", url: nextUrl, ...(sighted.attempts && { attempts: sighted.attempts }) };
  const later = (spider.settings.NEXT_PAGE_SELECTOR ? (laterPages ?? []) : []).map(
    ({ html, url }) => new Page(html, url),
  );
  const { article, attempts, need } = runChainOnPages(sighted, later, spider.settings);
  if (need) return need.kind === "answer" ? { next: "ask", prompt: need.prompt, attempts } : { ...RENDER, attempts };
  const isWall = !article && (wallOf(input.page, spider.settings)?.code ?? "app_shell") !== "app_shell";
  const item = isWall ? undefined : articleItem(article, input, spider);
  if (item) return { outcome: "stored", attempts, ...(article ? measured(item, article, input.page) : { item }) };
  const unmatched: Reason = { code: "no_match", message: "no directive of FIELDS matched" };
  return {
    outcome: "rejected",
    reason:
      !isWall && fieldsMakeItem(spider.settings) ? (sighted.rendered?.failure ?? unmatched) : whyNoArticle(attempts),
    attempts,
  };
}

function iterateVerdict(
  { mayRender, rendered }: Sighted,
  { page, row: outer }: CallbackInput,
  name: string,
  callback: Callback,
  spider: Spider,
): Verdict | IoRequest {
  const rows = iterateRows(page, callback).map(({ url, row }) => ({
    url,
    row: { ...outer, ...row },
    callback: callback.iterate?.follow.callback as string,
  }));
  const wall = rows.length === 0 ? wallOf(page, spider.settings) : undefined;
  if (mayRender && wall?.code !== "bot_check" && (rows.length === 0 || spider.settings.INFINITE_SCROLL))
    return { ...RENDER, needsSelector: false };
  if (rows.length > 0) return { outcome: "followed", rows };
  return {
    outcome: "followed",
    reason: rendered?.failure ?? wall ?? { code: "no_match", message: `no row of ${name} has a link` },
  };
}

function callbackVerdict(
  { mayRender, rendered, replies }: Sighted,
  input: CallbackInput,
  name: string,
  callback: Callback,
  spider: Spider,
): Verdict | IoRequest {
  const calls = replies ? [] : ajaxCallsOf(input.page, callback.extract);
  if (calls.length > 0) return { next: "call", calls };
  const { item, everyFieldMatched } = runCallback(name, callback, { ...input, replies });
  if (spider.settings.SKIP_LISTINGS && !everyFieldMatched && isListing(input.page)) return LISTING;
  // A wall's headline would pass for a product's name.
  const wall = everyFieldMatched ? undefined : wallOf(input.page, spider.settings);
  if (item && (!wall || wall.code === "app_shell")) return { outcome: "stored", item };
  if (mayRender && wall?.code !== "bot_check") return RENDER;
  return {
    outcome: "rejected",
    reason: rendered?.failure ?? wall ?? { code: "no_match", message: `no selector of ${name} matched` },
  };
}

export function verdictOn(sighted: Sighted, name: string, spider: Spider): Verdict | IoRequest {
  const { fetched, rendered, row } = sighted;
  // Selectors read the rendered page, unless its wait failed.
  const shown = (!rendered?.failure && rendered?.page) || fetched;
  const input = {
    page: without(shown, spider.settings.REMOVE_SELECTORS),
    url: itemUrl(sighted.url, spider.settings),
    row,
  };
  const callback = name === ARTICLE_CALLBACK ? undefined : spider.callbacks[name];
  if (callback?.iterate) return iterateVerdict(sighted, input, name, callback, spider);
  const verdict = callback
    ? callbackVerdict(sighted, input, name, callback, spider)
    : articleVerdict(sighted, input, spider);
  const asksForPassword = spider.settings.REJECT_WALLS && "item" in verdict && passwordFields(shown).length > 0;
  return asksForPassword ? { ...verdict, asksForPassword } : verdict;
}
