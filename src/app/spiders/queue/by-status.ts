// Listing and removing a project's queue entries by their status.
import { z } from "zod";
import { QUEUE_STATUSES } from "../../../store/site-queue.ts";
import { projectInput } from "../../runtime/inputs.ts";
import { useCase } from "../../runtime/use-case.ts";
import { workspaceOf } from "../../runtime/workspace.ts";
import { DEFAULT_QUEUE_LIMIT, ENDED_QUEUE_STATUSES, OPEN_QUEUE_STATUSES } from "./defaults.ts";
import { queueEntrySchema } from "./entry-schema.ts";

/** In the order of their turn. */
export const listSites = useCase(
  {
    input: z.object({
      project: projectInput,
      statuses: z
        .array(z.enum(QUEUE_STATUSES))
        .default([...OPEN_QUEUE_STATUSES])
        .describe("Only entries with one of these."),
      limit: z.int().min(1).default(DEFAULT_QUEUE_LIMIT).describe("At most this many entries."),
    }),
    output: z.object({
      entries: z.array(queueEntrySchema),
      count: z.int().describe("How many have those statuses, whatever the limit."),
    }),
  },
  async (runtime, input) => {
    const { store, project } = await workspaceOf({ runtime, project: input.project });
    const entries = await store.queue.list(project, input.statuses, input.limit);
    const groups = await store.queue.counts();
    const wanted = groups.filter((group) => group.project === project && input.statuses.includes(group.status));
    return { entries, count: wanted.reduce((sum, { count }) => sum + count, 0) };
  },
);

export const cleanUpSites = useCase(
  {
    input: z.object({
      project: projectInput,
      statuses: z.array(z.enum(ENDED_QUEUE_STATUSES)).describe("Remove the entries with one of these."),
    }),
    output: z.object({ removed: z.int() }),
  },
  async (runtime, input) => {
    const { store, project } = await workspaceOf({ runtime, project: input.project });
    return { removed: await store.queue.clear(project, input.statuses) };
  },
);
