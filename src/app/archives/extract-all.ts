// Every page of some archives and folders, to JSONL, without a spider or a database.
import { setMaxListeners } from "node:events";
import { stat } from "node:fs/promises";
import { extname } from "node:path";
import { z } from "zod";
import { damageAdvice } from "../../archive/damage.ts";
import { filesOfShard, type InputFile, listInputs, type Shard } from "../../archive/inputs.ts";
import { ConfigError, ScrapaiError } from "../../core/errors.ts";
import type { Spider } from "../../spider/spider.ts";
import type { CrawlProgress } from "../../store/tally.ts";
import { archivePathsInput, refuseCaller } from "../crawls/crawl-archive.ts";
import { spiderForPage } from "../pages/extraction.ts";
import { PAGE_POOL } from "../runtime/page-pool.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { type Context, useCase } from "../runtime/use-case.ts";
import { type Output, skippedPathOf, withOutput } from "./output.ts";
import { readEntries } from "./read-entries.ts";
import { writeEntry } from "./results.ts";
import { type ExtractAllSummary, summarySchema } from "./summary.ts";
import { taskOf } from "./task.ts";

export interface ExtractAllProgress extends CrawlProgress {
  /** How much of the files has been read, from 0 to 1. */
  share: number;
}

/** So much takes longer to read than threads take to start. */
const WORTH_THREADS_BYTES = 2 * 1024 * 1024;
/** Whoever names such a file expects something other than JSONL. */
const OTHER_FORMATS = [".csv", ".json", ".parquet", ".gz", ".zst", ".warc", ".wacz", ".html", ".htm", ".xhtml"];

const shardInput = z
  .string()
  .regex(/^\s*\d{1,9}\s*\/\s*\d{1,9}\s*$/, "must be K/N, like 1/4")
  .transform((text): Shard => {
    const [number = 0, count = 0] = text.split("/").map(Number);
    return { number, count };
  })
  .refine(({ number, count }) => number >= 1 && number <= count, "must be K/N with K from 1 to N, like 1/4");

const input = z.object({
  paths: archivePathsInput.describe("WARC, WACZ and HTML files, and folders of them."),
  output: z.string().min(1).describe("The JSONL file."),
  force: z.boolean().default(false).describe("Start again, and replace the file if it exists."),
  shard: shardInput.prefault("1/1").describe("K/N: read only the Kth of N shares of the files."),
  order: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe("The extractors to try."),
  focus: z.string().optional().describe("As EXTRACTION_FOCUS."),
  settings: z.looseObject({}).optional().describe("As in a spider, such as DEFAULT_CHARSET or SKIP_LISTINGS."),
});

type Input = z.output<typeof input>;

/** Work whose archives were damaged. Its summary is that of all the good records. */
class DamageError extends ScrapaiError {
  readonly summary: ExtractAllSummary;

  constructor(summary: ExtractAllSummary, message: string) {
    super("damaged_archive", message);
    this.summary = summary;
  }
}

/** Paths cannot tell, since a link gives a file a second one. */
async function isAmong(files: readonly InputFile[], path: string): Promise<boolean> {
  const target = await stat(path, { bigint: true }).catch(() => undefined);
  if (!target) return false;
  for (const file of files.filter(({ size }) => size === Number(target.size))) {
    const { dev, ino } = await stat(file.path, { bigint: true });
    if (dev === target.dev && ino === target.ino) return true;
  }
  return false;
}

async function checkOutput(runtime: Runtime, output: string, files: readonly InputFile[]): Promise<void> {
  const refuse = (problem: string) =>
    new ConfigError({ key: runtime.optionName("output"), problem, fix: 'Name a file like "items.jsonl".' });
  if (output === "-") throw refuse("work can be resumed only in a file");
  if (OTHER_FORMATS.includes(extname(output).toLowerCase())) throw refuse("only plain JSONL is written");
  const path = runtime.path(output);
  if (await isAmong(files, path)) throw refuse("it is one of the inputs");
  const skipped = skippedPathOf(path);
  if (await isAmong(files, skipped)) throw refuse(`${skipped} would be written too, and is one of the inputs`);
}

/** Like `extract`, it reads listings too. The other two settings spare work that only a crawl needs. */
function spiderOf(runtime: Runtime, { order, focus, settings }: Input): Spider {
  const all = { SKIP_LISTINGS: false, ...settings, KEEP_HTML: false, ESCAPE_TRAPS: false };
  return spiderForPage(runtime, { order, focus, settings: all });
}

function progressMeter(files: readonly InputFile[], { counts }: Output) {
  const bytesBefore: number[] = [];
  let total = 0;
  for (const { size } of files) {
    bytesBefore.push(total);
    total += size;
  }
  const startedAt = performance.now();
  const pagesBefore = counts.items + counts.without_item;
  return (file: number, bytesRead: number): ExtractAllProgress => ({
    pages: counts.items + counts.without_item - pagesBefore,
    items: counts.items,
    queued: 0,
    failed: counts.reasons.reduce((sum, { outcome, count }) => sum + (outcome === "failed" ? count : 0), 0),
    seconds: (performance.now() - startedAt) / 1000,
    share: ((bytesBefore[file] ?? total) + bytesRead) / (total || 1),
  });
}

interface Work {
  runtime: Runtime;
  spider: Spider;
  files: readonly InputFile[];
  allFiles: readonly InputFile[];
}

/** Returns whether it came to the end. */
async function extractInto(output: Output, work: Work, context: Context<ExtractAllProgress>): Promise<boolean> {
  const { runtime, spider, files, allFiles } = work;
  const { signal, log, onProgress } = context;
  if (output.resumed) log("info", `Resuming after ${output.counts.records} records.`);
  // Each page that is under way listens to it.
  setMaxListeners(0, signal);
  const pool = runtime.use(PAGE_POOL);
  const isWorthThreads = files.reduce((sum, { size }) => sum + size, 0) > WORTH_THREADS_BYTES;
  // If no thread can be had, the work goes on without.
  if (isWorthThreads) pool.start().catch(() => {});
  const readPage = pool.readerFor(spider, () => Number.POSITIVE_INFINITY, signal);
  const progressAt = progressMeter(files, output);
  try {
    for await (const entry of readEntries({ files, allFiles, from: output.position, spider, readPage, signal })) {
      if (entry.kind === "damage") log("warning", entry.damage.message);
      writeEntry(entry, output);
      await output.saveIfDue();
      onProgress(progressAt(entry.after.file, entry.bytesRead));
    }
    return true;
  } catch (error) {
    if (signal.aborted && error === signal.reason) return false;
    throw error;
  }
}

/**
 * The signal stops it as Ctrl-C does: the promise resolves, and the same call resumes.
 * @throws ConfigError before anything is written, or ScrapaiError `damaged_archive` with a `summary` after everything is
 */
export const extractAll = useCase(
  { input, output: summarySchema },
  async (runtime, asked, context: Context<ExtractAllProgress>) => {
    refuseCaller(runtime, "paths");
    const startedAt = performance.now();
    const { paths, shard, force } = asked;
    const spider = spiderOf(runtime, asked);
    const { files: allFiles, otherFiles } = await listInputs(
      paths.map((path) => runtime.path(path)),
      context.signal,
    );
    if (allFiles.length === 0) {
      const fix = "In a folder, their names must end in .warc, .warc.gz, .wacz, .html or .html.gz.";
      throw new ConfigError({ file: paths.join(", "), problem: "there is no archive and no HTML file", fix });
    }
    await checkOutput(runtime, asked.output, allFiles);
    const files = filesOfShard(allFiles, shard);
    const path = runtime.path(asked.output);
    const terms = { task: taskOf(allFiles, shard, spider, runtime.root), force, optionName: runtime.optionName };
    const { counts, resumed, isFinished, skippedPath } = await withOutput(path, terms, (output) =>
      extractInto(output, { runtime, spider, files, allFiles }, context),
    );
    const summary: ExtractAllSummary = {
      state: isFinished ? "finished" : "interrupted",
      resumed,
      path,
      skipped_path: skippedPath,
      files: files.length,
      other_files: otherFiles,
      seconds: Math.round(performance.now() - startedAt) / 1000,
      ...counts,
      reasons: counts.reasons.toSorted((a, b) => b.count - a.count),
    };
    const [damage] = counts.damage;
    if (damage && isFinished) throw new DamageError(summary, damageAdvice(counts.damaged, damage));
    return summary;
  },
);
