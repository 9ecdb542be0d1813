import { ScrapaiError } from "../../core/errors.ts";
import { buildSpider, type Spider } from "../../spider/spider.ts";
import type { RunRecord, StoredSpider } from "../../store/store.ts";
import { checkModel } from "../runtime/check-model.ts";
import type { FileInput } from "../runtime/inputs.ts";
import { type InProject, type Workspace, workspaceOf } from "../runtime/workspace.ts";
import { buildInProject } from "./build.ts";
import { findSpiderSource, findStoredSpider, type SpiderSource } from "./find-spider.ts";
import { nameOf } from "./save-source.ts";

/** A spider as its next crawl would run it, with what it has stored so far. */
export interface KnownSpider {
  source: SpiderSource;
  spider: Spider;
  /** Absent if it has never been imported. */
  stored: StoredSpider | undefined;
}

function hasNoStartPage({ startUrls, settings }: Spider): boolean {
  return startUrls.length === 0 && settings.GENERATED_URLS.length === 0 && settings.PAGINATED_LISTINGS.length === 0;
}

/** The URLs that a caller gave never get the operator's rights, not even after the operator has imported the spider. */
async function withStartsOf(
  run: RunRecord,
  spider: Spider,
  stored: StoredSpider,
  { store }: Workspace,
): Promise<Spider> {
  const versions = await store.spiderVersions(stored);
  const wasCallers = versions.findLast(({ createdAt }) => createdAt <= run.startedAt)?.caller;
  if (wasCallers && !spider.caller) return spider;
  const { recipe, plugins, root, warnings } = spider;
  const [definition, options] = recipe;
  return { ...buildSpider(definition, { ...options, plugins, root, startUrls: run.startUrls }), warnings };
}

/** Saves nothing. A spider without start pages gets the start URLs of its last crawl. */
export async function findKnownSpider(reference: FileInput, workspace: Workspace): Promise<KnownSpider> {
  const source = await findSpiderSource(reference, workspace);
  const name = source.stored?.name ?? nameOf(source);
  const stored = source.stored ?? (await workspace.store.findSpider(workspace.project, name));
  const asWritten = buildInProject({ ...source, ...(stored && { stored }) }, workspace);
  const [lastRun] = stored && hasNoStartPage(asWritten) ? await workspace.store.latestRuns(stored, 1) : [];
  const spider = stored && lastRun ? await withStartsOf(lastRun, asWritten, stored, workspace) : asWritten;
  return { source, stored, spider: { ...checkModel(spider, source.label), name } };
}

/** @throws ConfigError if it has never been imported */
export async function findCrawledSpider(
  reference: FileInput,
  workspace: Workspace,
): Promise<KnownSpider & { stored: StoredSpider }> {
  const known = await findKnownSpider(reference, workspace);
  const nameOrPath = typeof reference === "string" ? reference : known.spider.name;
  return { ...known, stored: known.stored ?? (await findStoredSpider(nameOrPath, workspace)) };
}

/** @throws ScrapaiError `no_spiders` */
export async function activeSpiders(options: InProject): Promise<StoredSpider[]> {
  const { store, project } = await workspaceOf(options);
  const spiders = (await store.listSpiders(project)).filter(({ active }) => active);
  if (spiders.length > 0) return spiders;
  const fix = 'Add one with "scrapai spiders import FILE".';
  throw new ScrapaiError("no_spiders", `project "${project}" has no active spider. ${fix}`);
}
