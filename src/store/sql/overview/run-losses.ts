// The pages that each run has lost. They are kept one by one, since a resumed run asks for some of them again.
import { and, count, eq, inArray, min, sql } from "drizzle-orm";
import type { Effects, Visited } from "../../frontier.ts";
import { type MissedPages, missedAfter } from "../../ledger.ts";
import type { Connection } from "../connection.ts";

export async function recordLosses(
  { db, tables: { runLosses } }: Connection,
  runId: number,
  batch: readonly Visited[],
  effectsOfSteps: readonly Effects[],
): Promise<void> {
  const losses = effectsOfSteps.flatMap((effects, index) => {
    const visited = batch[index] as Visited;
    const { lost } = missedAfter({}, [visited], [effects]);
    return lost
      ? { runId, urlId: visited.request.urlId, url: lost.url, reason: lost.reason, message: lost.message }
      : [];
  });
  if (losses.length > 0) await db.insert(runLosses).values(losses).onConflictDoNothing();
}

/** A page that waits for another try is not lost, unless that fails too. */
export async function forgetQueuedLosses({ db, tables: { frontier, runLosses } }: Connection, runId: number) {
  const queued = db.select({ urlId: frontier.urlId }).from(frontier).where(eq(frontier.runId, runId));
  await db.delete(runLosses).where(and(eq(runLosses.runId, runId), inArray(runLosses.urlId, queued)));
}

/** By the run's id, each with the page that was found first. A run that lost none has no entry. */
export async function lossesOf({ db, dialect, read, tables: { runLosses } }: Connection, runIds: number[]) {
  const { runId, urlId, url, reason, message } = runLosses;
  const totals = db
    .select({ run: runId, first: min(urlId).as("first_url_id"), pages: count().as("pages") })
    .from(runLosses)
    .where(dialect.numberIn(runId, sql.param(dialect.list(runIds))))
    .groupBy(runId)
    .as("totals");
  const rows = await read(() =>
    db
      .select({ runId, count: totals.pages, url, reason, message })
      .from(totals)
      .innerJoin(runLosses, and(eq(runId, totals.run), eq(urlId, totals.first))),
  );
  return new Map(rows.map(({ runId: id, ...lost }): [number, MissedPages] => [id, lost]));
}
