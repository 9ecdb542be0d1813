import { eq } from "drizzle-orm";
import { OUTCOMES } from "../../../core/outcomes.ts";
import type { RunEnd, StopReason } from "../../frontier.ts";
import type { Connection } from "../connection.ts";
import { addEvent, listenersTo } from "./events.ts";

/** Someone has broken the crawl off, perhaps only to restart the server. It is announced when it is resumed and ends. */
const BROKEN_OFF: (StopReason | null)[] = ["signal", "cancelled"];

/** Call it last in the transaction that ends the run, so that no crash can part the two. */
export async function announceCrawlEnd(
  connection: Connection,
  runId: number,
  state: RunEnd["state"],
  stopReason: StopReason | null,
): Promise<void> {
  if (BROKEN_OFF.includes(stopReason)) return;
  const { db, tables } = connection;
  const { runCounts, runs, spiders } = tables;
  const [found] = await db
    .select({ run: runs, spider: spiders })
    .from(runs)
    .innerJoin(spiders, eq(spiders.id, runs.spiderId))
    .where(eq(runs.id, runId));
  const listeners = found ? await listenersTo(connection, found.spider, "crawl.finished") : [];
  if (!found || listeners.length === 0) return;
  const { run, spider } = found;
  const counts = await db.select().from(runCounts).where(eq(runCounts.runId, runId));
  const total = (wanted: string) =>
    counts.reduce((sum, { outcome, count }) => sum + (outcome === wanted ? count : 0), 0);
  const at = run.finishedAt as string;
  const data = {
    spider: spider.name,
    run: runId,
    state,
    stop_reason: stopReason,
    items: total("stored") - run.rowPageCount + run.rowCount,
    outcomes: Object.fromEntries(OUTCOMES.map((outcome) => [outcome, total(outcome)])),
    started_at: run.startedAt,
    finished_at: at,
  };
  await addEvent(connection, listeners, spider.id, { type: "crawl.finished", at, data });
}
