// The rows of Python ScrapAI's tables, as our definitions, items and queue entries.
import type { Json, JsonObject } from "../../core/article.ts";
import type { ItemValues } from "../../core/item.ts";
import type { PythonRow } from "../foreign-database.ts";
import { type NewQueueEntry, QUEUE_STATUSES } from "../site-queue.ts";
import { isOn, structured, textOf, timeOf } from "./cells.ts";

/** What Python ScrapAI takes for a row that gives none. */
const PYTHON_DEFAULTS = { project: "default", priority: 5 };

export const projectNameOf = (cell: PythonRow[string]) => textOf(cell) || PYTHON_DEFAULTS.project;

function withoutNulls(fields: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}

function settingValue({ value, type }: PythonRow): Json {
  // The `type` column is "string" by default, whatever the value, so only Python's own "str" is believed.
  const parsed = structured(value);
  const isListOrDict = typeof parsed === "object" && parsed !== null;
  return type === "str" && !isListOrDict ? textOf(value) : parsed;
}

function ruleOf(row: PythonRow): JsonObject {
  return withoutNulls({
    allow: structured(row.allow_patterns),
    deny: structured(row.deny_patterns),
    restrict_css: structured(row.restrict_css),
    restrict_xpaths: structured(row.restrict_xpaths),
    tags: structured(row.tags),
    callback: textOf(row.callback) || null,
    follow: isOn(row.follow),
    priority: row.priority ?? null,
  });
}

export function definitionOf(spider: PythonRow, rules: PythonRow[], settings: PythonRow[]): JsonObject {
  return withoutNulls({
    name: textOf(spider.name),
    source_url: textOf(spider.source_url) || null,
    allowed_domains: structured(spider.allowed_domains),
    start_urls: structured(spider.start_urls),
    rules: rules.map(ruleOf),
    callbacks: structured(spider.callbacks_config),
    settings: Object.fromEntries(settings.map((setting) => [setting.key, settingValue(setting)])),
  });
}

function metadataOf(row: PythonRow): JsonObject {
  const stored = structured(row.metadata_json);
  const isObject = typeof stored === "object" && stored !== null && !Array.isArray(stored);
  return isObject ? stored : withoutNulls({ metadata_json: stored });
}

export function itemOf(row: PythonRow, scrapedAt: string): ItemValues {
  const metadata = metadataOf(row);
  const date = timeOf(row.published_date);
  if (date === null && row.published_date) metadata.published_date_text = row.published_date;
  return {
    url: String(row.url),
    title: textOf(row.title),
    content: textOf(row.content),
    author: textOf(row.author),
    published_date: date?.replace(".000Z", "Z") ?? null,
    source: textOf(row.source) ?? (metadata._callback === undefined ? "unknown" : "custom"),
    extracted_at: timeOf(row.extracted_at) ?? scrapedAt,
    metadata,
  };
}

export function queueEntryOf(row: PythonRow, now: string): NewQueueEntry {
  return {
    project_name: projectNameOf(row.project_name),
    website_url: String(row.website_url),
    custom_instruction: textOf(row.custom_instruction),
    status: QUEUE_STATUSES.find((status) => status === row.status) ?? "pending",
    priority: Number(row.priority ?? PYTHON_DEFAULTS.priority),
    processing_by: textOf(row.processing_by),
    locked_at: timeOf(row.locked_at),
    error_message: textOf(row.error_message),
    retry_count: Number(row.retry_count ?? 0),
    created_at: timeOf(row.created_at) ?? now,
    updated_at: timeOf(row.updated_at) ?? now,
    completed_at: timeOf(row.completed_at),
  };
}
