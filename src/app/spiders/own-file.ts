// Where a stored spider's file is, also after its project's folder has been copied or moved.
// A path is stored as rsync writes one: `/./` parts the folder that scrapai ran in from the way to the file.
import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { StoredSpider } from "../../store/store.ts";
import type { Workspace } from "../runtime/workspace.ts";

export const SPIDERS_FOLDER = "spiders";
const ROOT_MARK = `${sep}.${sep}`;

const leadsOut = (way: string) => way.split(sep)[0] === ".." || isAbsolute(way);
const isIn = (root: string, path: string) => !leadsOut(relative(root, path));

/** An absolute path to the file, which also says where the project was. */
export function pathToStore(root: string, file: string): string {
  const way = relative(root, resolve(root, file));
  // On Windows there is no way to a file on another drive.
  return isAbsolute(way) ? way : `${root}${ROOT_MARK}${way}`;
}

/** The path, then the same without its first folder, and so on. A file in `spiders/` keeps that folder. */
function endingsOf(path: string, isInSpidersFolder: boolean): string[] {
  const parts = path.split(sep).filter(Boolean);
  const endings = parts.map((_, index) => join(...parts.slice(index)));
  return isInSpidersFolder ? endings.slice(0, -1) : endings;
}

/** The way to the file from its project's folder. Undefined for a file that lay outside that folder. */
function wayInProject(root: string, stored: string): string | undefined {
  const [, marked] = stored.split(ROOT_MARK);
  if (marked !== undefined && leadsOut(marked)) return undefined;
  // Earlier releases made no mark, so the longest ending of the path that exists here is taken for the way.
  const isInSpidersFolder = basename(dirname(stored)) === SPIDERS_FOLDER;
  const endings = endingsOf(marked ?? stored, isInSpidersFolder);
  const existing = endings.find((ending) => existsSync(join(root, ending)));
  return existing ?? marked ?? (isInSpidersFolder ? endings.at(-1) : undefined);
}

/**
 * The absolute path of the file that the spider was last imported from, or of its counterpart in a copy. It may be gone.
 * For a caller no spider has a file, so that none is named, read or written.
 */
export function ownFile({ file }: StoredSpider, { runtime, store }: Workspace): string | null {
  const { root } = runtime;
  if (file === null || runtime.caller) return null;
  const original = resolve(root, file);
  const way = wayInProject(root, file);
  if (way === undefined) return original;
  const { location } = store.inspector;
  // A folder with a database of its own is a copy. From any other, the user is reaching into the original project.
  const isCopy = isAbsolute(location) && isIn(root, location) && !isIn(root, original);
  const counterpart = resolve(root, way);
  return isCopy || existsSync(counterpart) ? counterpart : original;
}
