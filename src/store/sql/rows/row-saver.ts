// Stores the rows of one page, inside the caller's transaction.
//
// Of the rows that have one key and different values, the stored one stays for as long as any page shows it. The others
// are its rivals. Pages come in any order, so a known rival is held back until the run shows whether the stored row is
// still there. If it is not, listing-reviewer.ts has the rival's page read again, and then nothing is held back.
import type { RowItem } from "../../../core/item.ts";
import type { Reason } from "../../../core/outcomes.ts";
import type { RowEffects } from "../../frontier.ts";
import { chosenRow, type HashedRow, rowsByKey } from "../../rows/row-values.ts";
import type { Connection } from "../connection.ts";
import { type FoundRow, type RowWriter, rowWriter, type StoredRow } from "./row-writer.ts";
import { type NewSighting, type RowSightings, rowSightings, type Sighting } from "./sightings.ts";

export interface PageOfRows {
  urlId: number;
  rowItems: readonly RowItem[];
  droppedKeys: readonly string[];
  /** How many more rows the run may count before its limit. */
  room: number;
  isRechecked: boolean;
}

export interface SavedPage {
  changes: RowEffects["changes"];
  repeated: number;
  duplicates: Reason | undefined;
  /** The limit left some of its rows out. */
  isCut: boolean;
}

interface JudgedRow extends FoundRow {
  /** Its values are the item's from now on. */
  isTaken: boolean;
  /** It is taken, and the run has not counted its item yet. */
  isCounted: boolean;
  rivalHash: string | null;
  /** The run has now seen its key with two sets of values. */
  isDuplicate: boolean;
  /** How many of the page's rows with its key equal a row that came before. */
  repeats: number;
}

const MAX_EXAMPLE_CHARS = 120;

function duplicateKey(duplicates: readonly JudgedRow[]): Reason | undefined {
  if (!duplicates[0]) return undefined;
  const { title, metadata } = duplicates[0].row.item;
  const { _callback, ...fields } = metadata;
  const written = JSON.stringify({ ...(title !== null && { title }), ...fields });
  const example =
    written.length > MAX_EXAMPLE_CHARS ? `${written.slice(0, MAX_EXAMPLE_CHARS).toWellFormed()}…` : written;
  const subject = duplicates.length === 1 ? "1 key belongs" : `${duplicates.length} keys belong`;
  return {
    code: "duplicate_key",
    message: `${subject} to rows with different values, of which one is stored; add a field to callbacks.${_callback}.rows.key. One such row: ${example}`,
  };
}

/** The rows up to the one that fills the room. */
function withinRoom(rows: JudgedRow[], room: number): JudgedRow[] {
  let counted = 0;
  const firstLeftOut = rows.findIndex(({ isCounted }) => isCounted && ++counted > room);
  return firstLeftOut < 0 ? rows : rows.slice(0, firstLeftOut);
}

export class RowSaver {
  readonly #runId: number;
  readonly #writer: RowWriter;
  readonly #sightings: RowSightings;

  constructor(connection: Connection, spiderId: number, runId: number, watchedFields: readonly string[] | undefined) {
    this.#runId = runId;
    this.#writer = rowWriter(connection, spiderId, runId, watchedFields);
    this.#sightings = rowSightings(connection, runId);
  }

  async save(page: PageOfRows, now: string): Promise<SavedPage> {
    const byKey = rowsByKey(page.rowItems);
    const droppedKeys = [...new Set(page.droppedKeys)].filter((key) => !byKey.has(key));
    const found = await this.#writer.findAll([...byKey.keys(), ...droppedKeys]);
    const live = [...found.values()].filter(({ removedAt }) => removedAt === null);
    const sightings = await this.#sightings.ofItems(live.map(({ id }) => id));
    const all = Array.from(byKey, ([key, sameKey]) => {
      const stored = found.get(key);
      return this.#judge(sameKey, stored, (stored && sightings.get(stored.id)) ?? [], page);
    });
    const rows = withinRoom(all, page.room);
    const taken = rows.filter(({ isTaken }) => isTaken);
    const saved = await this.#writer.saveAll(taken, now);

    const returned = taken.flatMap(({ stored }) => (stored?.removedAt ? stored.id : []));
    await this.#sightings.forgetItems(returned);
    const shown = rows.map(({ row, stored, isTaken, rivalHash }): NewSighting => {
      return { itemId: stored?.id ?? (saved.get(row.key)?.id as number), showsItem: isTaken, rivalHash };
    });
    const dropped = droppedKeys.flatMap((key) => found.get(key) ?? []);
    const keptAlive = dropped.map(({ id }) => ({ itemId: id, showsItem: true, rivalHash: null }));
    await this.#sightings.record(page.urlId, shown);
    await this.#sightings.record(page.urlId, keptAlive);

    const changes = { new: 0, changed: 0, unchanged: 0 };
    for (const { row, isCounted } of taken) if (isCounted) changes[saved.get(row.key)?.change ?? "new"]++;
    const duplicates = duplicateKey(rows.filter(({ isDuplicate }) => isDuplicate));
    // A page that is read again repeats itself, which is no news.
    const repeated = page.isRechecked ? 0 : rows.reduce((sum, { repeats }) => sum + repeats, 0);
    return { changes, repeated, duplicates, isCut: rows.length < all.length };
  }

  #judge(sameKey: HashedRow[], stored: StoredRow | undefined, sightings: Sighting[], page: PageOfRows): JudgedRow {
    const row = chosenRow(sameKey, stored?.hash);
    const isSeen = stored?.runId === this.#runId;
    const isTaken = !stored || row.hash === stored.hash || this.#replacesStored(row, isSeen, sightings, page);
    const rival = isTaken ? sameKey.find(({ hash }) => hash !== row.hash) : row;
    const hasWaitingRival = sightings.some(
      ({ urlId, runId, showsItem }) => urlId !== page.urlId && runId === this.#runId && !showsItem,
    );
    const isCounted = isTaken && !isSeen;
    const isDuplicate = isTaken ? rival !== undefined || (isCounted && hasWaitingRival) : isSeen;
    const isSeenHere = sightings.some(({ urlId, runId }) => urlId === page.urlId && runId === this.#runId);
    const repeatsOnPage = sameKey.length - new Set(sameKey.map(({ hash }) => hash)).size;
    const repeats = isSeenHere ? 0 : repeatsOnPage + Number(isSeen && isTaken);
    return { row, stored, isTaken, isCounted, isDuplicate, repeats, rivalHash: rival?.hash ?? null };
  }

  /** Whether values that differ from the stored ones are the row's new values, and not a rival's. */
  #replacesStored(row: HashedRow, isSeen: boolean, sightings: Sighting[], page: PageOfRows): boolean {
    const here = sightings.find(({ urlId }) => urlId === page.urlId);
    // A page that is read twice in one run may have changed in between.
    if (isSeen) return here?.runId === this.#runId && here.showsItem;
    const isKnownRival = here?.showsItem === false || sightings.some(({ rivalHash }) => rivalHash === row.hash);
    return page.isRechecked || !isKnownRival;
  }
}
