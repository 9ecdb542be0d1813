import { setImmediate as nextTurn } from "node:timers/promises";
import { count, eq } from "drizzle-orm";
import type { RunEffects } from "../run-effects.ts";
import type { Connection } from "./connection.ts";

/** The changes are counted in the index `changes_by_run`. Other work gets a turn before a further run's are. */
export async function runEffects({ db, read, tables }: Connection, runId: number): Promise<RunEffects> {
  const { changes, runLosses } = tables;
  const { url, reason, message } = runLosses;
  const counted = await read(() =>
    db
      .select({ change: changes.change, items: count() })
      .from(changes)
      .where(eq(changes.runId, runId))
      .groupBy(changes.change),
  );
  const [lost = null] = await read(() =>
    db.select({ count: runLosses.count, url, reason, message }).from(runLosses).where(eq(runLosses.runId, runId)),
  );
  await nextTurn();
  const countOf = (wanted: string) => counted.find(({ change }) => change === wanted)?.items ?? 0;
  return { changes: { new: countOf("new"), changed: countOf("changed"), removed: countOf("removed") }, lost };
}
