import { z } from "zod";
import { JOB_STATES } from "../../store/jobs.ts";
import { projectInput } from "../runtime/inputs.ts";
import { firstPageOf, pagedSchema, pagingInputs, positionOf } from "../runtime/paging.ts";
import { useCase } from "../runtime/use-case.ts";
import { workspaceOf } from "../runtime/workspace.ts";
import { KIND_NAMES } from "./kinds/index.ts";
import { jobSummaryOutput, summaryOf } from "./queue/describe.ts";

const listInput = z.object({
  project: projectInput,
  spider: z.string().optional().describe("Only this spider's."),
  kind: z
    .enum(KIND_NAMES)
    .optional()
    .describe("Only those of this kind. Firecrawl's jobs are listed only in this way."),
  state: z.array(z.enum(JOB_STATES)).min(1).optional().describe("Only those in one of these states."),
  ...pagingInputs,
});

/** Newest first. */
export const listJobs = useCase({ input: listInput, output: pagedSchema(jobSummaryOutput) }, async (runtime, asked) => {
  const { spider, kind, state: states, limit } = asked;
  const { project, store } = await workspaceOf({ runtime, project: asked.project });
  const before = positionOf(asked.cursor, z.int());
  const heads = await store.jobs.list({ project, spider, kind, states, before, limit: limit + 1 });
  const page = firstPageOf(heads, limit, ({ position }) => position);
  return { ...page, data: page.data.map(summaryOf) };
});

const countOutput = z.object({ kind: z.string(), state: z.enum(JOB_STATES), count: z.int() });

/** The jobs that have not ended, of every project and server. */
export const countOpenJobs = useCase({ input: z.object({}), output: z.array(countOutput) }, async (runtime) => {
  const counts = new Map<string, z.output<typeof countOutput>>();
  for (const { kind, state } of await (await runtime.store()).jobs.open()) {
    const key = `${kind} ${state}`;
    counts.set(key, { kind, state, count: (counts.get(key)?.count ?? 0) + 1 });
  }
  return [...counts.values()];
});
