// A page's or a sitemap's share of a map, cut down in the thread that reads it.
import { contentType, type Reply } from "../../net/reply.ts";
import { readSitemap } from "../sitemap.ts";
import { type SiteBounds, type SiteLinks, siteLinksAmong } from "./site-links.ts";
import { SiteMap } from "./site-map.ts";

/** It keeps one more than the limit, which shows that there are more. */
export function bestLinks({
  found,
  bounds,
}: {
  found: { url: string; text?: string }[];
  bounds: SiteBounds;
}): SiteLinks {
  const map = new SiteMap(bounds.limit + 1);
  map.add(siteLinksAmong(found, bounds));
  return { links: map.links, hasOtherFolders: map.hasOtherFolders };
}

/** What a sitemap, an index of sitemaps or a robots.txt lists. @throws PageError */
export function listedLinks({ reply, bounds }: { reply: Reply; bounds: SiteBounds }) {
  const { entries, breaksOff } = readSitemap(reply.body, contentType(reply.headers).charset, reply.url);
  const found = entries.filter(({ isSitemap }) => !isSitemap);
  const sitemaps = entries.filter(({ isSitemap }) => isSitemap).map(({ url }) => url);
  return { ...bestLinks({ found, bounds }), sitemaps, breaksOff };
}
