// Which callback reads a page, and the rule that sends it to another.
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import { escapeRegex } from "../../crawl/advice.ts";
import { callbackFor, isCallback } from "../../crawl/pages/replay.ts";
import { callbackNamed } from "../../spider/callbacks.ts";
import { pageKey } from "../../spider/identity.ts";
import { Router, whyOutOfBounds } from "../../spider/routing.ts";
import type { NumberedRule, Spider } from "../../spider/spider.ts";
import { unpackSnapshot } from "../../store/snapshot.ts";
import type { DefinitionEdit } from "./definition-edit.ts";
import { refusal } from "./pick.ts";
import type { Sample } from "./sample.ts";

const MAX_PRIORITY = 1000;

export function isStartPage(url: string, { startUrls, settings }: Spider): boolean {
  const key = pageKey(url, settings);
  return !settings.USE_SITEMAP && startUrls.some((start) => pageKey(start, settings) === key);
}

/** The callback of a kept page that a row, a listing or a template led to. No rule can change it. */
export function callbackWithoutRule({ snapshot }: Sample, spider: Spider): string | undefined {
  const name = unpackSnapshot(snapshot).extras?.callback;
  return isCallback(name, spider) ? name : undefined;
}

/** Where a link to the page stands is not known, so any rule with a callback is taken to see it. */
const maySee = ({ callback, restrict_css, restrict_xpaths }: NumberedRule) =>
  callback !== undefined || restrict_css.length + restrict_xpaths.length === 0;

function callbackOfUnkeptPage({ url, whole }: Sample, spider: Spider, router: Router): string | undefined {
  const byRule = router.routeLink(url, maySee).route?.callback;
  if (byRule) return byRule;
  const listing = Object.values(spider.callbacks).find(({ iterate }) => iterate)?.iterate;
  const isListing = listing?.selector !== undefined && listing.selector.select(whole.document, 1).length > 0;
  if (listing && !isListing) return listing.follow.callback;
  return spider.rules.length === 0 ? spider.defaultCallback : undefined;
}

/** Undefined if the spider stores nothing of such a page. */
export function callbackOfPage(sample: Sample, spider: Spider): string | undefined {
  const { url, rule, isKept } = sample;
  const router = new Router(spider);
  const withoutRule = callbackWithoutRule(sample, spider);
  if (withoutRule) return withoutRule;
  if (isStartPage(url, spider)) return router.routeStart(url).callback ?? undefined;
  if (!isKept) return callbackOfUnkeptPage(sample, spider, router);
  const earlier = spider.rules.find(({ index }) => index === rule)?.callback ?? spider.defaultCallback;
  const callback = callbackFor(url, rule, earlier, spider, router);
  return typeof callback === "string" ? callback : undefined;
}

/** The callback that a pick on a page without one goes to: the first that makes one item of a page. */
export function usualCallbackOf(spider: Spider): string {
  const givesOneItem = (name: string) => {
    const callback = callbackNamed(name, spider);
    return !callback?.rows && !callback?.iterate;
  };
  return spider.rules.flatMap(({ callback }) => callback ?? []).find(givesOneItem) ?? ARTICLE_CALLBACK;
}

/** A spider without rules sends pages to its default callback, which stops once it has one. This rule goes on with that. */
function keepDefaultRoute(edit: DefinitionEdit, { rules, defaultCallback: callback, settings }: Spider): void {
  const followsEveryLink = rules[0]?.index === null;
  if (rules.length === 0) edit.set(["rules"], [{ callback, tags: [], follow: false }]);
  if (!followsEveryLink) return;
  edit.set(["rules"], [{ callback }]);
  edit.set(edit.setting("SKIP_LISTINGS"), settings.SKIP_LISTINGS);
}

/** It is put last with the highest priority, so that the other rules keep the numbers by which kept pages name them. */
function addRule(edit: DefinitionEdit, spider: Spider, url: string, callback: string): void {
  const highest = Math.max(0, ...spider.rules.map(({ priority }) => priority));
  const follow = new Router(spider).routeLink(url, maySee).route?.follow ?? false;
  const rule = { allow: [`^${escapeRegex(url)}$`], callback, follow, priority: Math.min(highest + 1, MAX_PRIORITY) };
  const rules = edit.list(["rules"]);
  edit.set(["rules"], highest < MAX_PRIORITY ? [...rules, rule] : [rule, ...rules]);
}

/** Sends this one page to the callback, and no other. `isReached` says that a crawl has met a link to it. */
export function routePage(edit: DefinitionEdit, spider: Spider, url: string, callback: string, isReached: boolean) {
  const outOfBounds = whyOutOfBounds(spider, new URL(url));
  if (outOfBounds && spider.startUrls.length > 0)
    throw refusal(`the spider cannot crawl this page, since ${outOfBounds.message}`, "Make a new spider for it.");
  const isStart = isStartPage(url, spider);
  const isLinked = isReached && spider.rules.length > 0;
  const startUrls = edit.list<string>(["start_urls"]);
  const mayStartHere = startUrls.length > 0 && !spider.settings.USE_SITEMAP;
  if (!isStart && !isLinked && mayStartHere) edit.set(["start_urls"], [...startUrls, url]);
  const { GENERATED_URLS, PAGINATED_LISTINGS } = spider.settings;
  const waysIn = [spider.startUrls, spider.rules, GENERATED_URLS, PAGINATED_LISTINGS].flat();
  const isOnlyPage = isStart && waysIn.length === 1;
  // The only callback with rows takes the start pages by itself.
  if (isOnlyPage && Object.keys(spider.callbacks).length === 0) return;
  keepDefaultRoute(edit, spider);
  addRule(edit, spider, url, callback);
}
