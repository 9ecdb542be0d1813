// What a feed says of an item.
import { createHash } from "node:crypto";
import type { Json } from "../../core/article.ts";
import { callbackOf, flatFieldsOf, type Item, isBlank, RECORD_PREFIX } from "../../core/item.ts";
import { startOf } from "../../core/well-formed.ts";
import type { MarkdownFields } from "../rows.ts";
import type { EntryText } from "./entry-html.ts";

export interface FeedEntry extends EntryText {
  id: string;
  title: string;
  author: string | null;
  published: string;
  updated: string;
  spider: string;
}

/** These have their own places in an entry. */
const CORE_FIELDS = ["url", "title", "content", "author", "published_date"];
const MAX_STAND_IN_TITLE_CHARS = 200;
const ISO_DATE = /^\d{4}-\d\d-\d\d(T[\d:.]+)?(Z|[+-]\d\d:?\d\d)?$/;

/** A UUID of version 8, which leaves the meaning of its bits to us. The same names always give the same one. */
export function urnOf(...names: (string | number)[]): string {
  const hex = createHash("sha256").update(JSON.stringify(names)).digest("hex");
  return `urn:uuid:${hex.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, "$1-$2-8$3-8$4-$5")}`;
}

/** A callback may have put any text there. A time without an offset counts as UTC, wherever the server stands. */
function publishedAt({ published_date }: Item): string | undefined {
  const [date, time, offset] = ISO_DATE.exec(published_date ?? "") ?? [];
  const parsed = new Date(time && !offset ? `${date}Z` : (date ?? Number.NaN));
  return Number.isNaN(parsed.getTime()) ? undefined : parsed.toISOString();
}

function asText(value: Json): string {
  if (Array.isArray(value)) return value.map(asText).join("\n");
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** A record's lists, such as a thread's posts, would only repeat the text. */
function ownFields(item: Item, markdownIsText: boolean): EntryText["fields"] {
  function isOwn(name: string, value: Json): boolean {
    if (callbackOf(item) === undefined) return name.startsWith(RECORD_PREFIX) && typeof value !== "object";
    return !CORE_FIELDS.includes(name) && !(name === "markdown" && markdownIsText);
  }
  return Object.entries(flatFieldsOf(item))
    .filter(([name, value]) => isOwn(name, value) && !isBlank(value))
    .map(([name, value]) => [name.replace(RECORD_PREFIX, ""), asText(value)]);
}

function textOf({ content, metadata: { markdown } }: Item, isMarkdown: MarkdownFields) {
  if (isMarkdown.markdown && typeof markdown === "string" && markdown !== "")
    return { text: markdown, isMarkdown: true };
  return { text: content ?? "", isMarkdown: isMarkdown.content };
}

/** Its id depends only on what never changes of the item, so it is the same in every feed and under every address. */
export function entryOf(item: Item, about: { spider: string; updated: string; isMarkdown: MarkdownFields }): FeedEntry {
  const { spider, updated, isMarkdown } = about;
  const fields = ownFields(item, isMarkdown.markdown);
  const [, standIn = item.url] = fields.find(([name]) => name === "name") ?? fields[0] ?? [];
  return {
    id: urnOf("item", item.id, item.scraped_at),
    url: item.url,
    title: item.title?.trim() || startOf(standIn, MAX_STAND_IN_TITLE_CHARS),
    author: item.author,
    published: publishedAt(item) ?? item.scraped_at,
    updated,
    spider,
    ...textOf(item, isMarkdown),
    fields,
  };
}
