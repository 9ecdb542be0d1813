// The queue of sites that wait for someone to write their spider.
import { existsSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { ConfigError, type Problem, ScrapaiError } from "../../core/errors.ts";
import { hostOf, webUrl } from "../../core/urls.ts";
import type { QueueEntry, QueueStatus } from "../../store/site-queue.ts";
import { type InProject, inOwnWorkspace, projectPath, type Workspace } from "../runtime/workspace.ts";
import { readSiteList, siteUrl } from "./queue-file.ts";

export function addSite(
  address: string,
  options: InProject & { message?: string; priority: number },
): Promise<{ id: number; added: boolean; url: string }> {
  const url = siteUrl(address);
  if (!url)
    throw new ConfigError({
      key: "URL",
      problem: "it is not an http(s) address without a password",
      fix: "Write it like https://example.com/.",
    });
  return inOwnWorkspace(options, async ({ store, project }) => {
    const [result] = await store.queue.add([
      {
        project_name: project,
        website_url: url,
        custom_instruction: options.message ?? null,
        priority: options.priority,
      },
    ]);
    return { ...(result as { id: number; added: boolean }), url };
  });
}

export function addSites(
  file: string,
  options: InProject & { priority: number },
): Promise<{ added: number; skipped: number; warnings: Problem[] }> {
  const { sites, skipped, doubts } = readSiteList(file);
  return inOwnWorkspace(options, async ({ store, project }) => {
    const results = await store.queue.add(
      sites.map(({ url, instruction, priority = options.priority }) => ({
        project_name: project,
        website_url: url,
        custom_instruction: instruction,
        priority,
      })),
    );
    const added = results.filter((result) => result.added).length;
    return { added, skipped: sites.length - added + skipped.length, warnings: [...skipped, ...doubts] };
  });
}

async function countOf({ store, project }: Workspace, statuses: readonly QueueStatus[]): Promise<number> {
  const counts = (await store.queue.counts()).filter(
    (entry) => entry.project === project && statuses.includes(entry.status),
  );
  return counts.reduce((sum, { count }) => sum + count, 0);
}

export function listSites(
  statuses: readonly QueueStatus[],
  limit: number | undefined,
  options: InProject,
): Promise<{ entries: QueueEntry[]; count: number }> {
  return inOwnWorkspace(options, async (workspace) => ({
    entries: await workspace.store.queue.list(workspace.project, statuses, limit),
    count: await countOf(workspace, statuses),
  }));
}

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under an id that has no name.
    return String(process.getuid?.());
  }
}

export function claimSite(options: InProject): Promise<QueueEntry | undefined> {
  return inOwnWorkspace(options, ({ store, project }) => store.queue.claimNext(project, `${userName()}@${hostname()}`));
}

function withEntry(
  id: number,
  options: InProject,
  work: (entry: QueueEntry, workspace: Workspace) => Promise<QueueEntry | undefined>,
): Promise<QueueEntry> {
  return inOwnWorkspace(options, async (workspace) => {
    const entry = await workspace.store.queue.find(id);
    const result = entry && (await work(entry, workspace));
    if (!result)
      throw new ScrapaiError(
        "no_such_entry",
        `the queue has no entry ${id}. "scrapai queue list --all" shows the ids.`,
      );
    return result;
  });
}

async function checkSpiderIsWritten(
  { website_url, project_name: project }: QueueEntry,
  { store }: Workspace,
  options: InProject & { spider?: string },
): Promise<void> {
  const url = webUrl(website_url);
  const name = options.spider ?? (url ? hostOf(url) : website_url).replace(/^www\./, "").replace(/[.-]/g, "_");
  if (!(await store.findSpider(project, name))) {
    throw new ScrapaiError(
      "spider_missing",
      `project "${project}" has no spider "${name}". Import it, name another with --spider, or add --force.`,
    );
  }
  const file = projectPath({ ...options, project }, name, "analysis", "final_spider.json");
  if (!existsSync(file))
    throw new ScrapaiError("spider_missing", `${file} is missing. Save the spider's file there, or add --force.`);
}

export function completeSite(
  id: number,
  options: InProject & { spider?: string; force?: boolean },
): Promise<QueueEntry> {
  return withEntry(id, options, async (entry, workspace) => {
    if (!options.force) await checkSpiderIsWritten(entry, workspace, options);
    return workspace.store.queue.update(id, () => ({ status: "completed", completed_at: new Date().toISOString() }));
  });
}

export function failSite(id: number, options: InProject & { message?: string }): Promise<QueueEntry> {
  return withEntry(id, options, (_, { store }) =>
    store.queue.update(id, () => ({ status: "failed", error_message: options.message ?? null, completed_at: null })),
  );
}

export function retrySite(id: number, options: InProject): Promise<QueueEntry> {
  const cleared = { error_message: null, processing_by: null, locked_at: null, completed_at: null };
  return withEntry(id, options, (_, { store }) =>
    store.queue.update(id, ({ retry_count }) => ({ status: "pending", retry_count: retry_count + 1, ...cleared })),
  );
}

export function removeSite(id: number, options: InProject): Promise<QueueEntry> {
  return withEntry(id, options, (entry, { store }) => store.queue.remove(id).then(() => entry));
}

/** Returns how many were removed: none unless `confirm` agrees. */
export function cleanUpSites(
  statuses: readonly QueueStatus[],
  options: InProject,
  confirm: (count: number) => Promise<boolean>,
): Promise<number> {
  return inOwnWorkspace(options, async (workspace) => {
    const count = await countOf(workspace, statuses);
    return count > 0 && (await confirm(count)) ? workspace.store.queue.clear(workspace.project, statuses) : 0;
  });
}
