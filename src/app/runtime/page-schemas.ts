// What came of a page, for the output of any use case that tells it.
import { z } from "zod";
import type { Attempt } from "../../core/article.ts";
import type { LeftOut, LostPages } from "../../core/left-out.ts";
import { REASONS, type ReasonCode } from "../../core/outcomes.ts";

export const reasonCodeSchema = z.enum(Object.keys(REASONS) as ReasonCode[]).meta({ id: "Reason" });

export const attemptSchema = z
  .object({
    extractor: z.string(),
    outcome: z.enum(["accepted", "rejected", "failed", "skipped", "rendered"]),
    reason: reasonCodeSchema.nullable(),
    message: z.string().nullable(),
  })
  .meta({ id: "Attempt" }) satisfies z.ZodType<Attempt>;

const lossSchema = z.object({
  text: z.number().describe("The share of the text that was left out, from 0 to 1."),
  chars: z.int(),
  code_blocks: z.int(),
  tables: z.int(),
});

export const leftOutSchema = lossSchema
  .extend({
    body: lossSchema.describe("The part that looks like the article's own text."),
  })
  .meta({ id: "LeftOut" }) satisfies z.ZodType<LeftOut>;

export const lostPagesSchema = z.object({
  count: z.int(),
  worst: z.array(z.object({ url: z.string(), source: z.string(), left_out: leftOutSchema })),
}) satisfies z.ZodType<LostPages>;
