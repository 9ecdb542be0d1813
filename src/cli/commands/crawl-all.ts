import type { Command } from "commander";
import type { SpiderOutcome } from "../../app/crawl-all.ts";
import { type CommonFlags, jsonFlag, type LogFlags, projectFlag, wholeNumber, withLogFlags } from "../options.ts";
import { summaryLines } from "../summary.ts";
import { plural, print, printAside, report } from "../terminal.ts";
import { inForeground } from "./crawl.ts";

async function run(flags: CommonFlags & LogFlags & { limit?: number }): Promise<void> {
  const { crawlAll } = await import("../../app/crawl-all.ts");
  const outcomes: SpiderOutcome[] = [];
  await inForeground(flags, async (options, clearProgress) => {
    for await (const outcome of crawlAll({ project: flags.project, limit: flags.limit, ...options })) {
      outcomes.push(outcome);
      clearProgress();
      if (outcome.summary && !flags.json) print(...summaryLines(outcome.summary));
      if (outcome.error) printAside(`error: ${outcome.spider}: ${outcome.error.message}`);
    }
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
    .description("crawl every active spider of a project, one after another")
    .option("-l, --limit <items>", "stop each after this many items", wholeNumber(0))
    .addOption(projectFlag())
    .addOption(jsonFlag());
  withLogFlags(command).action(run);
}
