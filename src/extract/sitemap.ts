// Reads the URLs in a sitemap, a sitemap index, a feed or a robots.txt, whatever type the server calls it.
import { gunzipSync } from "node:zlib";
import type * as Feedsmith from "feedsmith";
import { Parser } from "htmlparser2";
import { codeOf, PageError } from "../core/errors.ts";
import { lazyPackage } from "../core/lazy.ts";
import { MAX_SITEMAP_BYTES } from "../core/limits.ts";
import { webUrl, withoutFragment } from "../core/urls.ts";
import { decodeHtml } from "../html/decode.ts";
import { namesIn } from "./metadata/names.ts";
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

type Written = Credits & { reference: string | undefined; date?: string | undefined; isSitemap?: boolean };

const notSitemap = (what: string) => new PageError("bad_sitemap", `it is ${what}, not a sitemap or a feed`);
const localName = (name: string) => name.slice(name.indexOf(":") + 1).toLowerCase();

/** A `.gz` file may arrive packed, or already unpacked by its Content-Encoding. */
function unpacked(bytes: Uint8Array): Uint8Array {
  try {
    return bytes[0] === 0x1f && bytes[1] === 0x8b ? gunzipSync(bytes, { maxOutputLength: MAX_SITEMAP_BYTES }) : bytes;
  } catch (error) {
    if (codeOf(error) === "ERR_BUFFER_TOO_LARGE")
      throw new PageError("too_large", `it unpacks to over ${MAX_SITEMAP_BYTES} bytes`);
    throw new PageError("bad_sitemap", "its gzip is damaged");
  }
}

/** By events, with no tree. Only an entry's own `loc` counts: an image's is one level deeper. */
function readXml(xml: string): { written: Written[]; breaksOff: boolean } {
  const written: Written[] = [];
  let [depth, text, isClosed, hasEnded] = [0, "", false, false];
  let fields: Record<string, string> = {};
  const parser = new Parser(
    {
      onopentagname() {
        text = "";
        if (++depth === 2) fields = {};
      },
      ontext(piece) {
        text += piece;
      },
      onclosetag(tag) {
        const name = localName(tag);
        if (hasEnded) return;
        if ((depth === 3 && (name === "loc" || name === "lastmod")) || name === "publication_date")
          fields[name] = text.trim();
        if (depth === 2)
          written.push({
            reference: fields.loc,
            date: fields.lastmod || fields.publication_date,
            published: fields.publication_date,
            isSitemap: name === "sitemap",
          });
        isClosed ||= depth === 1;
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

function readFeed(text: string): Written[] {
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

function readText(text: string, isRobots: boolean): Written[] {
  const lines = Array.from(text.matchAll(/^[ \t]*(sitemap[ \t]*:[ \t]*)?((?:https?:)?\/\S+)[ \t]*(?:#.*)?\r?$/gim));
  const written = lines.map(([, declared, reference]) => ({ reference, isSitemap: declared !== undefined }));
  if (written.length === 0)
    throw isRobots
      ? new PageError("bad_sitemap", "it names no sitemap")
      : notSitemap(text.trim() === "" ? "empty" : "text without URLs");
  return written;
}

function readAny(text: string, url: string | undefined): { written: Written[]; breaksOff: boolean } {
  const root = /<(?![?!])([\w:.-]+)/.exec(text.slice(0, 100_000).replace(/<!--[\s\S]*?-->/g, ""))?.[1];
  // A server's warnings may come before the XML.
  const start = text.search(/<(?:[\w-]+:)?(?:urlset|sitemapindex)\b/i);
  if (start >= 0 && !/^\s*\{/.test(text) && !/^(?:rss|feed|rdf)$/.test(localName(root ?? "")))
    return readXml(text.slice(start));
  if (!/^\s*[<{]/.test(text))
    return { written: readText(text, url?.endsWith("/robots.txt") ?? false), breaksOff: false };
  try {
    return { written: readFeed(withBasesApplied(text.trim(), url)), breaksOff: false };
  } catch {
    throw notSitemap(
      root === undefined
        ? "other JSON"
        : /^(?:html|head|body|div|p|title)$/i.test(root)
          ? "an HTML page"
          : `XML of <${root.slice(0, 40)}> that cannot be read`,
    );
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
