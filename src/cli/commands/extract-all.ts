import type { Command } from "commander";
import { type ExtractAllSummary, extractAll, FOCUSES, LIKELIEST_CHARSET } from "../../app/index.ts";
import { inForeground } from "../foreground.ts";
import { lostPageLines } from "../loss-lines.ts";
import { choice, jsonFlag, type LogFlags, withLogFlags } from "../options.ts";
import { describeProgress } from "../progress-line.ts";
import { runtime } from "../runtime.ts";
import { countTable, reasonRow } from "../summary.ts";
import { plural, print, report } from "../terminal.ts";

interface Flags extends LogFlags {
  output: string;
  force?: boolean;
  shard?: string;
  order?: string;
  focus?: string;
  defaultCharset?: string;
  skipListings?: boolean;
  links: boolean;
  images: boolean;
  json?: boolean;
}

/** Where there is no terminal for a line that rewrites itself. */
const LOG_PROGRESS_EVERY_SECONDS = 10;

function countRows({ items, sources, without_item, reasons, other_records, damaged }: ExtractAllSummary): string[][] {
  const others = Object.entries(other_records);
  const otherCount = others.reduce((sum, [, count]) => sum + count, 0);
  return [
    ["items", String(items)],
    ...Object.entries(sources).map(([source, count]) => [`  source: ${source}`, String(count)]),
    ...(without_item > 0 ? [["no item", String(without_item)], ...reasons.map(reasonRow)] : []),
    ...(otherCount > 0
      ? [["other records", String(otherCount), others.map(([type, count]) => `${count} ${type}`).join(", ")]]
      : []),
    ...(damaged > 0 ? [["damaged places", String(damaged)]] : []),
  ];
}

function notes({ state, skipped_path, other_files, garbled }: ExtractAllSummary): string[] {
  const all = [
    skipped_path !== null && `${skipped_path} lists what gave no item, and why.`,
    other_files > 0 && `Passed over ${plural(other_files, "file")} with neither an archive's name nor a page's.`,
    garbled.count > 0 &&
      `Replacement characters (U+FFFD) are in ${plural(garbled.count, "item")}, such as ${garbled.url}. If the pages declare no charset, name it, as in "--default-charset ${LIKELIEST_CHARSET}".`,
    state === "interrupted" && "Run the same command again to resume.",
  ];
  return all.filter((note) => note !== false);
}

function summaryLines(summary: ExtractAllSummary): string[] {
  const { state, items, records, files, seconds, path } = summary;
  const ending = state === "finished" ? "finished" : "was interrupted";
  return [
    `${path} ${ending}: ${plural(items, "item")} from ${plural(records, "record")} of ${plural(files, "file")} in ${seconds.toFixed(1)} s`,
    ...countTable(countRows(summary)),
    ...lostPageLines(summary.lost_much),
    ...notes(summary),
  ];
}

function extract(paths: string[], flags: Flags): Promise<ExtractAllSummary> {
  const { output, force, shard, order, focus, links, images, defaultCharset, skipListings = false } = flags;
  const settings = {
    INCLUDE_LINKS: links,
    INCLUDE_IMAGES: images,
    DEFAULT_CHARSET: defaultCharset,
    SKIP_LISTINGS: skipListings,
  };
  let loggedAt = 0;
  return inForeground(flags, ({ signal, log }, progressLine) =>
    extractAll(
      runtime(),
      { paths, output, force, shard, order, focus, settings },
      {
        signal,
        log,
        onProgress(progress) {
          progressLine.update(progress);
          if (process.stderr.isTTY || progress.seconds - loggedAt < LOG_PROGRESS_EVERY_SECONDS) return;
          loggedAt = progress.seconds;
          log?.("info", describeProgress(progress));
        },
      },
    ),
  );
}

async function run(paths: string[], flags: Flags): Promise<void> {
  try {
    report(flags, await extract(paths, flags), summaryLines);
  } catch (error) {
    const { summary } = error as { summary?: ExtractAllSummary };
    if (summary && !flags.json) print(...summaryLines(summary));
    throw error;
  }
}

export function addExtractAll(program: Command): void {
  const command = program
    .command("extract-all")
    .description("write every page of WARC, WACZ and HTML files to JSONL; run it again to resume")
    .argument("<paths...>", "files, or folders of them")
    .requiredOption("-o, --output <file>", "the JSONL file")
    .option("--force", "start again, and replace the file if it exists")
    .option("--shard <k/n>", "read only the Kth of N shares of the files, like 1/4")
    .option("--order <names>", "extractors to try, separated by commas")
    .option("--focus <focus>", FOCUSES.join(", "), choice(FOCUSES))
    .option("--skip-listings", "give no item for a page that is mainly a list of links")
    .option("--default-charset <name>", "the charset of a page that declares none (default: UTF-8)")
    .option("--no-links", "leave links out of Markdown, and keep their text")
    .option("--no-images", "leave images out of Markdown");
  withLogFlags(command).addOption(jsonFlag()).action(run);
}
