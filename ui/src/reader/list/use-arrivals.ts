// Notices what a crawl stores, whoever started it. Asking for the newest id costs far less than reading a page again.
import { skipToken, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useRef } from "react";
import { call } from "../../api/client.ts";
import { type ListSource, pagesKey } from "./pages.ts";

export const WATCH_ITEMS_MS = 1500;
const WATCH_HISTORY_MS = 5000;

async function newestIn({ route, input: { project, spider } }: ListSource, signal: AbortSignal): Promise<number> {
  const input = { project, limit: 1, fields: ["id" as const] };
  if (route === "GET /spiders/{spider}/items" && spider)
    return (await call(route, { ...input, spider }, signal)).data[0]?.id ?? 0;
  return (await call("GET /history", { ...input, spider }, signal)).data[0]?.seq ?? 0;
}

export function useArrivals(source: ListSource): void {
  const queryClient = useQueryClient();
  const { data: newest } = useQuery({
    queryKey: ["reader's newest", source],
    // Each arrival would put a search's results in another order.
    queryFn: source.route === "GET /search" ? skipToken : ({ signal }) => newestIn(source, signal),
    refetchInterval: source.route === "GET /history" ? WATCH_HISTORY_MS : WATCH_ITEMS_MS,
  });
  const seen = useRef(newest);
  const readAgain = useEffectEvent(() => queryClient.invalidateQueries({ queryKey: pagesKey(source) }));
  useEffect(() => {
    if (newest !== seen.current) readAgain();
    seen.current = newest;
  }, [newest]);
}
