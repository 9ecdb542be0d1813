// What the server's latest crawl of the spider changed, and its advice.
import { Link } from "@tanstack/react-router";
import { useRead } from "../../api/hooks.ts";
import { hasEnded, useJob } from "../../api/jobs.ts";
import type { CrawlJobResult, Run } from "../../api/routes.d.ts";
import { Fact, Figures } from "../../design/facts.tsx";
import { JobShortfall } from "../../design/job-status.tsx";
import { Section } from "../../design/layout.tsx";
import { Notice } from "../../design/notice.tsx";
import { Time } from "../../design/time.tsx";
import { formatNumber, wordsOf } from "../../text/format.ts";
import { useSpiderKey } from "../use-spider.ts";

export function LastCrawl({ lastRun }: { lastRun: Run | undefined }) {
  const [newest] = useRead("GET /jobs", { ...useSpiderKey(), kind: "crawl", limit: 1 }).data?.data ?? [];
  const { data: job } = useJob<CrawlJobResult>(hasEnded(newest) ? newest?.id : undefined);
  // A command or a worker may have crawled since.
  const isOutdated = (lastRun?.started_at ?? "") > (job?.ended_at ?? "");
  if (!job?.ended_at || isOutdated) return null;
  const about = (
    <>
      It ended <Time at={job.ended_at} />.{" "}
      <Link to="/activity/$job" params={{ job: job.id }}>
        See its log
      </Link>
    </>
  );
  return (
    <Section title="The last crawl" about={about}>
      {job.result && (
        <Figures>
          {Object.entries(job.result.changes).map(([change, count]) => (
            <Fact key={change} name={wordsOf(change)}>
              {formatNumber(count)}
            </Fact>
          ))}
          {job.result.queued > 0 && <Fact name="Left for the next crawl">{formatNumber(job.result.queued)}</Fact>}
        </Figures>
      )}
      {job.state === "failed" && <JobShortfall job={job} />}
      {job.result?.hints.map((hint) => (
        <Notice key={hint} tone="info">
          {hint}
        </Notice>
      ))}
    </Section>
  );
}
