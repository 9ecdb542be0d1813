// For front ends: writes what `exportItems` streams. This is no use case, so a server's callers cannot name a path.
import { ConfigError } from "../../core/errors.ts";
import { strftime } from "../../core/strftime.ts";
import { writeUnderFreeName, writeWholeFile, writeWholeFolder } from "../../export/write-file.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { CallOptions } from "../runtime/use-case.ts";
import { localTime, projectPath } from "../runtime/workspace.ts";
import { type ExportEvent, type ExportInput, exportItems } from "./export-items.ts";

type ContentWriter = (content: AsyncIterable<string | Uint8Array>) => Promise<void>;

export interface SaveExportInput extends ExportInput {
  /**
   * A file, a new folder for Markdown, or a function that takes the file's content.
   * Default: a free name in the spider's `exports` folder.
   */
  output?: string | ContentWriter | undefined;
}

type ExportCounts = Omit<ExportEvent & { kind: "end" }, "kind">;

export interface ExportReport extends ExportCounts {
  /** `null` when no file was written: there were no items, or a function took the content. */
  path: string | null;
}

/** Reads the events after the start, as the writers take them. */
class ExportBody {
  /** Known once all has been read. */
  counts: ExportCounts = { count: 0 };
  readonly #events: AsyncIterable<ExportEvent>;

  constructor(events: AsyncIterable<ExportEvent>) {
    this.#events = events;
  }

  async *content(): AsyncGenerator<string | Uint8Array> {
    for await (const event of this.#events) {
      if (event.kind === "content") yield event.content;
      if (event.kind === "end") this.#noteEnd(event);
    }
  }

  async *files(): AsyncGenerator<{ name: string; text: string }> {
    for await (const event of this.#events) {
      if (event.kind === "file") yield event;
      if (event.kind === "end") this.#noteEnd(event);
    }
  }

  #noteEnd({ kind: _kind, ...counts }: ExportEvent & { kind: "end" }): void {
    this.counts = counts;
  }
}

/** Gives the path that it wrote. */
async function write(runtime: Runtime, body: ExportBody, input: SaveExportInput): Promise<string | null> {
  const { spider, project, format, output } = input;
  const isFolder = format === "markdown";
  const writeAt = (path: string) =>
    isFolder ? writeWholeFolder(path, body.files()) : writeWholeFile(path, body.content());
  if (typeof output === "function") {
    await output(body.content());
    return null;
  }
  if (output !== undefined) {
    const path = runtime.path(output);
    await writeAt(path);
    return path;
  }
  const stem = projectPath({ runtime, project }, spider, "exports", `export_${strftime(localTime(), "%d%m%Y_%H%M%S")}`);
  return writeUnderFreeName(stem, isFolder ? "" : `.${format}`, writeAt);
}

function checkOutput(runtime: Runtime, { output, format }: SaveExportInput): void {
  const key = runtime.optionName("output");
  if (typeof output === "function" && format === "markdown")
    throw new ConfigError({ key, problem: "Markdown is a file for each item", fix: "Name a folder." });
  if (!["string", "function", "undefined"].includes(typeof output))
    throw new ConfigError({ key, problem: "must be a path", fix: 'Write it like "items.jsonl".' });
}

/** The file or folder appears whole or not at all, also after an abort. Without items, none is made. */
export async function saveExport(
  runtime: Runtime,
  input: SaveExportInput,
  options: CallOptions = {},
): Promise<ExportReport> {
  checkOutput(runtime, input);
  const { output, ...asked } = input;
  const namesGzip = asked.format === "warc" && typeof output === "string" && /\.gz$/i.test(output);
  const wanted = namesGzip ? { ...asked, format: "warc.gz" as const } : asked;
  // Closing the runtime then waits until the unfinished file has been removed.
  const call = runtime.beginCall(options.signal, { isAwaited: true });
  const events = exportItems(runtime, wanted, { ...options, signal: call.signal });
  try {
    const first = await events.next();
    if (first.done || first.value.kind !== "start") return { count: 0, path: null };
    const body = new ExportBody(events);
    const path = await write(runtime, body, { ...input, spider: first.value.spider });
    return { ...body.counts, path };
  } finally {
    await events.return(undefined).finally(call.end);
  }
}
