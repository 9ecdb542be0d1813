// A spider's latest check, and its repair. `job` in the address is a check or a repair that the user is following.
import { getRouteApi } from "@tanstack/react-router";
import { HeartPulse } from "lucide-react";
import { StopJob } from "../activity/stop-job.tsx";
import { useChange, useRead } from "../api/hooks.ts";
import { hasEnded, useJob } from "../api/jobs.ts";
import { Button } from "../design/button.tsx";
import { JobProgress, JobShortfall } from "../design/job-status.tsx";
import { DocumentTitle, Stack } from "../design/layout.tsx";
import { Empty, Failure, Loaded } from "../design/states.tsx";
import { useSpiderKey } from "../spider/use-spider.ts";
import { Evidence } from "./evidence.tsx";
import { Repair } from "./repair.tsx";
import { Verdict } from "./verdict.tsx";

const route = getRouteApi("/spiders/$spider/health");

function Health() {
  const key = useSpiderKey();
  const navigate = route.useNavigate();
  const overview = useRead("GET /spiders/{spider}/overview", key);
  const followed = useJob(route.useSearch().job);
  const job = followed.data?.spider === key.spider ? followed.data : undefined;
  const start = useChange("POST /spiders/{spider}/health-checks");
  const openJob = overview.data?.open_job;
  const otherCheckId = openJob?.kind === "health" ? openJob.id : start.data?.id;
  const { data: checkJob } = useJob(job?.kind === "health" ? job.id : otherCheckId);
  const isChecking = checkJob !== undefined && !hasEnded(checkJob);

  const follow = ({ id }: { id: string }) => navigate({ search: { job: id }, replace: true, resetScroll: false });
  const checkNow = () => start.mutate(key, { onSuccess: follow });
  const checkButton = (variant: "plain" | "primary") => (
    <Button variant={variant} isBusy={start.isPending || isChecking} onClick={checkNow}>
      Check now
    </Button>
  );
  return (
    <Stack gap={6}>
      <DocumentTitle>{`Health of ${key.spider}`}</DocumentTitle>
      <Failure title="The check could not be started" error={start.error} />
      {isChecking && (
        <JobProgress
          job={checkJob}
          title="Comparing the site with what is stored"
          actions={<StopJob job={checkJob} />}
        />
      )}
      {checkJob && <JobShortfall job={checkJob} retry={checkNow} />}
      <Loaded query={overview}>
        {({ last_check: check }) => (
          <>
            {check && <Verdict check={check} checkButton={checkButton("plain")} />}
            {!check && !isChecking && (
              <Empty icon={HeartPulse} title="Not checked yet" actions={checkButton("primary")}>
                A check reads a few of the site's pages and compares them with what is stored. It changes nothing.
              </Empty>
            )}
            <Repair
              check={check}
              mustWait={isChecking || followed.isLoading}
              followedId={job?.kind === "repair" ? job.id : undefined}
              follow={follow}
              onApplied={() => start.mutate(key)}
            />
            {check && <Evidence report={check.report} />}
          </>
        )}
      </Loaded>
    </Stack>
  );
}

/** The jobs that were started for one spider must not show at another's. */
export const HealthTab = () => <Health key={useSpiderKey().spider} />;
