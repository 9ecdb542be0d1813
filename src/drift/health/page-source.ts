// How a check or a repair gets its pages, in a form that a thread can use.
import type { Prober } from "../../crawl/prober.ts";
import type { Spider } from "../../spider/spider.ts";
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

/** The spider for such a prober: each visit comes with its page, whatever the spider keeps in a crawl. */
export function keepingPages(spider: Spider): Spider {
  const keeping = { KEEP_HTML: true, INCLUDE_HTML_IN_OUTPUT: false };
  const [definition, options] = spider.recipe;
  return {
    ...spider,
    settings: { ...spider.settings, ...keeping },
    // A thread that reads pages builds its own spider from the recipe.
    recipe: [definition, { ...options, settings: { ...options.settings, ...keeping } }],
  };
}
