import { StopJob } from "../activity/stop-job.tsx";
import { useJob } from "../api/jobs.ts";
import { JobProgress } from "../design/job-status.tsx";
import { Notice } from "../design/notice.tsx";
import { counted } from "../text/format.ts";
import type { Standing } from "./use-standing.ts";

export function CrawlProgress({ standing: { open_job, last_run } }: { standing: Standing }) {
  const { data: job } = useJob(open_job?.kind === "crawl" ? open_job.id : undefined);
  if (job) return <JobProgress job={job} title="Crawling" actions={<StopJob job={job} />} />;
  if (open_job?.kind === "crawl" || !last_run) return null;
  return (
    <Notice tone="info" title={`Crawling: ${counted(last_run.items, "item")} so far`}>
      A command or a worker is running this crawl, so it can be stopped only there.
    </Notice>
  );
}
