import { ConfigError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Pruned, StoredSpider } from "../../store/store.ts";
import { pruneOlderThan } from "../crawls/kept-html.ts";
import { type InProject, inOwnWorkspace, type Workspace } from "../runtime/workspace.ts";
import { buildInProject } from "../spiders/build.ts";
import { findStoredSpider, storedSource } from "../spiders/find-spider.ts";

function daysOf(stored: StoredSpider, options: InProject, log: Log): number | undefined {
  try {
    return buildInProject(storedSource(stored), { ...options, project: stored.project }).settings.KEEP_HTML_DAYS;
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    log("warning", `${error.message} Its pages are kept.`);
    return undefined;
  }
}

/** Removes the kept pages that are older than `days`, or else than each spider's `KEEP_HTML_DAYS`. Of every project, unless one is given. */
export function prune(
  name: string | undefined,
  options: InProject & { days?: number },
  log: Log,
): Promise<Pruned & { spiders_without_limit: number }> {
  const work = async (workspace: Workspace) => {
    const { store } = workspace;
    const total = { pages: 0, bytes: 0, spiders_without_limit: 0 };
    for (const spider of name === undefined
      ? await store.listSpiders(options.project)
      : [await findStoredSpider(name, workspace)]) {
      const days = options.days ?? daysOf(spider, options, log);
      const { pages, bytes } = days === undefined ? { pages: 0, bytes: 0 } : await pruneOlderThan(days, spider, store);
      total.pages += pages;
      total.bytes += bytes;
      total.spiders_without_limit += Number(days === undefined);
    }
    await store.returnSpace();
    return total;
  };
  return inOwnWorkspace(options, work, "free_space");
}
