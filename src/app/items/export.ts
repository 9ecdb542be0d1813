// Temporary: what `crawl -o` calls until it uses cli/export-output.ts.
import { asFlag } from "../../core/option-names.ts";
import { type ExportFormat, formatOfPath as formatOfFile } from "../../export/terms.ts";
import type { InProject } from "../runtime/workspace.ts";
import { saveExport } from "./save-export.ts";

export const STANDARD_OUTPUT = "-";

export const formatOfPath = (path: string) => (path === STANDARD_OUTPUT ? "jsonl" : formatOfFile(path, asFlag));

interface Options extends InProject {
  format: ExportFormat;
  output?: string | undefined;
  run?: number;
  includeHtml?: boolean | undefined;
  print(chunks: AsyncIterable<string | Uint8Array>): Promise<void>;
}

export function exportItems(spider: string, { runtime, print, output, ...input }: Options) {
  return saveExport(runtime, { ...input, spider, output: output === STANDARD_OUTPUT ? print : output });
}
