// Reads a list of sites from CSV, JSON or lines of text, as spreadsheets and people save it.
import { extname } from "node:path";
import { CsvError, parse } from "csv-parse/sync";
import { ConfigError, type Problem } from "../core/errors.ts";
import { MAX_URL_CHARS } from "../core/limits.ts";
import type { OptionName } from "../core/option-names.ts";
import { webUrl } from "../core/urls.ts";
import { decodeUserFile, parseJsonFile } from "./file.ts";
import { isRecord } from "./values.ts";

export interface ListedSite {
  url: string;
  instruction: string | null;
  priority: number | undefined;
}

export interface SiteList {
  sites: ListedSite[];
  /** The rows without a usable URL. */
  skipped: Problem[];
  /** The rows that were taken without their priority. */
  doubts: Problem[];
}

interface SiteRow {
  /** Names the row in messages. */
  place: string;
  fields: Record<string, unknown>;
}

/** What csv-parse gives with its `info` option. */
interface CsvRecord {
  record: string[];
  info: { lines: number };
}

const SEPARATORS = [",", ";", "\t", "|"];
/** For a file of one column. No text holds this character, so the commas in its URLs stay. */
const NO_SEPARATOR = "\0";
const MAX_LINES_ABOVE_HEADER = 100;
const STARTS_WITH_HOST = /^[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+(?::\d+)?(?:[/?]|$)/u;
const HTTP_WITHOUT_PASSWORD = /^https?:\/\/[^\s/@]+(?:[/?#].*)?$/i;
const COMMENT_HEADER_OR_BLANK = /^\s*(?:#|url\s*$|$)/i;

function columnName(written: string): string {
  return written
    .trim()
    .replace(/^"|"$/g, "")
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_")
    .replace(/^website_url$/, "url");
}

/** The URL as it was typed, with `https://` before a bare host. Nothing if it is not a web address. */
export function siteUrl(written: string): string | undefined {
  const typed = written.trim();
  const url = STARTS_WITH_HOST.test(typed) ? `https://${typed}` : typed;
  const isPlain = HTTP_WITHOUT_PASSWORD.test(url) && url.length <= MAX_URL_CHARS;
  return isPlain && webUrl(url) ? url : undefined;
}

function findHeader(lines: string[], file: string): { line: number; delimiter: string } {
  for (const [line, text] of lines.entries()) {
    if (columnName(text) === "url") return { line, delimiter: NO_SEPARATOR };
    const delimiter = SEPARATORS.find((separator) => text.split(separator).some((cell) => columnName(cell) === "url"));
    if (delimiter) return { line, delimiter };
  }
  throw new ConfigError({
    file,
    problem: 'no column is headed "url"',
    fix: "Put a header above the rows, like url,custom_instruction,priority.",
  });
}

function csvRecords(table: string, delimiter: string, file: string): CsvRecord[] {
  try {
    const options = { delimiter, info: true, relax_quotes: true, relax_column_count: true, ltrim: delimiter !== "\t" };
    return parse(table, options) as unknown as CsvRecord[];
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new ConfigError({
      file,
      problem: "a quote is opened and never closed",
      fix: 'Close it, and write a quote inside a cell as "".',
    });
  }
}

const hasText = (cells: string[]) => cells.some((cell) => cell.trim() !== "");

function csvRows(text: string, file: string): SiteRow[] {
  const firstLines = text.split("\n", MAX_LINES_ABOVE_HEADER);
  const { line, delimiter } = findHeader(firstLines, file);
  const charsAboveHeader = firstLines.slice(0, line).reduce((chars, title) => chars + title.length + "\n".length, 0);
  const [header, ...records] = csvRecords(text.slice(charsAboveHeader), delimiter, file);
  const names = (header?.record ?? []).map(columnName);
  if (names.indexOf("url") !== names.lastIndexOf("url"))
    throw new ConfigError({ file, problem: 'two columns are headed "url"', fix: "Rename one." });
  return records.flatMap(({ record, info }) => {
    const place = `line ${line + info.lines}`;
    if (hasText(record.slice(names.length))) {
      throw new ConfigError({
        file,
        key: place,
        problem: "it has more cells than the header",
        fix: `Put a cell that holds "${delimiter}" in double quotes.`,
      });
    }
    const repeatsHeader = record.every((cell, index) => columnName(cell) === names[index]);
    if (!hasText(record) || repeatsHeader) return [];
    return { place, fields: Object.fromEntries(names.map((name, index) => [name, record[index]])) };
  });
}

function jsonRows(text: string, file: string): SiteRow[] {
  const entries = parseJsonFile(text, file);
  if (!Array.isArray(entries))
    throw new ConfigError({
      file,
      problem: "it is not a list",
      fix: 'Write it like [{"url": "https://example.com/"}].',
    });
  return entries.map((entry, index) => ({
    place: `entry ${index + 1}`,
    fields: isRecord(entry)
      ? Object.fromEntries(Object.entries(entry).map(([name, value]) => [columnName(name), value]))
      : { url: entry },
  }));
}

/** One URL a line, with `#` for comments. */
function lineRows(text: string): SiteRow[] {
  return text.split("\n").flatMap((line, index) => {
    if (COMMENT_HEADER_OR_BLANK.test(line)) return [];
    return { place: `line ${index + 1}`, fields: { url: line.replace(/\s+#.*/, "") } };
  });
}

const READERS: Record<string, (text: string, file: string) => SiteRow[]> = {
  ".csv": csvRows,
  ".tsv": csvRows,
  ".json": jsonRows,
  ".txt": lineRows,
  ".list": lineRows,
  "": lineRows,
};

function rowsOf(bytes: Uint8Array, file: string): SiteRow[] {
  const read = READERS[extname(file).toLowerCase()];
  if (!read) {
    const fix = "Save it as .csv or .json, or as .txt with one URL a line.";
    throw new ConfigError({ file, problem: "its format is not known", fix });
  }
  const text = decodeUserFile(bytes, file).replace(/\r\n?/g, "\n");
  if (text.trim() === "") throw new ConfigError({ file, problem: "the file is empty", fix: "List the sites in it." });
  return read(text, file);
}

const cellText = (cell: unknown) => String(cell ?? "").trim();

/** Spreadsheets may write 5 with a full-width digit, or as "5,00". */
function wholeNumberOf(written: string): number | undefined {
  const number = Number(written.normalize("NFKC").replace(/,(?=00?$)/, "."));
  return written !== "" && Number.isSafeInteger(number) ? number : undefined;
}

/** The extension of `file` tells the format. @throws ConfigError if the bytes are no list in that format */
export function parseSiteList(bytes: Uint8Array, file: string, optionName: OptionName): SiteList {
  const list: SiteList = { sites: [], skipped: [], doubts: [] };
  for (const { place, fields } of rowsOf(bytes, file)) {
    const writtenUrl = cellText(fields.url);
    const url = siteUrl(writtenUrl);
    if (!url) {
      const reason = writtenUrl === "" ? "it has no url" : "its url is not an http(s) address without a password";
      list.skipped.push({ file, key: place, problem: `skipped, as ${reason}` });
      continue;
    }
    const writtenPriority = cellText(fields.priority);
    const priority = wholeNumberOf(writtenPriority);
    if (priority === undefined && writtenPriority !== "") {
      const problem = `its priority "${writtenPriority}" is not a whole number, so ${optionName("priority")} applies`;
      list.doubts.push({ file, key: place, problem });
    }
    list.sites.push({ url, instruction: cellText(fields.custom_instruction) || null, priority });
  }
  return list;
}
