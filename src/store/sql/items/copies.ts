// Finds the item that a page is another address of, inside the caller's transaction.
import { and, desc, isNotNull } from "drizzle-orm";
import type { ItemValues } from "../../../core/item.ts";
import { isSameArticle } from "../../same-article.ts";
import type { Connection } from "../connection.ts";
import { limitOf, value } from "../placeholders.ts";

/** Some sites name one page as the canonical of all their pages, so the items to compare must be limited. */
const MAX_COMPARED = 10;

interface PageAddresses {
  key: string;
  /** The page's canonical URL, if that is another on its site. */
  canonicalKey: string | undefined;
  /** The item that an earlier fetch of this URL gave or joined. */
  earlierItemId: number | null;
  /** The keys of the URLs that redirected here. */
  viaKeys: string[];
}

interface SameArticle {
  id: number;
  url: string;
  /** Whether the new page is the better address of the two: the canonical one, or the one that the item has moved to. */
  takesOver: boolean;
}

export function copyFinder({ db, dialect, tables: { items } }: Connection, spiderId: number) {
  const columns = {
    id: items.id,
    key: items.key,
    canonicalKey: items.canonicalKey,
    url: items.url,
    title: items.title,
    content: items.content,
  };
  const having = (column: typeof items.key | typeof items.canonicalKey) =>
    db
      .select(columns)
      .from(items)
      .where(and(dialect.within(items.spiderId, spiderId), isNotNull(column), dialect.keyIs(column, value("key"))))
      .orderBy(desc(items.id))
      .limit(limitOf(MAX_COMPARED))
      .prepare();
  const byKey = having(items.key);
  const byCanonical = having(items.canonicalKey);

  /** The item at the page's canonical URL, and the others that name the same one. */
  async function possibleOriginals({ canonicalKey: key }: PageAddresses) {
    if (key === undefined) return [];
    return [...(await byKey.execute({ key })), ...(await byCanonical.execute({ key }))];
  }

  /** The items that name this page as their canonical URL, and those whose URLs redirected here. */
  async function possibleForerunners({ key, viaKeys }: PageAddresses) {
    const found = await byCanonical.execute({ key });
    for (const viaKey of viaKeys) found.push(...(await byKey.execute({ key: viaKey })));
    return found;
  }

  return async (item: ItemValues, addresses: PageAddresses): Promise<SameArticle | undefined> => {
    const originals = await possibleOriginals(addresses);
    const forerunners = await possibleForerunners(addresses);
    if (originals.length + forerunners.length === 0) return undefined;
    const hasOwnItem = (await byKey.execute({ key: addresses.key })).length > 0;
    if (hasOwnItem) return undefined;
    // A page that was a copy stays one even if its text differs, since it may show a correction before its original does.
    const original = originals.find((other) => other.id === addresses.earlierItemId || isSameArticle(item, other));
    if (original) return { ...original, takesOver: false };
    const forerunner = forerunners.find((other) => isSameArticle(item, other));
    return forerunner && { ...forerunner, takesOver: true };
  };
}
