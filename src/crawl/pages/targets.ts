// How a request is named in the frontier.
import { pageAddress, pageKey } from "../../spider/identity.ts";
import type { Route } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { Target } from "../../store/frontier.ts";

/** Two POSTs to one URL are two pages. */
export function targetOf({ settings }: Spider, url: string, route?: Route): Target {
  const form = route?.extra?.form;
  return { url: pageAddress(url, settings), key: pageKey(url, settings) + (form === undefined ? "" : ` ${form}`) };
}

/** For one of `PAGINATED_LISTINGS`, of which so many pages have been read. */
export function listingRoute(index: number, pagesRead: number): Route {
  return { rule: null, callback: null, follow: true, extra: { kind: "listing", listing: { index, pagesRead } } };
}
