// Writes an Atom document (RFC 4287), with RFC 5005's link to the entries before these.
import { generateAtomFeed } from "feedsmith";
import { webUrl } from "../../core/urls.ts";
import type { FeedEntry } from "./entry.ts";
import { entryHtml } from "./entry-html.ts";

export interface FeedDocument {
  id: string;
  title: string;
  updated: string;
  selfUrl: string;
  nextUrl: string | undefined;
  entries: FeedEntry[];
}

const OTHER_LINE_ENDS = /\r\n?|[\v\f\u0085]/g;
/** One of these makes a strict parser refuse the whole feed, and feedsmith copies them. */
const NOT_FOR_XML = /[^\P{Cc}\t\n]|[\p{Surrogate}\uFFFE\uFFFF]/gu;

const forXml = (text: string) => text.replace(OTHER_LINE_ENDS, "\n").replace(NOT_FOR_XML, "");
const oneLine = (text: string) => forXml(text).replace(/\s+/g, " ").trim();

/** Atom wants a title, and content where there is no link. feedsmith leaves out an element that is empty. */
const titleOf = (text: string) => ({ type: "text", value: oneLine(text) || "Untitled" });
const NO_CONTENT = "<p></p>";

function atomEntry(entry: FeedEntry) {
  const { id, title, author, published, updated, spider, url } = entry;
  const page = webUrl(url);
  const name = oneLine(author ?? "");
  return {
    id,
    title: titleOf(title),
    published,
    updated,
    authors: name ? [{ name }] : [],
    categories: [{ term: oneLine(spider) }],
    links: page ? [{ rel: "alternate", href: page.href }] : [],
    content: { type: "html", value: forXml(entryHtml(entry)).trim() || NO_CONTENT },
  };
}

export function atomDocument({ id, title, updated, selfUrl, nextUrl, entries }: FeedDocument): string {
  const type = "application/atom+xml";
  return generateAtomFeed({
    id,
    title: titleOf(title),
    updated,
    // An entry without an author of its own must find one here.
    authors: [{ name: titleOf(title).value }],
    generator: { text: "scrapai" },
    links: [{ rel: "self", type, href: selfUrl }, ...(nextUrl ? [{ rel: "next", type, href: nextUrl }] : [])],
    entries: entries.map(atomEntry),
  });
}
