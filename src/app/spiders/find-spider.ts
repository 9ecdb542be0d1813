// What a user means by SPIDER: a stored name, a file's name in `spiders/`, or a path.
import { existsSync, statSync } from "node:fs";
import { extname, join, resolve } from "node:path";
import { ConfigError } from "../../core/errors.ts";
import { inputName, namesIn, readInput, STANDARD_INPUT } from "../../core/input.ts";
import { MAX_SPIDER_FILE_BYTES } from "../../core/limits.ts";
import { suggest } from "../../core/nearest.ts";
import { fileStem, parseSpiderFile, SPIDER_EXTENSIONS } from "../../spider/file.ts";
import type { StoredSpider } from "../../store/store.ts";
import type { Workspace } from "../runtime/workspace.ts";
import { ownFile, pathToStore, SPIDERS_FOLDER } from "./own-file.ts";

/** A spider's definition, not yet checked. */
export interface SpiderSource {
  definition: Record<string, unknown>;
  /** Named in errors. */
  label: string;
  /** The file that it was just read from, as `pathToStore` writes it. */
  path?: string | undefined;
  /** Present when the stored version is the one to use. */
  stored?: StoredSpider;
}

const hasSpiderExtension = (file: string) => SPIDER_EXTENSIONS.includes(extname(file).toLowerCase());
const filesInFolder = () => namesIn(SPIDERS_FOLDER).filter(hasSpiderExtension);
const looksLikePath = (reference: string) =>
  reference === STANDARD_INPUT || /[/\\]/.test(reference) || hasSpiderExtension(reference);

export function storedSource(stored: StoredSpider): SpiderSource {
  return { definition: stored.definition, label: `spider "${stored.name}"`, stored };
}

export async function readSpiderFile(file: string): Promise<SpiderSource> {
  const label = inputName(file);
  const definition = parseSpiderFile(await readInput(file, MAX_SPIDER_FILE_BYTES), label);
  return { definition, label, path: file === STANDARD_INPUT ? undefined : pathToStore(file) };
}

function fileInFolder(name: string): string | undefined {
  const files = filesInFolder().filter((file) => file === name || fileStem(file) === name);
  if (files.length > 1) {
    throw new ConfigError({
      problem: `"${name}" could be ${files.join(" or ")} in ${SPIDERS_FOLDER}/`,
      fix: "Give the file's path.",
    });
  }
  return files[0] && join(SPIDERS_FOLDER, files[0]);
}

async function unknownSpider(name: string, { store, project }: Workspace, files: string[]): Promise<ConfigError> {
  const all = await store.listSpiders();
  const problem = `no spider is named "${name}" in project "${project}"`;
  const elsewhere = all.find((spider) => spider.name === name);
  if (elsewhere) return new ConfigError({ problem, fix: `Add --project ${elsewhere.project}.` });
  const names = [
    ...new Set([
      ...all.filter((spider) => spider.project === project).map((spider) => spider.name),
      ...files.map(fileStem),
    ]),
  ];
  return new ConfigError({
    problem,
    fix: names.length > 0 ? suggest(name, names) : "Crawl or import a spider file first.",
  });
}

/** For commands that run a spider. A file in `spiders/` is read again each time, so that edits to it take effect. */
export async function findSpiderSource(reference: string, workspace: Workspace): Promise<SpiderSource> {
  if (looksLikePath(reference)) return readSpiderFile((!existsSync(reference) && fileInFolder(reference)) || reference);
  const stored = await workspace.store.findSpider(workspace.project, reference);
  if (stored) {
    const storedFile = ownFile(stored, workspace);
    const own = filesInFolder()
      .map((file) => join(SPIDERS_FOLDER, file))
      .find((file) => resolve(file) === storedFile);
    const source = own === undefined ? undefined : await readSpiderFile(own);
    if (source && (source.definition.name ?? fileStem(source.label)) === stored.name) return source;
    return storedSource(stored);
  }
  const file =
    fileInFolder(reference) ?? (statSync(reference, { throwIfNoEntry: false })?.isFile() ? reference : undefined);
  if (file === undefined) throw await unknownSpider(reference, workspace, filesInFolder());
  return readSpiderFile(file);
}

/** For commands that read or delete what is stored. The spider's file names it too, even when its `name` differs. */
export async function findStoredSpider(reference: string, workspace: Workspace): Promise<StoredSpider> {
  const { store, project } = workspace;
  const named = await store.findSpider(project, reference);
  if (named) return named;
  const spiders = await store.listSpiders(project);
  const file = fileInFolder(reference);
  const paths = [reference, file ?? reference].map((path) => resolve(path));
  const fromFile = spiders.filter((spider) => paths.includes(ownFile(spider, workspace) ?? ""));
  const latest = fromFile.sort((a, b) => a.updatedAt.localeCompare(b.updatedAt)).at(-1);
  if (latest) return latest;
  if (file === undefined && !(looksLikePath(reference) && existsSync(reference)))
    throw await unknownSpider(reference, workspace, filesInFolder());
  throw new ConfigError({
    problem: `${file ?? reference} has not been crawled or imported in project "${project}"`,
    fix: `Run "scrapai crawl ${reference}" first.`,
  });
}
