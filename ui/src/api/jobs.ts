// Following a job. The page polls, since each stream of events would hold one of the browser's six connections.
import type { UseQueryResult } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { refreshReads, useRead } from "./hooks.ts";
import type { Job, JobSummary } from "./routes.d.ts";

const FOLLOW_EVERY_MS = 500;

export const hasEnded = (job: JobSummary | undefined) => Boolean(job?.ended_at);

/** A job whose kind is known, such as `JobWith<CrawlJobResult>`. */
export type JobWith<Result> = Omit<Job, "result"> & { result: Result | null };

/** The job as it is now. When it ends, everything shown is read again. Keep its id in the address, for a reload. */
export function useJob<Result = Job["result"]>(id: string | undefined) {
  const query = useRead("GET /jobs/{id}", id ? { id } : undefined, {
    everyMs: (job) => job !== undefined && !hasEnded(job) && FOLLOW_EVERY_MS,
  });
  const isOver = hasEnded(query.data);
  const wasOver = useRef(isOver);
  useEffect(() => {
    if (isOver && !wasOver.current) refreshReads();
    wasOver.current = isOver;
  }, [isOver]);
  return query as UseQueryResult<JobWith<Result>>;
}
