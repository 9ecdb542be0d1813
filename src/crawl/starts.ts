// The requests that a crawl begins with.
import { expandUrls } from "../spider/discovery.ts";
import { pageAddress } from "../spider/identity.ts";
import { type Route, Router, SITEMAP_ROUTE } from "../spider/routing.ts";
import type { Spider } from "../spider/spider.ts";
import type { RunPlan } from "../store/frontier.ts";
import { listingRoute, targetOf } from "./pages/targets.ts";

export function startsOf(spider: Spider): RunPlan["starts"] {
  const router = new Router(spider);
  const { startUrls, settings } = spider;
  const routed = [
    ...startUrls.map((url) => ({ url, route: router.routeStart(pageAddress(url, settings)) })),
    ...settings.SITEMAP_URLS.map((url) => ({ url, route: SITEMAP_ROUTE })),
    ...settings.PAGINATED_LISTINGS.map(({ url }, index) => ({ url, route: listingRoute(index, 0) })),
  ];
  const starts = routed.map(({ url, route }) => ({ ...targetOf(spider, url), route }));
  // A URL that is named twice gets the later route.
  return [...new Map(starts.map((start) => [start.key, start])).values()];
}

export function* generatedStartsOf(spider: Spider): Generator<RunPlan["starts"][number]> {
  for (const generated of spider.settings.GENERATED_URLS) {
    const { follow, callback = spider.defaultCallback } = generated;
    for (const { url, form } of expandUrls(generated)) {
      const route: Route = {
        rule: null,
        callback: follow ? null : callback,
        follow,
        extra: { source: "template", form },
      };
      yield { ...targetOf(spider, url, route), route };
    }
  }
}
