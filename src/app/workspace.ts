// Where the data lives: options first, then the environment, then `.env`.
import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseEnv } from "node:util";
import { ConfigError } from "../core/errors.ts";
import { readInputFile } from "../core/input.ts";
import { MAX_SPIDER_FILE_BYTES } from "../core/limits.ts";
import { decodeUserFile } from "../spider/file.ts";
import type { Store } from "../store/store.ts";

export const DEFAULT_PROJECT = "default";

export interface WorkspaceOptions {
  /** A group of spiders. Default: `default`. */
  project?: string | undefined;
  /** Default: `DATA_DIR`, or `./data`. */
  dataDir?: string | undefined;
  /** `sqlite:///PATH`. Default: `DATABASE_URL`, or `scrapai.db` in the data folder. */
  databaseUrl?: string | undefined;
}

export interface Workspace {
  project: string;
  store: Store;
}

const ENV_FILE = ".env";

/** An empty variable counts as unset. */
export function environment(name: string): string | undefined {
  if (process.env[name]) return process.env[name];
  // Python's tools often name a virtual environment's folder `.env`.
  if (!existsSync(ENV_FILE) || statSync(ENV_FILE).isDirectory()) return undefined;
  const text = decodeUserFile(readInputFile(ENV_FILE, MAX_SPIDER_FILE_BYTES), ENV_FILE);
  return (parseEnv(text.replace(/\r\n?/g, "\n")) as Record<string, string>)[name] || undefined;
}

export const machine = () => ({
  browserPath: environment("SCRAPAI_BROWSER"),
  modelKey: environment("READERLM_API_KEY"),
});

/** Projects and spiders name folders. */
export function checkFolderName(name: string, key: string): string {
  if (/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_. -]{0,254}$/u.test(name)) return name;
  throw new ConfigError({
    key,
    problem: `"${name}" cannot name a folder`,
    fix: "Use letters, digits, hyphens and underscores.",
  });
}

export function projectOf({ project = DEFAULT_PROJECT }: WorkspaceOptions): string {
  return checkFolderName(project, "--project");
}

function dataFolder({ dataDir }: WorkspaceOptions): string {
  return dataDir ?? environment("DATA_DIR") ?? "data";
}

export function projectPath(options: WorkspaceOptions, ...parts: string[]): string {
  return join(dataFolder(options), projectOf(options), ...parts);
}

function databasePath(options: WorkspaceOptions): string {
  const url = options.databaseUrl ?? environment("DATABASE_URL");
  if (url === undefined) return resolve(dataFolder(options), "scrapai.db");
  const path = /^sqlite:\/\/\/(.+)$/i.exec(url.trim())?.[1];
  if (path !== undefined) return resolve(path);
  // The value may hold a password, so it is not repeated.
  throw new ConfigError({
    key: "DATABASE_URL",
    problem: "this version stores in SQLite only",
    fix: "Write sqlite:///relative/path.db or sqlite:////absolute/path.db, or unset it.",
  });
}

/** The caller closes the store. */
export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  const [project, path] = [projectOf(options), databasePath(options)];
  const { openSqliteStore } = await import("../store/sqlite/sqlite-store.ts");
  return { project, store: await openSqliteStore(path) };
}

export async function inWorkspace<T>(
  options: WorkspaceOptions,
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const workspace = await openWorkspace(options);
  try {
    return await work(workspace);
  } finally {
    await workspace.store.close();
  }
}
