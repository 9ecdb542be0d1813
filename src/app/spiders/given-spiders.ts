// The spiders that a user hands over: files, folders of them, and definitions.
import { statSync } from "node:fs";
import { join } from "node:path";
import { ConfigError, messageOf, type Problem } from "../../core/errors.ts";
import { namesIn } from "../../core/input.ts";
import { SPIDER_EXTENSIONS } from "../../spider/file.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { hasSpiderExtension, readSpiderFile, type SpiderSource } from "./find-spider.ts";
import type { FileOrDefinition } from "./schemas.ts";

export const DEFINITION_LABEL = "the spider definition";

/** The definition is copied as JSON, which is how it will be stored. */
export function sourceOfDefinition(definition: Record<string, unknown>): SpiderSource {
  try {
    return { definition: JSON.parse(JSON.stringify(definition)), label: DEFINITION_LABEL };
  } catch (error) {
    const [reason] = messageOf(error).split("\n");
    const fix = "A spider is data, as in a spider file.";
    throw new ConfigError({ file: DEFINITION_LABEL, problem: `it is not JSON: ${reason}`, fix });
  }
}

export function isDefinition(given: FileOrDefinition): given is { definition: Record<string, unknown> } {
  return typeof given !== "string" && "definition" in given;
}

export function readGivenSpider(runtime: Runtime, given: FileOrDefinition): SpiderSource {
  return isDefinition(given) ? sourceOfDefinition(given.definition) : readSpiderFile(runtime, given);
}

const isSpiderFile = (name: string) => hasSpiderExtension(name) && !name.startsWith(".") && name !== "project.json";

function spiderFilesIn(runtime: Runtime, folder: string): string[] {
  const names = namesIn(runtime.path(folder)).filter(isSpiderFile);
  if (names.length > 0) return names.map((name) => join(folder, name));
  throw new ConfigError({
    file: runtime.path(folder),
    problem: "it holds no spider file",
    fix: `Their names end in ${SPIDER_EXTENSIONS.join(", ")}.`,
  });
}

/** Puts each folder's spider files in its place. @throws ConfigError for a folder that holds none */
export function withFoldersOpened(runtime: Runtime, spiders: FileOrDefinition[]): FileOrDefinition[] {
  if (runtime.caller) return spiders;
  const isFolder = (path: string) => statSync(runtime.path(path), { throwIfNoEntry: false })?.isDirectory();
  return spiders.flatMap((given) =>
    typeof given === "string" && isFolder(given) ? spiderFilesIn(runtime, given) : [given],
  );
}

/** For going on with the other spiders after one is found faulty. Any other error is thrown again. */
export function problemsIn(error: unknown): Problem[] {
  if (error instanceof ConfigError) return [...error.problems];
  throw error;
}
