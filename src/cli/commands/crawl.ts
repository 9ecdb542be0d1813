import type { Command } from "commander";
import { ConfigError, CrawlError, type CrawlSummary, crawlSpider } from "../../app/index.ts";
import { exportTo, formatOfOutput, STANDARD_OUTPUT } from "../export-output.ts";
import { inForeground } from "../foreground.ts";
import { type LogFlags, withLogFlags } from "../options.ts";
import { type PlanFlags, planInput, withPlanFlags } from "../plan-flags.ts";
import { runtime } from "../runtime.ts";
import { spiderArgument } from "../standard-input.ts";
import { summaryLines } from "../summary.ts";
import { plural, print, printAside, printJson } from "../terminal.ts";

interface Flags extends PlanFlags, LogFlags {
  output?: string;
}

type Show = (...lines: string[]) => void;

/** Prints the summary as soon as the crawl has ended, so that no later failure hides it. */
async function crawlAndShow(spider: string, flags: Flags, show: Show): Promise<CrawlSummary> {
  const input = { ...planInput(flags), spider: await spiderArgument(spider) };
  try {
    const summary = await inForeground(flags, (context) => crawlSpider(runtime(), input, context));
    if (!flags.json) show(...summaryLines(summary));
    return summary;
  } catch (error) {
    if (error instanceof CrawlError && !flags.json) show(...summaryLines(error.summary));
    throw error;
  }
}

async function run(spider: string, flags: Flags): Promise<void> {
  const { project, output, json, saveHtml } = flags;
  const format = output === undefined ? undefined : formatOfOutput(output);
  if (json && output === STANDARD_OUTPUT)
    throw new ConfigError({ key: "--output", problem: "--json needs standard output too", fix: "Name a file." });
  const summary = await crawlAndShow(spider, flags, output === STANDARD_OUTPUT ? printAside : print);
  const written =
    format &&
    (await exportTo(output, { spider: summary.spider, project, format, run: summary.run, includeHtml: saveHtml }));
  if (json) printJson({ ...summary, output: written });
  else if (written?.path) print(`Wrote ${plural(written.count, "item")} to ${written.path}`);
}

export function addCrawl(program: Command): void {
  const command = program.command("crawl").description("crawl a site into the database; run it again to resume");
  withLogFlags(withPlanFlags(command))
    .option("-o, --output <file>", "also write this crawl's items to a .jsonl, .json, .csv or .parquet file")
    .action(run);
}
