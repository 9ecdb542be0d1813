// Deletes expired sets in steps, since one may hold a gigabyte.
import { and, eq, inArray, lte } from "drizzle-orm";
import { now } from "../../../core/clock.ts";
import type { Connection } from "../connection.ts";

const DOCUMENTS_AT_ONCE = 50;
const ROWS_AT_ONCE = 1000;

/** Gives whether it found anything to delete. */
async function removePartOf({ db, tables }: Connection, setId: number): Promise<boolean> {
  const { scrapeDocuments: documents, scrapeMessages, scrapeFailures, scrapeUrls, scrapeOrders } = tables;
  // The messages go first, so that none is sent without its document.
  for (const table of [scrapeMessages, scrapeFailures, scrapeUrls, scrapeOrders]) {
    const some = db.select({ id: table.id }).from(table).where(eq(table.setId, setId)).limit(ROWS_AT_ONCE);
    if ((await db.delete(table).where(inArray(table.id, some)).returning({ id: table.id })).length > 0) return true;
  }
  const position = { position: documents.position };
  const isOfSet = eq(documents.setId, setId);
  const some = db.select(position).from(documents).where(isOfSet).limit(DOCUMENTS_AT_ONCE);
  const isAmongThem = and(isOfSet, inArray(documents.position, some));
  return (await db.delete(documents).where(isAmongThem).returning(position)).length > 0;
}

export async function removeSomeExpired(connection: Connection): Promise<boolean> {
  const { db, read, write } = connection;
  const { scrapeSets: sets } = connection.tables;
  const firstExpired = async () =>
    (await db.select({ id: sets.id }).from(sets).where(lte(sets.expiresAt, now())).limit(1))[0];
  if (!(await read(firstExpired))) return false;
  await write(undefined, async () => {
    const set = await firstExpired();
    if (set && !(await removePartOf(connection, set.id))) await db.delete(sets).where(eq(sets.id, set.id));
  });
  return true;
}
