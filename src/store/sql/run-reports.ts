import { and, count, desc, eq, ne } from "drizzle-orm";
import type { RunRecord, StoredSpider } from "../store.ts";
import type { Connection } from "./connection.ts";

export async function latestRuns(
  { db, tables, read, isLocked }: Connection,
  spider: StoredSpider,
  limit: number,
): Promise<RunRecord[]> {
  const { frontier, runCounts, runs } = tables;
  const rows = await read(() =>
    db.select().from(runs).where(eq(runs.spiderId, spider.id)).orderBy(desc(runs.id)).limit(limit),
  );
  const recordOf = async ({
    id,
    state,
    stopReason,
    startUrls,
    startedAt,
    finishedAt,
  }: (typeof rows)[number]): Promise<RunRecord> => {
    // A killed crawl could not record its end, but its lock is gone.
    const wasKilled = state === "running" && !(await isLocked(spider));
    const { outcome, detail } = runCounts;
    const [waiting] = await read(() =>
      db
        .select({ count: count() })
        .from(frontier)
        .where(and(eq(frontier.runId, id), ne(frontier.state, "deferred"))),
    );
    return {
      id,
      state: wasKilled ? "interrupted" : state,
      stopReason: wasKilled ? "killed" : stopReason,
      startUrls: JSON.parse(startUrls),
      startedAt,
      finishedAt,
      counts: await read(() =>
        db
          .select({ outcome, detail, count: runCounts.count })
          .from(runCounts)
          .where(eq(runCounts.runId, id))
          .orderBy(outcome, detail),
      ),
      queued: waiting?.count ?? 0,
    };
  };
  return Promise.all(rows.map(recordOf));
}
