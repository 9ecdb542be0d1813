// A spider's definition, checked in the light of its project.
import { existsSync } from "node:fs";
import { ConfigError } from "../../core/errors.ts";
import { readInputFile } from "../../core/input.ts";
import { MAX_SPIDER_FILE_BYTES } from "../../core/limits.ts";
import { parseProjectFile } from "../../spider/project.ts";
import { type BuildOptions, buildSpider, checkSettings, type Spider } from "../../spider/spider.ts";
import { type InProject, projectPath } from "../runtime/workspace.ts";
import type { SpiderSource } from "./find-spider.ts";

/** A stored spider still runs when `project.json` has come to ask for more than it gives; a file is refused. */
export function buildInProject(
  source: SpiderSource,
  options: InProject,
  more: Pick<BuildOptions, "startUrls" | "settings"> = {},
): Spider {
  const file = projectPath(options, "project.json");
  const project = existsSync(file) ? parseProjectFile(readInputFile(file, MAX_SPIDER_FILE_BYTES), file) : undefined;
  // The project's settings are checked alone first, so that a fault in them is not blamed on the spider.
  if (project) checkSettings(project.settings, file, options.runtime.plugins);
  const spider = buildSpider(source.definition, {
    file: source.label,
    plugins: options.runtime.plugins,
    root: options.runtime.root,
    projectFields: project?.fields,
    defaults: project?.settings,
    ...more,
  });
  if (spider.uncovered.length > 0 && !source.stored) throw new ConfigError(spider.uncovered);
  return { ...spider, warnings: [...spider.warnings, ...spider.uncovered] };
}
