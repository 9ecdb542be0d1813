import { and, asc, eq, isNull, sql } from "drizzle-orm";
import { appendTo } from "../../../core/lists.ts";
import { likeness, MIN_LIKENESS, type Sketch, sketchOf } from "../../sketch.ts";
import { value } from "../placeholders.ts";
import type { BufferedConnection } from "../write-buffer.ts";

/**
 * A band is a part of a text's sketch, and items that share one are compared. All of a site's pages may share a band
 * through their template, so only this many are listed under one.
 */
const MAX_BAND_ITEMS = 8;

const ascending = (first: number, second: number) => first - second;

/** Marks the items of one spider whose text is nearly another's, inside the caller's transaction. */
export function duplicateMarker({ db, dialect, buffer, tables }: BufferedConnection, spiderId: number) {
  const { itemBands, itemSketches, items } = tables;
  // The plus keeps both databases off the index of copies, where most items are under null.
  const isOriginal = isNull(sql`+${itemSketches.duplicateOf}`);
  const minimumsIfOriginal = db
    .select({ minimums: itemSketches.minimums })
    .from(itemSketches)
    .where(and(eq(itemSketches.itemId, itemBands.itemId), isOriginal));
  const findListed = db
    .select({ band: itemBands.band, id: itemBands.itemId, minimums: sql<Buffer | null>`(${minimumsIfOriginal})` })
    .from(itemBands)
    .where(dialect.numberInScope(itemBands, eq(itemBands.spiderId, spiderId), itemBands.band, value("bands")))
    .prepare();
  const findOriginals = db
    .select({ id: itemSketches.itemId, minimums: itemSketches.minimums })
    .from(itemSketches)
    .where(and(dialect.numberIn(itemSketches.itemId, value("ids")), isOriginal))
    .prepare();
  const findCopied = db
    .select({ id: itemSketches.duplicateOf })
    .from(itemSketches)
    .where(dialect.numberIn(itemSketches.duplicateOf, value("ids")))
    .groupBy(itemSketches.duplicateOf)
    .prepare();
  const findCopies = db
    .select({ id: items.id, content: items.content })
    .from(itemSketches)
    .innerJoin(items, eq(items.id, itemSketches.itemId))
    .where(eq(itemSketches.duplicateOf, value("itemId")))
    .orderBy(asc(itemSketches.itemId))
    .prepare();

  /** The `minimums` of each item that has a sketch and is no copy. */
  const originals = buffer.lookup([itemSketches], async (ids: number[]) => {
    const rows = await findOriginals.execute({ ids: dialect.list(ids) });
    return rows.map(({ id, minimums }): [number, Uint8Array] => [id, minimums]);
  });
  /** The ids of the items under each band. */
  const listed = buffer.lookup([itemBands, itemSketches], async (bands: number[]) => {
    const idsByBand = new Map<number, number[]>();
    for (const { band, id, minimums } of await findListed.execute({ bands: dialect.list(bands) })) {
      appendTo(idsByBand, band, id);
      originals.set(id, minimums ?? undefined);
    }
    return idsByBand;
  });
  /** True for an item that has copies, or had some earlier in this transaction. */
  const copied = buffer.lookup([itemSketches], async (ids: number[]) => {
    const rows = await findCopied.execute({ ids: dialect.list(ids) });
    return rows.map(({ id }) => [id as number, true] as const);
  });

  /** The item must have no sketch yet. */
  async function mark(itemId: number, sketch: Sketch | undefined): Promise<void> {
    if (!sketch) return;
    const bands = [...new Set(sketch.bands)].sort(ascending);
    const idsByBand = await listed.getAll(bands);
    const candidates = new Set(bands.flatMap((band) => idsByBand.get(band)?.toSorted(ascending) ?? []));
    const minimumsById = await originals.getAll(candidates);
    const originalId = [...candidates].find((id) => {
      const minimums = minimumsById.get(id);
      return minimums && likeness(minimums, sketch.minimums) >= MIN_LIKENESS;
    });
    buffer.put(itemSketches, itemId, { itemId, duplicateOf: originalId ?? null, minimums: sketch.minimums }, [
      "itemId",
    ]);
    if (originalId !== undefined) return copied.set(originalId, true);
    originals.set(itemId, sketch.minimums);
    for (const band of bands) {
      const ids = idsByBand.get(band) ?? [];
      const isFull = ids.filter((id) => minimumsById.has(id)).length >= MAX_BAND_ITEMS;
      if (isFull || ids.includes(itemId)) continue;
      buffer.insert(itemBands, { spiderId, band, itemId });
      listed.set(band, [...ids, itemId]);
    }
  }

  function removeSketch(itemId: number): void {
    buffer.delete(itemSketches, itemId);
    originals.set(itemId, undefined);
  }

  async function copiesOf(itemId: number) {
    if (!(await copied.get(itemId))) return [];
    await buffer.flush([itemSketches, items]);
    return findCopies.execute({ itemId });
  }

  return {
    mark,
    /** After an item's text has changed, its copies may be the only ones left with the old text. */
    async markAgain(itemId: number, sketch: Sketch | undefined): Promise<void> {
      const copies = await copiesOf(itemId);
      removeSketch(itemId);
      for (const { id } of copies) removeSketch(id);
      await mark(itemId, sketch);
      for (const { id, content } of copies) await mark(id, sketchOf(content ?? ""));
    },
    readAheadToMark: (sketches: (Sketch | undefined)[]) => listed.getAll(sketches.flatMap((one) => one?.bands ?? [])),
    readAheadToMarkAgain: (itemIds: number[]) => copied.getAll(itemIds),
  };
}
