import { useState } from "react";
import { useChange } from "../api/hooks.ts";
import { hasEnded } from "../api/jobs.ts";
import type { JobSummary } from "../api/routes.d.ts";
import { Button } from "../design/button.tsx";
import { Confirm } from "../design/dialog.tsx";
import { Failure } from "../design/states.tsx";
import { titleOf } from "./job-parts.tsx";
import { kindOf } from "./kinds.ts";

/** It asks first unless the job only looks, and shows nothing for a job that has ended. */
export function StopJob({ job }: { job: JobSummary }) {
  const [isAsking, setAsking] = useState(false);
  const cancel = useChange("POST /jobs/{id}/cancel");
  if (hasEnded(job)) return null;
  const { ifStopped } = kindOf(job);
  const close = () => setAsking(false);
  const stop = () => cancel.mutate({ id: job.id }, { onSuccess: close });
  const isStopping = (cancel.isPending || cancel.isSuccess) && cancel.variables.id === job.id;
  return (
    <>
      <Button isBusy={isStopping && !isAsking} onClick={ifStopped ? () => setAsking(true) : stop}>
        Stop<span className="unseen"> {titleOf(job)}</span>
      </Button>
      {isAsking ? (
        <Confirm title="Stop this job?" action="Stop the job" change={cancel} onConfirm={stop} onClose={close}>
          {titleOf(job)}. {job.started_at ? ifStopped : "It has not started yet."}
        </Confirm>
      ) : (
        <Failure error={cancel.error} />
      )}
    </>
  );
}
