import { StopJob } from "../activity/stop-job.tsx";
import type { JobWith } from "../api/jobs.ts";
import { JobProgress } from "../design/job-status.tsx";
import { briefOf } from "./brief.ts";

/** A proposal under way. */
export function Sampling({ job }: { job: JobWith<unknown> }) {
  const { requests = 0, max_requests: most, addresses = 0, content_pages = 0 } = job.progress ?? {};
  const actions = <StopJob job={job} />;
  // A listing takes a page or two, so its counts would say nothing.
  if (briefOf(job.input).kind === "rows" || most === undefined)
    return <JobProgress job={{ ...job, progress: null }} title="Reading the page" actions={actions} />;
  const title = requests < most ? `Sampling the site, with up to ${most} requests` : "Choosing rules and selectors";
  const progress = { requests, addresses_found: addresses, content_pages };
  return <JobProgress job={{ ...job, progress }} title={title} actions={actions} />;
}
