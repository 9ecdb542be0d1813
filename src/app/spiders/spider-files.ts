// Commands that take many spiders at once.
import { statSync } from "node:fs";
import { extname, join } from "node:path";
import { ConfigError, type Problem } from "../../core/errors.ts";
import { namesIn } from "../../core/input.ts";
import { SPIDER_EXTENSIONS } from "../../spider/file.ts";
import { checkModel } from "../runtime/check-model.ts";
import { type InProject, inOwnWorkspace } from "../runtime/workspace.ts";
import { buildInProject } from "./build.ts";
import { findSpiderSource, readSpiderFile } from "./find-spider.ts";
import { type ImportReport, importSpider, nameOf } from "./spiders.ts";

export interface SpiderCheck {
  spider: string;
  problems: readonly Problem[];
  warnings: readonly Problem[];
}

export const isFolder = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

function filesIn(folder: string): string[] {
  const names = namesIn(folder).filter(
    (name) => SPIDER_EXTENSIONS.includes(extname(name).toLowerCase()) && !/^(?:\.|project\.json$)/.test(name),
  );
  if (names.length === 0)
    throw new ConfigError({
      file: folder,
      problem: "it holds no spider file",
      fix: `Their names end in ${SPIDER_EXTENSIONS.join(", ")}.`,
    });
  return names.map((name) => join(folder, name));
}

function problemsOf(error: unknown): readonly Problem[] {
  if (error instanceof ConfigError) return error.problems;
  throw error;
}

/** A bad file does not keep the others out. */
export async function importFolder(
  folder: string,
  options: InProject & { skipValidation?: boolean },
): Promise<{ imported: ImportReport[]; problems: Problem[] }> {
  const [imported, problems, files]: [ImportReport[], Problem[], Map<string, string>] = [[], [], new Map()];
  for (const file of filesIn(folder)) {
    try {
      const name = nameOf(readSpiderFile(options.runtime, file));
      if (files.has(name))
        throw new ConfigError({
          file,
          key: "name",
          problem: `${files.get(name)} is named "${name}" too`,
          fix: "Rename one.",
        });
      files.set(name, file);
      imported.push(await importSpider(file, options));
    } catch (error) {
      problems.push(...problemsOf(error));
    }
  }
  return { imported, problems };
}

/** Checks files, folders or stored spiders, by default all of the project's, with no request and no change. */
export function checkSpiders(references: string[], options: InProject): Promise<SpiderCheck[]> {
  return inOwnWorkspace(options, async (workspace) => {
    const named =
      references.length > 0
        ? references.flatMap((path) => (isFolder(path) ? filesIn(path) : path))
        : (await workspace.store.listSpiders(workspace.project)).map(({ name }) => name);
    const checks: SpiderCheck[] = [];
    for (const spider of named) {
      try {
        const { stored: _stored, ...source } = await findSpiderSource(spider, workspace);
        checks.push({
          spider,
          problems: [],
          warnings: checkModel(buildInProject(source, options), source.label).warnings,
        });
      } catch (error) {
        checks.push({ spider, problems: problemsOf(error), warnings: [] });
      }
    }
    return checks;
  });
}
