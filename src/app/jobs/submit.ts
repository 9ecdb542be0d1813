import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { codeOf, ScrapaiError } from "../../core/errors.ts";
import type { Fleet, FleetCrawl } from "../../store/fleet.ts";
import type { Store, StoredSpider } from "../../store/store.ts";
import { planInputs, spiderOrDefinitionInput } from "../crawls/crawl-inputs.ts";
import { sourceToCrawl } from "../crawls/crawl-plan.ts";
import { type RunStatus, runStatuses, runStatusOutput } from "../crawls/run-status.ts";
import { projectInput } from "../runtime/inputs.ts";
import { useCase } from "../runtime/use-case.ts";
import { enqueue, shardsInput } from "./enqueue.ts";
import { inFleet } from "./in-fleet.ts";

const WAIT_POLL_MS = 100;
/** Other runs may have begun since the submitted one ended, so it is looked for among this many. */
const RUNS_SEARCHED = 5;

const input = z.object({
  spider: spiderOrDefinitionInput,
  project: projectInput,
  ...planInputs,
  shards: shardsInput,
  wait: z.boolean().default(false).describe("Wait for the crawl's end, and give its counts."),
});

const output = runStatusOutput.extend({
  resumed: z.boolean(),
  shards: z.int(),
  error: z.string().nullable().describe("What ended the crawl, or failed after it."),
});

export type Submission = z.output<typeof output>;

/** It waits out a restart of the database, as the workers do. The signal ends the waiting, and not the crawl. */
async function awaitEnd(crawl: FleetCrawl, fleet: Fleet, signal: AbortSignal): Promise<FleetCrawl> {
  for (;;) {
    const latest = await fleet.find(crawl.id).catch((error) => {
      if (codeOf(error) === "database_unavailable") return crawl;
      throw error;
    });
    if (!latest) throw new ScrapaiError("crawl_gone", "the spider was deleted while its crawl was awaited.");
    const isOver = latest.isWrappedUp || latest.ending?.reason === "cancelled";
    if (isOver || signal.aborted) return latest;
    await sleep(WAIT_POLL_MS);
  }
}

async function describe(crawl: FleetCrawl, stored: StoredSpider, store: Store): Promise<Submission> {
  const { runId, resumed, shards, ending } = crawl;
  const status = (await runStatuses(stored, store, RUNS_SEARCHED)).find(({ run }) => run === runId) as RunStatus;
  return { ...status, state: ending?.state ?? status.state, resumed, shards, error: ending?.error ?? null };
}

/** Queues a crawl for the workers. */
export const submitCrawl = useCase(
  { input, output },
  (runtime, { spider, project, wait, ...options }, { signal, log }) =>
    inFleet({ runtime, project }, async (workspace) => {
      const { store, fleet, jobs } = workspace;
      const { stored, crawl } = await enqueue(await sourceToCrawl(spider, workspace), options, workspace, log);
      if ((await jobs.workers()).length === 0)
        log("warning", 'No worker is connected. Start one with "scrapai worker".');
      if (!wait) return describe(crawl, stored, store);
      log("info", `Waiting for run ${crawl.runId}. It goes on if you press Ctrl-C.`);
      return describe(await awaitEnd(crawl, fleet, signal), stored, store);
    }),
);
