// Which URLs belong to a crawl, and which of them are one page.
import { createHash } from "node:crypto";
import { MAX_URL_CHARS } from "../../../core/limits.ts";
import type { Reason } from "../../../core/outcomes.ts";
import { withoutSessionIds, withoutSureSessionIds } from "../../../core/session-ids.ts";
import { TIMED_OUT } from "../../../core/time-limit.ts";
import { afterHost, urlKey } from "../../../core/urls.ts";
import { folderOf, siteOf } from "../../../extract/document/site-links.ts";
import { hashRouteOf } from "../../../spider/identity.ts";
import { Pattern } from "../../../spider/pattern.ts";
import { SKIPPED_EXTENSIONS } from "../../../spider/routing.ts";
import type { NewScrapeUrl } from "../../../store/scrapes.ts";
import type { CrawlPlan } from "./plan.ts";

const INDEX_FILE = /\/index\.(?:html?|php)$/i;

const denied = (message: string): Reason => ({ code: "denied", message });

function keyOf(url: URL, { ignoreQueryParameters, deduplicateSimilarURLs }: CrawlPlan): string {
  const plain = urlKey(withoutSureSessionIds(url.href));
  const [path = "", ...query] = afterHost(plain).split("?");
  const page = deduplicateSimilarURLs
    ? siteOf(url) + path.replace(INDEX_FILE, "").replace(/\/$/, "")
    : url.origin + path;
  const whole = [page, ignoreQueryParameters ? "" : query.join("?"), hashRouteOf(url.hash)].join(" ");
  return createHash("md5").update(whole).digest("base64url");
}

/** The URL as a crawl stores it. */
export function crawlUrlOf(url: URL, depth: number, plan: CrawlPlan): NewScrapeUrl & { key: string } {
  const address = url.origin + url.pathname + url.search + hashRouteOf(url.hash);
  return { url: address, host: url.host, key: keyOf(url, plan), depth };
}

/** A PDF gives a document. */
export function isOtherFile({ pathname }: URL): boolean {
  const extension = /\.(\w{1,5})$/.exec(withoutSessionIds(pathname))?.[1]?.toLowerCase() ?? "";
  return extension !== "pdf" && SKIPPED_EXTENSIONS.has(extension);
}

export class CrawlScope {
  readonly plan: CrawlPlan;
  /** Each with its port, and without `www.`. */
  readonly sites: string[];
  readonly folders: string[];
  readonly #included: Pattern[];
  readonly #excluded: Pattern[];

  /** `landedUrl` is where the start page was found. A site that has moved is crawled at both addresses. */
  constructor(plan: CrawlPlan, landedUrl: string) {
    const starts = [new URL(plan.url), new URL(landedUrl)];
    this.plan = plan;
    this.sites = starts.map(siteOf);
    this.folders = plan.crawlEntireDomain ? ["/"] : starts.map(folderOf);
    this.#included = plan.includePaths.map((source) => new Pattern(source));
    this.#excluded = plan.excludePaths.map((source) => new Pattern(source));
  }

  isOnSite(url: URL): boolean {
    const { allowSubdomains } = this.plan;
    return this.sites.some((site) => siteOf(url) === site || (allowSubdomains && url.host.endsWith(`.${site}`)));
  }

  /** The message is a clause about the URL. */
  whyLeftOut(url: URL): Reason | undefined {
    if (url.href.length > MAX_URL_CHARS)
      return { code: "url_too_long", message: `is over ${MAX_URL_CHARS} characters long` };
    return this.#whyElsewhere(url) ?? this.#whyTooDeep(url) ?? this.#whyUnmatched(url);
  }

  #whyElsewhere(url: URL): Reason | undefined {
    if (!this.isOnSite(url))
      return this.plan.allowExternalLinks ? undefined : { code: "off_site", message: "is on another site" };
    const isBelow = this.folders.some((folder) => `${url.pathname}/`.startsWith(folder));
    return isBelow ? undefined : denied(`is not below ${this.folders.at(-1)}`);
  }

  #whyTooDeep({ pathname }: URL): Reason | undefined {
    const { maxDepth = Number.POSITIVE_INFINITY } = this.plan;
    const segments = pathname.replace(INDEX_FILE, "").split("/").filter(Boolean);
    return segments.length > maxDepth ? { code: "depth", message: "is deeper than maxDepth" } : undefined;
  }

  #whyUnmatched(url: URL): Reason | undefined {
    const text = this.plan.regexOnFullURL ? url.origin + url.pathname + url.search : url.pathname;
    const included = this.#included.map((pattern) => pattern.testUrl(text));
    const excluded = this.#excluded.map((pattern) => pattern.testUrl(text));
    if (excluded.includes(true)) return denied("matches excludePaths");
    const isIncluded = included.length === 0 || included.includes(true);
    if (excluded.includes(TIMED_OUT) || (!isIncluded && included.includes(TIMED_OUT)))
      return { code: "regex_timeout", message: "took a pattern too long to match" };
    return isIncluded ? undefined : denied("does not match includePaths");
  }
}
