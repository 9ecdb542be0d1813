// How a check or a repair gets its pages, in a form that a thread can use.
import type { Prober } from "../../crawl/prober.ts";
import type { Settings } from "../../spider/settings.ts";
import { buildSpider, type Spider } from "../../spider/spider.ts";
import { isRecord } from "../../spider/values.ts";
import type { FoundLink } from "../../store/frontier.ts";

/** A sample needs no more of a sitemap, a listing or `GENERATED_URLS` than this. */
export const MAX_SAMPLED_LINKS = 2000;

/** A prober whose visits give only the first links that the spider follows, as an array. */
export type PageSource = Pick<Prober, "start" | "visit" | "read">;

function firstFollowed(links: Iterable<FoundLink>): FoundLink[] {
  const followed: FoundLink[] = [];
  for (const link of links) {
    if (link.route) followed.push(link);
    if (followed.length >= MAX_SAMPLED_LINKS) break;
  }
  return followed;
}

export function pageSourceOf(prober: Prober): PageSource {
  return {
    start: () => prober.start(),
    read: (url, kind) => prober.read(url, kind),
    async visit(...request) {
      const { url, result } = await prober.visit(...request);
      return { url, result: { ...result, links: firstFollowed(result.links ?? []) } };
    },
  };
}

/** The spider built again with these settings, wherever it had them from. `undefined` leaves one unset. */
function withSettings(spider: Spider, changes: Partial<Settings>): Spider {
  const { name, plugins, root } = spider;
  const [definition, options] = spider.recipe;
  const unchanged = (settings: unknown) => {
    const entries = Object.entries(isRecord(settings) ? settings : {});
    return Object.fromEntries(entries.filter(([written]) => !Object.hasOwn(changes, written.trim().toUpperCase())));
  };
  const defaults = unchanged(options.defaults);
  const settings = { ...unchanged(options.settings), ...changes };
  const changed = { ...definition, settings: unchanged(definition.settings) };
  return { ...buildSpider(changed, { ...options, defaults, settings, plugins, root }), name };
}

/** The spider for a check's prober: each visit comes with its page, whatever the spider keeps in a crawl. */
export const spiderForCheck = (spider: Spider) =>
  withSettings(spider, { KEEP_HTML: true, INCLUDE_HTML_IN_OUTPUT: false });

/** The same for a repair's prober. The wait selector may be among what has broken, and would then fail every page. */
export const spiderForRepair = (spider: Spider) =>
  withSettings(spider, { KEEP_HTML: true, PLAYWRIGHT_WAIT_SELECTOR: undefined });
