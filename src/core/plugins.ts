// What a plugin is, as its author writes it and as a runtime holds it. docs/plugins.md has the rules.

import type { CheerioAPI } from "cheerio/slim";
import type { Json, JsonObject } from "./article.ts";
import type { ItemValues } from "./item.ts";

/** What a plugin's extractor is given. */
export interface PluginPage {
  /** Cheerio, on the page. What the extractor changes through it, nothing else sees. */
  readonly $: CheerioAPI;
  /** `null` only when `extract` was given no URL. */
  readonly url: string | null;
  /** The page as text. */
  readonly html: string;
}

/** What a plugin's extractor found. What it leaves out is taken from the page's own metadata. */
export interface PluginArticle {
  title?: string | null | undefined;
  /** Plain text, with an empty line between paragraphs. */
  content?: string | null | undefined;
  /** Instead of `content`. Its headings, lists, links and tables are kept in the Markdown. */
  html?: string | null | undefined;
  author?: string | null | undefined;
  published_date?: string | Date | null | undefined;
}

/** Synchronous. It gives nothing for a page that is not its kind, and the next extractor is tried. */
export type PluginExtractor = (page: PluginPage) => PluginArticle | null | undefined;

/** Synchronous, and never called for null. `options` are the keys beside `type` in the spider file. */
export type PluginProcessor = (value: NonNullable<Json>, options: JsonObject) => Json | Date | undefined;

export interface PluginRequest {
  url: string;
  method: string;
  /** With their names in lower case. */
  headers: Record<string, string>;
}

/** An item as one flat row: its columns, and beside them every field of its metadata. */
export type ItemRow = JsonObject & Omit<ItemValues, "metadata">;

export interface HookContext {
  /** The spider's name. */
  spider: string;
  /** Fires when the hook's time is up, or the work is cancelled. */
  signal: AbortSignal;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a hook that only looks has no return statement
type HookResult<T> = T | undefined | void | Promise<T | undefined | void>;

export interface Plugin {
  /** For messages. Default: the name of its file or package. */
  name?: string;
  extractors?: Record<string, PluginExtractor>;
  processors?: Record<string, PluginProcessor>;
  /** Gives the headers to send, or nothing to leave them as they are. */
  onRequest?: (request: PluginRequest, context: HookContext) => HookResult<{ headers: Record<string, string> }>;
  /** Gives the row to store, `null` to drop the item, or nothing to keep the row that it was given. */
  onItem?: (item: ItemRow, context: HookContext) => HookResult<Record<string, unknown> | null>;
}

/** Only for the types: a plain object is a plugin too. */
export function definePlugin(plugin: Plugin): Plugin {
  return plugin;
}

/** A module's path or package name, or what such a module exports by default. */
export type PluginSource = string | Plugin;

export interface LoadedPlugin extends Plugin {
  name: string;
  /** Its module, from which another thread can load it. A plugin that was given as an object has none. */
  url: string | undefined;
  /** How long one call of its code may take. */
  timeoutMs: number;
  extractors: Record<string, PluginExtractor>;
  processors: Record<string, PluginProcessor>;
}

/** The plugins that a runtime has loaded, in the order in which their hooks run. */
export type Plugins = readonly LoadedPlugin[];

/** A plugin as plain data, from which another thread loads it again with `reloadPlugins`. */
export interface PluginModule {
  url: string;
  name: string;
  timeoutMs: number;
}

/** `undefined` if one of them was given as an object, and so cannot leave this thread. */
export function pluginModules(plugins: Plugins): PluginModule[] | undefined {
  const modules = plugins.flatMap(({ url, name, timeoutMs }) => (url === undefined ? [] : { url, name, timeoutMs }));
  return modules.length === plugins.length ? modules : undefined;
}
