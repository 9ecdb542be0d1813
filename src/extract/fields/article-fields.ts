// What a spider adds to an article after the chain, and what its project takes away.
import type { Article, Json, JsonObject } from "../../core/article.ts";
import { articleValues, type ItemValues } from "../../core/item.ts";
import type { Page } from "../../html/page.ts";
import { fieldsMakeItem } from "../../spider/checks.ts";
import type { ProjectField } from "../../spider/project.ts";
import type { Spider } from "../../spider/spider.ts";
import type { CallbackInput } from "./callback.ts";
import { isUnmatched, rawValue } from "./evaluate.ts";
import { blankItem, withFields } from "./item.ts";
import { process } from "./processors.ts";

const CORE_FIELDS = ["title", "content", "author", "published_date"] as const;

function extractorValue(article: Article | null, name: string, page: Page): Json {
  const values: Record<string, Json | undefined> = { ...article?.metadata, ...article, html: page.html };
  return Object.hasOwn(values, name) ? (values[name] ?? null) : null;
}

function withoutFields(item: ItemValues, names: readonly string[]): ItemValues {
  const nulls = (fields: readonly string[]) => Object.fromEntries(fields.map((name) => [name, null]));
  return {
    ...item,
    ...nulls(CORE_FIELDS.filter((name) => names.includes(name))),
    metadata: { ...item.metadata, ...nulls(names.filter((name) => Object.hasOwn(item.metadata, name))) },
  };
}

function cutDown(item: ItemValues, fields: readonly ProjectField[], row: JsonObject): ItemValues {
  const names = [...fields.map(({ name }) => name), ...Object.keys(row)];
  const kept = names.filter((name) => name !== "url" && !CORE_FIELDS.some((core) => core === name));
  return {
    ...item,
    ...Object.fromEntries(CORE_FIELDS.filter((name) => !names.includes(name)).map((name) => [name, null])),
    metadata: Object.fromEntries(
      kept.map((name) => [name, Object.hasOwn(item.metadata, name) ? (item.metadata[name] ?? null) : null]),
    ),
  };
}

/** Nothing if the chain gave no article, unless `FIELDS` alone make the item and one of them matched. */
export function articleItem(
  article: Article | null,
  { page, url, row = {} }: CallbackInput,
  { settings, projectFields }: Spider,
): ItemValues | undefined {
  if (!article && !fieldsMakeItem(settings)) return undefined;
  const listed = Object.entries(settings.FIELDS).filter(
    ([name]) => projectFields?.some((field) => field.name === name) ?? true,
  );
  const values = listed.map(([name, directive]) => {
    const raw =
      directive.from === undefined
        ? rawValue(page, page.document, directive)
        : extractorValue(article, directive.from, page);
    return { name, raw, value: process(raw, directive.processors) };
  });
  if (!article && values.every(({ raw }) => isUnmatched(raw))) return undefined;
  // The page's own values win over the row's, which fill what the page lacks.
  const unknown = Object.entries(row).filter(
    ([name]) =>
      name !== "url" && (CORE_FIELDS.every((core) => core !== name) || extractorValue(article, name, page) === null),
  );
  const started = withFields(article ? articleValues(article, url) : blankItem(url), Object.fromEntries(unknown), page);
  const cleared = listed.filter(([, { clears }]) => clears).map(([name]) => name);
  const item = withFields(
    withoutFields(started, cleared),
    Object.fromEntries(values.map(({ name, value }) => [name, value])),
    page,
  );
  if (article) {
    const selected = CORE_FIELDS.filter(
      (name) => name !== "content" && (item[name] !== article[name] || cleared.includes(name)),
    );
    item.metadata.provenance = {
      ...article.metadata.provenance,
      ...Object.fromEntries(selected.map((name) => [name, item[name] === null ? null : "selector"])),
    };
  }
  return projectFields ? cutDown(item, projectFields, row) : item;
}
