import { z } from "zod";
import { pageSourceOf, spiderForRepair } from "../../drift/health/page-source.ts";
import { recordsOf } from "../../drift/health/records.ts";
import { MENDING_STATES } from "../../drift/repair/mending.ts";
import { projectInput, spiderInput } from "../runtime/inputs.ts";
import { withProber } from "../runtime/probing.ts";
import { inThread, throwIfInterrupted } from "../runtime/thread.ts";
import { useCase } from "../runtime/use-case.ts";
import { workspaceOf } from "../runtime/workspace.ts";
import { findCrawledSpider } from "../spiders/known-spider.ts";
import { definitionChangeSchema, savedVersionSchema } from "../spiders/schemas.ts";
import { changesBetween, saveVersion } from "../spiders/versions.ts";
import { REPAIR_PAGES } from "./terms.ts";

const input = z.object({
  spider: spiderInput,
  project: projectInput,
  apply: z.boolean().default(false).describe("Save the verified changes, in the spider's file too."),
  pages: z
    .int()
    .min(REPAIR_PAGES.min)
    .default(REPAIR_PAGES.default)
    .describe("How many stored pages to fetch again, for each kind of item."),
});

const evidence = z.object({
  learned_from: z.int(),
  checked_on: z.int().describe("Pages, or rows, that played no part in the choice."),
  agreed: z.int().describe("How many of those gave their stored value."),
});

const change = z.object({
  key: z.string(),
  path: z.array(z.union([z.string(), z.int()])).describe("The key, step by step."),
  before: z.unknown(),
  after: z.unknown().describe("Null removes the key."),
});

const sample = z.object({
  url: z.string(),
  stored: z.unknown(),
  before: z.unknown().describe("What the page gives to the spider as it is."),
  after: z.unknown().describe("What it gives with the verified changes."),
  by_fallback: z.boolean().describe("Whether `before` comes from a fallback, and not from the selector."),
});

const field = z.object({
  key: z.string().describe("The selector's place in the spider file."),
  state: z.enum(MENDING_STATES),
  fault: z.string().describe("What is wrong with the selector, and why it could not be repaired. Empty if it works."),
  evidence: evidence.nullable(),
  example: z.unknown().describe("A stored value that the new selector gives again, or null."),
  field: z.string().nullable().describe("The item's field that it fills. Null for rows, a next page and the like."),
  selector: z.unknown().describe("What the spider has at that place."),
  changes: z.array(change),
  samples: z.array(sample).describe("A few values of a field that is broken. A long one lacks its middle."),
});

const rowValues = z.record(z.string(), z.unknown());

const rowsRepair = z.object({
  callback: z.string(),
  pages: z.int(),
  before: z.int().describe("The rows that those pages give to the spider as it is."),
  after: z.int().describe("The same with the verified changes."),
  known: z.int().describe("Those of the latter that have a stored row's key, and so its id."),
  example: z.object({ before: rowValues.nullable(), after: rowValues }).nullable(),
});

const output = z.object({
  spider: z.string(),
  version: z.int().describe("The stored version when the search began."),
  pages: z.int().describe("The stored pages that could be fetched again."),
  fields: z.array(field),
  rows: z.array(rowsRepair).describe("For each callback with rows."),
  changes: z.array(definitionChangeSchema).describe("Only the verified ones."),
  mends_kept_pages: z.boolean().describe("Whether reextract would mend stored items after these changes."),
  saved: savedVersionSchema.nullable(),
});

export type RepairReport = z.output<typeof output>;

/** Finds the stored values in the pages as they are today. It stores no item, and saves the spider only with `apply`. */
export const repairSpider = useCase({ input, output }, async (runtime, asked, context) => {
  const { signal } = context;
  const workspace = await workspaceOf({ runtime, project: asked.project });
  const { source, spider, stored } = await findCrawledSpider(asked.spider, workspace);
  const { pages, fields, rows, mendsKept, mended } = await withProber(
    runtime,
    spiderForRepair(spider),
    context,
    (prober) => {
      const services = { pages: pageSourceOf(prober), records: recordsOf(workspace.store, stored) };
      const input = { spider: { ...spider, name: stored.name }, pagesPerKind: asked.pages };
      return inThread(runtime, "planRepair", { input, services, signal });
    },
  );
  throwIfInterrupted(signal);
  const changes = changesBetween(source.definition, mended);
  const saved =
    asked.apply && changes.length > 0
      ? await saveVersion({ ...stored, file: source.path ?? stored.file }, source.definition, mended, workspace)
      : null;
  const { name, version } = stored;
  return { spider: name, version, pages, fields, rows, changes, mends_kept_pages: mendsKept, saved };
});
