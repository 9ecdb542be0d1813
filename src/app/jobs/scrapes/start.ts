// Takes on a crawl, a batch, or more URLs for a batch.
import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { ConfigError, ScrapaiError } from "../../../core/errors.ts";
import { problemsOf } from "../../../spider/problems.ts";
import { httpUrl } from "../../../spider/values.ts";
import {
  type NewScrapeSet,
  type OrderRefusal,
  SCRAPE_EVENTS,
  type ScrapeOrder,
  type ScrapeSet,
} from "../../../store/scrapes.ts";
import { checkReceiver, receiverHeadersInput, receiverUrlInput } from "../../runtime/receivers.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { useCase } from "../../runtime/use-case.ts";
import { crawlUrlOf } from "../../scrapes/crawls/crawl-scope.ts";
import { CRAWL_LIMITS, inMebibytes } from "../../scrapes/crawls/limits.ts";
import { crawlPlanSchema } from "../../scrapes/crawls/plan.ts";
import { findSet, noSuchSet, setIdInput } from "../../scrapes/crawls/read-sets.ts";
import { scrapeOptionsSchema } from "../../scrapes/schemas.ts";
import { checkScrapeOptions } from "../../scrapes/scrape.ts";
import { ensureJob } from "./kinds.ts";

const DEFAULT_LIMIT = 10_000;
const URLS_FOR_A_PAGE = 10;
const MAX_KEY_CHARS = 255;
const MAX_TOLD_URLS = 20;
const { maxMetadataChars } = CRAWL_LIMITS;

const webhookInput = z.object({
  url: receiverUrlInput,
  headers: receiverHeadersInput.default({}),
  metadata: z
    .record(z.string(), z.unknown())
    .refine((given) => JSON.stringify(given).length <= maxMetadataChars, `has over ${maxMetadataChars} characters`)
    .default({})
    .describe("It comes back in each message."),
  events: z
    .array(z.enum(SCRAPE_EVENTS))
    .default([...SCRAPE_EVENTS])
    .transform((events) => [...new Set(events)]),
});

const commonInputs = {
  scrapeOptions: scrapeOptionsSchema.prefault({}),
  maxConcurrency: z.int().min(1).optional(),
  webhook: webhookInput.optional(),
  idempotencyKey: z.string().min(1).max(MAX_KEY_CHARS).optional().describe("A second request with it is refused."),
  warnings: z.array(z.string()).default([]).describe("Sentences about the request, which its status repeats."),
};

type CommonInput = z.output<z.ZodObject<typeof commonInputs>>;

function refusalFor(why: OrderRefusal): Error {
  const { maxOpen, maxPages } = CRAWL_LIMITS;
  return {
    repeated_key: new ScrapaiError("conflict", "This idempotency key has been used already."),
    too_many_sets: new ScrapaiError(
      "busy",
      `${maxOpen} crawls and batches have not ended. Try again later, or cancel some.`,
    ),
    too_many_urls: new ScrapaiError("body_too_large", `A batch may have ${maxPages} URLs in all. Start another.`),
    cancelled: new ScrapaiError("conflict", "That batch has been cancelled. Start another."),
    gone: noSuchSet(),
  }[why];
}

async function checkOrder(runtime: Runtime, { scrapeOptions, webhook }: CommonInput): Promise<void> {
  checkScrapeOptions(scrapeOptions, runtime);
  if (webhook) await checkReceiver(runtime, webhook.url);
  const { maxBytesInAll } = CRAWL_LIMITS;
  if ((await (await runtime.store()).scrapes.storedBytes()) < maxBytesInAll) return;
  const message = `The kept documents have passed ${inMebibytes(maxBytesInAll)}. Try again when some have expired.`;
  throw new ScrapaiError("busy", message);
}

const orderOf = ({ idempotencyKey, scrapeOptions }: CommonInput, urls: ScrapeOrder["urls"]): ScrapeOrder => ({
  idempotencyKey: idempotencyKey ?? null,
  options: scrapeOptions,
  urls,
});

async function withJob(runtime: Runtime, stored: ScrapeSet | OrderRefusal): Promise<ScrapeSet> {
  if (typeof stored === "string") throw refusalFor(stored);
  await ensureJob(runtime, stored);
  return stored;
}

async function addSet(
  runtime: Runtime,
  given: CommonInput,
  terms: Pick<NewScrapeSet, "kind" | "maxDocuments" | "maxUrls" | "plan">,
  urls: ScrapeOrder["urls"],
): Promise<ScrapeSet> {
  const { pagesAtOnce, maxOpen } = CRAWL_LIMITS;
  const { webhook = null, warnings, maxConcurrency = pagesAtOnce } = given;
  const uuid = randomUUID();
  const origin = { uuid, jobId: uuid, caller: runtime.caller ?? null };
  const set = { ...terms, ...origin, webhook, warnings, maxConcurrency: Math.min(maxConcurrency, pagesAtOnce) };
  return withJob(runtime, await (await runtime.store()).scrapes.add(set, orderOf(given, urls), maxOpen));
}

const startedOutput = z.object({ id: z.string(), warnings: z.array(z.string()) });

const crawlInput = crawlPlanSchema.extend({
  ...commonInputs,
  limit: z
    .int()
    .min(1)
    .max(CRAWL_LIMITS.maxPages)
    .default(DEFAULT_LIMIT)
    .describe("Of documents. Failures do not count."),
});

/** @throws PageError `private_address`, or ScrapaiError `busy` or `conflict` */
export const startSiteScrape = useCase({ input: crawlInput, output: startedOutput }, async (runtime, given) => {
  const { scrapeOptions, maxConcurrency, webhook, idempotencyKey, warnings, limit, ...plan } = given;
  await checkOrder(runtime, given);
  // A site's address is held to the same rights as a receiver's.
  await checkReceiver(runtime, plan.url);
  const maxUrls = Math.min(CRAWL_LIMITS.minUrls + limit * URLS_FOR_A_PAGE, CRAWL_LIMITS.maxUrls);
  const paced = { ...given, maxConcurrency: plan.delay > 0 ? 1 : maxConcurrency };
  const start = crawlUrlOf(new URL(plan.url), 0, plan);
  const set = await addSet(runtime, paced, { kind: "crawl", maxDocuments: limit, maxUrls, plan }, [start]);
  return { id: set.uuid, warnings };
});

const batchInput = z.object({
  ...commonInputs,
  urls: z.array(z.string()).min(1),
  ignoreInvalidURLs: z.boolean().default(true),
  appendToId: setIdInput.optional().describe("A batch to add them to. If it has ended, it goes on."),
});

/** The URLs keep their spelling, since clients match a document to their request by it. */
function sortOut({ urls, ignoreInvalidURLs }: z.output<typeof batchInput>) {
  const { maxUrlsInRequest } = CRAWL_LIMITS;
  if (urls.length > maxUrlsInRequest)
    throw new ScrapaiError(
      "body_too_large",
      `A request may have ${maxUrlsInRequest} URLs. Add the rest with appendToId.`,
    );
  const checked = urls.map((url, index) => ({ url: url.trim(), index, ...httpUrl.safeParse(url) }));
  const valid = checked.flatMap(({ url, data }) =>
    data ? { url, host: new URL(data).host, key: null, depth: 0 } : [],
  );
  const invalid = checked.flatMap(({ index, error }) => (error ? { index, error } : []));
  if (valid.length > 0 && (ignoreInvalidURLs || invalid.length === 0)) return { valid, invalid };
  const told = invalid.slice(0, MAX_TOLD_URLS);
  throw new ConfigError(
    told.flatMap(({ index, error }) => problemsOf(error).map((one) => ({ ...one, key: `urls[${index}]` }))),
  );
}

async function addToBatch(
  runtime: Runtime,
  id: string,
  given: CommonInput,
  urls: ScrapeOrder["urls"],
): Promise<string[]> {
  const { scrapes } = await runtime.store();
  const batch = await findSet(runtime, id);
  if (batch.kind !== "batch")
    throw new ConfigError({ key: "appendToId", problem: "is a crawl", fix: "Give a batch's id." });
  const set = await withJob(
    runtime,
    await scrapes.append(batch.id, orderOf(given, urls), randomUUID(), CRAWL_LIMITS.maxOpen),
  );
  const hasOtherWebhook = given.webhook !== undefined && !isDeepStrictEqual(given.webhook, set.webhook);
  const asksForFewer = given.maxConcurrency !== undefined && given.maxConcurrency < set.maxConcurrency;
  const unmet =
    hasOtherWebhook || asksForFewer ? ["A batch keeps the webhook and the maxConcurrency that it began with."] : [];
  await scrapes.warn(set, [...given.warnings, ...unmet]);
  return unmet;
}

/** @throws NotFoundError, PageError `private_address`, or ScrapaiError `busy`, `conflict` or `body_too_large` */
export const startBatchScrape = useCase(
  {
    input: batchInput,
    output: startedOutput.extend({ invalid: z.array(z.int()).describe("The places of bad URLs.") }),
  },
  async (runtime, asked) => {
    const sorted = sortOut(asked);
    const invalid = sorted.invalid.map(({ index }) => index);
    const aboutUrls =
      invalid.length > 0 ? [`${invalid.length} of the given URLs were invalid, and were left out.`] : [];
    const given = { ...asked, warnings: [...asked.warnings, ...aboutUrls] };
    await checkOrder(runtime, given);
    if (asked.appendToId) {
      const unmet = await addToBatch(runtime, asked.appendToId, given, sorted.valid);
      return { id: asked.appendToId, invalid, warnings: [...given.warnings, ...unmet] };
    }
    const { maxPages } = CRAWL_LIMITS;
    const set = await addSet(
      runtime,
      given,
      { kind: "batch", maxDocuments: maxPages, maxUrls: maxPages, plan: null },
      sorted.valid,
    );
    return { id: set.uuid, invalid, warnings: given.warnings };
  },
);
