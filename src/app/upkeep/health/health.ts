import { extname } from "node:path";
import { codeOf, messageOf, ScrapaiError } from "../../../core/errors.ts";
import type { Log } from "../../../core/log.ts";
import { strftime } from "../../../core/strftime.ts";
import { type SpiderHealth, summarize } from "../../../drift/health/summary.ts";
import { writeWholeFile } from "../../../export/write-file.ts";
import { htmlReport } from "../../../reports/health-html.ts";
import { markdownReport } from "../../../reports/health-markdown.ts";
import { inOwnWorkspace, localTime, projectPath, type Workspace } from "../../runtime/workspace.ts";
import { findSpiderSource } from "../../spiders/find-spider.ts";
import { activeSpiders, findKnownSpider } from "../../spiders/known-spider.ts";
import { type CheckOptions, checkSpider } from "./check-spider.ts";
import { checkOffline } from "./offline.ts";

export interface HealthOptions extends CheckOptions {
  report?: string | undefined;
  /** Judge by the records alone, with no request. */
  offline?: boolean | undefined;
  onResult?(result: SpiderHealth): void;
}

export interface HealthReport {
  ok: boolean;
  spiders: SpiderHealth[];
  reports: { markdown: string; html: string };
}

/** A spider that cannot even start fails alone. */
async function healthOf(name: string, workspace: Workspace, options: HealthOptions, log: Log): Promise<SpiderHealth> {
  try {
    const known = await findKnownSpider(name, workspace);
    return summarize(
      known.spider.name,
      await (options.offline
        ? checkOffline(known, workspace.store)
        : checkSpider(known, workspace.store, options, log)),
    );
  } catch (error) {
    if (!(error instanceof ScrapaiError)) throw error;
    const isLoggedOut = codeOf(error) === "session_expired";
    return summarize(name, {
      diagnosis: isLoggedOut ? "block" : "broken",
      findings: [{ check: isLoggedOut ? "access" : "crawling", message: messageOf(error) }],
      visits: [],
      history: [],
      runs: [],
    });
  }
}

/** Checks one spider, or each active one. It stores no item, and leaves the frontier alone. */
export async function health(reference: string | undefined, options: HealthOptions, log: Log): Promise<HealthReport> {
  const names = reference === undefined ? (await activeSpiders(options)).map(({ name }) => name) : [reference];
  const spiders = await inOwnWorkspace(options, async (workspace) => {
    // A misspelt name is the user's fault, not a spider's.
    if (reference !== undefined) await findSpiderSource(reference, workspace);
    const results = [];
    for (const name of names) {
      results.push(await healthOf(name, workspace, options, log));
      options.onResult?.(results.at(-1) as SpiderHealth);
    }
    return results;
  });
  const named = options.report ?? projectPath(options, "health", strftime(localTime(), "%Y%m%d"), "report.md");
  const stem = named.slice(0, named.length - extname(named).length);
  const reports = /^\.html?$/i.test(extname(named))
    ? { markdown: `${stem}.md`, html: named }
    : { markdown: named, html: `${stem}.html` };
  const title = `Health of ${options.project ?? "default"}, ${strftime(localTime(), "%Y-%m-%d %H:%M")}`;
  await writeWholeFile(reports.markdown, [markdownReport(title, spiders)]);
  await writeWholeFile(reports.html, [htmlReport(title, spiders)]);
  return { ok: spiders.every(({ diagnosis }) => diagnosis === "healthy"), spiders, reports };
}
