import { useEffect, useRef } from "react";
import { refreshReads, useRead } from "../api/hooks.ts";
import { useSpiderKey } from "./use-spider.ts";

const WHILE_BUSY_MS = 700;
const WHILE_IDLE_MS = 4000;
const TABS_WHILE_BUSY_MS = 3000;

export type Standing = NonNullable<ReturnType<typeof useStanding>["data"]>;

/** A crawl from the command line has a run and no job. A job that waits has no run yet. */
export const isCrawling = (standing: { open_job: { kind: string } | null; last_run: { state: string } | null }) =>
  standing.open_job?.kind === "crawl" || standing.last_run?.state === "running";

/** How the spider fares, kept up to date. Whoever started a crawl, everything shown is read again when it ends. */
export function useStanding() {
  const query = useRead("GET /spiders/{spider}/overview", useSpiderKey(), {
    everyMs: (latest) => (latest && isCrawling(latest) ? WHILE_BUSY_MS : WHILE_IDLE_MS),
  });
  const { open_job, last_run } = query.data ?? {};
  const stage = query.data && JSON.stringify([open_job?.id, last_run?.id, last_run?.finished_at]);
  const earlierStage = useRef(stage);
  useEffect(() => {
    if (earlierStage.current && stage !== earlierStage.current) refreshReads();
    earlierStage.current = stage;
  }, [stage]);
  return query;
}

/** How often a tab reads its counts again: only while they can change. */
export function useLivePace(): number | false {
  const { data } = useRead("GET /spiders/{spider}/overview", useSpiderKey());
  return data !== undefined && isCrawling(data) && TABS_WHILE_BUSY_MS;
}
