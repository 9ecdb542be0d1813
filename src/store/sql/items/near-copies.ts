// Finds a spider's near copies anew, at a threshold that the user gives.
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { and, asc, eq, isNull } from "drizzle-orm";
import { exactLikeness, likeness, shinglesOf } from "../../sketch.ts";
import { SketchIndex } from "../../sketch-index.ts";
import type { CopyQuery } from "../../store.ts";
import type { Connection } from "../connection.ts";
import { value } from "../placeholders.ts";

/** A sketch's estimate is seldom off by more than this, which is three standard errors. */
const ESTIMATE_ERROR = 0.1;
/** Of an item's likeliest originals, this many have their texts compared with its own. */
const MAX_COMPARED_TEXTS = 5;
/** Reading SQLite never waits, so a signal would go unnoticed without these pauses. */
const ITEMS_BETWEEN_PAUSES = 500;

type SketchedItem = { id: number; minimums: Uint8Array };

/** The ids of the items that are at least `threshold` like an earlier item which is itself no copy. */
export async function nearCopies(
  { db, tables: { items, itemSketches }, read }: Connection,
  spiderId: number,
  { threshold, skipRemoved, signal }: CopyQuery,
): Promise<Set<number>> {
  const sketches: SketchedItem[] = await read(() =>
    db
      .select({ id: items.id, minimums: itemSketches.minimums })
      .from(items)
      .innerJoin(itemSketches, eq(itemSketches.itemId, items.id))
      .where(and(eq(items.spiderId, spiderId), skipRemoved ? isNull(items.removedAt) : undefined))
      .orderBy(asc(items.id)),
  );
  const textOf = db
    .select({ content: items.content })
    .from(items)
    .where(eq(items.id, value("id")))
    .prepare();
  const originals = new SketchIndex(sketches.length);

  async function shinglesOfItem(id: number) {
    const [item] = await read(() => textOf.execute({ id }));
    return shinglesOf(item?.content ?? "");
  }

  async function isCopy({ id, minimums }: SketchedItem): Promise<boolean> {
    const likeliest = Array.from(originals.candidates(minimums), (position) => sketches[position] as SketchedItem)
      .map((other) => ({ id: other.id, estimate: likeness(other.minimums, minimums) }))
      .filter(({ estimate }) => estimate >= threshold - ESTIMATE_ERROR)
      .sort((a, b) => b.estimate - a.estimate)
      .slice(0, MAX_COMPARED_TEXTS);
    if (likeliest.length === 0) return false;
    const own = await shinglesOfItem(id);
    for (const other of likeliest) if (exactLikeness(own, await shinglesOfItem(other.id)) >= threshold) return true;
    return false;
  }

  const copies = new Set<number>();
  for (const [position, sketch] of sketches.entries()) {
    if (position % ITEMS_BETWEEN_PAUSES === 0) await yieldToEventLoop();
    if (signal?.aborted) break;
    if (await isCopy(sketch)) copies.add(sketch.id);
    else originals.add(position, sketch.minimums);
  }
  return copies;
}
