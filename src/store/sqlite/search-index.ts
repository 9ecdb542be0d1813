// Fills the full-text index, in bulk: indexing each item as it is stored would write a segment for each.
// Items up to `_search_mark` are in it. Triggers list in `_search_stale` those of them that have since changed or gone,
// and do no more, so that any SQLite client can still change an item.
import type Database from "better-sqlite3";
import { plainSpelling } from "../search-words.ts";
import type { ConnectionOptions } from "../sql/connection.ts";

/** Items are indexed once this many are waiting. A search first indexes the rest, which takes it only a moment. */
export const BATCH_ITEMS = 1000;
/** In a server, one statement indexes about this much text, so that it holds the event loop only briefly. */
const SERVING_STEP_BYTES = 192 * 1024;
const MERGED_PAGES = 64;

/** The same as in the migration. `plainSpelling` has dealt with all that is not ASCII. */
export const TOKENIZER = "porter ascii";

const indexing = (table: string, condition: string) => `
  insert into ${table} (rowid, spider_id, title, content, fields)
  select id, spider_id, plain_spelling(title), plain_spelling(content), plain_spelling(fields)
  from items_searchable where ${condition}`;

interface SizedItem {
  id: number;
  bytes: number;
}

/** How many of the items one step takes, and the id of the last. */
function firstStepOf(items: Iterable<SizedItem>, maxBytes: number): { last: number; count: number } {
  const step = { last: 0, count: 0 };
  let bytes = 0;
  for (const item of items) {
    step.last = item.id;
    bytes += item.bytes;
    if (++step.count === BATCH_ITEMS || bytes >= maxBytes) break;
  }
  return step;
}

/** The methods that write run inside a transaction, and do one step. They give how much they did. */
export function searchIndex(sqlite: Database.Database, { isServing }: ConnectionOptions) {
  const stepBytes = isServing ? SERVING_STEP_BYTES : Number.POSITIVE_INFINITY;
  sqlite.function("plain_spelling", { deterministic: true }, (text) =>
    typeof text === "string" ? plainSpelling(text) : null,
  );
  const number = (text: string) => Number(sqlite.prepare(text).pluck().get());
  const behind = sqlite
    .prepare(`select max(0, coalesce((select max(id) from items), 0) - last_id)
      + (select count(*) from (select 1 from _search_stale limit ${BATCH_ITEMS})) from _search_mark`)
    .pluck();

  // An article's metadata is not indexed, and is seldom the longer of the two.
  const bytes = "max(coalesce(octet_length(content), 0), coalesce(octet_length(metadata), 0))";
  const staleItems = sqlite.prepare<[], SizedItem>(
    `select id, ${bytes} as bytes from _search_stale left join items using (id) order by id`,
  );
  const newItems = sqlite.prepare<[], SizedItem>(
    `select id, ${bytes} as bytes from items where id > (select last_id from _search_mark) order by id`,
  );

  function replaceStale(): number {
    const { last, count } = firstStepOf(staleItems.iterate(), stepBytes);
    if (count === 0) return 0;
    const stale = `(select id from _search_stale where id <= ${last})`;
    sqlite.exec(`
      delete from items_search where rowid in ${stale};
      ${indexing("items_search", `id in ${stale}`)};
      delete from _search_stale where id <= ${last}`);
    return count;
  }

  function addNew(): number {
    const { last, count } = firstStepOf(newItems.iterate(), stepBytes);
    if (count === 0) return 0;
    sqlite.exec(`
      ${indexing("items_search", `id > (select last_id from _search_mark) and id <= ${last}`)};
      update _search_mark set last_id = ${last}`);
    return count;
  }

  return {
    isBehind: () => Number(behind.get()) > 0,
    isBehindByBatch: () => Number(behind.get()) >= BATCH_ITEMS,
    replaceStale,
    catchUp: () => replaceStale() || addNew(),
    /** Deleted entries keep their room until their segments are merged. */
    compact(): boolean {
      const before = number("select total_changes()");
      sqlite.exec(`insert into items_search (items_search, rank) values ('merge', ${MERGED_PAGES})`);
      // The command itself counts as one change.
      return number("select total_changes()") - before > 1;
    },
    /** For a database that cannot be written: indexes some spiders' items in a temporary table, and gives its name. */
    standIn(spiderIds: readonly number[]): string {
      sqlite.exec(`
        drop table if exists temp.spider_search;
        create virtual table temp.spider_search
          using fts5(spider_id, title, content, fields, content = '', tokenize = '${TOKENIZER}');
        ${indexing("spider_search", `spider_id in (${spiderIds})`)}`);
      return "spider_search";
    },
  };
}
