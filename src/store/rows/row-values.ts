// What a row is compared by, and which of a page's rows stands for a key that several have.
import { createHash } from "node:crypto";
import type { RowItem } from "../../core/item.ts";
import { groupBy } from "../../core/lists.ts";
import { hashValues } from "../item-values.ts";

export interface HashedRow extends RowItem {
  hash: string;
}

/** A `url` counts only if it is the row's own, so that a row may move to another page. */
function hashed(row: RowItem): HashedRow {
  const ofValues = hashValues(row.item);
  const hash = row.hasOwnUrl ? createHash("sha256").update(`${ofValues} ${row.item.url}`).digest("hex") : ofValues;
  return { hash, ...row };
}

/** A page's rows by their keys, in the page's order. */
export const rowsByKey = (rows: readonly RowItem[]) => groupBy(rows.map(hashed), ({ key }) => key);

/** Of the rows with one key: the one that is stored already, or else the first. */
export function chosenRow(sameKey: readonly HashedRow[], storedHash: string | undefined): HashedRow {
  return sameKey.find(({ hash }) => hash === storedHash) ?? (sameKey[0] as HashedRow);
}
