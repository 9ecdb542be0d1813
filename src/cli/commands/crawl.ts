import type { Command } from "commander";
import { ConfigError, CrawlError, crawlSpider } from "../../app/index.ts";
import { inForeground } from "../foreground.ts";
import { type LogFlags, withLogFlags } from "../options.ts";
import { type PlanFlags, planInput, withPlanFlags } from "../plan-flags.ts";
import { runtime } from "../runtime.ts";
import { spiderArgument } from "../standard-input.ts";
import { summaryLines } from "../summary.ts";
import { plural, print, printAside, printData, printJson } from "../terminal.ts";

interface Flags extends PlanFlags, LogFlags {
  output?: string;
}

async function run(spider: string, flags: Flags): Promise<void> {
  const { project, output, json } = flags;
  const { exportItems, formatOfPath, STANDARD_OUTPUT } = await import("../../app/items/export.ts");
  const format = output === undefined ? undefined : formatOfPath(output);
  if (json && output === STANDARD_OUTPUT)
    throw new ConfigError({ key: "--output", problem: "--json needs standard output too", fix: "Name a file." });
  const show = output === STANDARD_OUTPUT ? printAside : print;
  const input = { ...planInput(flags), spider: await spiderArgument(spider) };
  const summary = await inForeground(flags, (context) => crawlSpider(runtime(), input, context)).catch((error) => {
    if (error instanceof CrawlError && !json) show(...summaryLines(error.summary));
    throw error;
  });
  // Before the export, so that its failure hides nothing of the crawl.
  if (!json) show(...summaryLines(summary));
  const written =
    format &&
    (await exportItems(summary.spider, {
      runtime: runtime(),
      project,
      format,
      output,
      run: summary.run,
      includeHtml: flags.saveHtml,
      print: printData,
    }));
  if (json) printJson({ ...summary, output: written });
  else if (written?.path && output !== STANDARD_OUTPUT)
    show(`Wrote ${plural(written.count, "item")} to ${written.path}`);
}

export function addCrawl(program: Command): void {
  const command = program.command("crawl").description("crawl a site into the database; run it again to resume");
  withLogFlags(withPlanFlags(command))
    .option("-o, --output <file>", "also write this crawl's items to a .jsonl, .json, .csv or .parquet file")
    .action(run);
}
