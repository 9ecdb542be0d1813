// Which marks the items of one kind usually had, and which items show them best. Histories are newest first.
import type { Json } from "../../core/article.ts";
import { fieldsOf } from "../../core/item.ts";
import type { PastItem } from "./history.ts";
import { type ItemMark, isFieldMark, partsOf } from "./marks.ts";

/** A mark that was never this common is an optional one. */
const USUAL_SHARE = 0.5;
/** An optional number, such as a sale price, comes and goes on all pages at once, so more is asked of it. */
const USUAL_SHARE_OF_NUMBERS = 0.8;
/** Such as "12", "£1,200.50" or "40 EUR". */
const NUMBER_WITH_UNIT = /^\D{0,4}[\d.,]+\D{0,4}$/;
/** A mark was usual for a while if it was so among this many items in a row. */
const WINDOW_ITEMS = 20;
const MIN_WINDOW_ITEMS = 3;

export const allMarks = (history: readonly PastItem[]) => [...new Set(history.flatMap(({ marks }) => [...marks]))];

export const shareWith = (items: readonly PastItem[], mark: ItemMark) =>
  items.filter(({ marks }) => marks.has(mark)).length / items.length;

/** The newest item that has the mark, and all older ones. What came later may be the work of a broken spider. */
export function whileItWorked(history: readonly PastItem[], mark: ItemMark): PastItem[] {
  const newest = history.findIndex(({ marks }) => marks.has(mark));
  return newest < 0 ? [] : history.slice(newest);
}

/** Only the first window may be short, since a share among a few left-over items says little. */
function windowsOf(items: PastItem[]): PastItem[][] {
  if (items.length < MIN_WINDOW_ITEMS) return [];
  const windows = [items.slice(0, WINDOW_ITEMS)];
  for (let end = 2 * WINDOW_ITEMS; end <= items.length; end += WINDOW_ITEMS)
    windows.push(items.slice(end - WINDOW_ITEMS, end));
  return windows;
}

/** The share of the items that must have a field with such a value, for it to be a usual one. */
export function usualShareFor(value: Json | undefined): number {
  return NUMBER_WITH_UNIT.test(String(value)) ? USUAL_SHARE_OF_NUMBERS : USUAL_SHARE;
}

/** The marks that most of the items had, at least for a while. */
export function usualMarks(history: readonly PastItem[]): ItemMark[] {
  return allMarks(history).filter((mark) => {
    const earlier = whileItWorked(history, mark);
    const { values } = earlier[0] as PastItem;
    const minShare = isFieldMark(mark) ? usualShareFor(fieldsOf(values)[partsOf(mark).name]) : USUAL_SHARE;
    return [history, ...windowsOf(earlier)].some((items) => shareWith(items, mark) >= minShare);
  });
}

/** The `count` newest items with the most of the marks, and more where fewer than half of that number have one of them. */
export function itemsToRevisit(history: readonly PastItem[], count: number, marks = usualMarks(history)): PastItem[] {
  const fullness = (item: PastItem) => marks.filter((mark) => item.marks.has(mark)).length;
  const chosen = new Set(history.toSorted((a, b) => fullness(b) - fullness(a)).slice(0, count));
  for (const mark of marks) {
    const marked = history.filter((item) => item.marks.has(mark));
    const others = marked.filter((item) => !chosen.has(item));
    const shortfall = Math.ceil(count / 2) - (marked.length - others.length);
    for (const item of others.slice(0, Math.max(0, shortfall))) chosen.add(item);
  }
  return [...chosen];
}
