// The plugins whose names a spider file may use. A zod schema takes no argument beside the value that it parses, so they
// are set here for the length of one parse. Parsing is synchronous, so two runtimes never see each other's.
import { suggest } from "../core/nearest.ts";
import type { Plugins } from "../core/plugins.ts";

let known: Plugins = [];

/** `parse` must be synchronous. */
export function knowingPlugins<T>(plugins: Plugins, parse: () => T): T {
  const before = known;
  known = plugins;
  try {
    return parse();
  } finally {
    known = before;
  }
}

type Table = "extractors" | "processors";

function entriesOf(table: Table) {
  return known.flatMap((plugin) => Object.keys(plugin[table]).map((name) => ({ plugin, name })));
}

/** The plugin that has an extractor or a processor of that name in any letter case, and the name as the plugin spells it. */
export function findInPlugins(table: Table, written: string) {
  return entriesOf(table).find(({ name }) => name.toLowerCase() === written.trim().toLowerCase());
}

export function fixForUnknown(table: Table, written: string, builtIn: readonly string[]): string {
  const names = [...entriesOf(table).map(({ name }) => name), ...builtIn];
  return `${suggest(written, names)} If it is a plugin's, name the plugin in SCRAPAI_PLUGINS.`;
}
