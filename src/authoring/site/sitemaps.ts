// Looks for a site's sitemaps and feeds, and reads a little of each.
import { PageError } from "../../core/errors.ts";
import { hasRelation } from "../../extract/metadata/meta-tags.ts";
import { readSitemap, type SitemapEntry } from "../../extract/sitemap.ts";
import type { Page } from "../../html/page.ts";
import { contentType } from "../../net/reply.ts";
import type { Explorer } from "./explorer.ts";

export interface Listed {
  /** The sitemap, index or feed. */
  url: string;
  /** Some of the site's pages that it lists. */
  pages: string[];
}

const MAX_DECLARED = 2;
const MAX_CHILDREN = 3;
const MAX_PAGES = 1500;
const NOT_CONTENT = /tax|tag|categor|author|user|image|video/i;

async function entriesOf(url: string, { prober }: Explorer): Promise<SitemapEntry[]> {
  try {
    const { reply } = await prober.read(url, "sitemap");
    return readSitemap(reply.body, contentType(reply.headers).charset, reply.url).entries;
  } catch (error) {
    if (error instanceof PageError) return [];
    throw error;
  }
}

const spread = <T>(all: T[], most: number) => all.filter((_, index) => index % Math.ceil(all.length / most) === 0);

async function listedBy(url: string, explorer: Explorer): Promise<Listed> {
  const entries = await entriesOf(url, explorer);
  const children = entries.filter(({ isSitemap }) => isSitemap).map((entry) => entry.url);
  const likely = children.filter((child) => !NOT_CONTENT.test(new URL(child).pathname));
  const read = [entries];
  for (const child of spread(likely.length > 0 ? likely : children, MAX_CHILDREN))
    read.push(await entriesOf(child, explorer));
  return {
    url,
    pages: spread(
      read.flat().filter(({ isSitemap }) => !isSitemap),
      MAX_PAGES,
    ).flatMap((entry) => explorer.own(entry.url) ?? []),
  };
}

/** `folder` is the URL that the crawl keeps under. */
export async function findSitemaps(start: Page, folder: string, explorer: Explorer): Promise<Listed[]> {
  const declared = (await entriesOf(new URL("/robots.txt", folder).href, explorer))
    .filter(({ isSitemap }) => isSitemap)
    .map(({ url }) => url);
  const linked = (test: (attribs: Record<string, string>) => boolean) =>
    start.named("link").flatMap(({ attribs }) => (test(attribs) && start.resolve(attribs.href)) || []);
  const feeds = linked(
    (attribs) =>
      hasRelation({ attribs }, "alternate") &&
      /rss|atom|feed\+json/.test(attribs.type ?? "") &&
      !/comment/i.test(`${attribs.title} ${attribs.href}`),
  );
  const sitemaps = [...declared, ...linked((attribs) => hasRelation({ attribs }, "sitemap"))];
  const found: Listed[] = [];
  for (const url of new Set([
    ...(sitemaps.length > 0 ? sitemaps.slice(0, MAX_DECLARED) : [`${folder}sitemap.xml`]),
    ...feeds.slice(0, 1),
  ]))
    found.push(await listedBy(url, explorer));
  return found.filter(({ pages }) => pages.length > 0);
}
