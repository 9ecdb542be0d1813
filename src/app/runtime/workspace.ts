// A project of a runtime: its folders, and its part of the database.
import { join } from "node:path";
import { now } from "../../core/clock.ts";
import { ConfigError } from "../../core/errors.ts";
import { hostOf } from "../../core/urls.ts";
import type { Purpose } from "../../store/sql/connection.ts";
import type { Store } from "../../store/store.ts";
import type { Runtime } from "./runtime.ts";

export const DEFAULT_PROJECT = "default";

/** Where a piece of work happens. */
export interface InProject {
  runtime: Runtime;
  /** A group of spiders. Default: `default`. */
  project?: string | undefined;
}

/** A project with its database open. */
export interface Workspace extends InProject {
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

export function projectOf({ runtime, project = DEFAULT_PROJECT }: InProject): string {
  return checkFolderName(project, runtime.optionName("project"));
}

/** The data folder has these beside the projects' folders. Its other files have a dot in their names. */
const TAKEN_FOLDERS = ["sessions", "token"];

/** A new project gets a folder, which must not stand where the server keeps something else. @throws ConfigError */
export function checkCallersProject(where: InProject): void {
  const project = projectOf(where);
  if (/^\w[\w-]{0,99}$/.test(project) && !TAKEN_FOLDERS.includes(project.toLowerCase())) return;
  throw new ConfigError({
    key: where.runtime.optionName("project"),
    problem: `"${project}" cannot name a new project`,
    fix: `Use up to 100 letters, digits, hyphens and underscores, and none of: ${TAKEN_FOLDERS.join(", ")}.`,
  });
}

export function projectPath(where: InProject, ...parts: string[]): string {
  return join(where.runtime.dataFolder, projectOf(where), ...parts);
}

/** Where a site's saved pages go: under its spider's name, or else its host's. */
export function analysisFolder(url: string, where: InProject & { spider?: string | undefined }): string {
  const { runtime, spider } = where;
  if (spider !== undefined)
    return projectPath(where, checkFolderName(spider, runtime.optionName("spider")), "analysis");
  const host = hostOf(new URL(url)).replace(/^www\./, "");
  return projectPath(where, host.replace(/[^\w-]/g, "_"), "analysis");
}

/** File names have the local time: this is a date whose UTC fields show it. */
export function localTime(): Date {
  return new Date(now() - new Date(now()).getTimezoneOffset() * 60_000);
}

/** On the runtime's shared connection, which the caller leaves open. */
export async function workspaceOf(where: InProject): Promise<Workspace> {
  const { runtime } = where;
  return { runtime, project: projectOf(where), store: await runtime.store() };
}

/** On a connection of its own, for work that takes a spider's lock, has a `purpose`, or holds the connection for long. */
export async function inOwnWorkspace<T>(
  where: InProject,
  work: (workspace: Workspace) => Promise<T>,
  purpose?: Purpose,
): Promise<T> {
  const { runtime } = where;
  const workspace = { runtime, project: projectOf(where), store: await runtime.connect(purpose) };
  try {
    return await work(workspace);
  } finally {
    await workspace.store.close();
  }
}
