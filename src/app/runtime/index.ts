import type { Runtime, RuntimeOptions } from "./runtime.ts";

export type { CallOptions, InputOf, OutputOf, Schemas, Stream, UseCase } from "./use-case.ts";
export type { Runtime, RuntimeOptions };

/** @throws ConfigError if a plugin cannot be loaded */
export async function openRuntime(options: RuntimeOptions): Promise<Runtime> {
  return (await import("./runtime.ts")).openRuntime(options);
}
