// Which links a crawl follows. It is plain data, since it is stored.
import { z } from "zod";
import { withinPatternLimit } from "../../../spider/caller-limits.ts";
import { httpUrl, pattern, report } from "../../../spider/values.ts";
import type { ScrapeSet } from "../../../store/scrapes.ts";
import { CRAWL_LIMITS } from "./limits.ts";

const patterns = z
  .array(z.string())
  .max(CRAWL_LIMITS.maxPatterns)
  .superRefine((sources, context) => {
    const compiled = withinPatternLimit(() => z.array(pattern).safeParse(sources));
    for (const issue of compiled.error?.issues ?? [])
      report(context, issue.message, issue.code === "custom" ? issue.params?.fix : undefined, issue.path);
  })
  .default([]);

export const crawlPlanSchema = z.object({
  url: httpUrl,
  includePaths: patterns.describe("Regular expressions. If there are any, a page's path must match one."),
  excludePaths: patterns,
  regexOnFullURL: z.boolean().default(false).describe("The patterns are tried on the whole URL, with its query."),
  maxDiscoveryDepth: z.int().min(0).optional().describe("In links. The start page and a sitemap's pages are at 0."),
  maxDepth: z.int().min(0).optional().describe("In segments of the path."),
  sitemap: z.enum(["include", "skip", "only"]).default("include"),
  crawlEntireDomain: z.boolean().default(false).describe("Also take what is not below the URL's path."),
  allowSubdomains: z.boolean().default(false),
  allowExternalLinks: z
    .boolean()
    .default(false)
    .describe("Also take linked pages of other sites, but not their links."),
  ignoreQueryParameters: z.boolean().default(false).describe("URLs that differ only in their query are one page."),
  deduplicateSimilarURLs: z
    .boolean()
    .default(true)
    .describe("So are those that differ in www., a last / or index.html."),
  delay: z.number().min(0).max(CRAWL_LIMITS.maxDelaySeconds).default(0).describe("Seconds between requests to a host."),
});

export type CrawlPlan = z.output<typeof crawlPlanSchema>;

/** A batch has none. */
export const planOf = ({ plan }: ScrapeSet) => (plan ?? undefined) as CrawlPlan | undefined;
