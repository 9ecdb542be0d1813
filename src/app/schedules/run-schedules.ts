import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { now } from "../../core/clock.ts";
import { loopSharer } from "../../core/share-loop.ts";
import { nextTime } from "../../fleet/cron.ts";
import { onceInARow } from "../jobs/run-jobs.ts";
import { scheduleOfRow } from "../jobs/schedule-book.ts";
import { type Context, useCase } from "../runtime/use-case.ts";
import { type Workspace, workspaceOf } from "../runtime/workspace.ts";
import { fire } from "./fire.ts";

const ROUND_MS = 500;
const FIRED_IN_A_ROUND = 100;

/** The next time counts from now, so a schedule that has missed many times fires once. */
async function fireDueRows(workspace: Workspace, { signal, log }: Context): Promise<void> {
  const { schedules } = workspace.store;
  const letOthersRun = loopSharer();
  for (const row of await schedules.due(FIRED_IN_A_ROUND)) {
    if (signal.aborted) return;
    await fire({ job: scheduleOfRow(row), dueAt: row.nextAt, workspace, log });
    await schedules.moveOn(row, nextTime(row, Math.max(now(), row.nextAt)));
    await letOthersRun();
  }
}

/** Starts a job for each schedule that comes due, until the signal fires. It outlasts a database that is down. */
export const runSchedules = useCase({ input: z.object({}), output: z.object({}) }, async (runtime, _input, context) => {
  const { signal, log } = context;
  const complain = onceInARow(log, "The schedules");
  async function round(): Promise<void> {
    const workspace = await workspaceOf({ runtime });
    if (!workspace.store.fleet) return fireDueRows(workspace, context);
    const { standInForWorkers } = await import("./stand-in.ts");
    await standInForWorkers(workspace, context, complain);
  }
  while (!signal.aborted) {
    await round().catch(complain);
    await sleep(ROUND_MS, undefined, { signal }).catch(() => {});
  }
  return {};
});
