// Saving a new version of a spider, to the database and to its file alike.
import { existsSync } from "node:fs";
import type { z } from "zod";
import { differences, pathText } from "../../core/difference.ts";
import { readInputFile } from "../../core/input.ts";
import { MAX_SPIDER_FILE_BYTES } from "../../core/limits.ts";
import { writeWholeFile } from "../../export/write-file.ts";
import { editSpiderFile } from "../../spider/edit-file.ts";
import { checkBaseVersion } from "../../store/spider-saving.ts";
import type { StoredSpider } from "../../store/store.ts";
import type { Workspace } from "../runtime/workspace.ts";
import { readSpiderFile } from "./find-spider.ts";
import { ownFile } from "./own-file.ts";
import { refuseSecrets, rightsToRun, type Version } from "./rights.ts";
import type { definitionChangeSchema, savedVersionSchema } from "./schemas.ts";
import { carriedText, ifFitForCallers } from "./stored-text.ts";

export type DefinitionChange = z.output<typeof definitionChangeSchema>;
export type SavedVersion = z.output<typeof savedVersionSchema>;

type Definition = Record<string, unknown>;

export function changesBetween(earlier: Definition, later: Definition): DefinitionChange[] {
  return differences(earlier, later).map(({ path, before, after }) => ({
    key: pathText(path),
    before: before ?? null,
    after: after ?? null,
  }));
}

/** Null if the spider's file is gone, or has since been written over with another spider. */
function fileToEdit(stored: StoredSpider, workspace: Workspace): string | null {
  const file = ownFile(stored, workspace);
  if (file === null || !existsSync(file)) return null;
  const { definition } = readSpiderFile(workspace.runtime, file);
  return (definition.name ?? stored.name) === stored.name ? file : null;
}

/** The file is written first, since one in `spiders/` is read again at each crawl and would undo the change. */
async function saveAs(
  stored: StoredSpider,
  before: Definition,
  after: Version,
  workspace: Workspace,
): Promise<SavedVersion> {
  const { runtime, store } = workspace;
  const { project, name, version: baseVersion } = stored;
  const { caller } = after;
  // A caller's word writes no file, and a file would give a caller's version the operator's rights at the next crawl.
  const keepsFile = !runtime.caller && !caller;
  const file = keepsFile ? fileToEdit(stored, workspace) : null;
  let { definition, text = null } = after;
  if (file !== null) {
    checkBaseVersion(name, await store.findSpider(project, name), baseVersion);
    const edited = editSpiderFile(readInputFile(file, MAX_SPIDER_FILE_BYTES), file, differences(before, definition));
    await writeWholeFile(file, [edited]);
    const written = readSpiderFile(runtime, file);
    const isWhole = differences(written.definition, definition).length === 0;
    // Storing the file's own order of keys lets the next import find nothing new.
    if (isWhole) definition = written.definition;
    if (isWhole) text = ifFitForCallers(written.text, definition);
  }
  const keptFile = keepsFile ? stored.file : null;
  const { spider } = await store.saveSpider(project, name, definition, keptFile, { caller, baseVersion, text });
  return { version: spider.version, file };
}

/**
 * For a change that was learned from the site, such as a repair, which keeps the rights that `before` had.
 * @throws ScrapaiError `conflict` if `stored` is no longer the current version
 */
export async function saveVersion(
  stored: StoredSpider,
  before: Definition,
  after: Definition,
  workspace: Workspace,
): Promise<SavedVersion> {
  const caller = rightsToRun({ definition: before, label: stored.name, stored }, {}, workspace.runtime) ?? null;
  const carried = await carriedText(stored, after);
  // The change may start from a file that has gained a secret since it was imported.
  const text = workspace.runtime.caller || caller ? carried : ifFitForCallers(carried, after);
  return saveAs(stored, before, { definition: after, text, caller }, workspace);
}

/**
 * The operator gets an earlier version back with the text and the rights that it had. To a caller, it is an edit like any other.
 * @throws ConfigError if it has what a caller may not set, or ScrapaiError `conflict`
 */
export async function restoreVersion(
  stored: StoredSpider,
  earlier: Version,
  workspace: Workspace,
): Promise<SavedVersion> {
  const { caller } = workspace.runtime;
  const { definition, text } = earlier;
  if (caller) {
    const label = "the earlier version";
    refuseSecrets(earlier, label);
    const { buildInProject } = await import("./build.ts");
    buildInProject({ definition, label }, workspace);
  }
  return saveAs(stored, stored.definition, { definition, text, caller: caller ?? earlier.caller }, workspace);
}
