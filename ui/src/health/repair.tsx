// The search for new selectors. It changes nothing, so it starts by itself, once for each check that finds drift.
import { useEffect, useEffectEvent, useRef } from "react";
import { StopJob } from "../activity/stop-job.tsx";
import { useChange, useRead } from "../api/hooks.ts";
import { hasEnded, type JobWith, useJob } from "../api/jobs.ts";
import type { RepairJobResult } from "../api/routes.d.ts";
import { Button, ButtonLink } from "../design/button.tsx";
import { JobProgress } from "../design/job-status.tsx";
import { Section } from "../design/layout.tsx";
import { Notice } from "../design/notice.tsx";
import { Failure, Loaded } from "../design/states.tsx";
import { useSpider, useSpiderKey } from "../spider/use-spider.ts";
import { type Check, hasDrifted } from "./check.ts";
import { FoundRepair } from "./found-repair.tsx";

/** Without a stored item whose page still exists, no right value is known. */
const CODES_OF_NO_WITNESS = ["no_items", "no_pages"];

function NoRepair({ job: { state, error } }: { job: JobWith<unknown> }) {
  const url = useSpider().data?.source_url ?? undefined;
  if (state === "cancelled") return <Notice title="The search was stopped" />;
  if (!error) return <Notice title="This search is from an earlier release">Search again.</Notice>;
  if (!CODES_OF_NO_WITNESS.includes(error.code)) return <Failure title="No repair could be found" error={error} />;
  const link = (
    <ButtonLink to="/new" search={{ url }}>
      Write a new spider
    </ButtonLink>
  );
  return (
    <Notice tone="bad" title="No repair could be found" actions={link}>
      A repair looks for stored values in their pages, and no stored item has a page that can be fetched now.
    </Notice>
  );
}

interface RepairProps {
  check: Check | null;
  /** No search starts by itself while a newer check, or the job that is followed, is awaited. */
  mustWait: boolean;
  /** Default: the latest search since the check. */
  followedId: string | undefined;
  follow(job: { id: string }): unknown;
  onApplied(): void;
}

export function Repair({ check, mustWait, followedId, follow, onApplied }: RepairProps) {
  const key = useSpiderKey();
  const searches = useRead("GET /jobs", { ...key, kind: "repair", limit: 1 });
  const latest = searches.data?.data.find(({ created_at }) => check && created_at >= check.checked_at);
  const id = followedId ?? latest?.id;
  const query = useJob<RepairJobResult>(id);
  const start = useChange("POST /spiders/{spider}/repairs");
  const search = () => start.mutate(key, { onSuccess: follow });

  const isDrifted = check !== null && hasDrifted(check.report);
  const isUnsearched = id === undefined && searches.isSuccess && !searches.isFetching;
  const isSearchDue = isDrifted && !check.outdated && !mustWait && isUnsearched;
  const searchedFor = useRef<string>(undefined);
  const searchOnce = useEffectEvent(() => {
    if (searchedFor.current !== check?.checked_at) search();
    searchedFor.current = check?.checked_at;
  });
  useEffect(() => {
    if (isSearchDue) searchOnce();
  }, [isSearchDue]);

  if (id === undefined && !isDrifted && check?.report.diagnosis !== "broken") return null;
  const isSearching = query.data !== undefined && !hasEnded(query.data);
  const searchButton = (
    <Button isBusy={start.isPending || isSearching} onClick={search}>
      {id ? "Search again" : "Search for a repair"}
    </Button>
  );
  function outcomeOf(job: JobWith<RepairJobResult>) {
    if (isSearching)
      return <JobProgress job={job} title="Searching for new selectors" actions={<StopJob job={job} />} />;
    if (job.result?.version === undefined) return <NoRepair job={job} />;
    const applied = () => {
      follow(job);
      onApplied();
    };
    return <FoundRepair key={job.id} id={job.id} repair={job.result} onApplied={applied} />;
  }
  return (
    <Section
      title="Repair"
      about="New selectors, found by looking for the stored values in today's pages."
      actions={searchButton}
    >
      <Failure error={start.error ?? searches.error} />
      {id && <Loaded query={query}>{outcomeOf}</Loaded>}
    </Section>
  );
}
