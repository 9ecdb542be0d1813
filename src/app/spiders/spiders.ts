import { ConfigError, type Problem } from "../../core/errors.ts";
import { fileStem } from "../../spider/file.ts";
import { spiderName } from "../../spider/schema.ts";
import type { SavedSpider, StoredSpider } from "../../store/store.ts";
import type { FileInput } from "../runtime/inputs.ts";
import { type InProject, inOwnWorkspace, projectOf, type Workspace } from "../runtime/workspace.ts";
import { buildInProject } from "./build.ts";
import { findStoredSpider, readSpiderFile, type SpiderSource } from "./find-spider.ts";

export function nameOf({ definition, label, path }: SpiderSource): string {
  const name = definition.name ?? (path && fileStem(path));
  if (spiderName.safeParse(name).success) return name as string;
  const problem = name === undefined ? "is missing" : `"${name}" cannot name a spider`;
  throw new ConfigError({
    file: label,
    key: "name",
    problem,
    fix: 'Give it a "name" of letters, digits, hyphens or underscores.',
  });
}

export async function saveSource(source: SpiderSource, { store, project }: Workspace): Promise<SavedSpider> {
  if (source.stored) return { spider: source.stored, change: "unchanged" };
  return store.saveSpider(project, nameOf(source), source.definition, source.path ?? null);
}

export interface ImportReport {
  name: string;
  project: string;
  version: number;
  change: SavedSpider["change"];
  /** Absent when the file was not checked. */
  contents?: { allowed_domains: readonly string[]; start_urls: number; rules: number; callbacks: number };
  warnings: Problem[];
}

export async function importSpider(
  file: FileInput,
  options: InProject & { skipValidation?: boolean },
): Promise<ImportReport> {
  const source = readSpiderFile(options.runtime, file);
  const built = options.skipValidation ? undefined : buildInProject(source, options);
  const { spider, change } = await inOwnWorkspace(options, (workspace) => saveSource(source, workspace));
  const contents = built && {
    allowed_domains: built.scope.domains,
    start_urls: built.startUrls.length,
    rules: built.rules.filter(({ index }) => index !== null).length,
    callbacks: Object.keys(built.callbacks).length,
  };
  return {
    name: spider.name,
    project: spider.project,
    version: spider.version,
    change,
    contents,
    warnings: built?.warnings ?? [],
  };
}

export interface SpiderRow {
  name: string;
  project: string;
  active: boolean;
  version: number;
  items: number;
  created_at: string;
  updated_at: string;
  source_url: string | null;
}

async function rowOf(spider: StoredSpider, { store }: Workspace): Promise<SpiderRow> {
  const { name, project, active, version, createdAt, updatedAt, definition } = spider;
  const source_url = typeof definition.source_url === "string" ? definition.source_url : null;
  return {
    name,
    project,
    active,
    version,
    items: await store.countItems(spider),
    created_at: createdAt,
    updated_at: updatedAt,
    source_url,
  };
}

/** Of every project, unless one is given. */
export function listSpiders(options: InProject): Promise<SpiderRow[]> {
  return inOwnWorkspace(options, async (workspace) => {
    const spiders = await workspace.store.listSpiders(options.project === undefined ? undefined : projectOf(options));
    return Promise.all(spiders.map((spider) => rowOf(spider, workspace)));
  });
}

/** Removes the spider with all that it stored, if `confirm` agrees. */
export function deleteSpider(
  name: string,
  options: InProject,
  confirm: (spider: SpiderRow) => Promise<boolean>,
): Promise<SpiderRow & { deleted: boolean }> {
  const work = async (workspace: Workspace) => {
    const spider = await findStoredSpider(name, workspace);
    const row = await rowOf(spider, workspace);
    const deleted = await confirm(row);
    if (deleted) await workspace.store.deleteSpider(spider);
    return { ...row, deleted };
  };
  return inOwnWorkspace(options, work, "free_space");
}

/** `crawl-all` and `health` pass over a spider that is not active. */
export function setActive(
  name: string,
  active: boolean,
  options: InProject,
): Promise<{ name: string; active: boolean }> {
  return inOwnWorkspace(options, async (workspace) => {
    const spider = await findStoredSpider(name, workspace);
    await workspace.store.describeSpider(spider, { active });
    return { name: spider.name, active };
  });
}
