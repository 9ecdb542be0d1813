// A runtime's variables: those that its front end hands over, and then those in the `.env` of its root.
import { statSync } from "node:fs";
import { parseEnvFile } from "../../core/env-file.ts";
import { readInputFile } from "../../core/input.ts";
import { MAX_SPIDER_FILE_BYTES } from "../../core/limits.ts";
import { decodeUserFile } from "../../spider/file.ts";

export const ENV_FILE = ".env";

export type Environment = Readonly<Record<string, string | undefined>>;

/** Looks a variable up. An empty one counts as unset. */
export type Variables = (name: string) => string | undefined;

function readEnvFile(file: string, isOptional: boolean): string {
  try {
    // Python's tools often name a virtual environment's folder `.env`.
    const isFolderOrAbsent = statSync(file, { throwIfNoEntry: false })?.isDirectory() ?? true;
    return isFolderOrAbsent ? "" : decodeUserFile(readInputFile(file, MAX_SPIDER_FILE_BYTES), file);
  } catch (error) {
    if (isOptional) return "";
    throw error;
  }
}

/** The file is read at each lookup, so that a long-lived runtime sees a password that has been changed. */
export function variablesOf(env: Environment, envFile: string, isFileOptional = false): Variables {
  return (name) => env[name] || parseEnvFile(readEnvFile(envFile, isFileOptional), envFile, env)(name);
}
