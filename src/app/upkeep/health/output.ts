import { z } from "zod";
import { DIAGNOSES, HEALTH_CHECKS } from "../../../drift/health/checkup.ts";
import type { SpiderHealth } from "../../../drift/health/summary.ts";
import { lostPagesSchema, reasonCodeSchema } from "../../runtime/page-schemas.ts";

const shares = z.record(z.string(), z.number());
const pageCounts = z.record(z.string(), z.int()).describe("Stored pages by source, and the rejected and failed ones.");

const itemFigures = z.object({
  items: z.int(),
  filled: shares.describe("The share of the items that has each field, from 0 to 1."),
  sources: shares.describe("The share of the items that came from each extractor."),
  median_chars: z.number().nullable(),
});

const finding = z.object({
  check: z.enum(HEALTH_CHECKS),
  field: z
    .string()
    .optional()
    .describe('The field that it is about, or else "source", "yield", "rows", "key" or "next".'),
  message: z.string(),
});

const lostPages = lostPagesSchema.extend({ advice: z.string().nullable() });

const rowPage = z.object({
  url: z.string(),
  callback: z.string(),
  stored: z.int().describe("Its stored rows that are not removed."),
  rows: z.int().nullable().describe("The rows that it gives now. Null if it was not fetched."),
  reason: reasonCodeSchema.nullable().describe("Why some or all of its rows give no item."),
  message: z.string().nullable(),
  advice: z.string().nullable(),
});

export const spiderHealthOutput = z.object({
  spider: z.string(),
  diagnosis: z.enum(DIAGNOSES),
  findings: z.array(finding),
  advice: z.string().nullable(),
  lost_much: lostPages.describe("The pages of which the spider leaves much out."),
  sample: itemFigures.extend({ pages: z.int(), counts: pageCounts }).describe("What this check fetched."),
  history: itemFigures.describe("A sample of the stored items."),
  row_pages: z.array(rowPage).describe("A sample of the pages of callbacks with rows."),
  runs: z.array(z.object({ started_at: z.string(), counts: pageCounts })).describe("The latest crawls, oldest first."),
  periods: z.array(itemFigures.extend({ until: z.string() })).describe("The history in equal parts, oldest first."),
}) satisfies z.ZodType<SpiderHealth>;
