// Turns items into the content of an export, a part at a time.
import type { Item } from "../core/item.ts";
import { CHUNK_COLUMNS, chunkRows } from "./chunk-rows.ts";
import { FILE_FORMATS } from "./formats.ts";
import { type KeptInMarkdown, withOnlyKept } from "./leave-out.ts";
import { exportRow, type MarkdownFields } from "./rows.ts";
import type { ExportFormat } from "./terms.ts";

/** Reads the items from the start, each time that it is called. */
type ItemSource = () => AsyncIterable<{ item: Item; isMarkdown: MarkdownFields }>;

interface ExportShape extends KeptInMarkdown {
  format: ExportFormat;
  /** A row for each chunk of at most this many characters, instead of one for each item. */
  chunks: number | undefined;
}

type ExportPart = { kind: "content"; content: string | Uint8Array } | { kind: "file"; name: string; text: string };

async function* rowsOf(items: ItemSource, shape: ExportShape) {
  for await (const { item, isMarkdown } of items()) {
    if (shape.chunks === undefined) yield withOnlyKept(exportRow(item), isMarkdown, shape);
    else yield* chunkRows(withOnlyKept(exportRow(item, CHUNK_COLUMNS), isMarkdown, shape), shape.chunks);
  }
}

async function* markdownFiles(items: ItemSource, kept: KeptInMarkdown): AsyncGenerator<ExportPart> {
  // Only this format needs the YAML package.
  const { markdownFile } = await import("./markdown-folder.ts");
  for await (const { item, isMarkdown } of items())
    yield { kind: "file", ...markdownFile(withOnlyKept(exportRow(item), isMarkdown, kept), isMarkdown) };
}

export async function* exportParts(items: ItemSource, shape: ExportShape): AsyncGenerator<ExportPart> {
  if (shape.format === "markdown") return yield* markdownFiles(items, shape);
  for await (const content of FILE_FORMATS[shape.format](() => rowsOf(items, shape)))
    yield { kind: "content", content };
}
