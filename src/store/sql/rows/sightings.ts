// Which pages show which rows, inside the caller's transaction.
import { and, asc, eq, exists, isNull, ne, notExists, sql } from "drizzle-orm";
import { groupBy } from "../../../core/lists.ts";
import type { Connection } from "../connection.ts";
import { value } from "../placeholders.ts";
import type { Tables } from "../tables.ts";

/** tables.ts describes each column. */
export type Sighting = Tables["rowSightings"]["$inferSelect"];

export type NewSighting = Pick<Sighting, "itemId" | "showsItem" | "rivalHash">;

/** The sightings of the same row as `row_sightings` that were made in this run, as a subquery. */
export function sightingsInRun({ db, dialect, tables: { rowSightings } }: Connection, runId: number) {
  const other = dialect.alias(rowSightings, "other");
  return db
    .select({ one: sql`1` })
    .from(other)
    .where(and(eq(other.itemId, rowSightings.itemId), eq(other.runId, runId)));
}

export function rowSightings(connection: Connection, runId: number) {
  const { db, dialect, insertAll, tables } = connection;
  const { items, rowSightings: sightings } = tables;
  const { urlId, itemId, previousId, nextId } = sightings;
  const onPage = eq(sightings.urlId, value("urlId"));
  const ofItems = dialect.numberIn(sightings.itemId, value("ids"));
  const inThisRun = sightingsInRun(connection, runId);
  const findOfItems = db.select().from(sightings).where(ofItems).prepare();
  const findUnseen = db
    .select({ urlId, itemId, previousId, nextId })
    .from(sightings)
    .crossJoin(items)
    .where(and(onPage, eq(items.id, sightings.itemId), isNull(items.removedAt), notExists(inThisRun)))
    .orderBy(asc(sightings.itemId))
    .prepare();
  const deleteOfItems = db.delete(sightings).where(ofItems).prepare();
  const deleteOutdated = db
    .delete(sightings)
    .where(and(onPage, ne(sightings.runId, runId), exists(inThisRun)))
    .prepare();

  return {
    /** Each item's sightings, on any page and from any run. */
    async ofItems(ids: readonly number[]): Promise<Map<number, Sighting[]>> {
      const found = ids.length === 0 ? [] : await findOfItems.execute({ ids: dialect.list(ids) });
      return groupBy(found, ({ itemId }) => itemId);
    },

    /** The rows that the page had, which are not removed, and which this run has seen nowhere. */
    unseenOn: (urlId: number) => findUnseen.execute({ urlId }),

    /** Records the rows that the page shows, which must be in its order. */
    async record(urlId: number, rows: readonly NewSighting[]): Promise<void> {
      const lines = rows.map(({ itemId, showsItem, rivalHash }, index) => ({
        urlId,
        itemId,
        runId,
        previousId: rows[index - 1]?.itemId ?? null,
        nextId: rows[index + 1]?.itemId ?? null,
        showsItem: Number(showsItem),
        rivalHash,
      }));
      await insertAll(sightings, lines, ["urlId", "itemId"]);
    },

    async forgetItems(ids: readonly number[]): Promise<void> {
      if (ids.length > 0) await deleteOfItems.execute({ ids: dialect.list(ids) });
    },

    /** Forgets the rows that have left the page for another. */
    forgetMovedFrom: (urlId: number) => deleteOutdated.execute({ urlId }),
  };
}

export type RowSightings = ReturnType<typeof rowSightings>;
