// Which links belong on the map of a site, and how well each answers a search.
import { unescape as decodeEscapes } from "node:querystring";
import { MAX_URL_CHARS } from "../../core/limits.ts";
import { webUrl } from "../../core/urls.ts";
import { hashRouteOf } from "../../spider/identity.ts";

export interface SiteBounds {
  /** Each with its port, and without `www.`. */
  sites: string[];
  /** Paths such as `/blog/`. A link must lie below one. */
  folders: string[];
  includeSubdomains: boolean;
  ignoreQueryParameters: boolean;
  /** In lower case. */
  searchWords: string[];
  limit: number;
}

export interface SiteLink {
  url: string;
  /** The same for the spellings of one page. */
  key: string;
  title?: string | undefined;
  /** 0 without a search. */
  relevance: number;
}

export interface SiteLinks {
  links: SiteLink[];
  /** Whether any link was left out only for lying outside the folders. */
  hasOtherFolders: boolean;
}

const WORD = /[\p{L}\p{N}]+/gu;
/** A word of the search counts for more as a whole word than as a part of one. */
const WHOLE_WORD_RELEVANCE = 2;

export const siteOf = ({ host }: URL) => host.replace(/^www\./, "");
export const searchWordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

/** `/blog` is a folder itself, and `/blog/index.html` lies in one. */
export function folderOf({ pathname }: URL): string {
  return pathname.replace(/[^/]*\.[a-z][a-z\d]{1,4}$/i, "").replace(/\/?$/, "/");
}

function isOnSite(url: URL, { sites, includeSubdomains }: SiteBounds): boolean {
  return sites.some((site) => siteOf(url) === site || (includeSubdomains && url.host.endsWith(`.${site}`)));
}

function relevanceOf(url: URL, title: string, searchWords: readonly string[]): number {
  if (searchWords.length === 0) return 0;
  const text = `${url.hostname} ${decodeEscapes(url.pathname + url.search + url.hash)} ${title}`.toLowerCase();
  const words = new Set(searchWordsOf(text));
  const relevanceOfWord = (word: string) => (words.has(word) ? WHOLE_WORD_RELEVANCE : Number(text.includes(word)));
  return searchWords.reduce((sum, word) => sum + relevanceOfWord(word), 0);
}

export function siteLinksAmong(found: readonly { url: string; text?: string }[], bounds: SiteBounds): SiteLinks {
  const result: SiteLinks = { links: [], hasOtherFolders: false };
  for (const { url: written, text = "" } of found) {
    const url = written.length <= MAX_URL_CHARS ? webUrl(written) : undefined;
    if (!url || !isOnSite(url, bounds)) continue;
    if (!bounds.folders.some((folder) => `${url.pathname}/`.startsWith(folder))) {
      result.hasOtherFolders = true;
      continue;
    }
    url.hash = hashRouteOf(url.hash);
    if (bounds.ignoreQueryParameters) url.search = "";
    const key = siteOf(url) + url.pathname.replace(/\/$/, "") + url.search + url.hash;
    const relevance = relevanceOf(url, text, bounds.searchWords);
    result.links.push({ url: url.href, key, relevance, ...(text !== "" && { title: text }) });
  }
  return result;
}
