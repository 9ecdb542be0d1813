// Which rows of a long list are on the screen, and returning to them.
import { useWindowVirtualizer } from "@tanstack/react-virtual";
import { type RefObject, useEffectEvent, useLayoutEffect, useState } from "react";
import type { Place, Viewport } from "./places.ts";

const ROWS_BEYOND_SCREEN = 8;

const topOf = (element: HTMLElement | null) => Math.round((element?.getBoundingClientRect().top ?? 0) + scrollY);

/** The rows above share their old height evenly, so those that were on the screen lie exactly where they lay. */
function rememberedSize(index: number, { firstIndex, firstStart, sizes }: Viewport): number | undefined {
  return index < firstIndex ? firstStart / firstIndex : sizes[index - firstIndex];
}

interface RowsOptions {
  frame: RefObject<HTMLElement | null>;
  place: Place;
  count: number;
  usualHeight: number;
}

export function useRows({ frame, place, count, usualHeight }: RowsOptions) {
  const [resumed] = useState(place.viewport);
  const [listTop, setListTop] = useState(resumed?.listTop ?? 0);
  const virtualizer = useWindowVirtualizer({
    count,
    estimateSize: (index) => (resumed && rememberedSize(index, resumed)) ?? usualHeight,
    overscan: ROWS_BEYOND_SCREEN,
    scrollMargin: listTop,
    initialOffset: resumed ? resumed.listTop + resumed.scrolled : scrollY,
  });
  const rows = virtualizer.getVirtualItems();
  const spaceBefore = (rows[0]?.start ?? listTop) - listTop;
  const spaceAfter = virtualizer.getTotalSize() - ((rows.at(-1)?.end ?? listTop) - listTop);

  const remember = useEffectEvent(() => {
    const top = topOf(frame.current);
    setListTop(top);
    const sizes = rows.map(({ size }) => size);
    const firstIndex = rows[0]?.index ?? 0;
    place.viewport = { firstIndex, firstStart: spaceBefore, sizes, scrolled: scrollY - top, listTop: top };
  });
  useLayoutEffect(() => remember());
  const [isInPlace, setInPlace] = useState(!resumed);
  useLayoutEffect(() => {
    const onScroll = () => remember();
    addEventListener("scroll", onScroll, { passive: true });
    // The router scrolls after this effect, and does not know if what is above the list has grown.
    const request = requestAnimationFrame(() => {
      if (resumed && resumed.listTop + resumed.scrolled > 0) scrollTo(0, topOf(frame.current) + resumed.scrolled);
      setInPlace(true);
    });
    return () => {
      removeEventListener("scroll", onScroll);
      cancelAnimationFrame(request);
    };
  }, [frame, resumed]);

  return { virtualizer, rows, spaceBefore, spaceAfter, isInPlace };
}
