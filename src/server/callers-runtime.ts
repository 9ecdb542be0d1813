import { asSnakeCase, openRuntime, type Runtime, type RuntimeOptions } from "../app/index.ts";

/** The runtime behind `serve` and `mcp`, all of whose input comes from callers. @throws ConfigError */
export function openCallersRuntime(
  where: RuntimeOptions,
  allowPrivate: readonly string[],
  ownPorts: readonly number[],
): Promise<Runtime> {
  const caller = { privateHosts: allowPrivate, ownPorts };
  return openRuntime({ ...where, mayBlock: false, optionName: asSnakeCase, caller });
}
