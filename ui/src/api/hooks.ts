// Reading and changing through the REST API, from a component. Pass `project` from `useProject` wherever a route takes it.
import {
  keepPreviousData,
  type QueryFunctionContext,
  skipToken,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { call, type InputOf, type OutputOf, type Route } from "./client.ts";
import { queryClient } from "./query-client.ts";

interface ReadOptions<Data> {
  /** Read again this often. A function decides from the latest reply, and `false` stops. */
  everyMs?: number | false | ((latest: Data | undefined) => number | false);
  /** Keep showing the last reply while that for a new input loads, as when a filter is typed. */
  keepsLast?: boolean;
  /** The reply is costly to make, as when the server fetches a page for it. It is read once, and not after each change. */
  isCostly?: boolean;
}

function optionsFor<Data>({ everyMs, keepsLast, isCostly }: ReadOptions<Data>) {
  return {
    refetchInterval:
      typeof everyMs === "function" ? (query: { state: { data?: Data } }) => everyMs(query.state.data) : everyMs,
    placeholderData: keepsLast ? keepPreviousData : undefined,
    staleTime: isCostly ? ("static" as const) : 0,
  };
}

/** For any route that changes nothing, such as a check by POST. Without an input, it waits. */
export function useRead<R extends Route>(
  route: R,
  input: InputOf<R> | undefined,
  options: ReadOptions<OutputOf<R>> = {},
) {
  return useQuery<OutputOf<R>>({
    queryKey: [route, input],
    queryFn: input ? ({ signal }) => call(route, input, signal) : skipToken,
    ...optionsFor(options),
  });
}

interface Page {
  data: unknown[];
  next_cursor: string | null;
}
export type ListRoute = { [R in Route]: OutputOf<R> extends Page ? R : never }[Route];
export type EntryOf<R extends ListRoute> = OutputOf<R>["data"][number];

const entriesOf = ({ pages }: { pages: Page[] }) => pages.flatMap(({ data }) => data);

/** A list, whose `data` is the entries of the pages so far. Reading it again reads every one of those pages. */
export function useList<R extends ListRoute>(
  route: R,
  input: InputOf<R>,
  options: Omit<ReadOptions<never>, "everyMs"> & { everyMs?: number | false } = {},
) {
  const readPage = ({ pageParam, signal }: QueryFunctionContext): Promise<Page> =>
    call(route, { ...input, cursor: pageParam }, signal);
  return useInfiniteQuery({
    queryKey: [route, input, "pages"],
    queryFn: readPage,
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    select: entriesOf as (data: { pages: Page[] }) => EntryOf<R>[],
    ...optionsFor<unknown>(options),
  });
}

/** Reads again whatever is on the screen, but for what is costly. */
export const refreshReads = () => queryClient.invalidateQueries();

/** A change, after which everything shown is read again. */
export function useChange<R extends Route>(route: R) {
  return useMutation({
    mutationFn: (input: InputOf<R>) => call(route, input),
    onSettled: () => void refreshReads(),
  });
}
