// Reads the URLs in a sitemap, a sitemap index, a feed or a robots.txt, whatever type the server calls it.
import { gunzipSync } from "node:zlib";
import type * as Feedsmith from "feedsmith";
import { Parser } from "htmlparser2";
import { codeOf, PageError } from "../core/errors.ts";
import { lazyPackage } from "../core/lazy.ts";
import { MAX_SITEMAP_BYTES } from "../core/limits.ts";
import { webUrl, withoutFragment } from "../core/urls.ts";
import { decodeHtml } from "../html/decode.ts";
import { namesIn } from "./metadata/authors/names.ts";
import { withBasesApplied } from "./xml-base.ts";

const feedsmith = lazyPackage<typeof Feedsmith>("feedsmith");

/** What a feed or a news sitemap says of an article. */
interface Credits {
  /** As written. */
  published?: string | undefined;
  authors?: string[] | undefined;
}

export interface SitemapEntry extends Credits {
  url: string;
  /** Of its last change, as written. */
  date: string | undefined;
  isSitemap: boolean;
}

export interface Sitemap {
  entries: SitemapEntry[];
  /** It ends before its closing tag, so the entries are only those before the break. */
  breaksOff: boolean;
}

type WrittenEntry = Credits & { reference: string | undefined; date?: string | undefined; isSitemap?: boolean };

const notSitemap = (what: string) => new PageError("bad_sitemap", `it is ${what}, not a sitemap or a feed`);
const localName = (name: string) => name.slice(name.indexOf(":") + 1).toLowerCase();

/** A `.gz` file may arrive packed, or already unpacked by its Content-Encoding. */
function unpacked(bytes: Uint8Array): Uint8Array {
  const isGzip = bytes[0] === 0x1f && bytes[1] === 0x8b;
  try {
    return isGzip ? gunzipSync(bytes, { maxOutputLength: MAX_SITEMAP_BYTES }) : bytes;
  } catch (error) {
    if (codeOf(error) === "ERR_BUFFER_TOO_LARGE")
      throw new PageError("too_large", `it unpacks to over ${MAX_SITEMAP_BYTES} bytes`);
    throw new PageError("bad_sitemap", "its gzip is damaged");
  }
}

const ROOT_DEPTH = 1;
const ENTRY_DEPTH = 2;

/** By events, with no tree. Only an entry's own `loc` counts: an image's is one level deeper. */
function readXml(xml: string): { written: WrittenEntry[]; breaksOff: boolean } {
  const written: WrittenEntry[] = [];
  let depth = 0;
  let text = "";
  let isClosed = false;
  let hasEnded = false;
  let fields: Record<string, string> = {};
  const parser = new Parser(
    {
      onopentagname() {
        text = "";
        if (++depth === ENTRY_DEPTH) fields = {};
      },
      ontext(piece) {
        text += piece;
      },
      onclosetag(tag) {
        const name = localName(tag);
        if (hasEnded) return;
        const isOwnField = depth === ENTRY_DEPTH + 1 && (name === "loc" || name === "lastmod");
        if (isOwnField || name === "publication_date") fields[name] = text.trim();
        if (depth === ENTRY_DEPTH)
          written.push({
            reference: fields.loc,
            date: fields.lastmod || fields.publication_date,
            published: fields.publication_date,
            isSitemap: name === "sitemap",
          });
        isClosed ||= depth === ROOT_DEPTH;
        depth--;
      },
    },
    { xmlMode: true },
  );
  parser.write(xml);
  // The parser closes what is still open as it ends.
  hasEnded = true;
  parser.end();
  return { written, breaksOff: !isClosed };
}

type Person = string | { name?: string | undefined };

/** A feed that must name an author often names itself. */
function namesOf(people: Person[] | undefined, feedTitle: string | undefined): string[] {
  const bylines = (people ?? []).map((person) => (typeof person === "string" ? person : (person.name ?? "")));
  return [...new Set(bylines.filter((byline) => byline !== feedTitle).flatMap(namesIn))];
}

function readFeed(text: string): WrittenEntry[] {
  const parsed = feedsmith().parseFeed(text);
  switch (parsed.format) {
    case "rss":
      return (parsed.feed.items ?? []).map(({ link, guid, pubDate, dc, authors }) => ({
        reference: link ?? (guid?.isPermaLink !== false && webUrl(guid?.value ?? "") ? guid?.value : undefined),
        date: pubDate ?? dc?.dates?.[0],
        published: pubDate ?? dc?.dates?.[0],
        authors: namesOf(dc?.creators ?? authors, parsed.feed.title),
      }));
    case "rdf":
      return (parsed.feed.items ?? []).map(({ link, dc }) => ({
        reference: link,
        date: dc?.dates?.[0],
        published: dc?.dates?.[0],
        authors: namesOf(dc?.creators, parsed.feed.title),
      }));
    case "json":
      return (parsed.feed.items ?? []).map((item) => ({
        reference: item.url ?? webUrl(item.id ?? "")?.href,
        date: item.date_modified ?? item.date_published,
        published: item.date_published,
        authors: namesOf(item.authors ?? parsed.feed.authors, parsed.feed.title),
      }));
    case "atom":
      return (parsed.feed.entries ?? []).map(({ links, updated, published, authors }) => ({
        reference: links?.find(({ rel }) => (rel ?? "alternate") === "alternate")?.href,
        date: updated ?? published,
        // Only `updated` is required, and many feeds have nothing else.
        published: published ?? updated,
        authors: namesOf(authors ?? parsed.feed.authors, parsed.feed.title?.value),
      }));
  }
}

function readText(text: string, isRobots: boolean): WrittenEntry[] {
  const lines = Array.from(text.matchAll(/^[ \t]*(sitemap[ \t]*:[ \t]*)?((?:https?:)?\/\S+)[ \t]*(?:#.*)?\r?$/gim));
  const written = lines.map(([, declared, reference]) => ({ reference, isSitemap: declared !== undefined }));
  if (written.length > 0) return written;
  if (isRobots) throw new PageError("bad_sitemap", "it names no sitemap");
  throw notSitemap(text.trim() === "" ? "empty" : "text without URLs");
}

/** The root's tag is looked for this far into the text. */
const ROOT_WITHIN_CHARS = 100_000;
const MAX_SHOWN_TAG_CHARS = 40;

function rootTagOf(text: string): string | undefined {
  const start = text.slice(0, ROOT_WITHIN_CHARS).replace(/<!--[\s\S]*?-->/g, "");
  return /<(?![?!])([\w:.-]+)/.exec(start)?.[1];
}

/** For JSON or markup that is neither a sitemap nor a feed. */
function describeOther(root: string | undefined): string {
  if (root === undefined) return "other JSON";
  if (/^(?:html|head|body|div|p|title)$/i.test(root)) return "an HTML page";
  return `XML of <${root.slice(0, MAX_SHOWN_TAG_CHARS)}> that cannot be read`;
}

function readAny(text: string, url: string | undefined): { written: WrittenEntry[]; breaksOff: boolean } {
  const root = rootTagOf(text);
  // A feed may quote a sitemap's tags.
  const isFeed = /^\s*\{/.test(text) || /^(?:rss|feed|rdf)$/.test(localName(root ?? ""));
  // A server's warnings may come before the XML.
  const sitemapStart = text.search(/<(?:[\w-]+:)?(?:urlset|sitemapindex)\b/i);
  if (sitemapStart >= 0 && !isFeed) return readXml(text.slice(sitemapStart));
  const isPlainText = !/^\s*[<{]/.test(text);
  if (isPlainText) return { written: readText(text, url?.endsWith("/robots.txt") ?? false), breaksOff: false };
  try {
    return { written: readFeed(withBasesApplied(text.trim(), url)), breaksOff: false };
  } catch {
    throw notSitemap(describeOther(root));
  }
}

/** @throws PageError */
export function readSitemap(bytes: Uint8Array, charset: string | null, url: string | undefined): Sitemap {
  const { written, breaksOff } = readAny(decodeHtml(unpacked(bytes), charset), url);
  const entries = written.flatMap(({ reference, date, isSitemap = false, ...credits }) => {
    const target = reference ? webUrl(reference.trim(), url) : undefined;
    return target ? { url: withoutFragment(target.href), date: date || undefined, isSitemap, ...credits } : [];
  });
  return { entries, breaksOff };
}
