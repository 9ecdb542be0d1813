import { extname } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import type { JsonObject } from "../core/article.ts";
import { ConfigError, ScrapaiError } from "../core/errors.ts";
import type { Item } from "../core/item.ts";
import { strftime } from "../core/strftime.ts";
import { withoutText } from "../export/chunks.ts";
import { FILE_FORMATS, type Format } from "../export/formats.ts";
import { type KeptInMarkdown, withOnlyKept } from "../export/leave-out.ts";
import { exportRow, type RowSource } from "../export/rows.ts";
import { writeUnderFreeName, writeWholeFile, writeWholeFolder } from "../export/write-file.ts";
import { flag, isRecord } from "../spider/values.ts";
import type { StoredSpider } from "../store/store.ts";
import { defaultCharsetOf } from "./default-charset.ts";
import { findStoredSpider } from "./find-spider.ts";
import { type ItemOptions, itemQuery } from "./items.ts";
import { inWorkspace, localTime, projectPath } from "./workspace.ts";

export const STANDARD_OUTPUT = "-";
/** Reading the database never waits, so a signal would go unnoticed without these pauses. */
const ITEMS_BETWEEN_PAUSES = 1000;

export interface ExportOptions extends ItemOptions, KeptInMarkdown {
  format: Format;
  output?: string | undefined;
  /** A row for each chunk of about this many characters, instead of one for each item. */
  chunks?: number | undefined;
  /** Takes the content when `output` is standard output. */
  print(chunks: AsyncIterable<string | Uint8Array>): Promise<void>;
  /** Aborting it fails the export, which then leaves nothing behind. */
  signal?: AbortSignal | undefined;
}

export interface ExportReport {
  count: number;
  /** `null` when there were no items, and so no file. */
  path: string | null;
}

export function formatOfPath(path: string): Format {
  if (path === STANDARD_OUTPUT) return "jsonl";
  const extension = extname(path)
    .slice(1)
    .toLowerCase()
    .replace(/^(?:jl|ndjson|jsonlines)$/, "jsonl");
  if (Object.hasOwn(FILE_FORMATS, extension)) return extension as Format;
  throw new ConfigError({
    key: "--output",
    problem: `the format of "${path}" is not known`,
    fix: `End its name in .${Object.keys(FILE_FORMATS).join(", .")}.`,
  });
}

/** Read from the definition alone, so that a spider which is no longer valid can still be exported. */
function asksForHtml({ definition: { settings } }: StoredSpider): boolean {
  const given = Object.entries(isRecord(settings) ? settings : {}).find(
    ([name]) => name.trim().toUpperCase() === "INCLUDE_HTML_IN_OUTPUT",
  );
  return flag.safeParse(given?.[1]).data ?? false;
}

function rowsOf(item: Item, options: ExportOptions): JsonObject[] {
  if (options.chunks === undefined) return [withOnlyKept(exportRow(item), options)];
  const whole = exportRow(item, ["chunk_id", "chunk_index", "chunk_hash", "headings"]);
  const { row, chunks } = withoutText(withOnlyKept(whole, options), options.chunks);
  return chunks.map(({ id, hash, headings, text }, chunk_index) => ({
    ...row,
    chunk_id: id,
    chunk_index,
    chunk_hash: hash,
    headings,
    content: text,
  }));
}

async function write(rows: RowSource, path: string, { format, print }: ExportOptions): Promise<void> {
  if (format !== "markdown") {
    const chunks: AsyncIterable<string | Uint8Array> = FILE_FORMATS[format](rows);
    return path === STANDARD_OUTPUT ? print(chunks) : writeWholeFile(path, chunks);
  }
  const { markdownFile } = await import("../export/markdown-folder.ts");
  async function* files() {
    for await (const row of rows()) yield markdownFile(row);
  }
  return writeWholeFolder(path, files());
}

export function exportItems(name: string, options: ExportOptions): Promise<ExportReport> {
  const { format, output, signal } = options;
  if (format === "markdown" && output === STANDARD_OUTPUT)
    throw new ConfigError({ key: "--output", problem: "Markdown is a file for each item", fix: "Name a folder." });
  if (format === "markdown" && options.chunks !== undefined)
    throw new ConfigError({
      key: "--chunks",
      problem: "Markdown files hold whole items",
      fix: "Choose another format.",
    });
  return inWorkspace(options, async (workspace) => {
    const spider = await findStoredSpider(name, workspace);
    const includeHtml = options.includeHtml || asksForHtml(spider);
    const defaultCharset = includeHtml ? await defaultCharsetOf(spider, options) : undefined;
    const query = { ...itemQuery(options), includeHtml, defaultCharset };
    const { done: isEmpty } = await workspace.store
      .readItems(spider, { ...query, limit: Math.min(1, query.limit ?? 1) })
      .next();
    if (isEmpty) return { count: 0, path: null };
    let count = 0;
    // A format that reads twice must not meet, the second time, what a crawl has added in between.
    const lastId = await workspace.store.lastItemId(spider);
    async function* rows() {
      count = 0;
      for await (const item of workspace.store.readItems(spider, { ...query, lastId })) {
        if (++count % ITEMS_BETWEEN_PAUSES === 0) await breathe();
        if (signal?.aborted)
          throw new ScrapaiError("interrupted", "the export was interrupted, and nothing of it is kept.");
        yield* rowsOf(item, options);
      }
    }
    if (output !== undefined) {
      await write(rows, output, options);
      return { count, path: output };
    }
    const stem = projectPath(options, spider.name, "exports", `export_${strftime(localTime(), "%d%m%Y_%H%M%S")}`);
    const extension = format === "markdown" ? "" : `.${format}`;
    const path = await writeUnderFreeName(stem, extension, (free) => write(rows, free, options));
    return { count, path };
  });
}
