import type { Command } from "commander";
import { ConfigError, CrawlError, type CrawlSummary, crawlSpider } from "../../app/index.ts";
import { describeExport, exportTo, formatOfOutput, lackingPageLines, STANDARD_OUTPUT } from "../export-output.ts";
import { inForeground } from "../foreground.ts";
import { type LogFlags, repeatable, withLogFlags } from "../options.ts";
import { type PlanFlags, planInput, withPlanFlags } from "../plan-flags.ts";
import { runtime } from "../runtime.ts";
import { spiderArgument } from "../standard-input.ts";
import { summaryLines } from "../summary.ts";
import { print, printAside, printJson } from "../terminal.ts";

interface Flags extends PlanFlags, LogFlags {
  output?: string;
  archive?: string[];
  unlinked?: boolean;
}

type Show = (...lines: string[]) => void;

/** Prints the summary as soon as the crawl has ended, so that no later failure hides it. */
async function crawlAndShow(spider: string, flags: Flags, show: Show): Promise<CrawlSummary> {
  const { archive, unlinked } = flags;
  const input = { ...planInput(flags), archive, unlinked, spider: await spiderArgument(spider) };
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
  else if (written?.path) print(`Wrote ${describeExport(written)} to ${written.path}`, ...lackingPageLines(written));
}

export function addCrawl(program: Command): void {
  const command = program.command("crawl").description("crawl a site into the database; run it again to resume");
  withLogFlags(withPlanFlags(command))
    .option("-o, --output <file>", "also write this crawl's items to a .jsonl, .json, .csv, .parquet or .warc file")
    .option(
      "--archive <path>",
      "read a WARC or WACZ file, or a folder of them, instead of the site; may be repeated",
      repeatable,
    )
    .option("--unlinked", "with --archive, also take the pages that no link leads to")
    .action(run);
}
