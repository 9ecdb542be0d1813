// A site's URLs, from one page's links and the site's sitemaps, without a crawl.
import { z } from "zod";
import { PageError } from "../../core/errors.ts";
import type { DocumentWarning } from "../../extract/document/document.ts";
import { folderOf, type SiteBounds, searchWordsOf, siteOf } from "../../extract/document/site-links.ts";
import { SiteMap } from "../../extract/document/site-map.ts";
import { isSuccess, statusReason } from "../../net/reply.ts";
import { httpUrl } from "../../spider/values.ts";
import { PAGE_POOL } from "../runtime/page-pool.ts";
import { useCase } from "../runtime/use-case.ts";
import { type Errand, inTurn, withinTimeout } from "./errand.ts";
import { SCRAPE_LIMITS } from "./limits.ts";
import { naming, type Requests, withRequests } from "./requests.ts";
import { type ScrapedDocument, scrapeOptionsSchema, timeoutInput, warningSchema } from "./schemas.ts";
import { fetchDocument } from "./scrape.ts";
import { type MapWork, type SitemapWalk, walkSitemaps } from "./sitemap-walk.ts";
import { SITES } from "./sites.ts";

const DEFAULT_LIMIT = 5000;
const MAX_SEARCH_CHARS = 500;
const NO_WALK: SitemapWalk = { failures: [], wasCutShort: false };
const NO_SITEMAP: DocumentWarning = { code: "left_out", message: "No sitemap that lists such URLs was found." };
const FOR_LINKS = scrapeOptionsSchema.parse({ formats: ["links"] });

const input = z.object({
  url: httpUrl.describe("With a path, such as /blog, only the URLs below it are listed."),
  search: z.string().max(MAX_SEARCH_CHARS).optional().describe("URLs and titles with these words come first."),
  sitemap: z.enum(["include", "skip", "only"]).default("include"),
  includeSubdomains: z.boolean().default(true),
  ignoreQueryParameters: z.boolean().default(false).describe("List URLs without their queries."),
  wholeSite: z.boolean().default(false).describe("Also list what is not below the URL's path."),
  limit: z.int().min(1).max(SCRAPE_LIMITS.maxMapLinks).default(DEFAULT_LIMIT),
  timeout: timeoutInput,
});

const output = z.object({
  links: z.array(
    z.object({ url: z.string(), title: z.string().optional().describe("Of a link on the page: its text.") }),
  ),
  warnings: z.array(warningSchema).describe("Why links may be missing."),
});

type MapInput = z.output<typeof input>;

/** The start page's fault is kept for later, since the sitemaps may do without it. */
async function startPageOf(
  url: string,
  requests: Requests,
  errand: Errand,
): Promise<{ page?: ScrapedDocument; failures: PageError[] }> {
  try {
    const page = await fetchDocument(url, FOR_LINKS, requests, errand);
    if (!isSuccess(page.status)) throw PageError.from(statusReason(page.status));
    return { page, failures: [] };
  } catch (error) {
    if (error instanceof PageError) return { failures: [naming(url, error)] };
    throw error;
  }
}

/** A site that has moved is mapped at both addresses. */
function boundsOf(starts: URL[], given: MapInput): SiteBounds {
  const { search = "", wholeSite, includeSubdomains, ignoreQueryParameters, limit } = given;
  const sites = starts.map(siteOf);
  const folders = wholeSite ? ["/"] : starts.map(folderOf);
  const searchWords = [...new Set(searchWordsOf(search))];
  return { sites, folders, includeSubdomains, ignoreQueryParameters, searchWords, limit };
}

async function addPage(
  { url, metadata, links = [] }: ScrapedDocument,
  { errand, bounds, map }: MapWork,
): Promise<void> {
  const { runtime, signal } = errand;
  const found = [{ url, text: metadata.title ?? "" }, ...links];
  map.add(await runtime.use(PAGE_POOL).run("bestLinks", { found, bounds }, runtime.use(SITES).spider, signal));
}

function failureWarnings([first, ...others]: PageError[]): DocumentWarning[] {
  if (!first) return [];
  const more = others.length > 0 ? `, and ${others.length} more failed` : "";
  return [{ code: first.reason.code, message: `Links may be missing. ${first.message}${more}.` }];
}

function limitWarnings({ map, bounds }: MapWork, { wasCutShort }: SitemapWalk): DocumentWarning[] {
  const warnings: DocumentWarning[] = [];
  const warn = (code: DocumentWarning["code"], message: string) => warnings.push({ code, message });
  if (wasCutShort) warn("cut_short", `Only ${SCRAPE_LIMITS.maxMapSitemaps} of the site's sitemaps were read.`);
  if (map.isOverLimit) warn("cut_short", `The site has more URLs than the limit of ${bounds.limit}.`);
  if (map.hasOtherFolders)
    warn("left_out", `Only the URLs below ${bounds.folders.at(-1)} are listed. The site has others.`);
  return warnings;
}

async function mapFrom(given: MapInput, requests: Requests, errand: Errand): Promise<z.output<typeof output>> {
  const opened = given.sitemap === "only" ? undefined : await startPageOf(given.url, requests, errand);
  const page = opened?.page;
  const start = new URL(page?.url ?? given.url);
  const work = {
    errand,
    requests,
    bounds: boundsOf([new URL(given.url), start], given),
    map: new SiteMap(given.limit),
  };
  if (page) await addPage(page, work);
  const walk = given.sitemap === "skip" ? NO_WALK : await walkSitemaps(start, work);
  const failures = [...(opened?.failures ?? []), ...walk.failures];
  const links = work.map.links.map(({ url, title }) => ({ url, title }));
  if (links.length === 0 && failures[0]) throw failures[0];
  if (links.length === 0 && given.sitemap === "only")
    return { links, warnings: [NO_SITEMAP, ...limitWarnings(work, walk)] };
  const aboutPage = page?.warnings.filter(({ code }) => code !== "left_out") ?? [];
  return { links, warnings: [...aboutPage, ...failureWarnings(failures), ...limitWarnings(work, walk)] };
}

/** @throws PageError if a failure leaves it without any link, or ScrapaiError `busy` or `too_slow` */
export const mapSite = useCase({ input, output }, (runtime, given, context) =>
  withinTimeout(runtime, given.timeout, context, (errand) =>
    inTurn(errand, given.url, () =>
      withRequests(errand, given.url, {}, (requests) => mapFrom(given, requests, errand)),
    ),
  ),
);
