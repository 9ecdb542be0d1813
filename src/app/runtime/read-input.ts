import { ConfigError } from "../../core/errors.ts";
import { readInputFile } from "../../core/input.ts";
import type { FileInput } from "./inputs.ts";
import type { Runtime } from "./runtime.ts";

/** `label` names the file in messages. @throws ConfigError if the file cannot be read, or is over `maxBytes` */
export function readFileInput(
  runtime: Runtime,
  file: FileInput,
  maxBytes: number,
): { label: string; bytes: Uint8Array } {
  if (typeof file !== "string") return file;
  if (runtime.caller)
    throw new ConfigError({ problem: "a caller cannot name a file on the server", fix: "Send its content instead." });
  const path = runtime.path(file);
  return { label: path, bytes: readInputFile(path, maxBytes) };
}
