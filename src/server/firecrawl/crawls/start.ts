// The requests that start a crawl or a batch, of v2 and v1. The use cases check what is left unchecked here.
import { z } from "zod";
import { type InputOf, startBatchScrape, startSiteScrape } from "../../../app/index.ts";
import { jsonReply, readJsonObject } from "../../http/json.ts";
import type { HttpContext, Serving } from "../../parts.ts";
import {
  asWarning,
  COMMON_FIELDS,
  readFields,
  unknownKeyWarnings,
  urlField,
  type Version,
  withoutEmpty,
  withScheme,
} from "../fields.ts";
import { readScrapeOptions } from "../scrape-options.ts";
import { webhookSecret } from "./tend-crawls.ts";

type Webhook = InputOf<typeof startSiteScrape>["webhook"];

const V1_MAX_DEPTH = 10;

const flag = z.boolean().optional();
const number = z.number().optional();
const anyObject = z.record(z.string(), z.unknown());

/** Forms leave an empty line for a pattern that was not filled in, and it would match every path. */
const patterns = z
  .array(z.string())
  .transform((list) => list.filter((pattern) => pattern.trim() !== ""))
  .optional();

/** A form sends its webhook whether or not it was filled in. */
const webhook = z
  .union([z.string().transform((url) => ({ url })), anyObject], { error: "must be a URL, or an object with a url" })
  .transform(withoutEmpty)
  .transform((given) => ("url" in given ? (given as Webhook) : undefined))
  .optional();

const CRAWL_FIELDS = {
  ...COMMON_FIELDS,
  url: urlField,
  limit: number,
  includePaths: patterns,
  excludePaths: patterns,
  regexOnFullURL: flag,
  maxDiscoveryDepth: number,
  sitemap: z.enum(["include", "skip", "only"]).optional(),
  crawlEntireDomain: flag,
  allowSubdomains: flag,
  allowExternalLinks: flag,
  ignoreQueryParameters: flag,
  deduplicateSimilarURLs: flag,
  delay: number,
  maxConcurrency: number,
  webhook,
  scrapeOptions: anyObject.default({}),
  // These three are v1's, and n8n sends them to v2 as well.
  ignoreSitemap: flag,
  allowBackwardLinks: flag,
  maxDepth: number,
};

const BATCH_FIELDS = {
  urls: z.array(z.string(), { error: "must be given, as a list of at least one URL" }),
  ignoreInvalidURLs: flag,
  appendToId: z.string().optional(),
  maxConcurrency: number,
  webhook,
};

/** The secret's file is made now, so that it is there to be read, and so that a failure to make it is seen. */
function withSecretReady(given: Webhook, { runtime }: Serving): Webhook {
  if (given) webhookSecret(runtime);
  return given;
}

const idempotencyKeyOf = ({ req }: HttpContext) => req.header("x-idempotency-key") || undefined;

function startedReply(http: HttpContext, { id, warnings }: { id: string; warnings: string[] }, more = {}): Response {
  const url = `${http.get("origin")}${http.req.path}/${id}`;
  return jsonReply(http, { success: true, id, url, ...more, ...asWarning(warnings) });
}

export async function answerCrawlStart(http: HttpContext, version: Version, serving: Serving): Promise<Response> {
  const { values, rest } = readFields(CRAWL_FIELDS, await readJsonObject(http));
  const { options, warnings } = readScrapeOptions(values.scrapeOptions, version, "scrapeOptions.");
  const { url, limit, includePaths, excludePaths, regexOnFullURL, maxDiscoveryDepth, delay, maxConcurrency } = values;
  const { allowSubdomains, allowExternalLinks, ignoreQueryParameters, deduplicateSimilarURLs } = values;
  const started = await startSiteScrape(serving.runtime, {
    ...{ url, limit, includePaths, excludePaths, regexOnFullURL, maxDiscoveryDepth, delay, maxConcurrency },
    ...{ allowSubdomains, allowExternalLinks, ignoreQueryParameters, deduplicateSimilarURLs },
    sitemap: values.sitemap ?? (values.ignoreSitemap ? "skip" : "include"),
    crawlEntireDomain: values.crawlEntireDomain || values.allowBackwardLinks,
    maxDepth: values.maxDepth ?? (version === "v1" ? V1_MAX_DEPTH : undefined),
    scrapeOptions: options,
    webhook: withSecretReady(values.webhook, serving),
    idempotencyKey: idempotencyKeyOf(http),
    warnings: [...unknownKeyWarnings(rest), ...warnings],
  });
  return startedReply(http, started);
}

export async function answerBatchStart(http: HttpContext, version: Version, serving: Serving): Promise<Response> {
  const { values, rest } = readFields(BATCH_FIELDS, await readJsonObject(http));
  const { options, warnings } = readScrapeOptions(rest, version);
  const started = await startBatchScrape(serving.runtime, {
    ...values,
    urls: values.urls.map(withScheme),
    ignoreInvalidURLs: values.ignoreInvalidURLs ?? version === "v2",
    scrapeOptions: options,
    webhook: withSecretReady(values.webhook, serving),
    idempotencyKey: idempotencyKeyOf(http),
    warnings,
  });
  return startedReply(http, started, { invalidURLs: started.invalid.map((index) => values.urls[index]) });
}
