import { and, asc, eq, isNull, ne } from "drizzle-orm";
import { likeness, MIN_LIKENESS, type Sketch, sketchOf } from "../../sketch.ts";
import type { Connection } from "../connection.ts";
import { value } from "../placeholders.ts";

/**
 * A band is a part of a text's sketch, and items that share one are compared. All of a site's pages may share a band
 * through their template, so only this many are listed under one.
 */
const MAX_BAND_ITEMS = 8;

/** Marks the items of one spider whose text is nearly another's, inside the caller's transaction. */
export function duplicateMarker({ db, dialect, insertAll, tables }: Connection, spiderId: number) {
  const { itemBands, itemSketches, items } = tables;
  // An item that is a copy, has lost its sketch, or is the one being marked comes with no `minimums`.
  const listedUnder = db
    .select({ band: itemBands.band, id: itemBands.itemId, minimums: itemSketches.minimums })
    .from(itemBands)
    .leftJoin(
      itemSketches,
      and(
        eq(itemSketches.itemId, itemBands.itemId),
        ne(itemBands.itemId, value("itemId")),
        isNull(itemSketches.duplicateOf),
      ),
    )
    .where(and(eq(itemBands.spiderId, spiderId), dialect.numberIn(itemBands.band, value("bands"))))
    .orderBy(asc(itemBands.band), asc(itemBands.itemId))
    .prepare();
  const copiesOf = db
    .select({ id: items.id, content: items.content })
    .from(itemSketches)
    .innerJoin(items, eq(items.id, itemSketches.itemId))
    .where(eq(itemSketches.duplicateOf, value("itemId")))
    .prepare();
  const removeSketch = db
    .delete(itemSketches)
    .where(eq(itemSketches.itemId, value("itemId")))
    .prepare();

  async function mark(itemId: number, sketch: Sketch | undefined): Promise<void> {
    if (!sketch) return;
    const listed = await listedUnder.execute({ bands: dialect.list(sketch.bands), itemId });
    const original = listed.find(({ minimums }) => minimums && likeness(minimums, sketch.minimums) >= MIN_LIKENESS);
    await insertAll(itemSketches, [{ itemId, duplicateOf: original?.id ?? null, minimums: sketch.minimums }]);
    if (original) return;
    const hasRoom = (band: number) => {
      const under = listed.filter((row) => row.band === band);
      const isListedAlready = under.some(({ id }) => id === itemId);
      const originals = under.filter(({ minimums }) => minimums);
      return !isListedAlready && originals.length < MAX_BAND_ITEMS;
    };
    const rows = [...new Set(sketch.bands)].filter(hasRoom).map((band) => ({ spiderId, band, itemId }));
    await insertAll(itemBands, rows);
  }

  return {
    mark,
    /** After an item's text has changed, its copies may be the only ones left with the old text. */
    async markAgain(itemId: number, sketch: Sketch | undefined): Promise<void> {
      const copies = await copiesOf.execute({ itemId });
      await removeSketch.execute({ itemId });
      for (const { id } of copies) await removeSketch.execute({ itemId: id });
      await mark(itemId, sketch);
      for (const { id, content } of copies) await mark(id, sketchOf(content ?? ""));
    },
  };
}
