import type { Command } from "commander";
import type { RunStatus, ShardStatus } from "../../app/crawls/crawl-status.ts";
import { type CommonFlags, jsonFlag, projectFlag } from "../options.ts";
import { minuteOf, report, table } from "../terminal.ts";

const WORKER_HEADER = ["worker", "run", "shard", "pages", "pages/s"];

const shardRow = ({ worker, run, shard, pages, pages_per_second }: ShardStatus) =>
  [worker, run, shard, pages, pages_per_second].map(String);

export function runLines(runs: RunStatus[]): string[] {
  if (runs.length === 0) return ["Nothing has been crawled yet."];
  const rows = runs.map((status) => {
    const { spider, run, state, stop_reason, items, total_items, outcomes, queued, started_at, finished_at } = status;
    return [
      spider,
      String(run),
      stop_reason ? `${state} (${stop_reason})` : state,
      ...[items, outcomes.rejected, outcomes.failed, queued, total_items].map(String),
      minuteOf(started_at),
      minuteOf(finished_at),
      String(status.pages_per_second ?? ""),
    ];
  });
  const header = [
    "spider",
    "run",
    "state",
    "items",
    "rejected",
    "failed",
    "queued",
    "all items",
    "started (UTC)",
    "ended (UTC)",
    "pages/s",
  ];
  const shards = runs.flatMap(({ workers }) => workers.map(shardRow));
  return [...table([header, ...rows]), ...(shards.length > 0 ? ["", ...table([WORKER_HEADER, ...shards])] : [])];
}

function workerLines(workers: { name: string; shards: ShardStatus[] }[]): string[] {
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
      const { workerStatus } = await import("../../app/jobs/worker-status.ts");
      const { crawlStatus } = await import("../../app/crawls/crawl-status.ts");
      if (flags.workers) report(flags, await workerStatus(flags), workerLines);
      else report(flags, await crawlStatus(spider, flags), runLines);
    });
}
