// Reading a spider's kept pages again: a dry run, its difference, and then the real thing.
import { useMutation } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { JobLog } from "../activity/job-log.tsx";
import { StopJob } from "../activity/stop-job.tsx";
import { call, hasCode } from "../api/client.ts";
import { useChange } from "../api/hooks.ts";
import { hasEnded, type JobWith, useJob } from "../api/jobs.ts";
import type { ReextractJobResult } from "../api/routes.d.ts";
import { Button, ButtonLink } from "../design/button.tsx";
import { Confirm } from "../design/dialog.tsx";
import { JobProgress, JobShortfall } from "../design/job-status.tsx";
import { DocumentTitle, Section, Stack } from "../design/layout.tsx";
import { Notice } from "../design/notice.tsx";
import { Failure, Loaded, Loading } from "../design/states.tsx";
import { useSpider, useSpiderKey } from "../spider/use-spider.ts";
import { counted, formatNumber } from "../text/format.ts";
import { NoKeptPages } from "./no-kept-pages.tsx";
import { Reextraction } from "./reextraction.tsx";

type ReextractJob = JobWith<ReextractJobResult>;
type SpiderKey = ReturnType<typeof useSpiderKey>;

const route = getRouteApi("/spiders/$spider/reextract");

/** The job takes the place of this address in the history, so that Back starts nothing. */
function useShowJob() {
  const navigate = route.useNavigate();
  return (job: string | undefined) => navigate({ search: (search) => ({ ...search, job }), replace: true });
}

/** A reload may come before the job's id is in the address, so a job that is under way for this version is taken up. */
async function dryRunFor(key: SpiderKey) {
  const [{ data: jobs }, spider] = await Promise.all([
    call("GET /jobs", { ...key, kind: "reextract", limit: 1 }),
    call("GET /spiders/{spider}", key),
  ]);
  const underWay = jobs.find((job) => !hasEnded(job) && job.created_at >= spider.updated_at);
  return underWay ?? call("POST /spiders/{spider}/reextractions", { ...key, dry_run: true });
}

function StartDryRun() {
  const key = useSpiderKey();
  const showJob = useShowJob();
  const { mutate, error, isIdle } = useMutation({ mutationFn: () => dryRunFor(key) });
  const start = () => mutate(undefined, { onSuccess: ({ id }) => showJob(id) });
  useEffect(() => {
    if (isIdle) start();
  });
  return error ? <Failure error={error} retry={start} /> : <Loading>Starting…</Loading>;
}

const Running = ({ job }: { job: ReextractJob }) => (
  <JobProgress job={job} title="Reading the kept pages" actions={<StopJob job={job} />} />
);

function ItemsLink() {
  const { spider } = useSpiderKey();
  return (
    <ButtonLink to="/spiders/$spider" params={{ spider }}>
      See the items
    </ButtonLink>
  );
}

function Apply({ result: { lost, changed, gained, rekeyed, fields } }: { result: ReextractJobResult }) {
  const key = useSpiderKey();
  const showJob = useShowJob();
  const change = useChange("POST /spiders/{spider}/reextractions");
  const [isAsking, setAsking] = useState(false);
  const apply = () => change.mutate(key, { onSuccess: ({ id }) => showJob(id) });
  const emptied = Object.values(fields).reduce((sum, field) => sum + field.lost, 0);
  const losesSome = lost + emptied > 0;
  const button = (
    <Button variant="primary" isBusy={change.isPending} onClick={losesSome ? () => setAsking(true) : apply}>
      Apply to the items
    </Button>
  );
  return (
    <>
      <Notice tone={losesSome ? "warning" : "info"} title="Nothing has been changed yet" actions={button}>
        Applying would change {counted(changed, "item")}
        {gained > 0 && ` and add ${formatNumber(gained)}`}.
        {lost > 0 && ` The pages no longer give ${counted(lost, "item")}.`}
        {emptied > 0 && ` ${counted(emptied, "stored value")} would be emptied.`}
        {rekeyed > 0 && ` ${counted(rekeyed, "row")} would get another key.`}
      </Notice>
      {!isAsking && <Failure error={change.error} />}
      {isAsking && (
        <Confirm
          title="Apply although something is lost?"
          action="Apply anyway"
          change={change}
          onConfirm={apply}
          onClose={() => setAsking(false)}
        >
          <Stack gap={2}>
            {lost > 0 && (
              <p>The pages no longer give {counted(lost, "item")}. What is stored of those stays as it is.</p>
            )}
            {emptied > 0 && <p>{counted(emptied, "stored value")} would be emptied.</p>}
          </Stack>
        </Confirm>
      )}
    </>
  );
}

/** What the result means, and the next step. */
function Verdict({ job, result }: { job: ReextractJob; result: ReextractJobResult }) {
  const spider = useSpider().data;
  const showJob = useShowJob();
  const { changed, gained, rekeyed, lost, needs_fetch } = result;
  const lookAgain = <Button onClick={() => showJob(undefined)}>Look again</Button>;
  if (result.interrupted) {
    return (
      <Notice tone="warning" title="Stopped before its end" actions={lookAgain}>
        The counts are for the pages that were read. {result.dry_run ? "Nothing was changed." : "Those were saved."}
      </Notice>
    );
  }
  if (!result.dry_run) {
    const isWhole = job.state === "succeeded";
    return (
      <Notice
        tone={isWhole ? "good" : "warning"}
        title={isWhole ? "Applied" : "Applied in part"}
        actions={<ItemsLink />}
      >
        It changed {counted(changed, "item")}
        {gained > 0 && ` and added ${formatNumber(gained)}`}. {job.error?.message}
      </Notice>
    );
  }
  if (spider && spider.updated_at > job.created_at)
    return <Notice tone="warning" title="The spider has changed since this was worked out" actions={lookAgain} />;
  if (changed + gained + rekeyed > 0) return <Apply result={result} />;
  if (lost + needs_fetch > 0) {
    return (
      <Notice tone="warning" title="There is nothing to apply" actions={lookAgain}>
        The kept pages no longer give {counted(lost + needs_fetch, "item")}, and no other item would change.
      </Notice>
    );
  }
  return (
    <Notice tone="good" title="Nothing would change" actions={<ItemsLink />}>
      The items are already what this version makes of their pages.
    </Notice>
  );
}

function Ended({ job }: { job: ReextractJob }) {
  const showJob = useShowJob();
  const { result } = job;
  if (job.error?.code === "no_pages") return <NoKeptPages />;
  return (
    <Stack gap={5}>
      {result && <Verdict job={job} result={result} />}
      {result && <Reextraction result={result} />}
      {!result && <JobShortfall job={job} />}
      {!result && (
        <div>
          <Button onClick={() => showJob(undefined)}>Look again</Button>
        </div>
      )}
      <JobLog job={job} />
    </Stack>
  );
}

function FollowedJob({ id }: { id: string }) {
  const { spider } = useSpiderKey();
  const showJob = useShowJob();
  const query = useJob<ReextractJobResult>(id);
  const isAnother = query.data && (query.data.kind !== "reextract" || query.data.spider !== spider);
  if (isAnother || hasCode(query.error, "not_found")) {
    return (
      <Notice title="This result is not kept" actions={<Button onClick={() => showJob(undefined)}>Look again</Button>}>
        Results are kept for a week.
      </Notice>
    );
  }
  return <Loaded query={query}>{(job) => (hasEnded(job) ? <Ended job={job} /> : <Running job={job} />)}</Loaded>;
}

export function ReextractView() {
  const { spider } = useSpiderKey();
  const { job } = route.useSearch();
  return (
    <Section
      title="Update the stored items"
      about="The spider reads its kept pages again, as it is now. Nothing is asked of the site."
    >
      <DocumentTitle>{`Update the items · ${spider}`}</DocumentTitle>
      {job ? <FollowedJob key={job} id={job} /> : <StartDryRun key={spider} />}
    </Section>
  );
}
