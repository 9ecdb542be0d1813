import { extname } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import type { JsonObject } from "../../core/article.ts";
import { ConfigError, ScrapaiError } from "../../core/errors.ts";
import type { Item } from "../../core/item.ts";
import { strftime } from "../../core/strftime.ts";
import { withoutText } from "../../export/chunks.ts";
import { FILE_FORMATS, type Format } from "../../export/formats.ts";
import { type KeptInMarkdown, withOnlyKept } from "../../export/leave-out.ts";
import { exportRow, type MarkdownFields } from "../../export/rows.ts";
import { writeUnderFreeName, writeWholeFile, writeWholeFolder } from "../../export/write-file.ts";
import { flag, isRecord } from "../../spider/values.ts";
import type { StoredSpider } from "../../store/store.ts";
import { inOwnWorkspace, localTime, projectPath } from "../runtime/workspace.ts";
import { defaultCharsetOf } from "../spiders/default-charset.ts";
import { findStoredSpider } from "../spiders/find-spider.ts";
import { type ItemOptions, itemQuery, withCopiesFound } from "./items.ts";
import { markdownFieldsReader } from "./markdown-fields.ts";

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

function rowsOf(item: Item, isMarkdown: MarkdownFields, options: ExportOptions): JsonObject[] {
  if (options.chunks === undefined) return [withOnlyKept(exportRow(item), isMarkdown, options)];
  const whole = exportRow(item, ["chunk_id", "chunk_index", "chunk_hash", "headings"]);
  const { row, chunks } = withoutText(withOnlyKept(whole, isMarkdown, options), options.chunks);
  return chunks.map(({ id, hash, headings, text }, chunk_index) => ({
    ...row,
    chunk_id: id,
    chunk_index,
    chunk_hash: hash,
    headings,
    content: text,
  }));
}

/** Reads the items from the start, each time that it is called. */
type ItemSource = () => AsyncIterable<{ item: Item; isMarkdown: MarkdownFields }>;

async function write(items: ItemSource, path: string, options: ExportOptions): Promise<void> {
  const { format, print } = options;
  async function* rows() {
    for await (const { item, isMarkdown } of items()) yield* rowsOf(item, isMarkdown, options);
  }
  if (format !== "markdown") {
    const chunks: AsyncIterable<string | Uint8Array> = FILE_FORMATS[format](rows);
    return path === STANDARD_OUTPUT ? print(chunks) : writeWholeFile(path, chunks);
  }
  const { markdownFile } = await import("../../export/markdown-folder.ts");
  async function* files() {
    for await (const { item, isMarkdown } of items())
      yield markdownFile(withOnlyKept(exportRow(item), isMarkdown, options), isMarkdown);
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
  return inOwnWorkspace(options, async (workspace) => {
    const spider = await findStoredSpider(name, workspace);
    const includeHtml = options.includeHtml || asksForHtml(spider);
    const defaultCharset = includeHtml ? await defaultCharsetOf(spider, options) : undefined;
    const wanted = await withCopiesFound(itemQuery(options), spider, workspace.store, signal);
    const query = { ...wanted, includeHtml, defaultCharset };
    const markdownFieldsOf = await markdownFieldsReader(spider, workspace);
    const { done: isEmpty } = await workspace.store
      .readItems(spider, { ...query, limit: Math.min(1, query.limit ?? 1) })
      .next();
    if (isEmpty) return { count: 0, path: null };
    let count = 0;
    // A format that reads twice must not meet, the second time, what a crawl has added in between.
    const lastId = await workspace.store.lastItemId(spider);
    async function* items() {
      count = 0;
      for await (const item of workspace.store.readItems(spider, { ...query, lastId })) {
        if (++count % ITEMS_BETWEEN_PAUSES === 0) await breathe();
        if (signal?.aborted)
          throw new ScrapaiError("interrupted", "the export was interrupted, and nothing of it is kept.");
        yield { item, isMarkdown: markdownFieldsOf(item) };
      }
    }
    if (output !== undefined) {
      await write(items, output, options);
      return { count, path: output };
    }
    const stem = projectPath(options, spider.name, "exports", `export_${strftime(localTime(), "%d%m%Y_%H%M%S")}`);
    const extension = format === "markdown" ? "" : `.${format}`;
    const path = await writeUnderFreeName(stem, extension, (free) => write(items, free, options));
    return { count, path };
  });
}
