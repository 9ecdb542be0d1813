// Where `export` and `crawl -o` write their items: to a file, or to standard output.
import {
  type CallOptions,
  type ExportFormat,
  type ExportInput,
  type ExportReport,
  formatOfPath,
  saveExport,
} from "../app/index.ts";
import { runtime } from "./runtime.ts";
import { plural, printData } from "./terminal.ts";

export const STANDARD_OUTPUT = "-";

/** @throws ConfigError if the file's extension is no format's */
export function formatOfOutput(output: string): ExportFormat {
  return output === STANDARD_OUTPUT ? "jsonl" : formatOfPath(output, runtime().optionName);
}

export function describeExport({ count, pages }: ExportReport): string {
  return pages === undefined ? plural(count, "item") : `${plural(pages, "page")} with ${plural(count, "item")}`;
}

export function lackingPageLines({ items_without_page: count }: ExportReport): string[] {
  if (!count) return [];
  const subject = count === 1 ? "1 item has" : `${count} items have`;
  return [`${subject} no kept page. KEEP_HTML was off, the page was pruned, or it is a PDF.`];
}

/** Without `output`, the file gets a free name in the spider's exports folder. The report has no path for standard output. */
export function exportTo(output: string | undefined, input: ExportInput, options?: CallOptions): Promise<ExportReport> {
  return saveExport(runtime(), { ...input, output: output === STANDARD_OUTPUT ? printData : output }, options);
}
