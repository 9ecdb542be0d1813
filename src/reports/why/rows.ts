// What `why` says of a page of rows.

import { fieldsOf, isBlank, type RowItem } from "../../core/item.ts";
import { nextStep, nextStepSentence } from "../../core/next-steps.ts";
import { rowAdvice } from "../../crawl/advice.ts";
import { callbackFor, replayWithHooks } from "../../crawl/pages/replay.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { PageOfRows } from "../../store/kept-rows.ts";
import { rowsByKey } from "../../store/rows/row-values.ts";
import type { KeptSnapshot } from "../../store/snapshot.ts";
import type { UrlRecord } from "../../store/store.ts";

const rowCount = (count: number) => (count === 1 ? "1 row" : `${count} rows`);

export function* storyOfRows({ outcome, message }: UrlRecord, page: PageOfRows | undefined): Generator<string> {
  if (!page) return;
  const { callback, liveRows, removedRows } = page;
  if (outcome === "stored") yield `It gave ${rowCount(liveRows)} to ${callback}.`;
  else if (liveRows > 0) yield `An earlier fetch gave ${rowCount(liveRows)} to ${callback}. None is removed for this.`;
  if (outcome === "stored" && message) yield `But ${message}.`;
  if (removedRows > 0) yield `${rowCount(removedRows)} that it once had ${removedRows === 1 ? "is" : "are"} removed.`;
}

const valuesOf = ({ item, hasOwnUrl }: RowItem) => ({ ...(hasOwnUrl && { url: item.url }), ...fieldsOf(item) });

/** The fields that every row has, and that differ among all the rows of each key. Texts come before numbers, which change. */
function fieldsThatTellApart(rowItems: readonly RowItem[]): string[] {
  const groups = Array.from(rowsByKey(rowItems).values(), (sameKey) =>
    [...new Map(sameKey.map((row) => [row.hash, row])).values()].map(valuesOf),
  );
  if (groups.every(({ length }) => length === 1)) return [];
  const first = new Map(Object.entries(groups[0]?.[0] ?? {}));
  const tellsApart = (name: string) =>
    groups.every((rows) => {
      const values = rows.map((row) => new Map(Object.entries(row)).get(name));
      return !values.some(isBlank) && new Set(values.map((value) => JSON.stringify(value))).size === rows.length;
    });
  const isNumber = (name: string) => Number(typeof first.get(name) === "number");
  return [...first.keys()].filter(tellsApart).sort((one, other) => isNumber(one) - isNumber(other));
}

/** Nothing unless the page is one of rows with a fault of theirs. It tries the spider as it is now on the kept page. */
export async function rowRemedy(
  { reason, rule }: UrlRecord,
  page: PageOfRows | undefined,
  snapshot: KeptSnapshot | undefined,
  spider: Spider,
): Promise<string | undefined> {
  if (!reason || reason === "no_rows") return undefined;
  const router = new Router(spider);
  const name = snapshot && callbackFor(snapshot.url, rule, page?.callback ?? spider.defaultCallback, spider, router);
  const replayed =
    snapshot && typeof name === "string" ? await replayWithHooks(snapshot, name, spider, router) : undefined;
  const rowItems = replayed?.rowItems ?? [];
  const reextract = nextStep("reextract", spider);
  const [field] = reason === "duplicate_key" ? fieldsThatTellApart(rowItems) : [];
  if (field !== undefined)
    return `Add "${field}" to callbacks.${name}.rows.key, and ${reextract}: the rows of the kept page then all differ in their keys.`;
  // A key may be shared with a row of another page, and a kept page is not asked for its next one.
  const isMended =
    replayed && rowItems.length > 0 && !replayed.reason && !["duplicate_key", "bad_next"].includes(reason);
  if (isMended)
    return `The spider as it is now gets ${rowCount(rowItems.length)} from the kept page. ${nextStepSentence("reextract", spider)}`;
  const isOfRows = page !== undefined || (typeof name === "string" && spider.callbacks[name]?.rows !== undefined);
  return isOfRows ? rowAdvice(reason, spider) : undefined;
}
