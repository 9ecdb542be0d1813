import type { Command } from "commander";
import type { CrawlOptions } from "../../app/crawl.ts";
import { ConfigError } from "../../core/errors.ts";
import { catchInterrupts } from "../interrupt.ts";
import { createLog } from "../logging.ts";
import {
  type CommonFlags,
  decimal,
  jsonFlag,
  type LogFlags,
  projectFlag,
  proxyFlag,
  repeatable,
  wholeNumber,
  withLogFlags,
} from "../options.ts";
import { ProgressLine } from "../progress-line.ts";
import { parseScrapyArgs } from "../scrapy-args.ts";
import { summaryLines } from "../summary.ts";
import { plural, print, printAside, printData, printJson } from "../terminal.ts";

interface Flags extends CommonFlags, LogFlags {
  url?: string[];
  limit?: number;
  output?: string;
  timeout?: number;
  browser?: boolean;
  saveHtml?: boolean;
  resetDeltafetch?: boolean;
  since?: string;
  refresh?: boolean;
  scrapyArgs?: string[];
  proxyType?: string;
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
    return await crawl({ log, signal, onProgress: (counts) => progress.update(counts) }, () => progress.clear());
  } finally {
    progress.stop();
    release();
  }
}

function settingsOf({ scrapyArgs = [], browser, saveHtml, proxyType }: Flags): CrawlOptions["settings"] {
  return {
    ...parseScrapyArgs(scrapyArgs.join(" ")),
    ...(browser && { BROWSER_ENABLED: true }),
    ...(saveHtml && { INCLUDE_HTML_IN_OUTPUT: true }),
    ...(proxyType !== undefined && { PROXY_TYPE: proxyType }),
  };
}

async function run(spider: string, flags: Flags): Promise<void> {
  const { project, url, limit, timeout, resetDeltafetch, since, refresh, output, json } = flags;
  const [{ crawl, CrawlError }, { exportItems, formatOfPath, STANDARD_OUTPUT }] = await Promise.all([
    import("../../app/crawl.ts"),
    import("../../app/export.ts"),
  ]);
  const format = output === undefined ? undefined : formatOfPath(output);
  if (json && output === STANDARD_OUTPUT)
    throw new ConfigError({ key: "--output", problem: "--json needs standard output too", fix: "Name a file." });
  const show = output === STANDARD_OUTPUT ? printAside : print;
  const options = { project, url, limit, timeout, resetDeltafetch, since, refresh, settings: settingsOf(flags) };
  const summary = await inForeground(flags, (more) => crawl(spider, { ...options, ...more })).catch((error) => {
    if (error instanceof CrawlError && !json) show(...summaryLines(error.summary));
    throw error;
  });
  // Before the export, so that its failure hides nothing of the crawl.
  if (!json) show(...summaryLines(summary));
  const written =
    format &&
    (await exportItems(summary.spider, {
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
  const command = program
    .command("crawl")
    .description("crawl a site into the database; run it again to resume")
    .argument("<spider>", "a stored name, a file's name in spiders/, or a path")
    .option("--url <url>", "start here instead of the spider's start URLs; may be repeated", repeatable)
    .option("-l, --limit <items>", "stop after this many items", wholeNumber(0))
    .option("-t, --timeout <seconds>", "stop after this long", decimal)
    .option("-o, --output <file>", "also write this crawl's items to a .jsonl, .json, .csv or .parquet file")
    .option("--since <age>", "leave out what a feed, a sitemap or its URL dates earlier: 2d, or a date")
    .option("--refresh", "also fetch every stored item again")
    .option("--browser", "fetch every page with the browser")
    .option("--save-html", "keep each item's HTML, and put it in the output")
    .option("--reset-deltafetch", "forget earlier crawls' links and checkpoint, and fetch everything")
    .option("--scrapy-args <args>", 'settings for this crawl, as "-s KEY=VALUE"', repeatable)
    .addOption(proxyFlag())
    .addOption(projectFlag())
    .addOption(jsonFlag());
  withLogFlags(command).action(run);
}
