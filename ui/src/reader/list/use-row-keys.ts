// The keys of a list. They move the browser's own focus from row to row, so Enter and screen readers need nothing more.
import { type RefObject, useEffect, useRef } from "react";
import { openOriginal, useKeys } from "../keys.tsx";
import type { Entry } from "./pages.ts";
import type { Place } from "./places.ts";
import type { useRows } from "./use-rows.ts";

interface RowKeysOptions extends Pick<ReturnType<typeof useRows>, "virtualizer" | "isInPlace"> {
  frame: RefObject<HTMLElement | null>;
  place: Place;
  entryAt(index: number): Entry | undefined;
}

function isOnScreen(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

const indexOf = (row: HTMLElement | undefined) => row && Number(row.dataset.index);

export function useRowKeys({ frame, place, virtualizer, isInPlace, entryAt }: RowKeysOptions): void {
  /** The row that gets the focus as soon as it is drawn. */
  const awaited = useRef(place.opened);
  const drawnRows = () => Array.from(frame.current?.querySelectorAll<HTMLElement>("[data-index]") ?? []);
  const linkAt = (index: number | undefined) =>
    frame.current?.querySelector<HTMLElement>(`[data-index="${index}"] [data-opens-item]`);
  const focusedIndex = () =>
    indexOf(drawnRows().find((row) => row.contains(document.activeElement) && isOnScreen(row)));

  function focusAwaited(isByKey: boolean): void {
    const index = awaited.current;
    if (index === undefined) return;
    const link = linkAt(index);
    if (!link) {
      const isDrawn = virtualizer.getVirtualIndexes().includes(index);
      if (!isDrawn) virtualizer.scrollToIndex(index, { align: "center" });
      return;
    }
    awaited.current = undefined;
    link.focus({ preventScroll: true });
    if (isByKey || !isOnScreen(link)) link.closest("[data-index]")?.scrollIntoView({ block: "nearest" });
  }
  useEffect(() => {
    place.opened = undefined;
    if (isInPlace) focusAwaited(false);
  });

  function move(step: number): void {
    const from = awaited.current ?? focusedIndex();
    const topmost = indexOf(drawnRows().find((row) => row.getBoundingClientRect().top >= 0)) ?? 0;
    const wanted = from === undefined ? topmost : from + step;
    awaited.current = Math.max(0, Math.min(wanted, virtualizer.options.count - 1));
    focusAwaited(true);
  }
  useKeys({
    j: () => move(1),
    k: () => move(-1),
    o: () => linkAt(focusedIndex())?.click(),
    v: () => openOriginal(entryAt(focusedIndex() ?? -1)?.item.url),
  });
}
