// Storing a spider's definition under its name.
import { isDeepStrictEqual } from "node:util";
import { ConfigError } from "../../core/errors.ts";
import { fileStem } from "../../spider/file.ts";
import { spiderName } from "../../spider/schema.ts";
import { NO_VERSION } from "../../store/spider-saving.ts";
import type { SavedSpider } from "../../store/store.ts";
import { checkCallersProject, type Workspace } from "../runtime/workspace.ts";
import type { SpiderSource } from "./find-spider.ts";

/** The definition's `name`, or else its file's. @throws ConfigError */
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

/** A caller replaces only the version that they name, so `baseVersion` is 0 for them unless it is given. */
async function saveForCaller(
  source: SpiderSource,
  workspace: Workspace,
  baseVersion = NO_VERSION,
): Promise<SavedSpider> {
  const { runtime, store, project } = workspace;
  const name = nameOf(source);
  const before = await store.findSpider(project, name);
  // A spider that is named after its file has no name in its definition.
  const isUnedited = isDeepStrictEqual({ name, ...before?.definition }, source.definition);
  if (before && !before.caller && isUnedited) return { spider: before, change: "unchanged" };
  if (!before && (await store.listSpiders(project)).length === 0) checkCallersProject(workspace);
  return store.saveSpider(project, name, source.definition, null, { caller: runtime.caller, baseVersion });
}

/** Build the spider first, which checks it. @throws ScrapaiError `conflict` if `baseVersion` is not the stored one */
export async function saveSource(
  source: SpiderSource,
  workspace: Workspace,
  baseVersion?: number,
): Promise<SavedSpider> {
  const { runtime, store, project } = workspace;
  if (source.stored) return { spider: source.stored, change: "unchanged" };
  if (runtime.caller) return saveForCaller(source, workspace, baseVersion);
  return store.saveSpider(project, nameOf(source), source.definition, source.path ?? null, { baseVersion });
}
