import { OUTCOMES, type Outcome } from "../../core/outcomes.ts";
import type { ActiveShard } from "../../store/fleet.ts";
import type { RunState } from "../../store/frontier.ts";
import type { RunRecord, Store, StoredSpider } from "../../store/store.ts";
import { type InProject, inOwnWorkspace } from "../runtime/workspace.ts";
import { findStoredSpider } from "../spiders/find-spider.ts";

export interface ShardStatus {
  worker: string;
  run: number;
  shard: number;
  /** Both since the worker took the shard. */
  pages: number;
  pages_per_second: number;
}

export interface RunStatus {
  spider: string;
  project: string;
  run: number;
  /** `queued` if it was submitted and no worker has it. */
  state: RunState | "queued";
  stop_reason: string | null;
  /** That this run stored or found unchanged. */
  items: number;
  /** That the spider has in all. */
  total_items: number;
  outcomes: Record<Outcome, number>;
  queued: number;
  /** Of its workers together, or else from its start to its end or to now. */
  pages_per_second: number | null;
  workers: ShardStatus[];
  started_at: string;
  finished_at: string | null;
}

const RUNS_OF_ONE_SPIDER = 20;

const rate = (pages: number, seconds: number) => Math.round((pages / Math.max(seconds, 0.001)) * 10) / 10;

function outcomesOf({ counts }: RunRecord): Record<Outcome, number> {
  const totals = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])) as Record<Outcome, number>;
  for (const { outcome, count } of counts) totals[outcome] += count;
  return totals;
}

export function shardStatus({ worker, runId, shard, pages, seconds }: ActiveShard): ShardStatus {
  return { worker, run: runId, shard, pages, pages_per_second: rate(pages, seconds) };
}

function rateOf(run: RunRecord, workers: ShardStatus[]): number | null {
  if (workers.length > 0)
    return rate(
      workers.reduce((sum, worker) => sum + worker.pages_per_second, 0),
      1,
    );
  if (run.stopReason === "killed") return null;
  const { stored, rejected, failed, followed } = outcomesOf(run);
  const endedAt = run.finishedAt === null ? Date.now() : Date.parse(run.finishedAt);
  return rate(stored + rejected + failed + followed, (endedAt - Date.parse(run.startedAt)) / 1000);
}

/** Newest first. */
export async function runStatuses(spider: StoredSpider, store: Store, limit: number): Promise<RunStatus[]> {
  const [total_items, submitted] = [await store.countItems(spider), await store.fleet?.openCrawlOf(spider)];
  const shards = (submitted && (await store.fleet?.activeShards())) ?? [];
  return (await store.latestRuns(spider, limit)).map((run) => {
    const [outcomes, workers] = [outcomesOf(run), shards.filter(({ runId }) => runId === run.id).map(shardStatus)];
    return {
      spider: spider.name,
      project: spider.project,
      run: run.id,
      state: run.state === "running" && submitted?.runId === run.id && workers.length === 0 ? "queued" : run.state,
      stop_reason: run.stopReason,
      items: outcomes.stored,
      total_items,
      outcomes,
      queued: run.queued,
      pages_per_second: rateOf(run, workers),
      workers,
      started_at: run.startedAt,
      finished_at: run.finishedAt,
    };
  });
}

/** One spider's latest runs, or the last run of each. */
export function crawlStatus(name: string | undefined, options: InProject): Promise<RunStatus[]> {
  return inOwnWorkspace(options, async (workspace) => {
    const { store, project } = workspace;
    if (name !== undefined) return runStatuses(await findStoredSpider(name, workspace), store, RUNS_OF_ONE_SPIDER);
    const statuses: RunStatus[] = [];
    for (const spider of await store.listSpiders(project)) statuses.push(...(await runStatuses(spider, store, 1)));
    return statuses;
  });
}
