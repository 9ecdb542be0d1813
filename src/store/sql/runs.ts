import { and, desc, eq, inArray, sql } from "drizzle-orm";
import { nowInIso } from "../../core/clock.ts";
import type { RunPlan } from "../frontier.ts";
import type { Connection } from "./connection.ts";
import { ensureJournalCursor } from "./journal.ts";

/** Below every fresh link, so that what is new on the site goes before an old backlog. */
const BACKLOG_PRIORITY = -1_000_000_000;

/**
 * Resumes the last run from these start URLs if it was cut short, or else starts one that takes over what that run
 * left waiting. Those requests must not be dropped: the pages that link to them may be known, and never fetched again.
 */
export async function beginRun(
  connection: Connection,
  { spider, starts, overrides, reset }: RunPlan,
): Promise<{ runId: number; resumed: boolean }> {
  const { db, tables } = connection;
  const { frontier, runs, urls } = tables;
  const ofSpider = eq(runs.spiderId, spider.id);
  const startUrls = JSON.stringify(starts.map(({ key }) => key).sort());
  // The caller holds the spider's lock, so a run that still says so was killed.
  await db
    .update(runs)
    .set({ state: "interrupted", stopReason: "killed" })
    .where(and(ofSpider, eq(runs.state, "running")));
  if (reset) {
    await db
      .update(urls)
      .set({ known: false })
      .where(and(eq(urls.spiderId, spider.id), eq(urls.known, true)));
    await db.delete(frontier).where(inArray(frontier.runId, db.select({ id: runs.id }).from(runs).where(ofSpider)));
    await db
      .update(runs)
      .set({ state: "stopped" })
      .where(and(ofSpider, eq(runs.state, "interrupted")));
  }
  const [last] = await db
    .select()
    .from(runs)
    .where(and(ofSpider, eq(runs.startUrls, startUrls)))
    .orderBy(desc(runs.id))
    .limit(1);
  const resumed =
    last?.state === "interrupted" &&
    last.versionId === spider.versionId &&
    JSON.stringify(last.overrides) === JSON.stringify(overrides);
  const startedAt = nowInIso();
  const [run] = await (resumed
    ? db
        .update(runs)
        .set({ state: "running", stopReason: null, finishedAt: null })
        .where(eq(runs.id, last.id))
        .returning()
    : db
        .insert(runs)
        .values({ spiderId: spider.id, versionId: spider.versionId, startUrls, overrides, state: "running", startedAt })
        .returning());
  const runId = run?.id as number;
  await ensureJournalCursor(connection, spider.id, runId);
  if (last) {
    const left = eq(frontier.runId, last.id);
    // Start pages are queued afresh by every run.
    await db.delete(frontier).where(and(left, eq(frontier.depth, 0)));
    await db
      .update(frontier)
      .set({ state: "waiting", attempts: 0 })
      .where(and(left, sql`${frontier.state} != 'waiting'`));
    if (!resumed) await db.update(frontier).set({ runId, priority: BACKLOG_PRIORITY }).where(left);
  }
  return { runId, resumed };
}
