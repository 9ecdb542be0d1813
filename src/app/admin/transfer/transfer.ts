import { ConfigError, describeProblem } from "../../../core/errors.ts";
import type { Log } from "../../../core/log.ts";
import { urlKey, webUrl } from "../../../core/urls.ts";
import { buildSpider } from "../../../spider/spider.ts";
import { type ForeignDatabase, openForeignDatabase, type PythonRow } from "../../../store/foreign-database.ts";
import { packSnapshot } from "../../../store/snapshot.ts";
import type { ImportedItem, Store, StoredSpider } from "../../../store/store.ts";
import { parseDatabaseUrl } from "../../runtime/database-address.ts";
import { DEFAULT_PROJECT, type InProject, inOwnWorkspace } from "../../runtime/workspace.ts";
import { definitionOf, isOn, itemOf, queueEntryOf, textOf, timeOf } from "./python-rows.ts";

/** `present` were here already, and stay as they are. */
type Moved = { copied: number; present: number };

export interface TransferReport {
  spiders: Moved;
  items: Moved;
  queue: Moved;
}

interface Target {
  spider: StoredSpider;
  ignoredParameters: readonly string[];
}

const BATCH_ITEMS = 500;

/** A spider that cannot run here is still copied, so that its items have a home and it can be corrected. */
function ignoredParametersOf({ definition, name }: StoredSpider, log: Log): readonly string[] {
  try {
    const { settings, warnings } = buildSpider(definition, { file: `spider "${name}"` });
    for (const warning of warnings) log("warning", describeProblem(warning));
    return settings.IGNORE_QUERY_PARAMS;
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    for (const problem of error.problems)
      log("warning", `${describeProblem(problem)} It was copied, but will not crawl until that is corrected.`);
    return [];
  }
}

/** A table that an older release lacked has none. */
async function rowsOf(source: ForeignDatabase, table: string): Promise<PythonRow[]> {
  const rows: PythonRow[] = [];
  if (source.tables.includes(table)) for await (const row of source.rows(table)) rows.push(row);
  return rows;
}

async function bySpider(source: ForeignDatabase, table: string): Promise<Map<number, PythonRow[]>> {
  const groups = new Map<number, PythonRow[]>();
  for (const row of await rowsOf(source, table))
    groups.set(Number(row.spider_id), [...(groups.get(Number(row.spider_id)) ?? []), row]);
  return groups;
}

async function copySpiders(
  source: ForeignDatabase,
  store: Store,
  moved: Moved,
  log: Log,
): Promise<Map<unknown, Target>> {
  const targets = new Map<unknown, Target>();
  const [rules, settings] = [await bySpider(source, "spider_rules"), await bySpider(source, "spider_settings")];
  for (const row of await rowsOf(source, "spiders")) {
    const [id, name, project] = [Number(row.id), String(row.name), textOf(row.project) || DEFAULT_PROJECT];
    const definition = definitionOf(row, rules.get(id) ?? [], settings.get(id) ?? []);
    const present = await store.findSpider(project, name);
    const spider = present ?? (await store.saveSpider(project, name, definition, null)).spider;
    if (!present)
      await store.describeSpider(spider, {
        active: isOn(row.active),
        createdAt: timeOf(row.created_at) ?? spider.createdAt,
        updatedAt: timeOf(row.updated_at) ?? spider.updatedAt,
      });
    else if (JSON.stringify(present.definition) !== JSON.stringify(definition))
      log("warning", `project "${project}" has another spider "${name}" already. That one stays, and gets the items.`);
    moved[present ? "present" : "copied"]++;
    targets.set(row.id, { spider, ignoredParameters: ignoredParametersOf(spider, log) });
  }
  return targets;
}

function importedItem(row: PythonRow, { ignoredParameters }: Target, now: string): ImportedItem {
  const scrapedAt = timeOf(row.scraped_at) ?? now;
  const item = itemOf(row, scrapedAt);
  const html = textOf(row.html);
  const snapshot = html
    ? packSnapshot({
        url: item.url,
        body: Buffer.from(html),
        charset: "utf-8",
        renderedHtml: undefined,
        pinned: true,
      })
    : undefined;
  return { key: urlKey(webUrl(item.url)?.href ?? item.url, ignoredParameters), item, scrapedAt, snapshot };
}

async function copyItems(
  source: ForeignDatabase,
  store: Store,
  targets: Map<unknown, Target>,
  moved: Moved,
  log: Log,
): Promise<void> {
  const now = new Date().toISOString();
  const batches = new Map<StoredSpider, ImportedItem[]>();
  let [read, orphans] = [0, 0];
  const flush = async () => {
    for (const [spider, batch] of batches) {
      const copied = await store.importItems(spider, batch);
      moved.copied += copied;
      moved.present += batch.length - copied;
    }
    batches.clear();
  };
  for await (const row of source.rows("scraped_items")) {
    const target = targets.get(row.spider_id);
    if (!target) {
      orphans++;
      continue;
    }
    const batch = batches.get(target.spider) ?? [];
    batch.push(importedItem(row, target, now));
    batches.set(target.spider, batch);
    if (++read % BATCH_ITEMS === 0) await flush();
  }
  await flush();
  if (orphans > 0) log("warning", `Items that belong to no spider were left out: ${orphans}.`);
}

/** It can be run again after a break. */
async function copyPythons(
  source: ForeignDatabase,
  store: Store,
  skipItems: boolean | undefined,
  log: Log,
): Promise<TransferReport> {
  const [spiders, items] = [
    { copied: 0, present: 0 },
    { copied: 0, present: 0 },
  ];
  const targets = await copySpiders(source, store, spiders, log);
  const now = new Date().toISOString();
  const entries = await store.queue.add((await rowsOf(source, "crawl_queue")).map((row) => queueEntryOf(row, now)));
  const copied = entries.filter(({ added }) => added).length;
  if (!skipItems && source.tables.includes("scraped_items")) await copyItems(source, store, targets, items, log);
  return { spiders, items, queue: { copied, present: entries.length - copied } };
}

/** Copies Python ScrapAI's database, or another of ours, into this one. */
export async function transfer(
  url: string,
  options: InProject & { skipItems?: boolean },
  log: Log,
): Promise<TransferReport> {
  const address = url.includes("://")
    ? parseDatabaseUrl(url, options.runtime.root, "URL")
    : { path: options.runtime.path(url) };
  const source = await openForeignDatabase(address);
  try {
    if (source.tables.includes("spider_rules"))
      return await inOwnWorkspace(options, ({ store }) => copyPythons(source, store, options.skipItems, log));
    if (!source.tables.includes("spider_versions"))
      throw new ConfigError({
        file: source.location,
        problem: "neither scrapai nor Python ScrapAI wrote this database",
        fix: "Name the one that holds your spiders.",
      });
  } finally {
    await source.close();
  }
  const rows = await inOwnWorkspace(options, ({ store }) => store.copyFrom(address, options));
  const moved = (table: string) => ({ copied: rows[table] ?? 0, present: 0 });
  return { spiders: moved("spiders"), items: moved("items"), queue: moved("crawl_queue") };
}
