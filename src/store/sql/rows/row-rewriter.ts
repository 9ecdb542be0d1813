// Stores the rows that `reextract` makes of a kept page, inside the caller's transaction.
import type { RowItem } from "../../../core/item.ts";
import { chosenRow, rowsByKey } from "../../rows/row-values.ts";
import type { Connection } from "../connection.ts";
import { rowPages } from "./row-pages.ts";
import { rowWriter } from "./row-writer.ts";
import { rowSightings } from "./sightings.ts";

export interface RewrittenPage {
  urlId: number;
  snapshotId: number | null;
  /** The run that fetched the page, for one whose rows no run has read. */
  fetchRunId: number;
  callback: string;
  rowItems: readonly RowItem[];
}

/** No row is removed, and no removed row comes back. A row that the page showed only as a rival is left as it is. */
export async function rewriteRows(
  connection: Connection,
  spiderId: number,
  page: RewrittenPage,
  now: string,
): Promise<void> {
  const { urlId, snapshotId, fetchRunId, callback, rowItems } = page;
  const known = await rowPages(connection, spiderId, fetchRunId).find(urlId);
  const runId = known?.readRunId ?? fetchRunId;
  const pages = rowPages(connection, spiderId, runId);
  const sightings = rowSightings(connection, runId);
  const writer = rowWriter(connection, spiderId, null);

  const byKey = rowsByKey(rowItems);
  const found = await writer.findAll([...byKey.keys()]);
  const earlier = await sightings.ofItems([...found.values()].map(({ id }) => id));
  const rows = Array.from(byKey, ([key, sameKey]) => {
    const stored = found.get(key);
    const row = chosenRow(sameKey, stored?.hash);
    const seen = (stored && earlier.get(stored.id)) ?? [];
    const here = seen.find((sighting) => sighting.urlId === urlId);
    const showsItem = !stored || row.hash === stored.hash || (here?.showsItem ?? seen.length === 0);
    const rival = showsItem ? sameKey.find(({ hash }) => hash !== row.hash) : row;
    return { row, stored, showsItem, rivalHash: rival?.hash ?? null };
  });
  const saved = await writer.saveAll(
    rows.filter(({ showsItem }) => showsItem),
    now,
  );
  await sightings.record(
    urlId,
    rows.map(({ row, stored, ...shown }) => ({ ...shown, itemId: stored?.id ?? (saved.get(row.key)?.id as number) })),
  );
  if (!known) await pages.record({ urlId, callback, state: "read", problem: null });
  await pages.markRead(urlId, snapshotId);
}
