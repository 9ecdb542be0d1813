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
import { printData } from "./terminal.ts";

export const STANDARD_OUTPUT = "-";

/** @throws ConfigError if the file's extension is no format's */
export function formatOfOutput(output: string): ExportFormat {
  return output === STANDARD_OUTPUT ? "jsonl" : formatOfPath(output, runtime().optionName);
}

/** Without `output`, the file gets a free name in the spider's exports folder. The report has no path for standard output. */
export function exportTo(output: string | undefined, input: ExportInput, options?: CallOptions): Promise<ExportReport> {
  return saveExport(runtime(), { ...input, output: output === STANDARD_OUTPUT ? printData : output }, options);
}
