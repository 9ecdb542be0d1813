// Saves the result of a health check as two reports. The `health` command and a scheduled check both do.
import { extname } from "node:path";
import { strftime } from "../../../core/strftime.ts";
import type { SpiderHealth } from "../../../drift/health/summary.ts";
import { writeWholeFile } from "../../../export/write-file.ts";
import { htmlReport } from "../../../reports/health-html.ts";
import { markdownReport } from "../../../reports/health-markdown.ts";
import { type InProject, localTime, projectOf, projectPath } from "../../runtime/workspace.ts";

export interface HealthReportFiles {
  markdown: string;
  html: string;
}

/** The named file is the Markdown report, unless its name says that it is the HTML one. The other goes beside it. */
function filesFor(named: string): HealthReportFiles {
  const extension = extname(named);
  const stem = named.slice(0, named.length - extension.length);
  if (/^\.html?$/i.test(extension)) return { markdown: `${stem}.md`, html: named };
  return { markdown: named, html: `${stem}.html` };
}

/** Without `file`, they go into the day's folder in the project's `health/`. */
export async function writeHealthReports(
  spiders: SpiderHealth[],
  where: InProject & { file?: string | undefined },
): Promise<HealthReportFiles> {
  const time = localTime();
  const usualFile = projectPath(where, "health", strftime(time, "%Y%m%d"), "report.md");
  const files = filesFor(where.file === undefined ? usualFile : where.runtime.path(where.file));
  const title = `Health of ${projectOf(where)}, ${strftime(time, "%Y-%m-%d %H:%M")}`;
  await writeWholeFile(files.markdown, [markdownReport(title, spiders)]);
  await writeWholeFile(files.html, [htmlReport(title, spiders)]);
  return files;
}
