// What a spider adds to an article after the chain, and what its project takes away. An item's values pass through, in order:
// `finishArticle` (../article.ts), `articleItem` here, the feed's fields (feed-fields.ts), and the plugins' `onItem`.
import type { Article, Json, JsonObject } from "../../core/article.ts";
import { articleValues, type ItemValues } from "../../core/item.ts";
import type { Page } from "../../html/page.ts";
import { fieldsMakeItem } from "../../spider/checks.ts";
import type { ProjectField } from "../../spider/project.ts";
import type { Spider } from "../../spider/spider.ts";
import { followContent } from "../follow-content.ts";
import { essence } from "../words.ts";
import type { CallbackInput } from "./callback.ts";
import { isUnmatched, rawValue } from "./evaluate.ts";
import { blankItem, withFields } from "./item.ts";
import { process } from "./processors.ts";

const CORE_FIELDS = ["title", "content", "author", "published_date"] as const;
const isCore = (name: string) => CORE_FIELDS.some((core) => core === name);

function extractorValue(article: Article | null, name: string, page: Page): Json {
  if (name === "html") return page.html;
  const values: Record<string, Json | undefined> = { ...article?.metadata, ...article };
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

/** Leaves the project's fields and the row's, each of them present even if it is null. */
function cutDown(item: ItemValues, fields: readonly ProjectField[], row: JsonObject): ItemValues {
  const names = [...fields.map(({ name }) => name), ...Object.keys(row)];
  const kept = names.filter((name) => name !== "url" && !isCore(name));
  return {
    ...item,
    ...Object.fromEntries(CORE_FIELDS.filter((name) => !names.includes(name)).map((name) => [name, null])),
    metadata: Object.fromEntries(
      kept.map((name) => [name, Object.hasOwn(item.metadata, name) ? (item.metadata[name] ?? null) : null]),
    ),
  };
}

/** The page's own values win over the row's, which fill what the page lacks. */
function fieldsFromRow(row: JsonObject, article: Article | null, page: Page): JsonObject {
  const pageHas = (name: string) => name === "url" || (isCore(name) && extractorValue(article, name, page) !== null);
  return Object.fromEntries(Object.entries(row).filter(([name]) => !pageHas(name)));
}

/** What a directive has replaced or cleared no longer comes from where the chain found it. */
function provenanceAfterFields(item: ItemValues, article: Article, cleared: readonly string[]): JsonObject {
  const replaced = CORE_FIELDS.filter(
    (name) => name !== "content" && (item[name] !== article[name] || cleared.includes(name)),
  );
  return {
    ...article.metadata.provenance,
    ...Object.fromEntries(replaced.map((name) => [name, item[name] === null ? null : "selector"])),
  };
}

/** The chain's Markdown stays if the spider asks for it, or if the directive reads the same words and so would only lose their formatting. */
function afterOwnContent(item: ItemValues, fromChain: ItemValues, { FIELDS }: Spider["settings"]): JsonObject {
  const directive = FIELDS.content;
  if (!directive || item.content === null || Object.hasOwn(FIELDS, "markdown")) return {};
  const givesMarkdown = directive.gives === "markdown" || directive.from === "markdown";
  if (givesMarkdown) return followContent(item, fromChain, (content) => content);
  return essence(item.content) === essence(fromChain.content ?? "") ? {} : followContent(item, fromChain);
}

/** Nothing if the chain gave no article, unless `FIELDS` alone make the item and one of them matched. */
export function articleItem(
  article: Article | null,
  { page, url, row = {} }: CallbackInput,
  { settings, projectFields }: Spider,
): ItemValues | undefined {
  if (!article && !fieldsMakeItem(settings)) return undefined;
  const isWanted = (name: string) => projectFields?.some((field) => field.name === name) ?? true;
  const directives = Object.entries(settings.FIELDS).filter(([name]) => isWanted(name));
  const values = directives.map(([name, directive]) => {
    const raw =
      directive.from === undefined
        ? rawValue(page, page.document, directive)
        : extractorValue(article, directive.from, page);
    return { name, raw, value: process(raw, directive.processors, page) };
  });
  if (!article && values.every(({ raw }) => isUnmatched(raw))) return undefined;
  const cleared = directives.filter(([, { clears }]) => clears).map(([name]) => name);
  const fromChain = article ? articleValues(article, url) : blankItem(url);
  const withRow = withFields(fromChain, fieldsFromRow(row, article, page), page);
  const fields = Object.fromEntries(values.map(({ name, value }) => [name, value]));
  const item = withFields(withoutFields(withRow, cleared), fields, page);
  if (article) item.metadata.provenance = provenanceAfterFields(item, article, cleared);
  Object.assign(item.metadata, afterOwnContent(item, fromChain, settings));
  return projectFields ? cutDown(item, projectFields, row) : item;
}
