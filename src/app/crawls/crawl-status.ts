import { z } from "zod";
import { projectInput, storedSpiderInput } from "../runtime/inputs.ts";
import { useCase } from "../runtime/use-case.ts";
import { workspaceOf } from "../runtime/workspace.ts";
import { findStoredSpider } from "../spiders/find-spider.ts";
import { type RunStatus, runStatuses, runStatusOutput } from "./run-status.ts";

const RUNS_OF_ONE_SPIDER = 20;

const input = z.object({
  spider: storedSpiderInput.optional().describe("A stored spider's name. Default: every spider of the project."),
  project: projectInput,
});

/** One spider's latest runs, newest first, or the last run of each spider. */
export const crawlStatus = useCase(
  { input, output: z.array(runStatusOutput) },
  async (runtime, { spider, project }) => {
    const workspace = await workspaceOf({ runtime, project });
    const { store } = workspace;
    if (spider !== undefined) return runStatuses(await findStoredSpider(spider, workspace), store, RUNS_OF_ONE_SPIDER);
    const statuses: RunStatus[] = [];
    for (const stored of await store.listSpiders(workspace.project))
      statuses.push(...(await runStatuses(stored, store, 1)));
    return statuses;
  },
);
