// Turns items into the content of an export, a part at a time.
import type { Item } from "../core/item.ts";
import { CHUNK_COLUMNS, chunkRows } from "./chunk-rows.ts";
import { FILE_FORMATS } from "./formats.ts";
import { type KeptInMarkdown, withOnlyKept } from "./leave-out.ts";
import type { GroupEncoder } from "./parquet-group.ts";
import { exportRow, type MarkdownFields, withRecordColumns } from "./rows.ts";
import type { RowFormat } from "./terms.ts";

/** Reads the items from the start, each time that it is called. */
type ItemSource = () => AsyncIterable<{ item: Item; isMarkdown: MarkdownFields }>;

interface ExportShape extends KeptInMarkdown {
  format: RowFormat | "markdown";
  /** A row for each chunk of at most this many characters, instead of one for each item. */
  chunks: number | undefined;
  /** The fields of the spider's rows, in its order. */
  fields?: readonly string[] | undefined;
  /** For Parquet, whose row groups each take a tenth of a second to encode. */
  encodeElsewhere?: GroupEncoder | undefined;
}

type ExportPart = { kind: "content"; content: string | Uint8Array } | { kind: "file"; name: string; text: string };

async function* rowsOf(items: ItemSource, shape: ExportShape) {
  const { format, chunks } = shape;
  const isTable = format === "csv" || format === "parquet";
  for await (const { item, isMarkdown } of items()) {
    const nested = withOnlyKept(exportRow(item, chunks === undefined ? [] : CHUNK_COLUMNS), isMarkdown, shape);
    const row = isTable ? withRecordColumns(nested) : nested;
    if (chunks === undefined) yield row;
    else yield* chunkRows(row, item, chunks);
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
  for await (const content of FILE_FORMATS[shape.format](
    () => rowsOf(items, shape),
    shape.fields,
    shape.encodeElsewhere,
  ))
    yield { kind: "content", content };
}
