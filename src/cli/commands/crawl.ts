import type { Command } from "commander";
import type { CrawlOptions } from "../../app/crawls/crawl.ts";
import { ConfigError } from "../../core/errors.ts";
import { catchInterrupts } from "../interrupt.ts";
import { createLog } from "../logging.ts";
import { type LogFlags, withLogFlags } from "../options.ts";
import { type PlanFlags, planOptions, withPlanFlags } from "../plan-flags.ts";
import { ProgressLine } from "../progress-line.ts";
import { runtime } from "../runtime.ts";
import { summaryLines } from "../summary.ts";
import { plural, print, printAside, printData, printJson } from "../terminal.ts";

interface Flags extends PlanFlags, LogFlags {
  output?: string;
}

/** Gives a crawl its progress line, its log and Ctrl-C. */
export async function inForeground<T>(
  flags: LogFlags,
  crawl: (options: CrawlOptions, clearProgress: () => void) => Promise<T>,
): Promise<T> {
  const progress = new ProgressLine();
  const log = createLog(flags, () => progress.clear());
  const { signal, release } = catchInterrupts(() => log("info", "Stopping. Press Ctrl-C again to stop at once."));
  try {
    return await crawl({ runtime: runtime(), log, signal, onProgress: (counts) => progress.update(counts) }, () =>
      progress.clear(),
    );
  } finally {
    progress.stop();
    release();
  }
}

async function run(spider: string, flags: Flags): Promise<void> {
  const { project, output, json } = flags;
  const [{ crawl, CrawlError }, { exportItems, formatOfPath, STANDARD_OUTPUT }] = await Promise.all([
    import("../../app/crawls/crawl.ts"),
    import("../../app/items/export.ts"),
  ]);
  const format = output === undefined ? undefined : formatOfPath(output);
  if (json && output === STANDARD_OUTPUT)
    throw new ConfigError({ key: "--output", problem: "--json needs standard output too", fix: "Name a file." });
  const show = output === STANDARD_OUTPUT ? printAside : print;
  const options = planOptions(flags);
  const summary = await inForeground(flags, (more) => crawl(spider, { ...options, ...more })).catch((error) => {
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
