// Where the data lives: options first, then the environment, then `.env`.

import { join, resolve } from "node:path";
import { now } from "../../core/clock.ts";
import { ConfigError } from "../../core/errors.ts";
import { hostOf } from "../../core/urls.ts";
import type { Purpose } from "../../store/sql/connection.ts";
import type { DatabaseAddress, Store } from "../../store/store.ts";
import { environment } from "./environment.ts";

export const DEFAULT_PROJECT = "default";

export interface WorkspaceOptions {
  /** A group of spiders. Default: `default`. */
  project?: string | undefined;
  /** Default: `DATA_DIR`, or `./data`. */
  dataDir?: string | undefined;
  /** `sqlite:///PATH` or `postgresql://…`. Default: `DATABASE_URL`, or `scrapai.db` in the data folder. */
  databaseUrl?: string | undefined;
}

export interface Workspace {
  project: string;
  store: Store;
}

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

export function dataFolder({ dataDir }: WorkspaceOptions): string {
  return dataDir ?? environment("DATA_DIR") ?? "data";
}

export function projectPath(options: WorkspaceOptions, ...parts: string[]): string {
  return join(dataFolder(options), projectOf(options), ...parts);
}

/** Where a site's saved pages go: under its spider's name, or else its host's. */
export function analysisFolder(url: string, options: WorkspaceOptions & { spider?: string | undefined }): string {
  const host = hostOf(new URL(url))
    .replace(/^www\./, "")
    .replace(/[^\w-]/g, "_");
  return projectPath(
    options,
    options.spider === undefined ? host : checkFolderName(options.spider, "--spider"),
    "analysis",
  );
}

/** File names have the local time: this is a date whose UTC fields show it. */
export function localTime(): Date {
  return new Date(now() - new Date(now()).getTimezoneOffset() * 60_000);
}

export function databaseAddress(options: WorkspaceOptions): DatabaseAddress {
  const url = options.databaseUrl ?? environment("DATABASE_URL");
  return url === undefined ? { path: resolve(dataFolder(options), "scrapai.db") } : addressOf(url, "DATABASE_URL");
}

export function addressOf(url: string, key: string): DatabaseAddress {
  const path = /^sqlite:\/\/\/(.+)$/i.exec(url.trim())?.[1];
  if (path !== undefined) return { path: resolve(path) };
  // SQLAlchemy's URLs may name a driver after a plus.
  const server = /^postgres(?:ql)?(?:\+\w+)?:\/\/(.*)$/i.exec(url.trim())?.[1];
  if (server !== undefined && URL.canParse(`postgresql://${server.replace("@/", "@localhost/")}`))
    return { url: `postgresql://${server}` };
  // The value may hold a password, so it is not repeated.
  throw new ConfigError({
    key,
    problem: "not the URL of a SQLite or PostgreSQL database",
    fix: "Write sqlite:///relative/path.db, sqlite:////absolute/path.db or postgresql://USER:PASSWORD@HOST/NAME, with signs in the password percent-encoded.",
  });
}

/** The caller closes the store. */
export async function openWorkspace(options: WorkspaceOptions, purpose?: Purpose): Promise<Workspace> {
  const [project, address] = [projectOf(options), databaseAddress(options)];
  const { openStore } = await import("../../store/open-store.ts");
  return { project, store: await openStore(address, purpose) };
}

export async function inWorkspace<T>(
  options: WorkspaceOptions,
  work: (workspace: Workspace) => Promise<T>,
  purpose?: Purpose,
): Promise<T> {
  const workspace = await openWorkspace(options, purpose);
  try {
    return await work(workspace);
  } finally {
    await workspace.store.close();
  }
}
