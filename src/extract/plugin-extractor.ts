// Makes an ordinary extractor of a plugin's.
import type { CheerioAPI } from "cheerio/slim";
import { cloneNode, type Document } from "domhandler";
import { lazyPackage } from "../core/lazy.ts";
import { suggest } from "../core/nearest.ts";
import type { Reason } from "../core/outcomes.ts";
import { callPlugin, isPlainObject, kindOf, refusePromise, UnusableResult } from "../core/plugin-calls.ts";
import type { LoadedPlugin, PluginPage } from "../core/plugins.ts";
import { readBlocks } from "../html/blocks.ts";
import type { Page } from "../html/page.ts";
import { parseHtml } from "../html/parse.ts";
import { collapse } from "../html/tree.ts";
import { type Draft, type Extractor, NO_CONTENT } from "./extractor.ts";
import { parseDateLeniently } from "./metadata/date-text/find-date.ts";
import { declaredLanguage } from "./metadata/markup/meta-tags.ts";
import { blocksOfText } from "./text-blocks.ts";

const cheerio = lazyPackage<typeof import("cheerio/slim")>("cheerio/slim");

const KEYS = ["title", "content", "html", "author", "published_date"] as const;
/** What the extractor gave, without the values that are blank. */
type Found = Partial<Record<(typeof KEYS)[number], string>>;

const NOT_ITS_PAGE: Reason = { code: "no_content", message: "gave nothing for this page" };

/**
 * Cheerio changes the tree that it is given, and links, metadata and later extractors read the page's. So it gets a copy of
 * the nodes, which costs a fraction of a second parse.
 */
function cheerioOn(document: Document, baseURI: string | null): CheerioAPI {
  const { load } = cheerio();
  // Without these, `.html()` would write "é" as an entity, unlike the full cheerio that people know.
  const xml = { xmlMode: false, encodeEntities: "utf8", emptyAttrs: true } as const;
  // Cheerio's types name an older domhandler, whose nodes have the same shape.
  return load(cloneNode(document, true) as never, { xml, ...(baseURI && { baseURI }) });
}

function viewOf(page: Page, document: Document): PluginPage {
  let $: CheerioAPI | undefined;
  return {
    url: page.url,
    get html() {
      return page.html;
    },
    get $() {
      $ ??= cheerioOn(document, page.base);
      return $;
    },
  };
}

function foundIn(answer: unknown): Found | undefined {
  refusePromise(answer);
  if (answer === undefined || answer === null) return undefined;
  if (!isPlainObject(answer)) throw new UnusableResult(`gave ${kindOf(answer)}, not { title, content }`);
  const found: Found = {};
  for (const [written, given] of Object.entries(answer)) {
    const key = KEYS.find((known) => known === written);
    if (!key) throw new UnusableResult(`gave the unknown key "${written}". ${suggest(written, KEYS)}`);
    const value = (key === "published_date" && given instanceof Date ? given.toJSON() : given) ?? "";
    if (typeof value !== "string") throw new UnusableResult(`gave ${kindOf(value)} as "${key}", not text`);
    if (value.trim() !== "") found[key] = value.trim();
  }
  return found;
}

function draftOf({ title, content, html, author, published_date }: Found, page: Page): Draft | Reason {
  if (content === undefined && html === undefined) return NO_CONTENT;
  return {
    blocks: html === undefined ? blocksOfText(content ?? "") : readBlocks(parseHtml(html)),
    ...(content !== undefined && { content }),
    title: title && collapse(title),
    author: author && collapse(author),
    date: published_date && parseDateLeniently(published_date, declaredLanguage(page)),
    origin: "plugin",
  };
}

/** The extractor that it gives throws a PageError if the plugin's fails. */
export function pluginExtractor(plugin: LoadedPlugin, name: string): Extractor {
  const part = { plugin, label: `extractor "${name}"` };
  return (page) => {
    // The page is parsed first, so that a page which breaks a limit is not blamed on the plugin.
    const { document } = page;
    const found = callPlugin(part, () => foundIn(plugin.extractors[name]?.(viewOf(page, document))));
    return found ? draftOf(found, page) : NOT_ITS_PAGE;
  };
}
