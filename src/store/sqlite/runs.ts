import { and, desc, eq, inArray, sql } from "drizzle-orm";
import { nowInIso } from "../../core/clock.ts";
import type { RunPlan } from "../store.ts";
import type { Connection } from "./connection.ts";
import { frontier, runs, urls } from "./schema.ts";

/** Below every fresh link, so that what is new on the site goes before an old backlog. */
const BACKLOG_PRIORITY = -1_000_000_000;

/**
 * Resumes the last run from these start URLs if it was cut short, or else starts one that takes over what that run
 * left waiting. Those requests must not be dropped: the pages that link to them may be known, and never fetched again.
 */
export function beginRun(
  { db }: Connection,
  { spider, starts, overrides, reset }: RunPlan,
): { runId: number; resumed: boolean } {
  const ofSpider = eq(runs.spiderId, spider.id);
  const startUrls = JSON.stringify(starts.map(({ key }) => key).sort());
  // The caller holds the spider's lock, so a run that still says so was killed.
  db.update(runs)
    .set({ state: "interrupted", stopReason: "killed" })
    .where(and(ofSpider, eq(runs.state, "running")))
    .run();
  if (reset) {
    db.update(urls)
      .set({ known: false })
      .where(and(eq(urls.spiderId, spider.id), eq(urls.known, true)))
      .run();
    db.delete(frontier)
      .where(inArray(frontier.runId, db.select({ id: runs.id }).from(runs).where(ofSpider)))
      .run();
    db.update(runs)
      .set({ state: "stopped" })
      .where(and(ofSpider, eq(runs.state, "interrupted")))
      .run();
  }
  const last = db
    .select()
    .from(runs)
    .where(and(ofSpider, eq(runs.startUrls, startUrls)))
    .orderBy(desc(runs.id))
    .limit(1)
    .get();
  const resumed =
    last?.state === "interrupted" &&
    last.versionId === spider.versionId &&
    JSON.stringify(last.overrides) === JSON.stringify(overrides);
  const startedAt = nowInIso();
  const run = resumed
    ? db
        .update(runs)
        .set({ state: "running", stopReason: null, finishedAt: null })
        .where(eq(runs.id, last.id))
        .returning()
        .get()
    : db
        .insert(runs)
        .values({ spiderId: spider.id, versionId: spider.versionId, startUrls, overrides, state: "running", startedAt })
        .returning()
        .get();
  if (last) {
    const left = eq(frontier.runId, last.id);
    // Start pages are queued afresh by every run.
    db.delete(frontier)
      .where(and(left, eq(frontier.depth, 0)))
      .run();
    db.update(frontier)
      .set({ state: "waiting", attempts: 0 })
      .where(and(left, sql`${frontier.state} != 'waiting'`))
      .run();
    if (!resumed) db.update(frontier).set({ runId: run.id, priority: BACKLOG_PRIORITY }).where(left).run();
  }
  return { runId: run.id, resumed };
}
