// Copies Python ScrapAI's spiders, queue and items into one of our stores. It can be run again after a break.
import { ScrapaiError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { urlKey, webUrl } from "../../core/urls.ts";
import type { ForeignDatabase, PythonRow } from "../foreign-database.ts";
import { packSnapshot } from "../snapshot.ts";
import type { ImportedItem, Store, StoredSpider } from "../store.ts";
import { isOn, textOf, timeOf } from "./cells.ts";
import { definitionOf, itemOf, projectNameOf, queueEntryOf } from "./rows.ts";

export interface CopyCount {
  copied: number;
  /** These were here already, and stay as they are. */
  present: number;
}

export type TransferReport = Record<"spiders" | "items" | "queue", CopyCount>;

interface PythonTransfer {
  source: ForeignDatabase;
  store: Store;
  skipItems: boolean;
  /** The spider's `IGNORE_QUERY_PARAMS`, so that its items get the keys that a crawl would give them. */
  ignoredParametersOf(spider: StoredSpider): readonly string[];
  signal: AbortSignal;
  log: Log;
}

interface CopiedSpider {
  spider: StoredSpider;
  isNew: boolean;
  ignoredParameters: readonly string[];
}

/** By their ids in Python's database. */
type CopiedSpiders = Map<PythonRow["id"], CopiedSpider>;

const BATCH_ITEMS = 500;

function countOf(total: number, copied: number): CopyCount {
  return { copied, present: total - copied };
}

/** Older releases of Python ScrapAI lack some tables, which then count as empty. */
async function rowsOf(source: ForeignDatabase, table: string): Promise<PythonRow[]> {
  if (!source.tables.includes(table)) return [];
  const rows: PythonRow[] = [];
  for await (const row of source.rows(table)) rows.push(row);
  return rows;
}

function addTo<Key, Value>(groups: Map<Key, Value[]>, key: Key, value: Value): void {
  const group = groups.get(key) ?? [];
  group.push(value);
  groups.set(key, group);
}

async function rowsBySpider(source: ForeignDatabase, table: string): Promise<Map<number, PythonRow[]>> {
  const groups = new Map<number, PythonRow[]>();
  for (const row of await rowsOf(source, table)) addTo(groups, Number(row.spider_id), row);
  return groups;
}

async function copySpider(row: PythonRow, definition: Record<string, unknown>, { store, log }: PythonTransfer) {
  const name = String(row.name);
  const project = projectNameOf(row.project);
  const present = await store.findSpider(project, name);
  if (present) {
    if (JSON.stringify(present.definition) !== JSON.stringify(definition))
      log("warning", `project "${project}" has another spider "${name}" already. That one stays, and gets the items.`);
    return { spider: present, isNew: false };
  }
  const { spider } = await store.saveSpider(project, name, definition, null);
  await store.describeSpider(spider, {
    active: isOn(row.active),
    createdAt: timeOf(row.created_at) ?? spider.createdAt,
    updatedAt: timeOf(row.updated_at) ?? spider.updatedAt,
  });
  return { spider, isNew: true };
}

async function copySpiders(transfer: PythonTransfer): Promise<CopiedSpiders> {
  const rules = await rowsBySpider(transfer.source, "spider_rules");
  const settings = await rowsBySpider(transfer.source, "spider_settings");
  const copies: CopiedSpiders = new Map();
  for (const row of await rowsOf(transfer.source, "spiders")) {
    const id = Number(row.id);
    const definition = definitionOf(row, rules.get(id) ?? [], settings.get(id) ?? []);
    const { spider, isNew } = await copySpider(row, definition, transfer);
    copies.set(row.id, { spider, isNew, ignoredParameters: transfer.ignoredParametersOf(spider) });
  }
  return copies;
}

async function copyQueue({ source, store }: PythonTransfer): Promise<CopyCount> {
  const now = new Date().toISOString();
  const rows = await rowsOf(source, "crawl_queue");
  const results = await store.queue.add(rows.map((row) => queueEntryOf(row, now)));
  return countOf(results.length, results.filter(({ added }) => added).length);
}

function importedItem(row: PythonRow, { ignoredParameters }: CopiedSpider, now: string): ImportedItem {
  const scrapedAt = timeOf(row.scraped_at) ?? now;
  const item = itemOf(row, scrapedAt);
  const html = textOf(row.html);
  const snapshot = html
    ? packSnapshot({ url: item.url, body: Buffer.from(html), charset: "utf-8", renderedHtml: undefined, pinned: true })
    : undefined;
  return { key: urlKey(webUrl(item.url)?.href ?? item.url, ignoredParameters), item, scrapedAt, snapshot };
}

async function copyItems(spiders: CopiedSpiders, { source, store, signal, log }: PythonTransfer): Promise<CopyCount> {
  const now = new Date().toISOString();
  const waiting = new Map<StoredSpider, ImportedItem[]>();
  let read = 0;
  let copied = 0;
  let orphans = 0;
  async function storeWaiting() {
    if (signal.aborted)
      throw new ScrapaiError("interrupted", "the transfer was interrupted. Run it again to finish it.");
    for (const [spider, batch] of waiting) copied += await store.importItems(spider, batch);
    waiting.clear();
  }
  for await (const row of source.rows("scraped_items")) {
    const owner = spiders.get(row.spider_id);
    if (!owner) {
      orphans++;
      continue;
    }
    addTo(waiting, owner.spider, importedItem(row, owner, now));
    if (++read % BATCH_ITEMS === 0) await storeWaiting();
  }
  await storeWaiting();
  if (orphans > 0) log("warning", `Items that belong to no spider were left out: ${orphans}.`);
  return countOf(read, copied);
}

export async function copyPythonDatabase(transfer: PythonTransfer): Promise<TransferReport> {
  const spiders = await copySpiders(transfer);
  const queue = await copyQueue(transfer);
  const wantsItems = !transfer.skipItems && transfer.source.tables.includes("scraped_items");
  const items = wantsItems ? await copyItems(spiders, transfer) : countOf(0, 0);
  const newSpiders = [...spiders.values()].filter(({ isNew }) => isNew);
  return { spiders: countOf(spiders.size, newSpiders.length), items, queue };
}
