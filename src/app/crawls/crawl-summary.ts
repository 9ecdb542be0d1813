// What a crawl tells of itself when it has ended.

import { z } from "zod";
import { OUTCOMES, REASONS, type ReasonCode } from "../../core/outcomes.ts";
import type { RunResult } from "../../crawl/runner.ts";
import type { Journal } from "../../export/journal/journal-writer.ts";
import { lostPagesSchema } from "../runtime/page-schemas.ts";

export interface CrawlSummary extends RunResult {
  spider: string;
  project: string;
  /** The run's id, which a resumed crawl keeps. */
  run: number;
  resumed: boolean;
  /** The day's JSONL, which only a crawl without `limit` appends to. */
  journal: Journal | null;
  /** Advice on what to do next, in sentences. */
  hints: string[];
}

export const outcomeCountsOutput = z.record(z.enum(OUTCOMES), z.int());

const reasonCount = z.object({
  outcome: z.enum(OUTCOMES),
  reason: z.enum(Object.keys(REASONS) as ReasonCode[]),
  count: z.int(),
  url: z.string().describe("One of the URLs."),
  message: z.string().nullable().describe("What was said of that URL."),
});

export const crawlSummaryOutput = z.object({
  spider: z.string(),
  project: z.string(),
  run: z.int().describe("The run's id, which a resumed crawl keeps."),
  resumed: z.boolean(),
  state: z.enum(["finished", "stopped", "interrupted", "failed"]),
  stop_reason: z.enum(["item_limit", "page_limit", "timeout", "host_down", "signal", "error"]).nullable(),
  pages: z.int().describe("URLs that were requested and came to an end."),
  items: z.int().describe("Whether new, changed or unchanged. Each row is one."),
  queued: z.int().describe("Requests that are left for the next crawl."),
  failed: z.int(),
  seconds: z.number(),
  outcomes: outcomeCountsOutput,
  sources: z.record(z.string(), z.int()).describe("Items by the extractor that won."),
  changes: z.object({ new: z.int(), changed: z.int(), unchanged: z.int(), removed: z.int() }),
  reasons: z
    .array(reasonCount)
    .describe("Why URLs, or under stored some of their rows, gave no item, most frequent first within each outcome."),
  hosts_down: z.record(z.string(), z.int()).describe("The requests that are left for each host that stayed down."),
  lost_much: lostPagesSchema.describe("The stored pages whose items lack much of their text."),
  garbled: z
    .object({ count: z.int(), url: z.string().nullable() })
    .describe("The stored pages whose items hold replacement characters."),
  repeated_rows: z
    .int()
    .optional()
    .describe("Rows that equal another in every field, and so are no items of their own."),
  unconfirmed_rows: z
    .object({ count: z.int(), url: z.string(), message: z.string() })
    .optional()
    .describe("Stored rows that were not seen and are not marked as removed, with a page that could not be read."),
  journal: z
    .object({ path: z.string(), count: z.int(), uploaded: z.string().nullable() })
    .nullable()
    .describe("The day's JSONL, which only a crawl without a limit appends to."),
  hints: z.array(z.string()).describe("Advice on what to do next, in sentences."),
}) satisfies z.ZodType<CrawlSummary>;
