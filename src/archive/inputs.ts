// From the paths that the user gives to the files that are read, in an order that is the same on every machine.
import { constants, type Stats } from "node:fs";
import { access, readdir, realpath, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { ConfigError, codeOf } from "../core/errors.ts";
import { unreadable } from "../core/input.ts";

export interface InputFile {
  /** As the user would write it. */
  path: string;
  /** An `archive` is a WARC or a WACZ file. */
  kind: "archive" | "html";
  size: number;
  modifiedAt: number;
}

export interface Inputs {
  files: InputFile[];
  /** The files in the folders that are neither kind, by their names. */
  otherFiles: number;
}

/** The `number`th of `count` shares, from 1. */
export interface Shard {
  number: number;
  count: number;
}

const HTML_NAME = /\.(?:html?|xhtml)(?:\.gz)?$/i;
/** Heritrix adds `.open` to a file that it has not finished. */
const ARCHIVE_NAME = /\.(?:wacz|warc(?:\.gz)?(?:\.open)?)$/i;

/** Not by locale, which differs between machines. */
const byCodeUnits = (a: string, b: string) => Number(a > b) - Number(a < b);

function refuse(path: string): (error: unknown) => never {
  return (error) => {
    if (path.includes("\uFFFD"))
      throw new ConfigError({ file: path, problem: "its name is not UTF-8", fix: "Rename it." });
    throw unreadable(path, codeOf(error) ?? "unknown");
  };
}

class Lister implements Inputs {
  readonly files: InputFile[] = [];
  otherFiles = 0;
  /** Real paths, so that nothing is read twice and a link cannot lead round in a circle. */
  readonly #met = new Set<string>();
  readonly #signal: AbortSignal;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  async addNamed(path: string): Promise<void> {
    const stats = await stat(path).catch(refuse(path));
    if (stats.isDirectory()) return this.#addFolder(path);
    if (stats.isFile()) return this.#addFile(path, stats);
    throw new ConfigError({ file: path, problem: "this is a pipe or a device", fix: "Save it to a file first." });
  }

  async #isNew(path: string): Promise<boolean> {
    const real = await realpath(path).catch(refuse(path));
    return !this.#met.has(real) && Boolean(this.#met.add(real));
  }

  async #addFile(path: string, { size, mtimeMs }: Stats): Promise<void> {
    await access(path, constants.R_OK).catch(refuse(path));
    const kind = HTML_NAME.test(path) ? "html" : "archive";
    if (await this.#isNew(path)) this.files.push({ path, kind, size, modifiedAt: Math.floor(mtimeMs) });
  }

  async #addFolder(folder: string): Promise<void> {
    if (!(await this.#isNew(folder))) return;
    for (const name of (await readdir(folder).catch(refuse(folder))).sort(byCodeUnits)) {
      this.#signal.throwIfAborted();
      const path = join(folder, name);
      const isWanted = HTML_NAME.test(name) || ARCHIVE_NAME.test(name);
      const stats = await stat(path).catch(isWanted ? refuse(path) : () => undefined);
      if (stats?.isDirectory()) await this.#addFolder(path);
      else if (isWanted && stats?.isFile()) await this.#addFile(path, stats);
      else this.otherFiles++;
    }
  }
}

/** A file that is named is an archive unless its name says HTML. @throws ConfigError */
export async function listInputs(paths: readonly string[], signal: AbortSignal): Promise<Inputs> {
  const lister = new Lister(signal);
  for (const path of paths) await lister.addNamed(path);
  return { files: lister.files, otherFiles: lister.otherFiles };
}

/** Deals the files out by their own names, so that it does not matter where they lie, or in which order they were given. */
export function filesOfShard(files: readonly InputFile[], { number, count }: Shard): InputFile[] {
  const dealt = files
    .map((file) => ({ file, name: basename(file.path).normalize() }))
    .sort((a, b) => byCodeUnits(a.name, b.name) || a.file.size - b.file.size || byCodeUnits(a.file.path, b.file.path));
  const own = new Set(dealt.filter((_, index) => index % count === number - 1).map(({ file }) => file));
  return files.filter((file) => own.has(file));
}
