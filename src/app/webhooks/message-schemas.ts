// The bodies that receivers get. They are a promise, like the REST API's replies.
import { z } from "zod";
import { crawlSummaryOutput } from "../crawls/crawl-summary.ts";
import { itemChangeSchema, itemSchema } from "../runtime/item-schemas.ts";
import { spiderHealthOutput } from "../upkeep/health/output.ts";

const changeHead = itemChangeSchema.omit({ item: true }).extend({ at: z.string().describe("When it was stored.") });

const changeSchema = z.discriminatedUnion("too_large", [
  changeHead.extend({
    too_large: z.literal(false),
    item: itemSchema.omit({ snippet: true, html: true }).describe("The item as this change left it."),
  }),
  changeHead.omit({ previous_values: true }).extend({
    too_large: z.literal(true),
    item: itemSchema.pick({ id: true }).describe("The item does not fit into max_bytes. Fetch it by its id."),
  }),
]);

const crawlSchema = crawlSummaryOutput
  .pick({ spider: true, run: true, state: true, stop_reason: true, items: true, outcomes: true })
  .extend({ started_at: z.string(), finished_at: z.string() });

const HEADERS = {
  "webhook-id": "The same on each try of a message.",
  "webhook-timestamp": "When this try was signed, in seconds since 1970.",
  "webhook-signature": "As Standard Webhooks has it. After a rotation there are two, separated by a space.",
};

function message(type: string, summary: string, data: z.ZodType) {
  const body = z.object({
    type: z.literal(type),
    timestamp: z.string().describe("When it happened. For changes, when the last of them did."),
    webhook: z.int().describe("The webhook's id."),
    project: z.string(),
    data,
  });
  return { type, summary, body, headers: HEADERS };
}

export const WEBHOOK_MESSAGES = [
  message("items.changed", "Items are new, changed or removed", z.object({ changes: z.array(changeSchema) })),
  message("crawl.finished", "A crawl has ended, well or badly", crawlSchema),
  message(
    "health.failed",
    "A health check has found a fault",
    spiderHealthOutput.pick({ spider: true, diagnosis: true, findings: true, advice: true }),
  ),
  message("webhook.test", "Someone has asked for a test message", z.object({})),
];
