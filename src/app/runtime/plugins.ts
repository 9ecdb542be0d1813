import type { Plugins } from "../../core/plugins.ts";
import type { RuntimeOptions } from "./runtime.ts";
import type { Variables } from "./variables.ts";

export async function loadPlugins({ plugins = [] }: RuntimeOptions, _variable: Variables): Promise<Plugins> {
  return plugins;
}
