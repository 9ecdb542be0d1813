// Finds and imports plugins, and refuses one that is malformed or takes a name that is in use.
import { statSync } from "node:fs";
import { basename, dirname, extname, isAbsolute, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { resolve as resolveImport } from "import-meta-resolve";
import { ConfigError, codeOf, messageOf, type Problem } from "../core/errors.ts";
import { EXTRACTOR_NAMES, sourceOf } from "../core/extractor-names.ts";
import { suggest } from "../core/nearest.ts";
import type { LoadedPlugin, Plugin, PluginModule, PluginSource, Plugins } from "../core/plugins.ts";
import { RESERVED_PROCESSOR_NAMES } from "./processors.ts";
import { isRecord } from "./values.ts";

const HOOKS = ["onRequest", "onItem"] as const;
const TABLES = ["extractors", "processors"] as const;
const KEYS = [...TABLES, ...HOOKS, "name"];

/** An extractor's name becomes its items' `source`, so the other sources are taken too. `eval` calls the default order `default`. */
const BUILT_IN: Record<(typeof TABLES)[number], readonly string[]> = {
  extractors: [...EXTRACTOR_NAMES, ...EXTRACTOR_NAMES.map(sourceOf), "pdf", "default"],
  processors: RESERVED_PROCESSOR_NAMES,
};

/** Spider files name these in any letter case, and list them with commas or spaces. */
const USABLE_NAME = /^[a-z][a-z0-9_-]*$/i;
const SCRIPT_FILE = /\.[cm]?[jt]s$/;
const EXAMPLE = "export default { onItem: (item) => item }";

const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;

/** The URL of the module that a path or a package's name stands for. */
function locate(source: string, root: string): string {
  const path = source.startsWith("file:") ? fileURLToPath(source) : resolve(root, source);
  const isPath = isFile(path) || isAbsolute(source) || /^(?:\.|file:)/.test(source);
  try {
    const url = resolveImport(isPath ? pathToFileURL(path).href : source, pathToFileURL(join(root, "/")).href);
    if (url.startsWith("file:") && isFile(fileURLToPath(url))) return url;
  } catch (error) {
    if (codeOf(error) !== "ERR_MODULE_NOT_FOUND")
      throw new ConfigError({ file: source, problem: `this plugin cannot be found: ${messageOf(error)}` });
  }
  if (isPath || SCRIPT_FILE.test(source))
    throw new ConfigError({
      file: source,
      problem: "there is no such plugin file",
      fix: `Give the module's own path, which counts from ${root}.`,
    });
  throw new ConfigError({
    file: source,
    problem: "no such plugin package is installed",
    fix: `Install it in ${root}, or give a file's path, like "./${source}.mjs".`,
  });
}

async function importDefault(url: string, source: string): Promise<unknown> {
  let exported: unknown;
  try {
    exported = (await import(url)).default;
  } catch (error) {
    const isTypeScript = codeOf(error) === "ERR_UNKNOWN_FILE_EXTENSION" && url.endsWith("ts");
    const fix = isTypeScript ? "Compile it to JavaScript first." : `Run "node ${fileURLToPath(url)}" to see where.`;
    throw new ConfigError({ file: source, problem: `this plugin cannot be loaded: ${messageOf(error)}`, fix });
  }
  // TypeScript compiles `export default` to CommonJS in this shape.
  return isRecord(exported) && exported.__esModule ? exported.default : exported;
}

/** A file's name without its extension, or a package's. `ports/index.js` is `ports`. */
function nameAfter(source: string): string {
  if (!SCRIPT_FILE.test(source)) return source;
  const stem = basename(source, extname(source));
  const folder = basename(dirname(source));
  return stem === "index" && folder !== "." ? folder : stem;
}

function* tableProblems(table: (typeof TABLES)[number], entries: unknown, earlier: Plugins): Generator<Problem> {
  if (!isRecord(entries)) {
    yield { key: table, problem: "must be an object", fix: "Write it like { name: (…) => … }." };
    return;
  }
  const seen = new Set<string>();
  for (const [name, value] of Object.entries(entries)) {
    const key = `${table}.${name}`;
    const word = name.toLowerCase();
    const owner = earlier.find((plugin) => Object.keys(plugin[table]).some((own) => own.toLowerCase() === word));
    if (typeof value !== "function") yield { key, problem: "must be a function", fix: "Write it like (…) => …." };
    if (!USABLE_NAME.test(name))
      yield { key, problem: "not a usable name", fix: "Start with a letter, and use letters, digits, _ and -." };
    if (BUILT_IN[table].includes(word)) yield { key, problem: "this name is built in", fix: "Choose another." };
    if (owner) yield { key, problem: `the plugin "${owner.name}" has this name already`, fix: "Rename one of them." };
    if (seen.has(word)) yield { key, problem: "differs from another only in letter case", fix: "Rename one of them." };
    seen.add(word);
  }
}

function* pluginProblems(plugin: Record<string, unknown>, earlier: Plugins): Generator<Problem> {
  for (const key of Object.keys(plugin))
    if (!KEYS.includes(key)) yield { key, problem: "unknown key", fix: suggest(key, KEYS) };
  for (const key of HOOKS)
    if (plugin[key] !== undefined && typeof plugin[key] !== "function")
      yield { key, problem: "must be a function", fix: "Write it like async (…) => …." };
  for (const table of TABLES) yield* tableProblems(table, plugin[table] ?? {}, earlier);
  if (plugin.name !== undefined && (typeof plugin.name !== "string" || plugin.name.trim() === ""))
    yield { key: "name", problem: "must be text", fix: 'Write it like "ports", or remove it.' };
}

interface FoundPlugin {
  exported: unknown;
  /** What errors call it. */
  file: string;
  defaultName: string;
  url: string | undefined;
}

function checkPlugin(
  { exported, file, defaultName, url }: FoundPlugin,
  timeoutMs: number,
  earlier: Plugins,
): LoadedPlugin {
  if (!isRecord(exported)) {
    const problem = url ? "a plugin's default export must be an object" : "must be a path, a package or an object";
    throw new ConfigError({ file, problem, fix: `Write it like "${EXAMPLE}".` });
  }
  const problems = [...pluginProblems(exported, earlier)];
  if (problems.length > 0) throw new ConfigError(problems.map((problem) => ({ file, ...problem })));
  const plugin = exported as Plugin;
  const { name = defaultName, extractors = {}, processors = {}, onRequest, onItem } = plugin;
  if (!onRequest && !onItem && Object.keys({ ...extractors, ...processors }).length === 0)
    throw new ConfigError({ file, problem: "this plugin does nothing", fix: `Write it like "${EXAMPLE}".` });
  if (earlier.some((other) => other.name === name))
    throw new ConfigError({ file, key: "name", problem: `another plugin is "${name}"`, fix: "Give one its own name." });
  return {
    name,
    url,
    timeoutMs,
    extractors: extractors ?? {},
    processors: processors ?? {},
    ...(onRequest && { onRequest: onRequest.bind(plugin) }),
    ...(onItem && { onItem: onItem.bind(plugin) }),
  };
}

/** Loads again, in another thread, what `loadPlugins` loaded. */
export async function reloadPlugins(modules: readonly PluginModule[]): Promise<Plugins> {
  const plugins: LoadedPlugin[] = [];
  for (const { url, name, timeoutMs } of modules) {
    const file = fileURLToPath(url);
    plugins.push(
      checkPlugin({ exported: await importDefault(url, file), file, defaultName: name, url }, timeoutMs, plugins),
    );
  }
  return plugins;
}

async function findPlugin(source: PluginSource, place: number, root: string): Promise<FoundPlugin> {
  if (typeof source !== "string")
    return { exported: source, file: `plugins[${place}]`, defaultName: `plugins[${place}]`, url: undefined };
  const url = locate(source, root);
  return { exported: await importDefault(url, source), file: source, defaultName: nameAfter(source), url };
}

/** Paths and packages count from `root`. A plugin that is named twice is loaded once. @throws ConfigError */
export async function loadPlugins(sources: readonly PluginSource[], root: string, timeoutMs: number): Promise<Plugins> {
  const plugins: LoadedPlugin[] = [];
  const seen = new Set<unknown>();
  for (const [place, source] of sources.entries()) {
    const found = await findPlugin(source, place, root);
    if (!seen.has(found.exported)) plugins.push(checkPlugin(found, timeoutMs, plugins));
    seen.add(found.exported);
  }
  return plugins;
}
