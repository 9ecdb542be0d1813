// From an address to a spider. The job's id is in the address, and the job holds all the rest.
import { getRouteApi, useLocation } from "@tanstack/react-router";
import { useEffect, useEffectEvent, useState } from "react";
import { hasCode } from "../api/client.ts";
import { useChange } from "../api/hooks.ts";
import { hasEnded, type JobWith, useJob } from "../api/jobs.ts";
import type { NewJobResult } from "../api/routes.d.ts";
import { DocumentTitle, Page, PageHeading } from "../design/layout.tsx";
import { Notice } from "../design/notice.tsx";
import { Failure, Loaded } from "../design/states.tsx";
import { useProject } from "../shell/address.ts";
import { type Brief, briefOf, EMPTY_BRIEF, inputOf } from "./brief.ts";
import { BriefForm } from "./brief-form.tsx";
import { Proposal } from "./proposal.tsx";
import { ProposalShortfall } from "./proposal-shortfall.tsx";
import { Sampling } from "./sampling.tsx";
import { typedAddress } from "./typed-address.ts";

const route = getRouteApi("/new");

function Outcome({ job, start }: { job: JobWith<NewJobResult>; start(brief: Brief): void }) {
  if (!hasEnded(job)) return <Sampling job={job} />;
  return (
    <>
      <ProposalShortfall job={job} start={start} />
      {job.result && <Proposal key={job.id} proposal={job.result} />}
    </>
  );
}

export function NewView() {
  const search = route.useSearch();
  const navigate = route.useNavigate();
  const project = useProject();
  const startsAtOnce = useLocation({ select: ({ state }) => state.startsAtOnce });
  const query = useJob<NewJobResult>(search.job);
  const propose = useChange("POST /proposals");
  const cancel = useChange("POST /jobs/{id}/cancel");
  const [isNoAddress, setIsNoAddress] = useState(false);
  const job = query.data?.kind === "new" ? query.data : undefined;
  const linked: Brief = { ...EMPTY_BRIEF, url: search.url ?? "", kind: search.kind === "rows" ? "rows" : "articles" };

  async function start(brief: Brief, { replace = false } = {}): Promise<void> {
    const url = typedAddress(brief.url);
    setIsNoAddress(!url);
    propose.reset();
    // This drops `startsAtOnce`, so that neither Reload nor Back starts again.
    const kind = brief.kind === "rows" ? brief.kind : undefined;
    if (!search.job) await navigate({ search: { url: brief.url, kind }, replace: true });
    if (!url) return;
    if (job && !hasEnded(job)) cancel.mutate({ id: job.id });
    const onSuccess = ({ id }: { id: string }) => navigate({ search: { job: id }, replace });
    propose.mutate({ ...inputOf({ ...brief, url }), project }, { onSuccess });
  }
  const startLinked = useEffectEvent(() => start(linked, { replace: true }));
  useEffect(() => {
    if (startsAtOnce) startLinked();
  }, [startsAtOnce]);

  const isUnknown = hasCode(query.error, "not_found") || (query.data !== undefined && !job);
  const draftKey = `new ${search.job ?? search.url ?? ""}`;
  return (
    <Page>
      <DocumentTitle>New spider</DocumentTitle>
      <PageHeading
        title="New spider"
        about="Give an address. scrapai reads a few of its pages and shows what it would collect, before anything is saved."
      />
      {(job || !search.job || isUnknown) && (
        <BriefForm
          key={draftKey}
          draftKey={draftKey}
          initial={job ? briefOf(job.input) : linked}
          isRepeat={job !== undefined}
          isBusy={propose.isPending}
          onSubmit={start}
        />
      )}
      {isNoAddress && (
        <Notice tone="bad" title="That is not a web address">
          Write it like example.org/news, or copy it from your browser's address bar.
        </Notice>
      )}
      <Failure title="That could not be started" error={propose.error} />
      {isUnknown && <Notice title="This proposal is no longer kept">Give the address again for a new one.</Notice>}
      {search.job && !isUnknown && <Loaded query={query}>{(loaded) => <Outcome job={loaded} start={start} />}</Loaded>}
    </Page>
  );
}
