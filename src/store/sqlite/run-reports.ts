import { and, count, desc, eq, max, ne } from "drizzle-orm";
import type { RunRecord, StoredSpider } from "../store.ts";
import type { Connection } from "./connection.ts";
import { isLocked } from "./crawl-lock.ts";
import { changes, frontier, runCounts, runs } from "./schema.ts";

export function latestRuns({ db, path }: Connection, spider: StoredSpider, limit: number): RunRecord[] {
  const rows = db.select().from(runs).where(eq(runs.spiderId, spider.id)).orderBy(desc(runs.id)).limit(limit).all();
  return rows.map(({ id, state, stopReason, startUrls, startedAt, finishedAt }) => {
    // A killed crawl could not record its end, but its lock is gone.
    const wasKilled = state === "running" && !isLocked(path, spider);
    return {
      id,
      state: wasKilled ? "interrupted" : state,
      stopReason: wasKilled ? "killed" : stopReason,
      startUrls: JSON.parse(startUrls),
      startedAt,
      finishedAt,
      counts: db
        .select({ outcome: runCounts.outcome, detail: runCounts.detail, count: runCounts.count })
        .from(runCounts)
        .where(eq(runCounts.runId, id))
        .all(),
      queued:
        db
          .select({ count: count() })
          .from(frontier)
          .where(and(eq(frontier.runId, id), ne(frontier.state, "deferred")))
          .get()?.count ?? 0,
    };
  });
}

export function markJournaled({ db }: Connection, runId: number): void {
  const journaledSeq =
    db
      .select({ seq: max(changes.seq) })
      .from(changes)
      .get()?.seq ?? 0;
  db.update(runs).set({ journaledSeq }).where(eq(runs.id, runId)).run();
}
