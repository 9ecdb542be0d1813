// A listing that shifts in mid-crawl hides a row between two pages: when a row of page 1 is deleted after that page was
// read, the first row of page 2 moves up, and is on neither as the crawl saw them.
import type { ListedPage } from "./listings.ts";

/** A row's page, and the ids of the rows before and after it there. */
interface RowPlace {
  urlId: number;
  previousId: number | null;
  nextId: number | null;
}

export interface PageEdge {
  urlId: number;
  side: "start" | "end";
}

/**
 * The edges of pages at which an unseen row would be, going by its old place. `placesOf` gives where this run has seen
 * a row. There are none if its old neighbours are now in the middle of a page, and then the row is surely gone.
 */
export function* edgesBeside(old: RowPlace, placesOf: (id: number) => RowPlace[]): Generator<PageEdge> {
  if (old.previousId === null) yield { urlId: old.urlId, side: "start" };
  const before = old.previousId === null ? [] : placesOf(old.previousId);
  const after = old.nextId === null ? [] : placesOf(old.nextId);
  for (const { urlId, nextId } of before) if (nextId === null) yield { urlId, side: "end" };
  for (const { urlId, previousId } of after) if (previousId === null) yield { urlId, side: "start" };
}

/** The pages that a row at one of these edges may have slipped onto. `pages` are a listing's, in order. */
export function pagesAtEdges(pages: readonly ListedPage[], edges: readonly PageEdge[]): ListedPage[] {
  const idsAt = (wanted: PageEdge["side"]) =>
    new Set(edges.flatMap(({ urlId, side }) => (side === wanted ? urlId : [])));
  const starts = idsAt("start");
  const ends = idsAt("end");
  return pages.flatMap((page, place) => {
    const next = pages[place + 1];
    if (!next || !(ends.has(page.urlId) || starts.has(next.urlId))) return [];
    // A row can slip onto the next page only if that was read first.
    return next.foundOn === page.url ? [page] : [page, next];
  });
}
