// Finds the item that a page is another address of, inside the caller's transaction.
import { and, desc, isNotNull } from "drizzle-orm";
import type { ItemValues } from "../../core/item.ts";
import { isSameArticle } from "../same-article.ts";
import type { Connection } from "./connection.ts";
import { limitOf, value } from "./placeholders.ts";

/** Some sites name one page as the canonical of all. */
const MAX_COMPARED = 10;

export interface Addresses {
  key: string;
  /** The page's canonical URL, if that is another on its site. */
  canonicalKey: string | undefined;
  /** The item that an earlier fetch of this URL gave or joined. */
  earlierItemId: number | null;
  /** Those of the URLs that redirected here. */
  viaKeys: string[];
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
  const [byKey, byCanonical] = [having(items.key), having(items.canonicalKey)];

  /** `takesOver` if this page is the better address of the two: the canonical one, or where the other has moved. */
  return async (
    item: ItemValues,
    { key, canonicalKey, earlierItemId, viaKeys }: Addresses,
  ): Promise<{ id: number; url: string; takesOver: boolean } | undefined> => {
    const originals =
      canonicalKey === undefined
        ? []
        : [...(await byKey.execute({ key: canonicalKey })), ...(await byCanonical.execute({ key: canonicalKey }))];
    const earlier = await byCanonical.execute({ key });
    for (const via of viaKeys) earlier.push(...(await byKey.execute({ key: via })));
    if (originals.length + earlier.length === 0 || (await byKey.execute({ key })).length > 0) return undefined;
    // A copy may show a correction before its original has been fetched again.
    const original = originals.find((other) => other.id === earlierItemId || isSameArticle(item, other));
    if (original) return { ...original, takesOver: false };
    const superseded = earlier.find((other) => isSameArticle(item, other));
    return superseded && { ...superseded, takesOver: true };
  };
}
