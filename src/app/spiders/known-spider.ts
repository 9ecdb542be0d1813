import type { Spider } from "../../spider/spider.ts";
import type { StoredSpider } from "../../store/store.ts";
import { checkModel } from "../runtime/check-model.ts";
import type { Workspace, WorkspaceOptions } from "../runtime/workspace.ts";
import { buildInProject } from "./build.ts";
import { findSpiderSource, findStoredSpider, type SpiderSource } from "./find-spider.ts";
import { nameOf } from "./spiders.ts";

/** A spider as its next crawl would run it, with what it has stored so far. */
export interface KnownSpider {
  source: SpiderSource;
  spider: Spider;
  /** Absent if it has never been imported. */
  stored: StoredSpider | undefined;
}

/** Saves nothing. A spider without start URLs gets those of its last crawl. */
export async function findKnownSpider(
  reference: string,
  workspace: Workspace,
  options: WorkspaceOptions,
): Promise<KnownSpider> {
  const source = await findSpiderSource(reference, workspace);
  const name = source.stored?.name ?? nameOf(source);
  const stored = await workspace.store.findSpider(workspace.project, name);
  const build = (startUrls?: string[]) =>
    buildInProject({ ...source, ...(stored && { stored }) }, options, { startUrls });
  const own = build();
  const [lastRun] = stored && own.startUrls.length === 0 ? await workspace.store.latestRuns(stored, 1) : [];
  const hasOtherStarts = own.settings.GENERATED_URLS.length + own.settings.PAGINATED_LISTINGS.length > 0;
  return {
    source,
    stored,
    spider: { ...checkModel(lastRun && !hasOtherStarts ? build(lastRun.startUrls) : own, source.label), name },
  };
}

/** @throws ConfigError if it has never been imported */
export async function findCrawledSpider(
  reference: string,
  workspace: Workspace,
  options: WorkspaceOptions,
): Promise<KnownSpider & { stored: StoredSpider }> {
  const known = await findKnownSpider(reference, workspace, options);
  return { ...known, stored: known.stored ?? (await findStoredSpider(reference, workspace)) };
}
