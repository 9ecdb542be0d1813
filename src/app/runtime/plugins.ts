import { ConfigError } from "../../core/errors.ts";
import type { PluginSource, Plugins } from "../../core/plugins.ts";
import type { Variables } from "./variables.ts";

interface PluginOptions {
  root: string;
  plugins?: readonly PluginSource[] | undefined;
}

const DEFAULT_TIMEOUT_SECONDS = 30;
const MAX_TIMEOUT_SECONDS = 3600;

function timeoutSeconds(variable: Variables): number {
  const key = "SCRAPAI_PLUGIN_TIMEOUT";
  const written = variable(key);
  const seconds = Number(written ?? DEFAULT_TIMEOUT_SECONDS);
  if (seconds > 0 && seconds <= MAX_TIMEOUT_SECONDS) return seconds;
  const fix = `Give the seconds that a plugin may take, up to ${MAX_TIMEOUT_SECONDS}.`;
  throw new ConfigError({ key, problem: `"${written}" is not a time limit`, fix });
}

/** Those of `SCRAPAI_PLUGINS`, and then those of the option. @throws ConfigError */
export async function loadPlugins({ root, plugins = [] }: PluginOptions, variable: Variables): Promise<Plugins> {
  if (!Array.isArray(plugins))
    throw new ConfigError({ key: "plugins", problem: "must be a list", fix: 'Write it like ["./ports.mjs"].' });
  const named = (variable("SCRAPAI_PLUGINS") ?? "")
    .split(",")
    .map((source) => source.trim())
    .filter((source) => source !== "");
  if (named.length + plugins.length === 0) return [];
  // The loader brings zod with it, which a runtime without plugins may never need.
  const loader = await import("../../spider/load-plugins.ts");
  return loader.loadPlugins([...named, ...plugins], root, Math.ceil(timeoutSeconds(variable) * 1000));
}
