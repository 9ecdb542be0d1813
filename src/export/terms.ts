// What a front end needs to check an export's options. It loads none of the formats' packages.
import { extname } from "node:path";
import { ConfigError } from "../core/errors.ts";
import type { OptionName } from "../core/option-names.ts";

export const ONE_FILE_FORMATS = ["csv", "json", "jsonl", "parquet"] as const;
/** `markdown` is a folder of files. */
export const EXPORT_FORMATS = [...ONE_FILE_FORMATS, "markdown"] as const;

export type OneFileFormat = (typeof ONE_FILE_FORMATS)[number];
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const EXPORT_CONTENT_TYPES: Record<OneFileFormat, string> = {
  csv: "text/csv; charset=utf-8",
  json: "application/json",
  jsonl: "application/x-ndjson",
  parquet: "application/vnd.apache.parquet",
};

export const MIN_CHUNK_CHARS = 20;

const OTHER_JSONL_EXTENSIONS = ["jl", "ndjson", "jsonlines"];

/** @throws ConfigError if the file's extension is no format's */
export function formatOfPath(path: string, optionName: OptionName): OneFileFormat {
  const extension = extname(path).slice(1).toLowerCase();
  if (OTHER_JSONL_EXTENSIONS.includes(extension)) return "jsonl";
  const format = ONE_FILE_FORMATS.find((known) => known === extension);
  if (format) return format;
  throw new ConfigError({
    key: optionName("output"),
    problem: `the format of "${path}" is not known`,
    fix: `End its name in .${ONE_FILE_FORMATS.join(", .")}.`,
  });
}
