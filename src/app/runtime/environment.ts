import { statSync } from "node:fs";
import { parseEnvFile } from "../../core/env-file.ts";
import { readInputFile } from "../../core/input.ts";
import { MAX_SPIDER_FILE_BYTES } from "../../core/limits.ts";
import { decodeUserFile } from "../../spider/file.ts";

export const ENV_FILE = ".env";

/** From the process's environment, or else from `.env`. An empty variable counts as unset. */
export function environment(name: string): string | undefined {
  if (process.env[name]) return process.env[name];
  // Python's tools often name a virtual environment's folder `.env`.
  if (statSync(ENV_FILE, { throwIfNoEntry: false })?.isDirectory() ?? true) return undefined;
  return parseEnvFile(decodeUserFile(readInputFile(ENV_FILE, MAX_SPIDER_FILE_BYTES), ENV_FILE), ENV_FILE)(name);
}
