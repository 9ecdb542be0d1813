// How a run is described to whoever asks for its status.
import { z } from "zod";
import { OUTCOMES, type Outcome } from "../../core/outcomes.ts";
import type { ActiveShard } from "../../store/fleet.ts";
import type { RunRecord, Store, StoredSpider } from "../../store/store.ts";
import { outcomeCountsOutput } from "./crawl-summary.ts";

export const shardStatusOutput = z.object({
  worker: z.string(),
  run: z.int(),
  shard: z.int(),
  pages: z.int().describe("Since the worker took the shard."),
  pages_per_second: z.number().describe("Since the worker took the shard."),
});

export const runStatusOutput = z.object({
  spider: z.string(),
  project: z.string(),
  run: z.int(),
  state: z
    .enum(["queued", "running", "finished", "stopped", "interrupted", "failed"])
    .describe('A run is "queued" if it was submitted and no worker has it.'),
  stop_reason: z.string().nullable(),
  items: z.int().describe("The items that this run stored or found unchanged."),
  total_items: z.int().describe("The items that the spider has in all."),
  outcomes: outcomeCountsOutput,
  queued: z.int().describe("The requests that are waiting."),
  pages_per_second: z
    .number()
    .nullable()
    .describe("The rate of its workers together, or else from its start to its end or to now. Null if it was killed."),
  workers: z.array(shardStatusOutput),
  started_at: z.string(),
  finished_at: z.string().nullable(),
});

export type ShardStatus = z.output<typeof shardStatusOutput>;
export type RunStatus = z.output<typeof runStatusOutput>;

/** Keeps a run that has only just begun from dividing by zero. */
const MIN_SECONDS = 0.001;

const toOneDecimal = (value: number) => Math.round(value * 10) / 10;
const perSecond = (pages: number, seconds: number) => toOneDecimal(pages / Math.max(seconds, MIN_SECONDS));

export function shardStatus({ worker, runId, shard, pages, seconds }: ActiveShard): ShardStatus {
  return { worker, run: runId, shard, pages, pages_per_second: perSecond(pages, seconds) };
}

function outcomesOf({ counts }: RunRecord): Record<Outcome, number> {
  const totals = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0])) as Record<Outcome, number>;
  for (const { outcome, count } of counts) totals[outcome] += count;
  return totals;
}

function rateOf(run: RunRecord, workers: ShardStatus[]): number | null {
  if (workers.length > 0) return toOneDecimal(workers.reduce((sum, worker) => sum + worker.pages_per_second, 0));
  // Nobody knows when a killed run ended.
  if (run.stopReason === "killed") return null;
  const { stored, rejected, failed, followed } = outcomesOf(run);
  const endedAt = run.finishedAt === null ? Date.now() : Date.parse(run.finishedAt);
  return perSecond(stored + rejected + failed + followed, (endedAt - Date.parse(run.startedAt)) / 1000);
}

/** The spider's latest runs, newest first. */
export async function runStatuses(spider: StoredSpider, store: Store, limit: number): Promise<RunStatus[]> {
  const totalItems = await store.countItems(spider);
  const submitted = await store.fleet?.openCrawlOf(spider);
  const shards = (submitted && (await store.fleet?.activeShards())) ?? [];
  return (await store.latestRuns(spider, limit)).map((run) => {
    const outcomes = outcomesOf(run);
    const workers = shards.filter(({ runId }) => runId === run.id).map(shardStatus);
    const awaitsWorker = run.state === "running" && submitted?.runId === run.id && workers.length === 0;
    return {
      spider: spider.name,
      project: spider.project,
      run: run.id,
      state: awaitsWorker ? "queued" : run.state,
      stop_reason: run.stopReason,
      items: run.items,
      total_items: totalItems,
      outcomes,
      queued: run.queued,
      pages_per_second: rateOf(run, workers),
      workers,
      started_at: run.startedAt,
      finished_at: run.finishedAt,
    };
  });
}
