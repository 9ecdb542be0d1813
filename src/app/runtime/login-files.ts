// Saved logins: one file each in `DATA_DIR/sessions`, which only its owner can read.

import { chmodSync, existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { ConfigError } from "../../core/errors.ts";
import { namesIn, readInputFile } from "../../core/input.ts";
import { MAX_LIST_FILE_BYTES } from "../../core/limits.ts";
import { nearest } from "../../core/nearest.ts";
import { writeFailure, writeWholeFile } from "../../export/write-file.ts";
import { type Login, loginSchema } from "../../net/login.ts";
import { decodeUserFile, fileStem } from "../../spider/file.ts";
import type { Runtime } from "./runtime.ts";
import { checkFolderName } from "./workspace.ts";

const folderOf = (runtime: Runtime) => join(runtime.dataFolder, "sessions");

export const loginPath = (name: string, runtime: Runtime) =>
  join(folderOf(runtime), `${checkFolderName(name, "session")}.json`);

export function loginNames(runtime: Runtime): string[] {
  return namesIn(folderOf(runtime))
    .filter((file) => file.endsWith(".json"))
    .map(fileStem);
}

export function existingLoginPath(name: string, runtime: Runtime): string {
  const path = loginPath(name, runtime);
  if (existsSync(path)) return path;
  const guess = nearest(name, loginNames(runtime));
  throw new ConfigError({
    key: "session",
    problem: `no login is saved as "${name}"`,
    fix: guess ? `Did you mean "${guess}"?` : `Save one with "scrapai session login ${name} URL".`,
  });
}

export function readLogin(name: string, runtime: Runtime): Login {
  const file = existingLoginPath(name, runtime);
  const text = decodeUserFile(readInputFile(file, MAX_LIST_FILE_BYTES), file);
  try {
    return loginSchema.parse(JSON.parse(text));
  } catch {
    // A parser's message would quote the cookies.
    throw new ConfigError({
      file,
      problem: "this is not a saved login",
      fix: `Save it again with "scrapai session login ${name} URL".`,
    });
  }
}

export async function writeLogin(name: string, login: Login, runtime: Runtime): Promise<string> {
  const path = loginPath(name, runtime);
  try {
    mkdirSync(folderOf(runtime), { recursive: true });
    chmodSync(folderOf(runtime), 0o700);
  } catch (error) {
    throw writeFailure(path, error);
  }
  await writeWholeFile(path, [JSON.stringify(login)], { mode: 0o600 });
  return path;
}
