import { callbackOf, describeLoss, isBlank, leftOutOf, lostMuch, type VersionWithDiff } from "../app/index.ts";
import type { Json } from "../core/article.ts";
import type { Item, ItemValues } from "../core/item.ts";
import { minuteOf, oneLine } from "./terminal.ts";

const PREVIEW_CHARS = 150;

function fieldLines(fields: Record<string, Json | undefined>, maxChars?: number): string[] {
  return Object.entries(fields).flatMap(([name, value]) =>
    isBlank(value) ? [] : `${name}: ${oneLine(typeof value === "string" ? value : JSON.stringify(value), maxChars)}`,
  );
}

function ownFields(item: ItemValues): Record<string, Json | undefined> {
  const { _callback, ...fields } = item.metadata;
  if (callbackOf(item) !== undefined) return fields;
  const leftOut = leftOutOf(item);
  // An article's Markdown would repeat its content.
  return { ...fields, markdown: undefined, ...(leftOut && { left_out: describeLoss(leftOut) }) };
}

function muchLost(item: ItemValues): string | undefined {
  const leftOut = leftOutOf(item);
  return leftOut && lostMuch(leftOut) ? describeLoss(leftOut.body) : undefined;
}

/** A callback's own fields, or the named ones of an article's metadata. */
function previewedFields(item: ItemValues, articleFields: readonly string[]): Record<string, Json | undefined> {
  if (callbackOf(item) !== undefined) return ownFields(item);
  return Object.fromEntries(articleFields.map((name) => [name, item.metadata[name]]));
}

/** What a list and a whole item both tell after the item's times. */
function factsOf(item: ItemValues & Partial<Item>): Record<string, Json | undefined> {
  return {
    source: item.source,
    callback: callbackOf(item),
    id: item.id,
    removed: item.removed_at,
    "moved to": item.moved_to,
    "duplicate of": item.duplicate_of,
    "lost much": muchLost(item),
  };
}

/** An entry of a list. `more` names fields of an article's metadata to show too. */
export function briefLines(item: ItemValues & Partial<Item>, position: number, more: readonly string[] = []): string[] {
  const { url, author, published_date, scraped_at, content, snippet } = item;
  const facts = { url, author, published: published_date, scraped: scraped_at, ...factsOf(item), match: snippet };
  // In a search, the matching passage takes the content's place.
  const previews = { content: snippet === undefined ? content : null, ...previewedFields(item, more) };
  const lines = [...fieldLines(facts), ...fieldLines(previews, PREVIEW_CHARS)];
  return [`${position}. ${oneLine(item.title ?? url)}`, ...lines.map((line) => `   ${line}`)];
}

export function wholeLines(item: Item): string[] {
  const { title, url, author, published_date, scraped_at, extracted_at, content } = item;
  const times = { published: published_date, scraped: scraped_at, extracted: extracted_at };
  const metadata = fieldLines(ownFields(item)).map((line) => `  ${line}`);
  return [
    ...fieldLines({ title, url, author, ...times, ...factsOf(item) }),
    ...(metadata.length > 0 ? ["metadata:", ...metadata] : []),
    ...(content ? ["", content] : []),
  ];
}

export function historyLines(versions: VersionWithDiff[]): string[] {
  return versions.flatMap(({ seq, change, at, values, diff }, index) => [
    ...(index > 0 ? [""] : [oneLine(values.title ?? values.url)]),
    `${minuteOf(at)} UTC: ${change} (seq ${seq})`,
    ...diff.flatMap(({ field, removed, added }) => [
      `@ ${oneLine(field)}`,
      ...removed.map((line) => `- ${line}`),
      ...added.map((line) => `+ ${line}`),
    ]),
  ]);
}
