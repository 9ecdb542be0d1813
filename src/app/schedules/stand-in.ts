// On PostgreSQL, a server takes due schedules from the workers' queue while no worker is there to do so.
// The queue hands each to one taker, so servers and workers of any release never fire one twice.
import { setTimeout as sleep } from "node:timers/promises";
import { runJobs } from "../../fleet/job-runner.ts";
import { STAND_IN_NAME } from "../../fleet/jobs.ts";
import type { Fleet } from "../../store/fleet.ts";
import { WORKER_DEFAULTS } from "../jobs/defaults.ts";
import { withWorkersQueue } from "../jobs/kinds/workers-queue.ts";
import type { Context } from "../runtime/use-case.ts";
import type { Workspace } from "../runtime/workspace.ts";
import { fire } from "./fire.ts";

const LOOK_EVERY_MS = 1000;
/** A shard is put back for this long. A worker that comes meanwhile waits no longer for it. */
const SHARD_PUT_OFF_MS = 3000;

const isNeeded = (workspace: Workspace) =>
  withWorkersQueue(workspace, async (queue) => (await queue.hasSchedules()) && (await queue.workers()).length === 0);

/** Resolves when a worker has come, no schedule is left, or the signal fires. */
async function whileNeeded(workspace: Workspace, signal: AbortSignal): Promise<void> {
  do await sleep(LOOK_EVERY_MS, undefined, { signal }).catch(() => {});
  while (!signal.aborted && (await isNeeded(workspace).catch(() => false)));
}

/** Returns as soon as it is not needed. */
export async function standInForWorkers(
  workspace: Workspace,
  { signal, log }: Context,
  complain: (error: unknown) => void,
): Promise<void> {
  if (!(await isNeeded(workspace)) || signal.aborted) return;
  const leave = new AbortController();
  const abort = () => leave.abort();
  signal.addEventListener("abort", abort);
  const watching = whileNeeded(workspace, leave.signal).then(abort);
  try {
    await runJobs({
      driverSettings: (workspace.store.fleet as Fleet).driverSettings,
      name: STAND_IN_NAME,
      concurrency: 1,
      leaseMs: WORKER_DEFAULTS.lease * 1000,
      signal: leave.signal,
      log,
      onReady: () => log("info", "No worker is connected, so the server runs the schedules."),
      async run(job, _ageMs, dueAt) {
        if (job.kind === "shard") return { afterMs: SHARD_PUT_OFF_MS };
        await fire({ job, dueAt, workspace, log }).catch((error) => {
          complain(error);
          // The queue offers the job again.
          throw error;
        });
        return undefined;
      },
    });
  } finally {
    abort();
    signal.removeEventListener("abort", abort);
    await watching;
  }
}
