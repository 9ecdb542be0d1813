// Which differences between two fetches of an item make a change.
import type { CommonMetadata } from "./article.ts";
import { callbackOf, flatFieldsOf, type ItemValues, RECORD_PREFIX } from "./item.ts";
import { withoutBrokenCharacters } from "./well-formed.ts";

/**
 * `media` fields differ with a rotating picture or a link's token, `derived` ones follow from the content, and `method`
 * ones say how the page was read.
 */
type MetadataRole = "value" | "media" | "derived" | "method";

/** The fields that scrapai gives an article, as against those that a spider defines. */
const BUILT_IN: Record<
  keyof CommonMetadata | "rendered" | "summary" | "keywords" | "record" | "record_error",
  MetadataRole
> = {
  markdown: "media",
  top_image: "media",
  images: "media",
  videos: "media",
  pdf_links: "media",
  description: "value",
  sitename: "value",
  categories: "value",
  tags: "value",
  license: "value",
  language: "value",
  canonical_url: "value",
  accessible_for_free: "value",
  record: "value",
  fingerprint: "derived",
  summary: "derived",
  keywords: "derived",
  provenance: "method",
  rendered: "method",
  record_error: "method",
};

export const ARTICLE_FIELDS = ["url", "title", "content", "author", "published_date", ...Object.keys(BUILT_IN)];

/** The metadata's key that holds a field, which is `record` for `record.price`. */
const keyOf = (name: string) => (name.startsWith(RECORD_PREFIX) ? "record" : name);

function roleOf(name: string, item: ItemValues): MetadataRole | undefined {
  if (callbackOf(item) !== undefined || !Object.hasOwn(BUILT_IN, keyOf(name))) return undefined;
  return name === `${RECORD_PREFIX}images` ? "media" : BUILT_IN[keyOf(name) as keyof typeof BUILT_IN];
}

/** As JSON, with names and values that compare alike whether or not half an emoji in them has been mended. */
function valuesByName(item: ItemValues): Map<string, string> {
  const fields = Object.entries(flatFieldsOf(item));
  return new Map(
    fields.map(([name, value]) => [name.toWellFormed(), withoutBrokenCharacters(JSON.stringify(value ?? null))]),
  );
}

function differingFields(before: ItemValues, after: ItemValues): string[] {
  const old = valuesByName(before);
  const now = valuesByName(after);
  return [...new Set([...old.keys(), ...now.keys()])].filter(
    (name) => roleOf(name, after) !== "method" && (old.get(name) ?? "null") !== (now.get(name) ?? "null"),
  );
}

/** `record` stands for all of a record's fields but its pictures. */
function isWatched(name: string, role: MetadataRole | undefined, watched: readonly string[]): boolean {
  return watched.includes(name) || (role === "value" && watched.includes(keyOf(name)));
}

/**
 * The fields that make `after` a new version. An empty `watched` means all but an article's media. Another `url` always
 * counts, and a built-in field that the older values lack never does, since an upgrade of scrapai added it.
 */
export function changedFields(
  before: ItemValues,
  after: ItemValues,
  watched: readonly string[] | "all" = [],
): string[] {
  const differing = differingFields(before, after);
  return differing.filter((name) => {
    const role = roleOf(name, after);
    if (role !== undefined && !Object.hasOwn(before.metadata, keyOf(name))) return false;
    if (watched !== "all" && watched.length > 0) return name === "url" || isWatched(name, role, watched);
    if (role === "derived") return !differing.includes("content");
    return role !== "media" || watched === "all";
  });
}

export function differsOnlyInMedia(before: ItemValues, after: ItemValues): boolean {
  const differing = differingFields(before, after);
  const isKnownMedia = (name: string) => roleOf(name, after) === "media" && Object.hasOwn(before.metadata, keyOf(name));
  return differing.length > 0 && differing.every(isKnownMedia);
}
