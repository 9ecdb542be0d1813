// Looks for a site's sitemaps and feeds, and reads a little of each.
import type { Element } from "domhandler";
import { hasRelation } from "../../extract/metadata/markup/meta-tags.ts";
import { readSitemap, type SitemapEntry } from "../../extract/sitemap.ts";
import type { Page } from "../../html/page.ts";
import { contentType } from "../../net/reply.ts";
import type { Explorer } from "./explorer.ts";
import { unlessPageFails } from "./site-reader.ts";

export interface SitemapListing {
  /** The sitemap, the index of sitemaps or the feed. */
  url: string;
  /** Some of the site's pages that it lists. */
  pages: string[];
}

const MAX_SITEMAPS = 2;
const MAX_FEEDS = 1;
const MAX_CHILDREN_OF_INDEX = 3;
const MAX_PAGES_OF_LISTING = 1500;
/** Matches the path of a sitemap that is unlikely to list content. */
const SITEMAP_OF_OTHER_THINGS = /tax|tag|categor|author|user|image|video/i;

/** None if it cannot be had. A robots.txt is read as the list of the sitemaps that it names. */
async function entriesOf(url: string, { reader }: Explorer): Promise<SitemapEntry[]> {
  const read = async () => {
    const { reply } = await reader.read(url, "sitemap");
    return readSitemap(reply.body, contentType(reply.headers).charset, reply.url).entries;
  };
  return (await unlessPageFails(read())) ?? [];
}

const sitemapsAmong = (entries: SitemapEntry[]) => entries.filter(({ isSitemap }) => isSitemap).map(({ url }) => url);

/** At most `most` entries, taken at even steps from the whole list. */
function evenlySpread<T>(all: T[], most: number): T[] {
  const step = Math.ceil(all.length / most);
  return all.filter((_, index) => index % step === 0);
}

async function listingOf(url: string, explorer: Explorer): Promise<SitemapListing> {
  let entries = await entriesOf(url, explorer);
  const children = sitemapsAmong(entries);
  const likely = children.filter((child) => !SITEMAP_OF_OTHER_THINGS.test(new URL(child).pathname));
  for (const child of evenlySpread(likely.length > 0 ? likely : children, MAX_CHILDREN_OF_INDEX))
    entries = entries.concat(await entriesOf(child, explorer));
  const pages = entries.filter(({ isSitemap }) => !isSitemap);
  return { url, pages: evenlySpread(pages, MAX_PAGES_OF_LISTING).flatMap((page) => explorer.ownUrl(page.url) ?? []) };
}

function isFeedOfPosts(link: Element): boolean {
  const { type = "", title, href } = link.attribs;
  return hasRelation(link, "alternate") && /rss|atom|feed\+json/.test(type) && !/comment/i.test(`${title} ${href}`);
}

function linkedFrom(page: Page, test: (link: Element) => boolean): string[] {
  const links = page.named("link").filter(test);
  return links.flatMap(({ attribs }) => page.resolve(attribs.href) || []);
}

/** Those that list some page of the site. `folder` is the URL that the crawl keeps under. */
export async function findSitemaps(firstPage: Page, folder: string, explorer: Explorer): Promise<SitemapListing[]> {
  const inRobots = sitemapsAmong(await entriesOf(new URL("/robots.txt", folder).href, explorer));
  const declared = [...inRobots, ...linkedFrom(firstPage, (link) => hasRelation(link, "sitemap"))];
  const sitemaps = declared.length > 0 ? declared.slice(0, MAX_SITEMAPS) : [`${folder}sitemap.xml`];
  const feeds = linkedFrom(firstPage, isFeedOfPosts).slice(0, MAX_FEEDS);
  const listings: SitemapListing[] = [];
  for (const url of new Set([...sitemaps, ...feeds])) listings.push(await listingOf(url, explorer));
  return listings.filter(({ pages }) => pages.length > 0);
}
