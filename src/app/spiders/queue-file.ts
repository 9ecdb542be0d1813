// Reads a list of sites from CSV, JSON or lines of text, as spreadsheets and people save it.
import { extname } from "node:path";
import { CsvError, parse } from "csv-parse/sync";
import { ConfigError, type Problem } from "../../core/errors.ts";
import { readInputFile } from "../../core/input.ts";
import { MAX_LIST_FILE_BYTES, MAX_URL_CHARS } from "../../core/limits.ts";
import { webUrl } from "../../core/urls.ts";
import { decodeUserFile, parseJsonFile } from "../../spider/file.ts";
import { isRecord } from "../../spider/values.ts";

export interface ListedSite {
  url: string;
  instruction: string | null;
  priority: number | undefined;
}

/** `place` names it in messages. */
type Row = { place: string; fields: Record<string, unknown> };

const SEPARATORS = [",", ";", "\t", "|"];
/** No text holds it, so a file of one column keeps the commas in its URLs. */
const NO_SEPARATOR = "\0";
const MAX_LINES_ABOVE_HEADER = 100;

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
  const url = /^[\p{L}\p{N}-]+(?:\.[\p{L}\p{N}-]+)+(?::\d+)?(?:[/?]|$)/u.test(typed) ? `https://${typed}` : typed;
  const isPlain = /^https?:\/\/[^\s/@]+(?:[/?#].*)?$/i.test(url) && url.length <= MAX_URL_CHARS;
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

function csvRows(text: string, file: string): Row[] {
  const above = text.split("\n", MAX_LINES_ABOVE_HEADER);
  const { line, delimiter } = findHeader(above, file);
  const table = text.slice(above.slice(0, line).reduce((length, title) => length + title.length + 1, 0));
  let records: { record: string[]; info: { lines: number } }[];
  try {
    records = parse(table, {
      delimiter,
      info: true,
      relax_quotes: true,
      relax_column_count: true,
      ltrim: delimiter !== "\t",
    }) as unknown as typeof records;
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new ConfigError({
      file,
      problem: "a quote is opened and never closed",
      fix: 'Close it, and write a quote inside a cell as "".',
    });
  }
  const names = (records.shift()?.record ?? []).map(columnName);
  if (names.indexOf("url") !== names.lastIndexOf("url"))
    throw new ConfigError({ file, problem: 'two columns are headed "url"', fix: "Rename one." });
  return records.flatMap(({ record, info }) => {
    const place = `line ${line + info.lines}`;
    if (record.slice(names.length).some((cell) => cell.trim() !== "")) {
      throw new ConfigError({
        file,
        key: place,
        problem: "it has more cells than the header",
        fix: `Put a cell that holds "${delimiter}" in double quotes.`,
      });
    }
    const isRow =
      record.some((cell) => cell.trim() !== "") && !record.every((cell, index) => columnName(cell) === names[index]);
    return isRow ? { place, fields: Object.fromEntries(names.map((name, index) => [name, record[index]])) } : [];
  });
}

function jsonRows(text: string, file: string): Row[] {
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
function lineRows(text: string): Row[] {
  return text
    .split("\n")
    .flatMap((line, index) =>
      /^\s*(?:#|url\s*$|$)/i.test(line)
        ? []
        : { place: `line ${index + 1}`, fields: { url: line.replace(/\s+#.*/, "") } },
    );
}

const READERS: Record<string, (text: string, file: string) => Row[]> = {
  ".csv": csvRows,
  ".tsv": csvRows,
  ".json": jsonRows,
  ".txt": lineRows,
  ".list": lineRows,
  "": lineRows,
};

/** `skipped` has the rows without a usable URL. */
export function readSiteList(file: string): { sites: ListedSite[]; skipped: Problem[]; doubts: Problem[] } {
  const bytes = readInputFile(file, MAX_LIST_FILE_BYTES);
  const read = READERS[extname(file).toLowerCase()];
  if (!read)
    throw new ConfigError({
      file,
      problem: "its format is not known",
      fix: "Save it as .csv or .json, or as .txt with one URL a line.",
    });
  const text = decodeUserFile(bytes, file).replace(/\r\n?/g, "\n");
  if (text.trim() === "") throw new ConfigError({ file, problem: "the file is empty", fix: "List the sites in it." });
  const [skipped, doubts]: [Problem[], Problem[]] = [[], []];
  const whole = (written: string, place: string) => {
    const number = written === "" ? undefined : Number(written.normalize("NFKC").replace(/,(?=00?$)/, "."));
    if (number === undefined || Number.isSafeInteger(number)) return number;
    doubts.push({
      file,
      key: place,
      problem: `its priority "${written}" is not a whole number, so --priority applies`,
    });
    return undefined;
  };
  const sites = read(text, file).flatMap(({ place, fields }) => {
    const [written = "", instruction, priority = ""] = [fields.url, fields.custom_instruction, fields.priority].map(
      (value) => String(value ?? "").trim(),
    );
    const url = siteUrl(written);
    if (url)
      return {
        url,
        instruction: instruction || null,
        priority: whole(priority, place),
      };
    skipped.push({
      file,
      key: place,
      problem:
        written === ""
          ? "skipped, as it has no url"
          : "skipped, as its url is not an http(s) address without a password",
    });
    return [];
  });
  return { sites, skipped, doubts };
}
