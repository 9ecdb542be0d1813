// The rows of Python ScrapAI's tables, as our definitions, items and queue entries.
import type { Json, JsonObject } from "../../../core/article.ts";
import type { ItemValues } from "../../../core/item.ts";
import { isRecord } from "../../../spider/values.ts";
import type { PythonRow } from "../../../store/foreign-database.ts";
import { type NewQueueEntry, QUEUE_STATUSES } from "../../../store/site-queue.ts";
import { DEFAULT_PROJECT } from "../../runtime/workspace.ts";

type Cell = PythonRow[string];

const PYTHON_TOKEN = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\b(?:True|False|None)\b/gs;
const CONSTANTS: Record<string, string> = { True: "true", False: "false", None: "null" };

export const textOf = (cell: Cell) => (cell === null || cell === undefined ? null : String(cell));
export const isOn = (cell: Cell) => !/^(?:0|false)$/i.test(String(cell));

function jsonToken(token: string): string {
  const escaped = (found: string) => (found === '"' ? '\\"' : found === "\\'" ? "'" : found.replace(/^\\x/, "\\u00"));
  return CONSTANTS[token] ?? `"${token.slice(1, -1).replace(/\\.|"/gs, escaped)}"`;
}

/** JSON, or a list or a dict as Python prints it. Other text stays as it is. */
function structured(cell: Cell): Json {
  if (typeof cell !== "string") return cell ?? null;
  for (const read of [() => cell, () => cell.replace(PYTHON_TOKEN, jsonToken)]) {
    try {
      return JSON.parse(read());
    } catch {}
  }
  return cell;
}

/** SQLAlchemy writes `2025-01-31 10:00:00.000000`, in UTC. */
export function timeOf(cell: Cell): string | null {
  const [, day, time = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[ T]([\d:.]+))? ?(Z|[+-]\d\d(?::?\d\d)?)?$/.exec(String(cell).trim()) ?? [];
  const moment = new Date(`${day}T${time}${zone.length === 3 ? `${zone}:00` : zone}`);
  return day === undefined || Number.isNaN(moment.getTime()) ? null : moment.toISOString();
}

function withoutBlanks(fields: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
}

function settingValue({ value, type }: PythonRow): Json {
  // The `type` column is "string" by default, whatever the value, so only Python's own "str" is believed.
  const parsed = structured(value);
  return type === "str" && (typeof parsed !== "object" || parsed === null) ? textOf(value) : parsed;
}

function ruleOf(row: PythonRow): JsonObject {
  return withoutBlanks({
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
  return withoutBlanks({
    name: textOf(spider.name),
    source_url: textOf(spider.source_url) || null,
    allowed_domains: structured(spider.allowed_domains),
    start_urls: structured(spider.start_urls),
    rules: rules.map(ruleOf),
    callbacks: structured(spider.callbacks_config),
    settings: Object.fromEntries(settings.map((setting) => [setting.key, settingValue(setting)])),
  });
}

export function itemOf(row: PythonRow, scrapedAt: string): ItemValues {
  const stored = structured(row.metadata_json);
  const metadata: JsonObject = isRecord(stored) ? stored : withoutBlanks({ metadata_json: stored });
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
    project_name: textOf(row.project_name) || DEFAULT_PROJECT,
    website_url: String(row.website_url),
    custom_instruction: textOf(row.custom_instruction),
    status: QUEUE_STATUSES.find((status) => status === row.status) ?? "pending",
    priority: Number(row.priority ?? 5),
    processing_by: textOf(row.processing_by),
    locked_at: timeOf(row.locked_at),
    error_message: textOf(row.error_message),
    retry_count: Number(row.retry_count ?? 0),
    created_at: timeOf(row.created_at) ?? now,
    updated_at: timeOf(row.updated_at) ?? now,
    completed_at: timeOf(row.completed_at),
  };
}
