// Marks the items whose pages are gone or have moved, inside the caller's transaction.
import { and, eq, sql } from "drizzle-orm";
import { nowInIso } from "../../../core/clock.ts";
import type { ItemWriter } from "../items/item-writer.ts";
import type { BufferedConnection } from "../write-buffer.ts";
import type { UrlHistory } from "./url-history.ts";

export const NOT_FOUND = 404;
export const GONE = 410;
const PERMANENT_REDIRECTS = [301, 308];

/** A URL that has an item, but answered with a 404, a 410 or a permanent redirect. */
export interface Absence {
  urlId: number;
  status: number;
  /** For a redirect: the key of the URL that it leads to. */
  targetKey?: string;
}

/** What a run must remember until its end. */
export interface Absences {
  missing: Absence[];
  /** Whether a start page failed or the host was down. Then the site as a whole is at fault, and nothing is marked. */
  hasStartFailed: boolean;
}

export const noAbsences = (): Absences => ({ missing: [], hasStartFailed: false });

export const isPermanentRedirect = (status: number | null) => status !== null && PERMANENT_REDIRECTS.includes(status);

export function remover({ db, buffer, tables }: BufferedConnection, history: UrlHistory, items: ItemWriter) {
  const { sitemapEntries, urls } = tables;

  async function hasLeftSitemap(urlId: number): Promise<boolean> {
    const rows = await db
      .select({ one: sql`1` })
      .from(sitemapEntries)
      .where(and(eq(sitemapEntries.urlId, urlId), eq(sitemapEntries.hasLeft, true)));
    return rows.length > 0;
  }

  /** One 404 may be a passing fault, so it takes a second one, or the word of a sitemap. */
  async function markIfGone({ urlId, status }: Absence): Promise<boolean> {
    const [counted] = await buffer.directly([urls], () =>
      db
        .update(urls)
        .set({ notFound: sql`${urls.notFound} + 1` })
        .where(eq(urls.id, urlId))
        .returning({ key: urls.key, times: urls.notFound }),
    );
    if (!counted) return false;
    const isSure = status === GONE || counted.times > 1 || (await hasLeftSitemap(urlId));
    if (!isSure) return false;
    await history.schedule(urlId, 0, null);
    return items.markRemoved(counted.key, nowInIso());
  }

  /** A redirect to a page that gives no item, such as a login, removes nothing. */
  async function markIfMoved(urlId: number, targetKey: string): Promise<boolean> {
    const { key } = await history.get(urlId);
    const successorId = (await history.find(targetKey))?.itemId ?? null;
    const successor = successorId === null ? undefined : await items.withId(successorId);
    if (!successor || successor.removed_at !== null) return false;
    const isSameItem = (await items.withKey(key))?.id === successor.id;
    if (isSameItem) return false;
    return items.markRemoved(key, nowInIso(), successor.url);
  }

  /** Returns how many items it marked. */
  return async ({ missing, hasStartFailed }: Absences): Promise<number> => {
    if (hasStartFailed) return 0;
    let marked = 0;
    for (const absence of missing) {
      const { urlId, targetKey } = absence;
      const isMarked = targetKey === undefined ? await markIfGone(absence) : await markIfMoved(urlId, targetKey);
      if (isMarked) marked++;
    }
    return marked;
  };
}
