// Storing a spider's definition under its name.
import { ConfigError } from "../../core/errors.ts";
import { fileStem } from "../../spider/file.ts";
import { spiderName } from "../../spider/schema.ts";
import type { SavedSpider } from "../../store/store.ts";
import type { Workspace } from "../runtime/workspace.ts";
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

export async function saveSource(source: SpiderSource, { store, project }: Workspace): Promise<SavedSpider> {
  if (source.stored) return { spider: source.stored, change: "unchanged" };
  return store.saveSpider(project, nameOf(source), source.definition, source.path ?? null);
}
