// Finds the item that a page is another address of, inside the caller's transaction.
import { and, desc, eq } from "drizzle-orm";
import type { ItemValues } from "../../core/item.ts";
import { isSameArticle } from "../same-article.ts";
import type { Connection } from "./connection.ts";
import { value } from "./placeholders.ts";
import { items } from "./schema.ts";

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

export function copyFinder({ db }: Connection, spiderId: number) {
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
      .where(and(eq(items.spiderId, spiderId), eq(column, value("key"))))
      .orderBy(desc(items.id))
      .limit(MAX_COMPARED)
      .prepare();
  const [byKey, byCanonical] = [having(items.key), having(items.canonicalKey)];

  /** `takesOver` if this page is the better address of the two: the canonical one, or where the other has moved. */
  return (
    item: ItemValues,
    { key, canonicalKey, earlierItemId, viaKeys }: Addresses,
  ): { id: number; url: string; takesOver: boolean } | undefined => {
    if (byKey.get({ key })) return undefined;
    const originals =
      canonicalKey === undefined
        ? []
        : [...byKey.all({ key: canonicalKey }), ...byCanonical.all({ key: canonicalKey })];
    // A copy may show a correction before its original has been fetched again.
    const original = originals.find((other) => other.id === earlierItemId || isSameArticle(item, other));
    if (original) return { ...original, takesOver: false };
    const superseded = [...byCanonical.all({ key }), ...viaKeys.flatMap((via) => byKey.all({ key: via }))].find(
      (other) => isSameArticle(item, other),
    );
    return superseded && { ...superseded, takesOver: true };
  };
}
