import { setImmediate as nextTurn } from "node:timers/promises";
import { count, eq } from "drizzle-orm";
import type { RunEffects } from "../run-effects.ts";
import type { Connection } from "./connection.ts";
import { lossesOf } from "./overview/run-losses.ts";

/** The changes are counted in the index `changes_by_run`. Other work gets a turn before a further run's are. */
export async function runEffects(connection: Connection, runId: number): Promise<RunEffects> {
  const { db, read, tables } = connection;
  const { changes } = tables;
  const counted = await read(() =>
    db
      .select({ change: changes.change, items: count() })
      .from(changes)
      .where(eq(changes.runId, runId))
      .groupBy(changes.change),
  );
  const lost = (await lossesOf(connection, [runId])).get(runId) ?? null;
  await nextTurn();
  const countOf = (wanted: string) => counted.find(({ change }) => change === wanted)?.items ?? 0;
  return { changes: { new: countOf("new"), changed: countOf("changed"), removed: countOf("removed") }, lost };
}
