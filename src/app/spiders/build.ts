// A spider's definition, checked in the light of its project.
import { existsSync } from "node:fs";
import { ConfigError, type Problem, type ScrapaiError } from "../../core/errors.ts";
import { readInputFile } from "../../core/input.ts";
import { MAX_SPIDER_FILE_BYTES } from "../../core/limits.ts";
import { parseProjectFile } from "../../spider/project.ts";
import { buildSpider, checkSettings, type Spider } from "../../spider/spider.ts";
import { type InProject, projectPath } from "../runtime/workspace.ts";
import type { SpiderSource } from "./find-spider.ts";
import { type Overrides, rightsToRun } from "./rights.ts";

const PROJECT_FILE = "project.json";

/** What a caller is told of a faulty `project.json`, since the fault's own message may quote the operator's file. */
function unusableProject(): ConfigError {
  const fix = 'The server\'s operator can see why with "scrapai spiders check".';
  return new ConfigError({ file: PROJECT_FILE, problem: "it cannot be used", fix });
}

/** An error of the operator's work, as it may be stored for callers to read. */
export function faultForCallers(error: ScrapaiError, where: InProject): ScrapaiError {
  const projectFile = projectPath(where, PROJECT_FILE);
  const isOfProject = error instanceof ConfigError && error.problems.some(({ file }) => file === projectFile);
  return isOfProject ? unusableProject() : error;
}

function readProject(where: InProject): ReturnType<typeof parseProjectFile> | undefined {
  const { runtime } = where;
  const file = projectPath(where, PROJECT_FILE);
  if (!existsSync(file)) return undefined;
  try {
    const project = parseProjectFile(readInputFile(file, MAX_SPIDER_FILE_BYTES), file);
    // The project's settings are checked alone first, so that a fault in them is not blamed on the spider.
    checkSettings(project.settings, file, runtime.plugins);
    return project;
  } catch (error) {
    throw runtime.caller && error instanceof ConfigError ? unusableProject() : error;
  }
}

/** Without this, an operator who edits the spider's file would not learn why nothing comes of it. */
function callersVersionWarning({ label }: SpiderSource): Problem {
  return {
    file: label,
    problem: "a caller of the server last saved it, so it has only a caller's rights, and no file",
    fix: 'See the changes with "scrapai spiders history". "scrapai spiders import FILE" gives it your rights.',
  };
}

/**
 * A stored spider still runs when `project.json` has come to ask for more than it gives; a file is refused.
 * A caller's spider has the project's fields, and none of its default settings.
 */
export function buildInProject(source: SpiderSource, where: InProject, overrides: Overrides = {}): Spider {
  const { runtime } = where;
  const caller = rightsToRun(source, overrides, runtime);
  const project = readProject(where);
  const spider = buildSpider(source.definition, {
    file: source.label,
    plugins: runtime.plugins,
    root: runtime.root,
    projectFields: project?.fields,
    ...overrides,
    ...(caller ? { caller } : { defaults: project?.settings, isOperators: true }),
  });
  if (spider.uncovered.length > 0 && !source.stored) throw new ConfigError(spider.uncovered);
  const ofRights = caller && !runtime.caller ? [callersVersionWarning(source)] : [];
  return { ...spider, warnings: [...spider.warnings, ...spider.uncovered, ...ofRights] };
}
