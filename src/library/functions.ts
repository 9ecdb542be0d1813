// The library's functions: the use cases, after a look at their options. What would be ignored gives a process
// warning, which Node prints, and no exception, since programs that pass more than is needed must keep working.

import { type CrawlOptions, type CrawlSummary, crawl as crawlSpider } from "../app/crawls/crawl.ts";
import { type ChangeOptions, readChanges as readStoredChanges } from "../app/items/changes.ts";
import { type ItemOptions, readItems as readStoredItems } from "../app/items/items.ts";
import { type Extraction, type ExtractOptions, extract as extractHtml } from "../app/pages/extract.ts";
import { describeProblem, type Problem } from "../core/errors.ts";
import type { Item, ItemChangeRecord } from "../core/item.ts";
import { suggest } from "../core/nearest.ts";
import type { SpiderDefinition } from "../spider/definition.ts";
import { SETTING_NAMES } from "../spider/settings.ts";
import { isRecord } from "../spider/values.ts";

/** The compiler sees to it that no option is missing. */
const namesOf = <Options>(options: Record<keyof Options, true>) => Object.keys(options);

const WORKSPACE = { project: true, dataDir: true, databaseUrl: true } as const;
const OPTIONS = {
  extract: namesOf<ExtractOptions>({ url: true, order: true, focus: true, settings: true, explain: true }),
  crawl: namesOf<CrawlOptions>({
    ...WORKSPACE,
    url: true,
    limit: true,
    timeout: true,
    settings: true,
    resetDeltafetch: true,
    since: true,
    refresh: true,
    signal: true,
    onProgress: true,
    log: true,
  }),
  readItems: namesOf<ItemOptions>({
    ...WORKSPACE,
    id: true,
    url: true,
    title: true,
    text: true,
    search: true,
    dedupe: true,
    dedupeThreshold: true,
    skipRemoved: true,
    run: true,
    offset: true,
    limit: true,
    includeHtml: true,
  }),
  readChanges: namesOf<ChangeOptions>({ ...WORKSPACE, spider: true, after: true, follow: true, signal: true }),
};

const INSTEAD_OF_FUNCTION =
  'A callback is a name, such as "parse_article". To run code on each item, use readItems or readChanges.';

/** A call in a loop warns once. */
const said = new Set<string>();

function warn(call: keyof typeof OPTIONS, problem: Problem): void {
  const message = `${call}(): ${describeProblem(problem)}`;
  if (said.has(message)) return;
  said.add(message);
  process.emitWarning(message, "ScrapaiWarning");
}

function fixFor(key: string, known: string[]): string {
  if (key === "callback") return INSTEAD_OF_FUNCTION;
  const isSetting = known.includes("settings") && SETTING_NAMES.some((name) => name === key);
  return isSetting ? 'Put it in "settings".' : suggest(key, known);
}

function checkOptions(call: keyof typeof OPTIONS, options: unknown): void {
  for (const [key, value] of Object.entries(isRecord(options) ? options : {})) {
    if (value === undefined || OPTIONS[call].includes(key)) continue;
    warn(call, { key, problem: "not an option, so it is ignored", fix: fixFor(key, OPTIONS[call]) });
  }
}

/** A definition is stored as JSON, which has no functions. */
function checkForFunctions(value: unknown, path: string, met = new Set<unknown>()): void {
  if (typeof value === "function") {
    const fix = /callback/.test(path) ? INSTEAD_OF_FUNCTION : "A spider is data, as in a spider file.";
    warn("crawl", { key: path, problem: "a function is never called, and is left out of the spider", fix });
  }
  if (typeof value !== "object" || value === null || met.has(value)) return;
  met.add(value);
  for (const [key, inner] of Object.entries(value))
    checkForFunctions(inner, Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`, met);
}

/**
 * Finds the article in one page. Bad HTML never throws, and nothing is fetched unless the order reaches `playwright` or `readerlm`.
 * @throws ConfigError for a bad option
 */
export function extract(html: string | Uint8Array, options: ExtractOptions = {}): Promise<Extraction> {
  checkOptions("extract", options);
  return extractHtml(html, options, (problem) => warn("extract", problem));
}

/**
 * Crawls into the database. `spider` is a stored name, a file's name in `spiders/`, a path, or a definition with a `name`.
 * @throws ConfigError before any request, CrawlError if nothing could be fetched, or ScrapaiError if the database fails
 */
export function crawl(spider: string | SpiderDefinition, options: CrawlOptions = {}): Promise<CrawlSummary> {
  checkOptions("crawl", options);
  checkForFunctions(spider, "spider");
  return crawlSpider(spider, options);
}

/** A spider's items, newest first, in constant memory. It is safe while a crawl writes. */
export function readItems(spider: string, options: ItemOptions = {}): AsyncGenerator<Item> {
  checkOptions("readItems", options);
  return readStoredItems(spider, options);
}

/** Each item that is new, changed or removed since `after`, once, in commit order. It is safe while crawls write. */
export function readChanges(options: ChangeOptions = {}): AsyncGenerator<ItemChangeRecord> {
  checkOptions("readChanges", options);
  return readStoredChanges(options);
}
