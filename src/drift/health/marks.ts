// A mark is something that a spider's items have while it works, such as a filled field. Drift is the loss of marks.
import type { JsonObject } from "../../core/article.ts";
import { ARTICLE_CALLBACK, sourceOf } from "../../core/extractor-names.ts";
import { callbackOf, fieldsOf, type ItemValues, isBlank } from "../../core/item.ts";
import { hasSelectors } from "../../spider/checks.ts";
import type { Directives } from "../../spider/directives.ts";
import type { Spider } from "../../spider/spider.ts";
import { isRecord } from "../../spider/values.ts";

type MarkType = "field" | "selector" | "source" | "record";

/**
 * - `field:NAME`: the field is filled.
 * - `selector:NAME`: the field's value came from its selector, not from a fallback.
 * - `record:price`: the article has a record with a price.
 * - `source:NAME`: the item came from the spider's first extractor, which has that name.
 */
export type ItemMark = `${MarkType}:${string}`;

export function partsOf(mark: ItemMark): { type: MarkType; name: string } {
  const colon = mark.indexOf(":");
  return { type: mark.slice(0, colon) as MarkType, name: mark.slice(colon + 1) };
}

export const isFieldMark = (mark: ItemMark) => partsOf(mark).type === "field";

/** The kind of the items that no callback of the spider's own made. */
export const ARTICLE_KIND = "";

/** An item's kind is its callback's name. Items are compared only with others of their kind. */
export const kindOf = (item: ItemValues) => callbackOf(item) ?? ARTICLE_KIND;

export const givesRows = (callback: string | null, { callbacks }: Spider) =>
  callbacks[callback ?? ""]?.rows !== undefined;

export function hasOnlyRows({ callbacks, rules }: Spider): boolean {
  const all = Object.values(callbacks);
  return (
    all.length > 0 && all.every(({ rows }) => rows) && rules.every(({ callback }) => callback !== ARTICLE_CALLBACK)
  );
}

const ARTICLE_FIELDS = ["title", "content", "author", "published_date"];

/** `CUSTOM_SELECTORS` says "date" for what an item calls "published_date". */
export const storedName = (field: string) => (field === "date" ? "published_date" : field);

/** The fields of an article for which the spider has a selector. */
function fieldsWithSelectors({ settings }: Spider): string[] {
  return Object.keys({ ...settings.CUSTOM_SELECTORS, ...settings.FIELDS }).map(storedName);
}

/** A directive that reads a JSON object gives that object's fields in place of its own name. */
function fieldsGivenBy(directives: Directives): string[] {
  return Object.entries(directives).flatMap(([name, directive]) =>
    directive.kind === "ajax" && directive.replyType === "json_object" ? Object.keys(directive.fields) : name,
  );
}

/** The fields that a listing's row hands on to the item of the page that it links to. */
export function rowFields({ callbacks }: Spider): string[] {
  return Object.values(callbacks).flatMap(({ extract, iterate }) =>
    iterate ? [...Object.keys(extract), ...Object.keys(iterate.url_context)] : [],
  );
}

function articleFields(spider: Spider): string[] {
  const isInProject = (name: string) => spider.projectFields?.some((field) => field.name === name) ?? true;
  return [...ARTICLE_FIELDS, ...fieldsWithSelectors(spider)].filter(isInProject);
}

/** The item's values for the fields that the spider asks for today. */
export function watchedFields(item: ItemValues, spider: Spider): JsonObject {
  const callback = callbackOf(item);
  const own = callback === undefined ? articleFields(spider) : fieldsGivenBy(spider.callbacks[callback]?.extract ?? {});
  const names = new Set([...own, ...rowFields(spider)]);
  return Object.fromEntries(Object.entries(fieldsOf(item)).filter(([name]) => names.has(name)));
}

/** The `source` of the first extractor that can give an article. */
function firstSource({ settings }: Spider): string | undefined {
  const canGiveArticle = (name: string) => name !== "playwright" && (name !== "custom" || hasSelectors(settings));
  const name = settings.EXTRACTOR_ORDER.find(canGiveArticle);
  return name && sourceOf(name);
}

export function marksOf(item: ItemValues, spider: Spider): Set<ItemMark> {
  const filled = Object.entries(watchedFields(item, spider)).filter(([, value]) => !isBlank(value));
  const marks = new Set(filled.map(([name]): ItemMark => `field:${name}`));
  if (callbackOf(item) !== undefined) return marks;
  if (item.source === firstSource(spider)) marks.add(`source:${item.source}`);
  const { record } = item.metadata;
  if (isRecord(record) && typeof record.price === "number") marks.add("record:price");
  // An article that is cut down to its project's fields has no provenance.
  if (spider.projectFields) return marks;
  const selected = fieldsWithSelectors(spider);
  for (const [name, origin] of Object.entries(item.metadata.provenance ?? {}))
    if (origin === "selector" && selected.includes(name)) marks.add(`selector:${name}`);
  return marks;
}
