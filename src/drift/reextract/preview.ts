// What a reextraction would do to the items of a few kept pages, each beside the stored one.
import type { ItemValues } from "../../core/item.ts";
import type { Reason } from "../../core/outcomes.ts";
import type { KeptRows, PageOfRows } from "../../store/kept-rows.ts";
import type { PageToRead, Rereading, RowReading } from "./read-again.ts";
import { fateOfItem, NOW_ONE_ITEM } from "./rewrite.ts";
import { type RowFate, RowLedger } from "./row-ledger.ts";
import { differingFields } from "./tally.ts";

export const PREVIEW_FATES = ["changed", "gained", "lost", "needs_fetch", "unchanged"] as const;

export interface PreviewedItem {
  fate: (typeof PREVIEW_FATES)[number];
  changedFields: string[];
  before: ItemValues | undefined;
  after: ItemValues | undefined;
}

export interface PreviewedPage {
  items: PreviewedItem[];
  /** Why the page, or some of its rows, give no item. */
  reason: Reason | undefined;
}

/** Takes a page from each group in turn, so that every rule is tried, on pages that gave an item and on others. */
export function variedSample(kept: { id: number; rule: number | null; outcome: string }[], size: number): number[] {
  const taken = new Map<string, number>();
  const ranked = [...new Map(kept.map((page) => [page.id, page])).values()].map(({ id, rule, outcome }) => {
    const group = `${rule} ${outcome}`;
    const turn = taken.get(group) ?? 0;
    taken.set(group, turn + 1);
    return { id, turn, gaveItem: Number(outcome === "stored") };
  });
  ranked.sort((a, b) => a.turn - b.turn || b.gaveItem - a.gaveItem);
  return ranked.slice(0, size).map(({ id }) => id);
}

function sideBySide(fate: PreviewedItem["fate"], before?: ItemValues, after?: ItemValues, withUrl = false) {
  const differing = fate === "changed" && before && after ? [...differingFields(before, after, withUrl)] : [];
  return { fate, changedFields: differing.map(({ name }) => name), before, after };
}

function previewOfWhole({ item: before }: PageToRead, result: Rereading | undefined): PreviewedItem[] {
  if (!result || result.fate === "rejected") return [];
  const after = result.toSave?.item ?? (result.fate === "unchanged" ? before : undefined);
  return [sideBySide(result.fate, before, after)];
}

function previewOfRow(row: RowFate): PreviewedItem {
  if (row.fate === "gained") return sideBySide(row.fate, undefined, row.after);
  return "after" in row ? sideBySide(row.fate, row.before, row.after, row.hasOwnUrl) : sideBySide(row.fate, row.before);
}

/** `stored` is absent if no stored row is from this page. */
export async function previewOf(
  page: PageToRead,
  result: Rereading | RowReading,
  stored: PageOfRows | undefined,
  rows: KeptRows,
): Promise<PreviewedPage> {
  const ledger = new RowLedger(rows);
  const whole = previewOfWhole(page, fateOfItem(page, result));
  if (result.fate === "rows") {
    const { fates, fault } = await ledger.enter(page.urlId, stored, result);
    return { items: [...whole, ...[...fates, ...ledger.missing].map(previewOfRow)], reason: fault };
  }
  const reason = "reason" in result ? result.reason : undefined;
  const fateOfRows = result.fate === "needs_fetch" ? "needs_fetch" : "lost";
  if (stored) await ledger.noteNoRows(stored, fateOfRows, reason ?? NOW_ONE_ITEM);
  return { items: [...whole, ...ledger.missing.map(previewOfRow)], reason };
}
