// What today's spider makes of a waiting request, which an older version of it may have queued.
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import type { Reason } from "../../core/outcomes.ts";
import { keepingFeed, type LinkVerdict, type Route, type Router, whyOutOfBounds } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { QueuedRequest } from "../../store/frontier.ts";
import { callbackFor } from "./replay.ts";

export function whyTooDeep({ settings: { DEPTH_LIMIT } }: Spider, depth: number): Reason | undefined {
  if (DEPTH_LIMIT === 0 || depth <= DEPTH_LIMIT) return undefined;
  return { code: "depth", message: `it is deeper than DEPTH_LIMIT ${DEPTH_LIMIT}` };
}

/** A revisit has no depth of its own. A request without `extra` is a link, whose bounds the router checks. */
function whyPastLimits(spider: Spider, { url, depth, extra }: QueuedRequest): Reason | undefined {
  const tooDeep = extra?.revisit ? undefined : whyTooDeep(spider, depth);
  return tooDeep ?? (extra && whyOutOfBounds(spider, new URL(url)));
}

/** Whether a listing, a row or a template chose its callback, and not a rule. */
function bypassesRules({ extra }: Route): boolean {
  return extra?.source !== undefined && extra.source !== "sitemap";
}

/** A revisit's URL may be a redirect's target, which no rule need accept. */
function rerouteRevisit(url: string, route: Route, spider: Spider, router: Router): LinkVerdict {
  if (bypassesRules(route)) return { route };
  const today = callbackFor(url, route.rule, route.callback ?? undefined, spider, router);
  return typeof today === "string" ? { route: { ...route, callback: today } } : { refusal: today };
}

/** Whether the spider still has the setting or the callback that the request was made for. */
function isStillWanted(route: Route, { settings, callbacks }: Spider): boolean {
  const { extra, callback } = route;
  if (extra?.kind === "sitemap") return settings.USE_SITEMAP || settings.SITEMAP_URLS.length > 0;
  if (extra?.listing) return extra.listing.index < settings.PAGINATED_LISTINGS.length;
  return bypassesRules(route) && (callback === ARTICLE_CALLBACK || Object.hasOwn(callbacks, callback ?? ""));
}

export function currentRoute(spider: Spider, router: Router, request: QueuedRequest): LinkVerdict {
  const { url, rule, callback, follow, extra } = request;
  const route = { rule, callback, follow, extra };
  if (extra?.kind === "pdf_link") return { route };
  const refusal = whyPastLimits(spider, request);
  if (refusal) return { refusal };
  if (!request.isStale) return { route };
  if (extra?.revisit) return rerouteRevisit(url, route, spider, router);
  if (extra?.source === "sitemap" && spider.settings.USE_SITEMAP)
    return keepingFeed(router.routeEntry(url), extra.feed);
  if (isStillWanted(route, spider)) return { route };
  const asLink = router.routeLink(url, () => true);
  return keepingFeed(asLink, extra?.feed);
}
