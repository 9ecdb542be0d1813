// What a user means by SPIDER: a stored name, a file's name in `spiders/`, or a path. A caller can mean only the first.

import { existsSync, statSync } from "node:fs";
import { extname, join, resolve } from "node:path";
import { ConfigError, NotFoundError } from "../../core/errors.ts";
import { namesIn } from "../../core/input.ts";
import { MAX_SPIDER_FILE_BYTES } from "../../core/limits.ts";
import { suggest } from "../../core/nearest.ts";
import { MAX_CALLERS_SPIDER_BYTES, spiderTooLarge } from "../../spider/caller-limits.ts";
import { fileStem, parseSpiderFile, SPIDER_EXTENSIONS } from "../../spider/file.ts";
import { sharesComments, textOfFile } from "../../spider/file-text.ts";
import type { StoredSpider } from "../../store/store.ts";
import type { FileInput } from "../runtime/inputs.ts";
import { readFileInput } from "../runtime/read-input.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { Workspace } from "../runtime/workspace.ts";
import { ownFile, pathToStore, SPIDERS_FOLDER } from "./own-file.ts";

/** A spider's definition, not yet checked. */
export interface SpiderSource {
  definition: Record<string, unknown>;
  /** The definition as it was written. Null for a file whose text is not to be kept, and absent if it was given as data. */
  text?: string | null | undefined;
  /** Named in errors. */
  label: string;
  /** The file that it was just read from, as `pathToStore` writes it. */
  path?: string | undefined;
  /** Present when the stored version is the one to use. */
  stored?: StoredSpider;
}

export const hasSpiderExtension = (file: string) => SPIDER_EXTENSIONS.includes(extname(file).toLowerCase());
const filesInFolder = (runtime: Runtime) =>
  runtime.caller ? [] : namesIn(runtime.path(SPIDERS_FOLDER)).filter(hasSpiderExtension);
const looksLikePath = (reference: string) => /[/\\]/.test(reference) || hasSpiderExtension(reference);

export function storedSource(stored: StoredSpider): SpiderSource {
  return { definition: stored.definition, label: `spider "${stored.name}"`, stored };
}

export function readSpiderFile(runtime: Runtime, file: FileInput): SpiderSource {
  const { label, bytes } = readFileInput(runtime, file, MAX_SPIDER_FILE_BYTES);
  if (runtime.caller && bytes.length > MAX_CALLERS_SPIDER_BYTES) throw spiderTooLarge(label);
  const path = typeof file === "string" ? pathToStore(runtime.root, file) : undefined;
  const definition = parseSpiderFile(bytes, label);
  const text = textOfFile(bytes, label);
  const isForCallers = text !== null && (runtime.caller !== undefined || sharesComments(text));
  return { definition, text: isForCallers ? text : null, label, path };
}

function fileInFolder(runtime: Runtime, name: string): string | undefined {
  const files = filesInFolder(runtime).filter((file) => file === name || fileStem(file) === name);
  if (files.length > 1) {
    throw new ConfigError({
      problem: `"${name}" could be ${files.join(" or ")} in ${SPIDERS_FOLDER}/`,
      fix: "Give the file's path.",
    });
  }
  return files[0] && join(SPIDERS_FOLDER, files[0]);
}

async function unknownSpider(name: string, { runtime, store, project }: Workspace): Promise<ConfigError> {
  const all = await store.listSpiders();
  const problem = `no spider is named "${name}" in project "${project}"`;
  const elsewhere = all.find((spider) => spider.name === name);
  if (elsewhere && runtime.caller)
    return new NotFoundError({ problem, fix: `It is in project "${elsewhere.project}".` });
  if (elsewhere)
    return new NotFoundError({ problem, fix: `Add ${runtime.optionName("project")} ${elsewhere.project}.` });
  const storedNames = all.filter((spider) => spider.project === project).map((spider) => spider.name);
  const names = [...new Set([...storedNames, ...filesInFolder(runtime).map(fileStem)])];
  const howToAdd = runtime.caller ? "Save one first." : "Crawl or import a spider file first.";
  const fix = names.length > 0 ? suggest(name, names) : howToAdd;
  return new NotFoundError({ problem, fix });
}

/** The stored spider's file, if that is in `spiders/` and still holds this spider. Otherwise the stored version. */
function currentSource(stored: StoredSpider, workspace: Workspace): SpiderSource {
  const { runtime } = workspace;
  const storedFile = ownFile(stored, workspace);
  const paths = filesInFolder(runtime).map((file) => join(SPIDERS_FOLDER, file));
  const path = paths.find((candidate) => resolve(runtime.root, candidate) === storedFile);
  if (path === undefined) return storedSource(stored);
  const source = readSpiderFile(runtime, path);
  const nameInFile = source.definition.name ?? fileStem(source.label);
  return nameInFile === stored.name ? source : storedSource(stored);
}

/** For commands that run a spider. A file in `spiders/` is read again each time, so that edits to it take effect. */
export async function findSpiderSource(reference: FileInput, workspace: Workspace): Promise<SpiderSource> {
  const { runtime } = workspace;
  if (typeof reference !== "string") return readSpiderFile(runtime, reference);
  if (runtime.caller) return storedSource(await findStoredSpider(reference, workspace));
  if (looksLikePath(reference)) {
    const inFolder = existsSync(runtime.path(reference)) ? undefined : fileInFolder(runtime, reference);
    return readSpiderFile(runtime, inFolder ?? reference);
  }
  const stored = await workspace.store.findSpider(workspace.project, reference);
  if (stored) return currentSource(stored, workspace);
  const inFolder = fileInFolder(runtime, reference);
  if (inFolder !== undefined) return readSpiderFile(runtime, inFolder);
  const isFileWithoutExtension = statSync(runtime.path(reference), { throwIfNoEntry: false })?.isFile();
  if (isFileWithoutExtension) return readSpiderFile(runtime, reference);
  throw await unknownSpider(reference, workspace);
}

/** For commands that read or delete what is stored. The spider's file names it too, even when its `name` differs. */
export async function findStoredSpider(reference: string, workspace: Workspace): Promise<StoredSpider> {
  const { runtime, store, project } = workspace;
  const named = await store.findSpider(project, reference);
  if (named) return named;
  if (runtime.caller) throw await unknownSpider(reference, workspace);
  const spiders = await store.listSpiders(project);
  const file = fileInFolder(runtime, reference);
  const paths = [reference, file ?? reference].map((path) => resolve(runtime.root, path));
  const fromFile = spiders.filter((spider) => paths.includes(ownFile(spider, workspace) ?? ""));
  const latest = fromFile.sort((a, b) => a.updatedAt.localeCompare(b.updatedAt)).at(-1);
  if (latest) return latest;
  const namesAFile = file !== undefined || (looksLikePath(reference) && existsSync(runtime.path(reference)));
  if (!namesAFile) throw await unknownSpider(reference, workspace);
  throw new NotFoundError({
    problem: `${file ?? reference} has not been crawled or imported in project "${project}"`,
    fix: `Run "scrapai crawl ${reference}" first.`,
  });
}
