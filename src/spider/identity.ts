// Which parts of a URL make it a page of its own, for one spider.
import { cleanUrl, urlKey, withoutFragment } from "../core/urls.ts";
import type { Settings } from "./settings.ts";

type Identity = Pick<Settings, "HASH_ROUTES" | "IGNORE_QUERY_PARAMS">;

/** `#/guide` or `#!/guide`, in an application that routes by fragment. `#/` is the page without one. */
export function hashRouteOf(url: string): string {
  return /#(?:!?\/[^#]+|![^#/][^#]*)/.exec(url)?.[0] ?? "";
}

function routeOf(url: string, { HASH_ROUTES, IGNORE_QUERY_PARAMS }: Identity): string {
  const route = HASH_ROUTES ? hashRouteOf(url) : "";
  return route && hashRouteOf(`#${cleanUrl(route.slice(1), IGNORE_QUERY_PARAMS)}`);
}

/** What to request. */
export const pageAddress = (url: string, settings: Identity) => withoutFragment(url) + routeOf(url, settings);

/** What an item is stored under. */
export const itemUrl = (url: string, settings: Identity) =>
  cleanUrl(url, settings.IGNORE_QUERY_PARAMS) + routeOf(url, settings);

/** The same for all spellings of one page. */
export const pageKey = (url: string, settings: Identity) =>
  urlKey(url, settings.IGNORE_QUERY_PARAMS) + routeOf(url, settings);
