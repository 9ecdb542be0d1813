import type { Command } from "commander";
import { type CrawlAllProgress, crawlAll, DEFAULT_CRAWL_ALL_JOBS, type SpiderOutcome } from "../../app/index.ts";
import { inForeground } from "../foreground.ts";
import {
  type CommonFlags,
  decimal,
  jsonFlag,
  type LogFlags,
  projectFlag,
  sinceFlag,
  wholeNumber,
  withLogFlags,
} from "../options.ts";
import { runtime } from "../runtime.ts";
import { summaryLines } from "../summary.ts";
import { plural, print, printAside, report } from "../terminal.ts";

interface Flags extends CommonFlags, LogFlags {
  limit?: number;
  timeout?: number;
  since?: string;
  refresh?: boolean;
  jobs: number;
}

function printOutcome({ spider, summary, error }: SpiderOutcome, { json }: Flags): void {
  if (summary && !json) print(...summaryLines(summary));
  if (error) printAside(`error: ${spider}: ${error.message}`);
}

async function run(flags: Flags): Promise<void> {
  const { project, limit, timeout, since, refresh, jobs } = flags;
  const outcomes = await inForeground(flags, ({ signal, log }, progressLine) => {
    const onProgress = (progress: CrawlAllProgress) => {
      if (progress.kind === "counts") return progressLine.update(progress.counts);
      progressLine.clear();
      printOutcome(progress.outcome, flags);
    };
    return crawlAll(runtime(), { project, limit, timeout, since, refresh, jobs }, { signal, log, onProgress });
  });
  const failed = outcomes.filter(({ error }) => error).map(({ spider }) => spider);
  const failures = failed.length > 0 ? `; ${failed.length} failed: ${failed.join(", ")}` : "";
  report(flags, outcomes, () => [`Crawled ${plural(outcomes.length, "spider")}${failures}.`]);
  if (failed.length > 0) process.exitCode ||= 1;
}

export function addCrawlAll(program: Command): void {
  const command = program
    .command("crawl-all")
    .description("crawl every active spider of a project")
    .option("-l, --limit <items>", "stop each after this many items", wholeNumber(0))
    .option("-t, --timeout <seconds>", "stop each after this long; it resumes next time", decimal)
    .addOption(sinceFlag())
    .option("--refresh", "also fetch every stored item again")
    .option("-j, --jobs <spiders>", "the most that crawl at once", wholeNumber(1), DEFAULT_CRAWL_ALL_JOBS)
    .addOption(projectFlag())
    .addOption(jsonFlag());
  withLogFlags(command).action(run);
}
