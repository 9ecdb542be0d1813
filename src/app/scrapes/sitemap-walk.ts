// Reads the sitemaps that robots.txt names, those in the usual places, and those that they list in turn.
import { PageError } from "../../core/errors.ts";
import { MAX_SITEMAP_BYTES } from "../../core/limits.ts";
import type { SiteBounds } from "../../extract/document/site-links.ts";
import type { SiteMap } from "../../extract/document/site-map.ts";
import { isSuccess, type Reply, statusReason } from "../../net/reply.ts";
import { PAGE_POOL } from "../runtime/page-pool.ts";
import type { Errand } from "./errand.ts";
import { SCRAPE_LIMITS } from "./limits.ts";
import { naming, type Requests } from "./requests.ts";
import { SITES } from "./sites.ts";

export interface MapWork {
  errand: Errand;
  requests: Requests;
  bounds: SiteBounds;
  map: SiteMap;
}

const ANY_BODY = { alsoTypes: /./, maxBytes: MAX_SITEMAP_BYTES };
const TOO_MANY_REQUESTS = 429;
const FIRST_SERVER_ERROR = 500;

function readListing(url: string, { errand, requests, bounds }: MapWork) {
  const { runtime, signal } = errand;
  return requests.follow(url, ANY_BODY, async (reply: Reply) => {
    if (!isSuccess(reply.status)) throw PageError.from(statusReason(reply.status));
    errand.activity = `reading ${url}`;
    return runtime.use(PAGE_POOL).run("listedLinks", { reply, bounds }, runtime.use(SITES).spider, signal);
  });
}

/** Whether the site has simply no such file, as opposed to one that cannot be had just now. */
function isAbsent({ reason: { code, data } }: PageError): boolean {
  const status = data?.status ?? FIRST_SERVER_ERROR;
  const isRefused = code === "http_status" && status < FIRST_SERVER_ERROR && status !== TOO_MANY_REQUESTS;
  return isRefused || code === "bad_sitemap" || code === "robots";
}

export interface SitemapWalk {
  /** Each names its sitemap. */
  failures: PageError[];
  /** The site has more sitemaps than a map reads. */
  wasCutShort: boolean;
}

/** Adds the sitemap's pages to the map, and gives the sitemaps that it lists. */
async function addListing(url: string, isGuess: boolean, work: MapWork, failures: PageError[]): Promise<string[]> {
  try {
    const listed = await readListing(url, work);
    work.map.add(listed);
    if (listed.breaksOff) failures.push(new PageError("bad_sitemap", `${url}: it breaks off`));
    return listed.sitemaps;
  } catch (error) {
    if (!(error instanceof PageError)) throw error;
    if (!(isGuess && isAbsent(error))) failures.push(naming(url, error));
    return [];
  }
}

/** Without a search, it stops once the map is full. */
export async function walkSitemaps(start: URL, work: MapWork): Promise<SitemapWalk> {
  const { bounds, map } = work;
  const { maxMapSitemaps } = SCRAPE_LIMITS;
  const usualPaths = ["/robots.txt", ...["/", ...bounds.folders].map((folder) => `${folder}sitemap.xml`)];
  const guessed = new Set(usualPaths.map((path) => start.origin + path));
  const sitemaps = new Set(guessed);
  const failures: PageError[] = [];
  let read = 0;
  for (const url of sitemaps) {
    if (map.isOverLimit && bounds.searchWords.length === 0) break;
    if (read++ === maxMapSitemaps) return { failures, wasCutShort: true };
    const named = await addListing(url, guessed.has(url), work, failures);
    for (const next of named.slice(0, maxMapSitemaps)) {
      sitemaps.add(next);
      guessed.delete(next);
    }
  }
  return { failures, wasCutShort: false };
}
