// A list's entries by their index. Only the pages that are asked for are held, and of the others only their cursors.
import { useQueries } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { type Entry, type ListPage, pageQuery } from "./pages.ts";
import type { Place, Trail } from "./places.ts";

const markOf = ({ entries, next }: ListPage) => ({ size: entries.length, next });

export const trailFrom = (first: ListPage): Trail => ({ first, marks: [markOf(first)] });

/** If a page now ends elsewhere, the cursors after it would skip or repeat entries, and are dropped. */
function withPage(trail: Trail, number: number, page: ListPage): Trail {
  const first = number === 0 ? page : trail.first;
  const known = trail.marks[number];
  const endsAsKnown = known?.size === page.entries.length && known.next === page.next;
  if (endsAsKnown) return first === trail.first ? trail : { ...trail, first };
  return { first, marks: [...trail.marks.slice(0, number), markOf(page)] };
}

/** For a first page that still starts as it did. A search's cursor differs with any new match, and the old one still serves. */
export function withFreshFirst(trail: Trail, page: ListPage): Trail {
  const endsAsBefore = page.entries.length === trail.first.entries.length && page.next && trail.first.next;
  return withPage(trail, 0, endsAsBefore ? { ...page, next: trail.first.next } : page);
}

export function useTrail(place: Place) {
  const [trail, setTrail] = useState(place.trail);
  useEffect(() => {
    place.trail = trail;
  }, [place, trail]);
  const { laterPages, count } = useMemo(() => {
    let end = 0;
    const pages = trail.marks.flatMap(({ size, next }, before) => {
      end += size;
      const number = before + 1;
      const laterSize = trail.marks[number]?.size ?? Number.POSITIVE_INFINITY;
      return next === null ? [] : { number, cursor: next, start: end, end: end + laterSize };
    });
    return { laterPages: pages, count: end };
  }, [trail]);
  return { source: place.source, trail, setTrail, laterPages, count };
}

/** Reads the pages that have these indexes. An index past the known entries makes the trail longer. */
export function useEntries(
  { source, trail, setTrail, laterPages }: ReturnType<typeof useTrail>,
  from: number,
  to: number,
) {
  const wanted = laterPages.filter(({ start, end }) => start <= to && end > from);
  const reads = useQueries({ queries: wanted.map(({ cursor }) => pageQuery(source, cursor)) });
  useEffect(() => {
    for (const [at, { number, cursor }] of wanted.entries()) {
      const page = reads[at]?.data;
      const stillFollows = (latest: Trail) => latest.marks[number - 1]?.next === cursor;
      if (page && withPage(trail, number, page) !== trail)
        setTrail((latest) => (stillFollows(latest) ? withPage(latest, number, page) : latest));
    }
  });
  function entryAt(index: number): Entry | undefined {
    const at = wanted.findIndex(({ start, end }) => start <= index && index < end);
    const page = wanted[at];
    return page ? reads[at]?.data?.entries[index - page.start] : trail.first.entries[index];
  }
  return { entryAt, isLoading: reads.some(({ isPending }) => isPending), failed: reads.find(({ error }) => error) };
}
