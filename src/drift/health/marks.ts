// What a healthy item of a spider has. Drift is the loss of these marks.
import type { JsonObject } from "../../core/article.ts";
import { SOURCES } from "../../core/extractor-names.ts";
import { callbackOf, fieldsOf, type ItemValues, isBlank } from "../../core/item.ts";
import { hasSelectors } from "../../spider/checks.ts";
import type { Directives } from "../../spider/directives.ts";
import type { Spider } from "../../spider/spider.ts";

/** `field:NAME` is filled, `selector:NAME` came from its selector, `source:NAME` won. */
export type Mark = `${"field" | "selector" | "source"}:${string}`;

const ARTICLE_FIELDS = ["title", "content", "author", "published_date"];

export const storedName = (field: string) => (field === "date" ? "published_date" : field);

function namesIn(fields: Directives): string[] {
  return Object.entries(fields).flatMap(([name, directive]) =>
    directive.kind === "ajax" && directive.replyType === "json_object" ? Object.keys(directive.fields) : name,
  );
}

/** Those that a listing's row hands on. */
export function rowFields({ callbacks }: Spider): string[] {
  return Object.values(callbacks).flatMap(({ extract, iterate }) =>
    iterate ? [...Object.keys(extract), ...Object.keys(iterate.url_context)] : [],
  );
}

/** The item's values for the fields that the spider asks for today. */
export function watchedFields(item: ItemValues, spider: Spider): JsonObject {
  const { callbacks, settings } = spider;
  const callback = callbackOf(item);
  const own =
    callback === undefined
      ? [...ARTICLE_FIELDS, ...Object.keys({ ...settings.CUSTOM_SELECTORS, ...settings.FIELDS }).map(storedName)]
      : namesIn(callbacks[callback]?.extract ?? {});
  const isKept = (name: string) =>
    callback !== undefined || (spider.projectFields?.some((field) => field.name === name) ?? true);
  const names = new Set([...own.filter(isKept), ...rowFields(spider)]);
  return Object.fromEntries(Object.entries(fieldsOf(item)).filter(([name]) => names.has(name)));
}

function leadingSource({ settings }: Spider): string | undefined {
  const name = settings.EXTRACTOR_ORDER.find(
    (candidate) => candidate !== "playwright" && (candidate !== "custom" || hasSelectors(settings)),
  );
  return name && SOURCES[name];
}

export function marksOf(item: ItemValues, spider: Spider): Set<Mark> {
  const filled = Object.entries(watchedFields(item, spider)).filter(([, value]) => !isBlank(value));
  const marks = new Set(filled.map(([name]): Mark => `field:${name}`));
  if (callbackOf(item) !== undefined) return marks;
  if (item.source === leadingSource(spider)) marks.add(`source:${item.source}`);
  // An article that is cut down to its project's fields has no provenance.
  if (spider.projectFields) return marks;
  const selected = Object.keys({ ...spider.settings.CUSTOM_SELECTORS, ...spider.settings.FIELDS }).map(storedName);
  for (const [name, origin] of Object.entries(item.metadata.provenance ?? {}))
    if (origin === "selector" && selected.includes(name)) marks.add(`selector:${name}`);
  return marks;
}

/** Items are compared only with others of their callback. */
export const kindOf = (item: ItemValues) => callbackOf(item) ?? "";
