import { desc, eq } from "drizzle-orm";
import type { RunRecord, StoredSpider } from "../store.ts";
import type { Connection } from "./connection.ts";

/** A killed crawl could not record its end, so its run still says "running" while nobody holds the spider's lock. */
async function lookAtRuns({ db, tables: { runs }, read, isLocked }: Connection, spider: StoredSpider, limit: number) {
  const rows = await read(() =>
    db.select().from(runs).where(eq(runs.spiderId, spider.id)).orderBy(desc(runs.id)).limit(limit),
  );
  const seemsKilled = rows.some(({ state }) => state === "running") && !(await isLocked(spider));
  return { rows, seemsKilled };
}

function countsOf({ db, tables: { runCounts }, read }: Connection, runId: number): Promise<RunRecord["counts"]> {
  const { outcome, detail, count } = runCounts;
  return read(() =>
    db.select({ outcome, detail, count }).from(runCounts).where(eq(runCounts.runId, runId)).orderBy(outcome, detail),
  );
}

export async function latestRuns(connection: Connection, spider: StoredSpider, limit: number): Promise<RunRecord[]> {
  const first = await lookAtRuns(connection, spider, limit);
  // A crawl that ends between the reading of its row and of its lock seems killed too, but only once.
  const { rows, seemsKilled } = first.seemsKilled ? await lookAtRuns(connection, spider, limit) : first;
  const records: RunRecord[] = [];
  for (const { id, state, stopReason, startUrls, startedAt, finishedAt, rowCount, rowPageCount } of rows) {
    const counts = await countsOf(connection, id);
    const storedPages = counts.reduce((sum, { outcome, count }) => sum + (outcome === "stored" ? count : 0), 0);
    const wasKilled = seemsKilled && state === "running";
    records.push({
      id,
      state: wasKilled ? "interrupted" : state,
      stopReason: wasKilled ? "killed" : stopReason,
      startUrls: JSON.parse(startUrls),
      startedAt,
      finishedAt,
      counts,
      items: storedPages - rowPageCount + rowCount,
      queued: await connection.countQueued(id),
    });
  }
  return records;
}
