// What a page gives the callback that it was sent to: an item, rows, a reason for neither, or a request for I/O first.

import type { Article, Attempt } from "../../core/article.ts";
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import type { ItemValues } from "../../core/item.ts";
import { leftOutOf } from "../../core/left-out.ts";
import type { Reason } from "../../core/outcomes.ts";
import { isPluginFailure } from "../../core/plugin-calls.ts";
import { type Need, pluginFailureIn, shownPage, whyNoArticle } from "../../extract/chain.ts";
import { ajaxCallsOf } from "../../extract/fields/ajax.ts";
import { articleItem } from "../../extract/fields/article-fields.ts";
import { type CallbackInput, runCallback } from "../../extract/fields/callback.ts";
import { whyPathIsLost } from "../../extract/fields/no-rows.ts";
import { runChainOnPages } from "../../extract/later-pages.ts";
import { measureLeftOut, selectionOfText } from "../../extract/left-out.ts";
import { isListing } from "../../extract/listing.ts";
import { passwordFields } from "../../extract/walls/password.ts";
import { wallOf } from "../../extract/walls/wall.ts";
import { Page } from "../../html/page.ts";
import { without } from "../../html/without.ts";
import { jsonOf } from "../../spider/callbacks.ts";
import { fieldsMakeItem } from "../../spider/checks.ts";
import { itemUrl } from "../../spider/identity.ts";
import type { Callback } from "../../spider/schema.ts";
import type { Spider } from "../../spider/spider.ts";
import { listingVerdict } from "./listing-verdict.ts";
import { type IoRequest, mayRenderPast, type PageVerdict, type ParsedPage, rulesOutItem } from "./verdict-kinds.ts";

const LISTING: PageVerdict = {
  outcome: "followed",
  reason: { code: "listing", message: "it is mainly a list of links" },
};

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
  const later = (laterPages ?? []).map(({ html, url }) => new Page(html, url));
  const { article, attempts, need } = runChainOnPages(parsed, later, settings);
  if (need) return requestFor(need, attempts);
  const pluginFailure = pluginFailureIn(attempts);
  if (pluginFailure) return { outcome: "failed", reason: pluginFailure, attempts };
  const item = article && articleItem(article, input, spider);
  if (!item) return verdictWithoutArticle(attempts, parsed, input, spider);
  return { outcome: "stored", attempts, ...measured(item, article, input.page) };
}

/** A path that leads nowhere says where it got lost. */
function noMatch(name: string, { extract }: Callback, input: CallbackInput): Reason {
  const [source] = Object.values(extract).flatMap((directive) => jsonOf(directive) ?? []);
  const loss = source && whyPathIsLost(source, input);
  return { code: "no_match", message: `no selector of ${name} matched${loss ? `: ${loss}` : ""}` };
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
    reason: rendered?.failure ?? wall ?? noMatch(name, callback, input),
  };
}

function verdictOfCallback(parsed: ParsedPage, name: string, spider: Spider): PageVerdict | IoRequest {
  const { settings } = spider;
  const shown = shownPage(parsed);
  const input = {
    page: without(shown, settings.REMOVE_SELECTORS),
    url: itemUrl(parsed.url, settings),
    json: parsed.jsonReply?.json,
    row: parsed.route.extra?.row,
  };
  const fault = parsed.jsonReply?.fault;
  if (fault) {
    const wall = wallOf(shown, settings);
    return { outcome: "rejected", reason: rulesOutItem(wall) ? wall : fault };
  }
  const callback = name === ARTICLE_CALLBACK ? undefined : spider.callbacks[name];
  const listing = callback?.rows ?? callback?.iterate;
  if (callback && listing) return listingVerdict({ parsed, input, name, callback, listing, spider });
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
