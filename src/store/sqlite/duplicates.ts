import { and, asc, eq, isNull, ne } from "drizzle-orm";
import { likeness, MIN_LIKENESS, sketchOf } from "../sketch.ts";
import type { Connection } from "./connection.ts";
import { placeholders, value } from "./placeholders.ts";
import { itemBands, itemSketches, items } from "./schema.ts";

/** A site's pages may all share a band through their template. Only this many are listed under one. */
const MAX_BAND_ITEMS = 8;

/** Marks the items of one spider whose text is nearly another's, inside the caller's transaction. */
export function duplicateMarker({ db }: Connection, spiderId: number) {
  const byItem = eq(itemSketches.itemId, value("itemId"));
  const originalsIn = db
    .select({ id: itemSketches.itemId, minimums: itemSketches.minimums })
    .from(itemBands)
    .innerJoin(itemSketches, eq(itemSketches.itemId, itemBands.itemId))
    .where(
      and(
        eq(itemBands.spiderId, spiderId),
        eq(itemBands.band, value("band")),
        ne(itemBands.itemId, value("itemId")),
        isNull(itemSketches.duplicateOf),
      ),
    )
    .orderBy(asc(itemBands.itemId))
    .limit(MAX_BAND_ITEMS)
    .prepare();
  const copiesOf = db
    .select({ id: items.id, content: items.content })
    .from(itemSketches)
    .innerJoin(items, eq(items.id, itemSketches.itemId))
    .where(eq(itemSketches.duplicateOf, value("itemId")))
    .prepare();
  const addBand = db
    .insert(itemBands)
    .values({ spiderId, ...placeholders("band", "itemId") })
    .onConflictDoNothing()
    .prepare();
  const addSketch = db
    .insert(itemSketches)
    .values(placeholders("itemId", "duplicateOf", "minimums"))
    .prepare();
  const removeSketch = db.delete(itemSketches).where(byItem).prepare();

  function mark(itemId: number, content: string | null): void {
    const sketch = sketchOf(content ?? "");
    if (!sketch) return;
    const bands = sketch.bands.map((band) => ({ band, originals: originalsIn.all({ band, itemId }) }));
    const original = bands
      .flatMap(({ originals }) => originals)
      .find(({ minimums }) => likeness(minimums, sketch.minimums) >= MIN_LIKENESS);
    addSketch.run({ itemId, duplicateOf: original?.id ?? null, minimums: sketch.minimums });
    for (const { band, originals } of original ? [] : bands)
      if (originals.length < MAX_BAND_ITEMS) addBand.run({ band, itemId });
  }

  return {
    mark,
    /** After an item's text has changed, its copies may be the only ones left with the old text. */
    markAgain(itemId: number, content: string | null): void {
      const affected = [{ id: itemId, content }, ...copiesOf.all({ itemId })];
      for (const { id } of affected) removeSketch.run({ itemId: id });
      for (const { id, content } of affected) mark(id, content);
    },
  };
}
