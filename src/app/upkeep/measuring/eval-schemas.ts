import { z } from "zod";
import { FOCUSES } from "../../../core/extractor-names.ts";
import { RECORD_TYPES } from "../../../core/records.ts";
import type { Result } from "../../../eval/summary.ts";
import { projectInput, spiderInput } from "../../runtime/inputs.ts";
import { TOKEN_KINDS } from "./defaults.ts";

const list = z.array(z.string()).default([]);

export const evalInput = z.object({
  folder: z.string().describe("A folder of labelled pages."),
  project: projectInput,
  extractors: list.describe('Each is scored alone. "default" is the default chain.'),
  order: list.describe("Chains to score, each with commas between its names."),
  spider: z.array(spiderInput).default([]).describe("Spiders whose chains and fields are scored."),
  predictions: list.describe("Other tools' output, each as NAME=FOLDER."),
  focus: z.enum(FOCUSES).optional(),
  settings: z.record(z.string(), z.unknown()).optional().describe("For every chain."),
  siteAware: z.boolean().default(false).describe("Also score each chain with what its site repeats taken out."),
  folds: z.string().optional().describe("A folder of models. Each page gets the one that has not seen its site."),
  tokens: z.enum(TOKEN_KINDS).default("words"),
  withTitle: z.boolean().default(false).describe("Score the title and the content, for labels that have both."),
  report: z.boolean().default(false).describe("Also give an HTML report."),
});

export type EvalInput = z.output<typeof evalInput>;

const figure = z.number().nullable();
const interval = z.tuple([z.number(), z.number()]).nullable();

const scores = z.object({
  pages: z.int(),
  precision: figure,
  recall: figure,
  f1: figure,
  f1_interval: interval,
  median: z.object({ precision: figure, recall: figure, f1: figure }),
  jaccard: figure,
  shingle_f1: figure,
  rouge_l: figure,
  snippets: z.object({ precision: z.number(), recall: z.number(), f1: z.number() }).nullable(),
  structure: z.object({ tables: figure, lists: figure, code: figure }),
  fields: z.record(z.string(), z.object({ right: figure, spurious: figure, labelled: z.int() })),
  records: z
    .record(z.string(), z.object({ precision: z.number(), recall: z.number(), f1: z.number(), labelled: z.int() }))
    .optional()
    .describe('By names such as "product.price". Only where records are labelled.'),
  record_types: z
    .partialRecord(z.enum(RECORD_TYPES), z.int())
    .optional()
    .describe("How many pages got a record of each type. Only where any did."),
  false_walls: z.int(),
  ms_per_page: figure,
});

const badPage = z.object({
  id: z.string(),
  url: z.string().nullable(),
  f1: z.number(),
  precision: z.number(),
  recall: z.number(),
  failure: z.enum(["wall", "truncation", "boilerplate kept", "structure lost"]),
  message: z.string().nullable(),
});

const result = scores.extend({
  name: z.string(),
  gain: z.object({ f1: z.number(), interval }).nullable().describe("Against the first result."),
  by_type: z.record(z.string(), scores),
  worst: z.array(badPage),
}) satisfies z.ZodType<Result>;

export const evalOutput = z.object({
  folder: z.string(),
  pages: z.int(),
  drafts: z.int().describe("Labels that nobody has marked as reviewed."),
  results: z.array(result),
  report_html: z.string().optional(),
});

export type Evaluation = z.output<typeof evalOutput>;
