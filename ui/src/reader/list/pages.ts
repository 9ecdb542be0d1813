// The three lists that the reader shows, read a page at a time and brought into one form.
import { queryOptions } from "@tanstack/react-query";
import { call, type InputOf } from "../../api/client.ts";
import type { Item, ItemVersion } from "../../api/routes.d.ts";

type ListedRoute = "GET /spiders/{spider}/items" | "GET /search" | "GET /history";
export type ListSource = { [R in ListedRoute]: { route: R; input: InputOf<R> } }[ListedRoute];

export interface Entry {
  key: number;
  spider: string;
  item: Item;
  snippet?: string;
  version?: Omit<ItemVersion, "item">;
}

export interface ListPage {
  entries: Entry[];
  next: string | null;
  /** A search had more matches than it ranks. */
  isTruncated?: boolean;
}

const PAGE_SIZE = 100;
/** A page that has left the screen is soon forgotten, so that memory does not grow with the distance scrolled. */
const KEPT_MS = 10_000;

async function readPage(source: ListSource, cursor: string | undefined, signal: AbortSignal): Promise<ListPage> {
  const paging = { cursor, limit: PAGE_SIZE };
  if (source.route === "GET /search") {
    const { data, next_cursor, truncated } = await call(source.route, { ...source.input, ...paging }, signal);
    return { entries: data.map((hit) => ({ key: hit.item.id, ...hit })), next: next_cursor, isTruncated: truncated };
  }
  if (source.route === "GET /history") {
    const { data, next_cursor } = await call(source.route, { ...source.input, ...paging }, signal);
    const entries = data.map(({ spider, item, ...version }) => ({ key: version.seq, spider, item, version }));
    return { entries, next: next_cursor };
  }
  const { data, next_cursor } = await call(source.route, { ...source.input, ...paging }, signal);
  return { entries: data.map((item) => ({ key: item.id, spider: source.input.spider, item })), next: next_cursor };
}

export const idOf = (source: ListSource) => JSON.stringify(source);
export const pagesKey = (source: ListSource) => ["reader's pages", source];

/** Each page is a query of its own, so that reading a list again reads only the pages that are on the screen. */
export function pageQuery(source: ListSource, cursor?: string) {
  const keptMs = cursor === undefined ? 0 : KEPT_MS;
  return queryOptions({
    queryKey: [...pagesKey(source), cursor],
    queryFn: ({ signal }) => readPage(source, cursor, signal),
    gcTime: keptMs,
    staleTime: keptMs,
  });
}
