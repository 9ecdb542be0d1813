// What the list of jobs and a job's own view both show.
import { Link } from "@tanstack/react-router";
import type { JobSummary } from "../api/routes.d.ts";
import { formatDuration, formatMoment } from "../text/format.ts";
import { kindOf } from "./kinds.ts";

export const titleOf = (job: JobSummary) => (job.spider ? `${kindOf(job).name} of ${job.spider}` : kindOf(job).name);

/** What a job has done. Its progress also has its budget. */
export const countsIn = ({ progress }: JobSummary) =>
  Object.entries(progress ?? {}).filter(([name]) => name !== "max_requests");

export function durationOf({ started_at, ended_at }: JobSummary): string | undefined {
  return started_at && ended_at ? formatDuration(Date.parse(ended_at) - Date.parse(started_at)) : undefined;
}

/** Where a wait has data, that makes a link or a local time of what the message gives as an id or in UTC. */
export function Wait({ wait }: { wait: NonNullable<JobSummary["waiting_for"]> }) {
  if (wait.job)
    return (
      <>
        It waits for{" "}
        <Link to="/activity/$job" params={{ job: wait.job }}>
          the job before it
        </Link>{" "}
        at this spider.
      </>
    );
  return wait.host && wait.until
    ? `${wait.host} has asked for a pause until ${formatMoment(wait.until)}.`
    : wait.message;
}
