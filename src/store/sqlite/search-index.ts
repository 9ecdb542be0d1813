// Fills the full-text index, in bulk: indexing each item as it is stored would write a segment for each.
// Items up to `_search_mark` are in it. Triggers list in `_search_stale` those of them that have since changed or gone,
// and do no more, so that any SQLite client can still change an item.
import type Database from "better-sqlite3";
import { plainSpelling } from "../search-words.ts";

/** Items are indexed once this many are waiting. A search first indexes the rest, which takes it only a moment. */
const BATCH_ITEMS = 1000;
const MERGED_PAGES = 64;

/** The same as in the migration. `plainSpelling` has dealt with all that is not ASCII. */
export const TOKENIZER = "porter ascii";

const indexing = (table: string, condition: string) => `
  insert into ${table} (rowid, spider_id, title, content, fields)
  select id, spider_id, plain_spelling(title), plain_spelling(content), plain_spelling(fields)
  from items_searchable where ${condition}`;

/** The methods that write run inside a transaction, and do one batch. They say whether there was anything to do. */
export function searchIndex(sqlite: Database.Database) {
  sqlite.function("plain_spelling", { deterministic: true }, (text) =>
    typeof text === "string" ? plainSpelling(text) : null,
  );
  const number = (text: string) => Number(sqlite.prepare(text).pluck().get());
  const behind = sqlite
    .prepare(`select max(0, coalesce((select max(id) from items), 0) - last_id) + (select count(*) from _search_stale)
      from _search_mark`)
    .pluck();

  function replaceStale(): boolean {
    const last = number(`select max(id) from (select id from _search_stale order by id limit ${BATCH_ITEMS})`);
    if (last === 0) return false;
    const stale = `(select id from _search_stale where id <= ${last})`;
    sqlite.exec(`
      delete from items_search where rowid in ${stale};
      ${indexing("items_search", `id in ${stale}`)};
      delete from _search_stale where id <= ${last}`);
    return true;
  }

  function addNew(): boolean {
    const isNew = "id > (select last_id from _search_mark)";
    const last = number(`select max(id) from (select id from items where ${isNew} order by id limit ${BATCH_ITEMS})`);
    if (last === 0) return false;
    sqlite.exec(`
      ${indexing("items_search", `${isNew} and id <= ${last}`)};
      update _search_mark set last_id = ${last}`);
    return true;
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
