import { z } from "zod";
import { OUTCOMES, type Outcome } from "../../../core/outcomes.ts";
import type { RunSummary } from "../../../store/overview.ts";
import { projectInput, storedSpiderInput } from "../../runtime/inputs.ts";
import { firstPageOf, pagedSchema, pagingInputs, positionOf } from "../../runtime/paging.ts";
import { useCase } from "../../runtime/use-case.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { findStoredSpider } from "../find-spider.ts";

export const runSchema = z
  .object({
    id: z.int(),
    version: z.int().describe("The spider's version at its start."),
    state: z.enum(["running", "finished", "stopped", "interrupted", "failed"]),
    stop_reason: z.string().nullable().describe("Such as item_limit, timeout, host_down or killed."),
    started_at: z.string(),
    finished_at: z.string().nullable(),
    items: z.int().describe("The items that it stored or found unchanged. Each row is one."),
    outcomes: z.record(z.enum(OUTCOMES), z.int()).describe("Its URLs, by what came of them."),
    sources: z.record(z.string(), z.int()).describe("The stored pages, by the extractor that won."),
    reasons: z
      .array(z.object({ outcome: z.enum(OUTCOMES), reason: z.string(), count: z.int() }))
      .describe("Why the other URLs gave no item."),
  })
  .meta({ id: "Run" });

export function runOutput(run: RunSummary): z.output<typeof runSchema> {
  const counts = run.counts.filter(({ count }) => count > 0);
  const outcomes = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])) as Record<Outcome, number>;
  for (const { outcome, count } of counts) outcomes[outcome] += count;
  const stored = counts.filter(({ outcome }) => outcome === "stored");
  const withReason = counts.filter(({ outcome, detail }) => outcome !== "stored" && detail !== "");
  return {
    id: run.id,
    version: run.version,
    state: run.state,
    stop_reason: run.stopReason,
    started_at: run.startedAt,
    finished_at: run.finishedAt,
    items: run.items,
    outcomes,
    sources: Object.fromEntries(stored.map(({ detail, count }) => [detail, count])),
    reasons: withReason.map(({ outcome, detail, count }) => ({ outcome, reason: detail, count })),
  };
}

const listedRunSchema = runSchema
  .extend({
    changes: z.object({ new: z.int(), changed: z.int(), removed: z.int() }).describe("What it did to the items."),
    lost: z
      .object({ count: z.int(), url: z.string(), reason: z.string(), message: z.string() })
      .nullable()
      .describe("Its pages that failed, were rejected or were read only in part, with one of them. Not dead links."),
  })
  .meta({ id: "ListedRun" });

/** Newest first. */
export const pageOfRuns = useCase(
  {
    input: z.object({ spider: storedSpiderInput, project: projectInput, ...pagingInputs }),
    output: pagedSchema(listedRunSchema),
  },
  async (runtime, { spider: name, project, limit, cursor }) => {
    const workspace = await workspaceOf({ runtime, project });
    const spider = await findStoredSpider(name, workspace);
    const { overview } = workspace.store;
    const listed = [];
    for (const run of await overview.runs(spider, { before: positionOf(cursor, z.int()), limit: limit + 1 }))
      listed.push({ ...runOutput(run), ...(await overview.runEffects(run.id)) });
    return firstPageOf(listed, limit, ({ id }) => id);
  },
);
