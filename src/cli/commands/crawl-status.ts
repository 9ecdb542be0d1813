import type { Command } from "commander";
import type { RunStatus } from "../../app/crawl-status.ts";
import { type CommonFlags, jsonFlag, projectFlag } from "../options.ts";
import { minuteOf, report, table } from "../terminal.ts";

function linesOf(runs: RunStatus[]): string[] {
  if (runs.length === 0) return ["Nothing has been crawled yet."];
  const rows = runs.map(
    ({ spider, run, state, stop_reason, items, total_items, outcomes, queued, started_at, finished_at }) => [
      spider,
      String(run),
      stop_reason ? `${state} (${stop_reason})` : state,
      ...[items, outcomes.rejected, outcomes.failed, queued, total_items].map(String),
      minuteOf(started_at),
      minuteOf(finished_at),
    ],
  );
  return table([
    ["spider", "run", "state", "items", "rejected", "failed", "queued", "all items", "started (UTC)", "ended (UTC)"],
    ...rows,
  ]);
}

export function addCrawlStatus(program: Command): void {
  program
    .command("crawl-status")
    .description("show each spider's last run, or one spider's latest runs")
    .argument("[spider]", "the spider's name")
    .addOption(projectFlag())
    .addOption(jsonFlag())
    .action(async (spider: string | undefined, flags: CommonFlags) => {
      const { crawlStatus } = await import("../../app/crawl-status.ts");
      report(flags, await crawlStatus(spider, flags), linesOf);
    });
}
