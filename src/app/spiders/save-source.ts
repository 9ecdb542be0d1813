// Storing a spider's definition under its name.
import { isDeepStrictEqual } from "node:util";
import { ConfigError } from "../../core/errors.ts";
import { fileStem } from "../../spider/file.ts";
import { spiderName } from "../../spider/schema.ts";
import { NO_VERSION } from "../../store/spider-saving.ts";
import type { SavedSpider, StoredSpider } from "../../store/store.ts";
import { checkCallersProject, type Workspace } from "../runtime/workspace.ts";
import type { SpiderSource } from "./find-spider.ts";
import { carriedText, ifFitForCallers } from "./stored-text.ts";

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

/** A spider that is named after its file has no name in its definition. */
export const hasDefinitionOf = (stored: StoredSpider, { definition }: SpiderSource) =>
  isDeepStrictEqual({ name: stored.name, ...stored.definition }, definition);

/** A spider that is given as data keeps the comments of the stored one. */
const textFor = (source: SpiderSource, before: StoredSpider | undefined) =>
  source.text === undefined ? carriedText(before, source.definition) : source.text;

/** A caller replaces only the version that they name, so `baseVersion` is 0 for them unless it is given. */
async function saveForCaller(
  source: SpiderSource,
  workspace: Workspace,
  baseVersion = NO_VERSION,
): Promise<SavedSpider> {
  const { runtime, store, project } = workspace;
  const name = nameOf(source);
  const before = await store.findSpider(project, name);
  const text = await textFor(source, before);
  if (before && !before.caller && hasDefinitionOf(before, source)) {
    if (text === before.text || baseVersion !== before.version) return { spider: before, change: "unchanged" };
    // Comments steer nothing, so the rights stay. The file goes, or the next crawl would bring its comments back.
    return store.saveSpider(project, name, before.definition, null, { baseVersion, text });
  }
  if (!before && (await store.listSpiders(project)).length === 0) checkCallersProject(workspace);
  return store.saveSpider(project, name, source.definition, null, { caller: runtime.caller, baseVersion, text });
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
  const { definition, path = null } = source;
  const name = nameOf(source);
  const text = ifFitForCallers(await textFor(source, await store.findSpider(project, name)), definition);
  return store.saveSpider(project, name, definition, path, { baseVersion, text, isImport: true });
}
