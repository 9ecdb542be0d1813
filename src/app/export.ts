import { extname } from "node:path";
import { pipeline } from "node:stream/promises";
import { ConfigError } from "../core/errors.ts";
import { FORMAT_NAMES, FORMATS, type Format } from "../export/formats.ts";
import { exportRow } from "../export/rows.ts";
import { writeWholeFile } from "../export/write-file.ts";
import { flag, isRecord } from "../spider/values.ts";
import type { StoredSpider } from "../store/store.ts";
import { findStoredSpider } from "./find-spider.ts";
import { type ItemOptions, itemQuery } from "./items.ts";
import { inWorkspace, projectPath } from "./workspace.ts";

export const STANDARD_OUTPUT = "-";

export interface ExportOptions extends ItemOptions {
  format: Format;
  output?: string | undefined;
}

export interface ExportReport {
  count: number;
  /** `null` when there were no items, and so no file. */
  path: string | null;
}

export function formatOfPath(path: string): Format {
  if (path === STANDARD_OUTPUT) return "jsonl";
  const extension = extname(path)
    .slice(1)
    .toLowerCase()
    .replace(/^(?:jl|ndjson|jsonlines)$/, "jsonl");
  const format = FORMAT_NAMES.find((name) => name === extension);
  if (format) return format;
  throw new ConfigError({
    key: "--output",
    problem: `the format of "${path}" is not known`,
    fix: `End its name in .${FORMAT_NAMES.join(", .")}.`,
  });
}

function timestamp(now: Date): string {
  const pad = (number: number) => String(number).padStart(2, "0");
  const time = [now.getHours(), now.getMinutes(), now.getSeconds()].map(pad).join("");
  return `${pad(now.getDate())}${pad(now.getMonth() + 1)}${now.getFullYear()}_${time}`;
}

/** Read from the definition alone, so that a spider which is no longer valid can still be exported. */
function asksForHtml({ definition: { settings } }: StoredSpider): boolean {
  const given = Object.entries(isRecord(settings) ? settings : {}).find(
    ([name]) => name.trim().toUpperCase() === "INCLUDE_HTML_IN_OUTPUT",
  );
  return flag.safeParse(given?.[1]).data ?? false;
}

export function exportItems(name: string, options: ExportOptions): Promise<ExportReport> {
  return inWorkspace(options, async (workspace) => {
    const spider = await findStoredSpider(name, workspace);
    const query = { ...itemQuery(options), includeHtml: options.includeHtml || asksForHtml(spider) };
    const { done: isEmpty } = await workspace.store
      .readItems(spider, { ...query, limit: Math.min(1, query.limit ?? 1) })
      .next();
    if (isEmpty) return { count: 0, path: null };
    let count = 0;
    const chunks = FORMATS[options.format](async function* rows() {
      count = 0;
      for await (const item of workspace.store.readItems(spider, query)) {
        count++;
        yield exportRow(item);
      }
    });
    const path =
      options.output ??
      projectPath(options, spider.name, "exports", `export_${timestamp(new Date())}.${options.format}`);
    await (path === STANDARD_OUTPUT ? pipeline(chunks, process.stdout, { end: false }) : writeWholeFile(path, chunks));
    return { count, path };
  });
}
