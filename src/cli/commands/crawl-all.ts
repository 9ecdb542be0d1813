import type { Command } from "commander";
import type { SpiderOutcome } from "../../app/crawls/crawl-all.ts";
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
import { summaryLines } from "../summary.ts";
import { plural, print, printAside, report } from "../terminal.ts";
import { inForeground } from "./crawl.ts";

async function run(
  flags: CommonFlags & LogFlags & { limit?: number; timeout?: number; since?: string; refresh?: boolean; jobs: number },
): Promise<void> {
  const { crawlAll } = await import("../../app/crawls/crawl-all.ts");
  const { project, limit, timeout, since, refresh, jobs } = flags;
  const outcomes = await inForeground(flags, (options, clearProgress) => {
    const onOutcome = ({ spider, summary, error }: SpiderOutcome) => {
      clearProgress();
      if (summary && !flags.json) print(...summaryLines(summary));
      if (error) printAside(`error: ${spider}: ${error.message}`);
    };
    return crawlAll({ project, limit, timeout, since, refresh, jobs, onOutcome, ...options });
  });
  const failed = outcomes.filter(({ error }) => error).map(({ spider }) => spider);
  report(flags, outcomes, () => [
    `Crawled ${plural(outcomes.length, "spider")}${failed.length > 0 ? `; ${failed.length} failed: ${failed.join(", ")}` : ""}.`,
  ]);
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
    .option("-j, --jobs <spiders>", "the most that crawl at once", wholeNumber(1), 32)
    .addOption(projectFlag())
    .addOption(jsonFlag());
  withLogFlags(command).action(run);
}
