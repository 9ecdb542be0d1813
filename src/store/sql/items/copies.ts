// Finds the item that a page is another address of, inside the caller's transaction.
import { and, desc, isNotNull, type SQLWrapper, sql } from "drizzle-orm";
import type { ItemValues } from "../../../core/item.ts";
import { isSameArticle } from "../../same-article.ts";
import type { Lookup } from "../lookup.ts";
import { limitOf, value } from "../placeholders.ts";
import type { BufferedConnection } from "../write-buffer.ts";

/** Some sites name one page as the canonical of all their pages, so the items to compare must be limited. */
const MAX_COMPARED = 10;

export interface PageAddresses {
  key: string;
  /** The page's canonical URL, if that is another on its site. */
  canonicalKey: string | undefined;
  /** The item that an earlier fetch of this URL gave or joined. */
  earlierItemId: number | null;
  /** The keys of the URLs that redirected here. */
  viaKeys: string[];
}

export interface SameArticle {
  id: number;
  url: string;
  /** Whether the new page is the better address of the two: the canonical one, or the one that the item has moved to. */
  takesOver: boolean;
}

/** `stored` has a value for each key that has an item. */
export function copyFinder(
  { db, dialect, buffer, tables: { items } }: BufferedConnection,
  spiderId: number,
  stored: Lookup<string, object>,
) {
  const columns = {
    id: items.id,
    key: items.key,
    canonicalKey: items.canonicalKey,
    url: items.url,
    title: items.title,
    content: items.content,
  };
  type KeyColumn = typeof items.key | typeof items.canonicalKey;
  const has = (column: KeyColumn, key: SQLWrapper) =>
    and(dialect.within(items.spiderId, spiderId), isNotNull(column), dialect.keyIs(column, key));

  const askedKey = sql<string>`value`;
  const firstNaming = db.select({ one: sql`1` }).from(items).where(has(items.canonicalKey, askedKey)).limit(limitOf(1));
  const findNamed = db
    .select({ key: askedKey })
    .from(dialect.tableOf(value("keys")))
    .where(sql`(${firstNaming}) is not null`)
    .prepare();
  /** True for a key that an item names as its canonical URL. */
  const named = buffer.lookup([items], async (keys: string[]) => {
    const found = await findNamed.execute({ keys: dialect.list(keys) });
    return found.map(({ key }) => [key, true] as const);
  });

  /** Few keys have such items, and `known` tells which without a statement. */
  function having(column: KeyColumn, known: Lookup<string, unknown>) {
    const find = db
      .select(columns)
      .from(items)
      .where(has(column, value("key")))
      .orderBy(desc(items.id))
      .limit(limitOf(MAX_COMPARED))
      .prepare();
    return async (key: string) => {
      if (!(await known.get(key))) return [];
      await buffer.flush([items]);
      return find.execute({ key });
    };
  }
  const byKey = having(items.key, stored);
  const byCanonical = having(items.canonicalKey, named);

  /** The item at the page's canonical URL, and the others that name the same one. */
  async function possibleOriginals({ canonicalKey: key }: PageAddresses) {
    if (key === undefined) return [];
    return [...(await byKey(key)), ...(await byCanonical(key))];
  }

  /** The items that name this page as their canonical URL, and those whose URLs redirected here. */
  async function possibleForerunners({ key, viaKeys }: PageAddresses) {
    const found = await byCanonical(key);
    for (const viaKey of viaKeys) found.push(...(await byKey(viaKey)));
    return found;
  }

  async function find(item: ItemValues, addresses: PageAddresses): Promise<SameArticle | undefined> {
    const hasOwnItem = (await stored.get(addresses.key)) !== undefined;
    if (hasOwnItem) return undefined;
    const originals = await possibleOriginals(addresses);
    // A page that was a copy stays one even if its text differs, since it may show a correction before its original does.
    const original = originals.find((other) => other.id === addresses.earlierItemId || isSameArticle(item, other));
    if (original) return { ...original, takesOver: false };
    const forerunner = (await possibleForerunners(addresses)).find((other) => isSameArticle(item, other));
    return forerunner && { ...forerunner, takesOver: true };
  }

  return {
    find,
    readAhead: (keys: readonly string[]) => named.getAll(keys),
    /** Call it for each new item that has a canonical key. */
    noteNamed: (canonicalKey: string) => named.set(canonicalKey, true),
  };
}
