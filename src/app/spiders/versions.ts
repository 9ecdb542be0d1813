// Saving a new version of a spider, to the database and to its file alike.
import { existsSync } from "node:fs";
import type { z } from "zod";
import { differences, pathText } from "../../core/difference.ts";
import { readInputFile } from "../../core/input.ts";
import { MAX_SPIDER_FILE_BYTES } from "../../core/limits.ts";
import { writeWholeFile } from "../../export/write-file.ts";
import { editSpiderFile } from "../../spider/edit-file.ts";
import type { StoredSpider } from "../../store/store.ts";
import type { Workspace } from "../runtime/workspace.ts";
import { readSpiderFile } from "./find-spider.ts";
import { ownFile } from "./own-file.ts";
import type { definitionChangeSchema, savedVersionSchema } from "./schemas.ts";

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
export async function saveVersion(
  stored: StoredSpider,
  before: Definition,
  after: Definition,
  workspace: Workspace,
): Promise<SavedVersion> {
  const file = fileToEdit(stored, workspace);
  let definition = after;
  if (file !== null) {
    const edited = editSpiderFile(readInputFile(file, MAX_SPIDER_FILE_BYTES), file, differences(before, after));
    await writeWholeFile(file, [edited]);
    const written = readSpiderFile(workspace.runtime, file).definition;
    // Storing the file's own order of keys lets the next import find nothing new.
    if (differences(written, after).length === 0) definition = written;
  }
  const { spider } = await workspace.store.saveSpider(stored.project, stored.name, definition, stored.file);
  return { version: spider.version, file };
}
