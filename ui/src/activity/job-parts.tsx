// What the list of jobs and a job's own view both show.
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useChange } from "../api/hooks.ts";
import { hasEnded } from "../api/jobs.ts";
import type { JobSummary } from "../api/routes.d.ts";
import { Button } from "../design/button.tsx";
import { Confirm } from "../design/dialog.tsx";
import { formatDuration, formatMoment } from "../text/format.ts";
import { kindOf } from "./kinds.ts";

export const titleOf = (job: JobSummary) => (job.spider ? `${kindOf(job).name} of ${job.spider}` : kindOf(job).name);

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

/** It shows nothing for a job that has ended. */
export function StopButton({ job }: { job: JobSummary }) {
  const [isAsking, setAsking] = useState(false);
  const cancel = useChange("POST /jobs/{id}/cancel");
  if (hasEnded(job)) return null;
  const close = () => setAsking(false);
  return (
    <>
      <Button isBusy={cancel.isSuccess} onClick={() => setAsking(true)}>
        Stop<span className="unseen"> {titleOf(job)}</span>
      </Button>
      {isAsking && (
        <Confirm
          title="Stop this job?"
          action="Stop the job"
          change={cancel}
          onConfirm={() => cancel.mutate({ id: job.id }, { onSuccess: close })}
          onClose={close}
        >
          {titleOf(job)}. {job.started_at ? kindOf(job).ifStopped : "It has not started yet."}
        </Confirm>
      )}
    </>
  );
}
