import { and, desc, eq, inArray, not, or, sql } from "drizzle-orm";
import { nowInIso } from "../../../core/clock.ts";
import type { RunPlan } from "../../frontier.ts";
import type { Connection } from "../connection.ts";
import { ensureJournalCursor } from "../items/journal.ts";
import { isLiveRun } from "../run-reports.ts";
import type { Tables } from "../tables.ts";

/** Below every fresh link, so that what is new on the site goes before an old backlog. */
const BACKLOG_PRIORITY = -1_000_000_000;

type RunRow = Tables["runs"]["$inferSelect"];

/** The caller holds the spider's lock, so a run that still says "running" was killed. */
async function markKilledRuns({ db, tables: { runs } }: Connection, spiderId: number): Promise<void> {
  await db
    .update(runs)
    .set({ state: "interrupted", stopReason: "killed" })
    .where(and(eq(runs.spiderId, spiderId), eq(runs.state, "running")));
}

/** Forgets which URLs gave items, and leaves no request waiting and no run to resume. */
async function forgetProgress({ db, tables: { frontier, runs, urls } }: Connection, spiderId: number): Promise<void> {
  const ofSpider = eq(runs.spiderId, spiderId);
  await db
    .update(urls)
    .set({ known: false })
    .where(and(eq(urls.spiderId, spiderId), eq(urls.known, true)));
  await db.delete(frontier).where(inArray(frontier.runId, db.select({ id: runs.id }).from(runs).where(ofSpider)));
  await db
    .update(runs)
    .set({ state: "stopped" })
    .where(and(ofSpider, eq(runs.state, "interrupted")));
}

const startUrlsOf = ({ starts }: RunPlan) => JSON.stringify(starts.map(({ key }) => key).sort());

async function lastRunWithSameStarts({ db, tables: { runs } }: Connection, plan: RunPlan): Promise<RunRow | undefined> {
  // A crawl of an archive must not take over, and so lose, the requests that a live crawl has left, nor the reverse.
  const hasSameSource = plan.archive ? not(isLiveRun(runs)) : isLiveRun(runs);
  const [last] = await db
    .select()
    .from(runs)
    .where(and(eq(runs.spiderId, plan.spider.id), eq(runs.startUrls, startUrlsOf(plan)), hasSameSource))
    .orderBy(desc(runs.id))
    .limit(1);
  return last;
}

function canResume(run: RunRow, { spider, overrides }: RunPlan): boolean {
  const hasSameSettings =
    run.versionId === spider.versionId && JSON.stringify(run.overrides) === JSON.stringify(overrides);
  return run.state === "interrupted" && hasSameSettings;
}

async function reopenRun({ db, tables: { runs } }: Connection, runId: number): Promise<number> {
  await db.update(runs).set({ state: "running", stopReason: null, finishedAt: null }).where(eq(runs.id, runId));
  return runId;
}

async function insertRun({ db, tables: { runs } }: Connection, plan: RunPlan): Promise<number> {
  const { spider, overrides } = plan;
  const [run] = await db
    .insert(runs)
    .values({
      spiderId: spider.id,
      versionId: spider.versionId,
      startUrls: startUrlsOf(plan),
      overrides,
      state: "running",
      startedAt: nowInIso(),
    })
    .returning();
  return run?.id as number;
}

/** Makes the requests that a run left behind wait again, in the same run if it is resumed, or else in its successor. */
async function takeOverRequests(
  { db, tables: { frontier } }: Connection,
  lastId: number,
  runId: number,
): Promise<void> {
  const isLeft = eq(frontier.runId, lastId);
  const isNextPage = sql`coalesce(${frontier.extra}, '') like '%"source":"next"%'`;
  const isStart = eq(frontier.depth, 0);
  // Start pages are queued afresh by every run. A new run pages on from them, and a resumed one from where it was.
  const isDropped = runId === lastId ? and(isStart, not(isNextPage)) : or(isStart, isNextPage);
  await db.delete(frontier).where(and(isLeft, isDropped));
  await db
    .update(frontier)
    .set({ state: "waiting", attempts: 0 })
    .where(and(isLeft, sql`${frontier.state} != 'waiting'`));
  if (runId !== lastId) await db.update(frontier).set({ runId, priority: BACKLOG_PRIORITY }).where(isLeft);
}

/**
 * Resumes the last run from these start URLs if it was cut short, or else starts one that takes over what that run
 * left waiting. Those requests must not be dropped: the pages that link to them may be known, and never fetched again.
 */
export async function beginRun(connection: Connection, plan: RunPlan): Promise<{ runId: number; resumed: boolean }> {
  const spiderId = plan.spider.id;
  await markKilledRuns(connection, spiderId);
  if (plan.reset) await forgetProgress(connection, spiderId);
  const last = await lastRunWithSameStarts(connection, plan);
  const resumed = last !== undefined && canResume(last, plan);
  const runId = resumed ? await reopenRun(connection, last.id) : await insertRun(connection, plan);
  await ensureJournalCursor(connection, spiderId, runId);
  if (last) await takeOverRequests(connection, last.id, runId);
  return { runId, resumed };
}
