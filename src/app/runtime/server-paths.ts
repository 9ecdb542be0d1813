// Keeps the server's folders out of what a caller reads.
import { dirname, resolve } from "node:path";
import { ConfigError, ScrapaiError } from "../../core/errors.ts";
import type { Runtime } from "./runtime.ts";

/** Only where a path begins, since a URL may have the same letters in the middle of its own. */
function replaceFolder(text: string, folder: string, shown: string): string {
  if (dirname(folder) === folder || !text.includes(folder)) return text;
  const escaped = folder.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return text.replace(new RegExp(`(?<=^|[\\s"'(=]|file://)${escaped}(?![\\w-])`, "g"), shown);
}

/** The operator gets the text as it is. */
export function withoutServerPaths(text: string, runtime: Runtime): string {
  if (!runtime.caller) return text;
  const { root, dataFolder } = runtime;
  return replaceFolder(replaceFolder(text, resolve(root, dataFolder), "DATA_DIR"), root, ".");
}

/** For stored data, in any text of which the operator's own work may have named the operator's files. */
export function jsonWithoutServerPaths(data: unknown, runtime: Runtime): string {
  return JSON.stringify(data, (_key, value) =>
    typeof value === "string" ? withoutServerPaths(value, runtime) : value,
  );
}

/** Changes the error itself, so that it keeps its class and its data. */
export function hideServerPaths(error: unknown, runtime: Runtime): unknown {
  if (!runtime.caller || !(error instanceof ScrapaiError)) return error;
  const hide = (text: string) => withoutServerPaths(text, runtime);
  error.message = hide(error.message);
  if (error instanceof ConfigError) {
    for (const found of error.problems) {
      for (const part of ["file", "problem", "fix"] as const) if (found[part]) found[part] = hide(found[part]);
    }
  }
  return error;
}
