// A spider's versions, and saving a new one to the database and to its file alike.
import { existsSync } from "node:fs";
import { type Difference, differences, pathText } from "../../core/difference.ts";
import { ConfigError } from "../../core/errors.ts";
import { readInputFile } from "../../core/input.ts";
import { MAX_SPIDER_FILE_BYTES } from "../../core/limits.ts";
import { writeWholeFile } from "../../export/write-file.ts";
import { editSpiderFile } from "../../spider/edit-file.ts";
import type { StoredSpider } from "../../store/store.ts";
import { type InProject, inOwnWorkspace, type Workspace } from "../runtime/workspace.ts";
import { findStoredSpider, readSpiderFile } from "./find-spider.ts";
import { ownFile } from "./own-file.ts";

/** A difference as it is printed. `null` stands for an absent key. */
export interface Change {
  key: string;
  before: unknown;
  after: unknown;
}

export interface Saved {
  version: number;
  /** The file that was changed too. */
  file: string | null;
}

type Definition = Record<string, unknown>;

const shown = ({ path, before, after }: Difference): Change => ({
  key: pathText(path),
  before: before ?? null,
  after: after ?? null,
});

export const changesBetween = (before: Definition, after: Definition) => differences(before, after).map(shown);

/** The file comes first: one in `spiders/` is read again at each crawl, and would undo the change. */
export async function saveVersion(
  stored: StoredSpider,
  before: Definition,
  after: Definition,
  workspace: Workspace,
): Promise<Saved> {
  const { project, name } = stored;
  const file = ownFile(stored, workspace);
  // A scratch file may have been written over with another spider since.
  const isOwn =
    file !== null && existsSync(file) && (readSpiderFile(workspace.runtime, file).definition.name ?? name) === name;
  if (isOwn)
    await writeWholeFile(file, [
      editSpiderFile(readInputFile(file, MAX_SPIDER_FILE_BYTES), file, differences(before, after)),
    ]);
  const written = isOwn ? readSpiderFile(workspace.runtime, file).definition : after;
  // The file's own order of keys, so that the next import finds nothing new.
  const { spider } = await workspace.store.saveSpider(
    project,
    name,
    differences(written, after).length === 0 ? written : after,
    stored.file,
  );
  return { version: spider.version, file: isOwn ? file : null };
}

export function spiderHistory(name: string, options: InProject) {
  return inOwnWorkspace(options, async (workspace) => {
    const spider = await findStoredSpider(name, workspace);
    return (await workspace.store.spiderVersions(spider)).map(({ version, createdAt, definition }, index, all) => ({
      version,
      created_at: createdAt,
      current: version === spider.version,
      changes: changesBetween(all[index - 1]?.definition ?? definition, definition),
      definition,
    }));
  });
}

/** Saves an earlier definition as the newest version, so that nothing is lost and a rollback can be rolled back. */
export function rollBack(
  name: string,
  wanted: number | undefined,
  options: InProject,
): Promise<Saved & { restored: number; changes: Change[] }> {
  return inOwnWorkspace(options, async (workspace) => {
    const spider = await findStoredSpider(name, workspace);
    const restored = wanted ?? spider.version - 1;
    const earlier = (await workspace.store.spiderVersions(spider)).find(({ version }) => version === restored);
    if (!earlier) {
      const problem =
        wanted === undefined ? `"${spider.name}" has only one version` : `"${spider.name}" has no version ${wanted}`;
      throw new ConfigError({ problem, fix: `"scrapai spiders history ${spider.name}" lists them.` });
    }
    return {
      restored,
      changes: changesBetween(spider.definition, earlier.definition),
      ...(await saveVersion(spider, spider.definition, earlier.definition, workspace)),
    };
  });
}
