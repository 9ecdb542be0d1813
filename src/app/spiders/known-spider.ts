import { ScrapaiError } from "../../core/errors.ts";
import type { Spider } from "../../spider/spider.ts";
import type { StoredSpider } from "../../store/store.ts";
import { checkModel } from "../runtime/check-model.ts";
import type { FileInput } from "../runtime/inputs.ts";
import type { InProject, Workspace } from "../runtime/workspace.ts";
import { inOwnWorkspace } from "../runtime/workspace.ts";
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
export async function findKnownSpider(reference: FileInput, workspace: Workspace): Promise<KnownSpider> {
  const source = await findSpiderSource(reference, workspace);
  const name = source.stored?.name ?? nameOf(source);
  const stored = await workspace.store.findSpider(workspace.project, name);
  const build = (startUrls?: string[]) =>
    buildInProject({ ...source, ...(stored && { stored }) }, workspace, { startUrls });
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
  reference: FileInput,
  workspace: Workspace,
): Promise<KnownSpider & { stored: StoredSpider }> {
  const known = await findKnownSpider(reference, workspace);
  return {
    ...known,
    stored:
      known.stored ??
      (await findStoredSpider(typeof reference === "string" ? reference : known.spider.name, workspace)),
  };
}

export function activeSpiders(options: InProject): Promise<StoredSpider[]> {
  return inOwnWorkspace(options, async ({ store, project }) => {
    const spiders = (await store.listSpiders(project)).filter(({ active }) => active);
    if (spiders.length > 0) return spiders;
    throw new ScrapaiError(
      "no_spiders",
      `project "${project}" has no active spider. Add one with "scrapai spiders import FILE".`,
    );
  });
}
