import type { Command } from "commander";
import { crawlStatus, type RunStatus, type ShardStatus, type WorkerStatus, workerStatus } from "../../app/index.ts";
import { type CommonFlags, jsonFlag, projectFlag } from "../options.ts";
import { runtime } from "../runtime.ts";
import { minuteOf, report, table } from "../terminal.ts";

const RUN_COLUMNS: Record<string, (status: RunStatus) => string | number> = {
  spider: ({ spider }) => spider,
  run: ({ run }) => run,
  state: ({ state, stop_reason }) => (stop_reason ? `${state} (${stop_reason})` : state),
  items: ({ items }) => items,
  rejected: ({ outcomes }) => outcomes.rejected,
  failed: ({ outcomes }) => outcomes.failed,
  queued: ({ queued }) => queued,
  "all items": ({ total_items }) => total_items,
  "started (UTC)": ({ started_at }) => minuteOf(started_at),
  "ended (UTC)": ({ finished_at }) => minuteOf(finished_at),
  "pages/s": ({ pages_per_second }) => pages_per_second ?? "",
};

const WORKER_HEADER = ["worker", "run", "shard", "pages", "pages/s"];

const shardRow = ({ worker, run, shard, pages, pages_per_second }: ShardStatus) =>
  [worker, run, shard, pages, pages_per_second].map(String);

export function runLines(runs: RunStatus[]): string[] {
  if (runs.length === 0) return ["Nothing has been crawled yet."];
  const rows = runs.map((status) => Object.values(RUN_COLUMNS).map((cellOf) => String(cellOf(status))));
  const lines = table([Object.keys(RUN_COLUMNS), ...rows]);
  const shards = runs.flatMap(({ workers }) => workers.map(shardRow));
  return shards.length === 0 ? lines : [...lines, "", ...table([WORKER_HEADER, ...shards])];
}

function workerLines(workers: WorkerStatus[]): string[] {
  const rows = workers.flatMap(({ name, shards }) => (shards.length > 0 ? shards.map(shardRow) : [[name, "idle"]]));
  return rows.length === 0 ? ["No worker is connected."] : table([WORKER_HEADER, ...rows]);
}

export function addCrawlStatus(program: Command): void {
  program
    .command("crawl-status")
    .description("show each spider's last run, or one spider's latest runs, with their workers and rates")
    .argument("[spider]", "the spider's name")
    .option("--workers", "list the connected workers instead, idle ones too")
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(async (spider: string | undefined, flags: CommonFlags & { workers?: boolean }) => {
      if (flags.workers) report(flags, await workerStatus(runtime(), {}), workerLines);
      else report(flags, await crawlStatus(runtime(), { spider, project: flags.project }), runLines);
    });
}
