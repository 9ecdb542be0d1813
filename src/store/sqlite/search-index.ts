// Adds new items to the full-text index in bulk. Indexing each as it is stored would write a segment for each.
import type Database from "better-sqlite3";

/** A search first indexes whatever is left over, so this many cost it a moment. */
const BATCH_ITEMS = 1000;

export function searchIndex(sqlite: Database.Database) {
  const behind = sqlite.prepare("select coalesce((select max(id) from items), 0) - last_id from _search_mark").pluck();
  const isBehindBy = (items: number) => Number(behind.get()) >= items;
  return {
    isBehind: () => isBehindBy(1),
    /** Inside a transaction. */
    catchUp(leastItems = BATCH_ITEMS): void {
      if (!isBehindBy(leastItems)) return;
      sqlite.exec(`
        insert into items_search (rowid, spider_id, title, content, fields)
          select id, spider_id, title, content, fields from items_searchable where id > (select last_id from _search_mark);
        update _search_mark set last_id = (select max(id) from items)`);
    },
  };
}
