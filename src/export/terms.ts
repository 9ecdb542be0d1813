// What a front end needs to check an export's options. It loads none of the formats' packages.
import { extname } from "node:path";
import { ConfigError } from "../core/errors.ts";
import type { OptionName } from "../core/option-names.ts";

const ROW_FORMATS = ["csv", "json", "jsonl", "parquet"] as const;
/** These hold the items' kept pages, and not their values. */
const WARC_FORMATS = ["warc", "warc.gz"] as const;
export const ONE_FILE_FORMATS = [...ROW_FORMATS, ...WARC_FORMATS] as const;
/** `markdown` is a folder of files. */
export const EXPORT_FORMATS = [...ONE_FILE_FORMATS, "markdown"] as const;

export type RowFormat = (typeof ROW_FORMATS)[number];
export type WarcFormat = (typeof WARC_FORMATS)[number];
export type OneFileFormat = (typeof ONE_FILE_FORMATS)[number];
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const EXPORT_CONTENT_TYPES: Record<OneFileFormat, string> = {
  csv: "text/csv; charset=utf-8",
  json: "application/json",
  jsonl: "application/x-ndjson",
  parquet: "application/vnd.apache.parquet",
  warc: "application/warc",
  "warc.gz": "application/gzip",
};

export const isWarc = (format: ExportFormat): format is WarcFormat => WARC_FORMATS.some((known) => known === format);

export const MIN_CHUNK_CHARS = 20;

const OTHER_JSONL_EXTENSIONS = ["jl", "ndjson", "jsonlines"];

/** @throws ConfigError if the file's extension is no format's */
export function formatOfPath(path: string, optionName: OptionName): OneFileFormat {
  const extension = extname(path).slice(1).toLowerCase();
  if (OTHER_JSONL_EXTENSIONS.includes(extension)) return "jsonl";
  const format = ONE_FILE_FORMATS.find((known) => path.toLowerCase().endsWith(`.${known}`));
  if (format) return format;
  throw new ConfigError({
    key: optionName("output"),
    problem: `the format of "${path}" is not known`,
    fix: `End its name in .${ONE_FILE_FORMATS.join(", .")}.`,
  });
}
