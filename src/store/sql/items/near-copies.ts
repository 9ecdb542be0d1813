// Finds a spider's near copies anew, at a threshold that the user gives.
import { eq, inArray } from "drizzle-orm";
import { loopSharer } from "../../../core/share-loop.ts";
import { exactLikeness, likeness, shinglesOf } from "../../sketch.ts";
import { SketchIndex } from "../../sketch-index.ts";
import type { CopyQuery } from "../../store.ts";
import type { Connection } from "../connection.ts";
import { value } from "../placeholders.ts";
import { filterOf } from "./item-filter.ts";
import { scanItems } from "./item-scan.ts";

/** A sketch's estimate is seldom off by more than this, which is three standard errors. */
const ESTIMATE_ERROR = 0.1;
/** Of an item's likeliest originals, this many have their texts compared with its own. */
const MAX_COMPARED_TEXTS = 5;

type SketchedItem = { id: number; minimums: Uint8Array };

/** In the order of their ids. */
async function sketchesOf(connection: Connection, spiderId: number, { skipRemoved, signal }: CopyQuery) {
  const { db, tables, read } = connection;
  const { itemId, minimums } = tables.itemSketches;
  const query = { skipRemoved, signal, oldestFirst: true };
  const sketches: SketchedItem[] = [];
  for await (const places of scanItems(connection, spiderId, filterOf(connection, query), query)) {
    const ids = places.map(({ id }) => id);
    const found = await read(() =>
      db.select({ id: itemId, minimums }).from(tables.itemSketches).where(inArray(itemId, ids)),
    );
    for (const sketch of found) sketches.push(sketch);
  }
  return sketches.sort((a, b) => a.id - b.id);
}

/** The ids of the items that are at least `threshold` like an earlier item which is itself no copy. */
export async function nearCopies(connection: Connection, spiderId: number, query: CopyQuery): Promise<Set<number>> {
  const { db, read } = connection;
  const { items } = connection.tables;
  const { threshold, signal } = query;
  const sketches = await sketchesOf(connection, spiderId, query);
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

  const letOthersRun = loopSharer();
  const copies = new Set<number>();
  for (const [position, sketch] of sketches.entries()) {
    await letOthersRun();
    signal?.throwIfAborted();
    if (await isCopy(sketch)) copies.add(sketch.id);
    else originals.add(position, sketch.minimums);
  }
  return copies;
}
