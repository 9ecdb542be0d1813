// One job: how it stands, what it was asked, its log, and the way to its result.
import { getRouteApi, Link } from "@tanstack/react-router";
import { ArrowLeft, Download, SearchX } from "lucide-react";
import { addressOf, hasCode } from "../api/client.ts";
import { hasEnded, useJob } from "../api/jobs.ts";
import type { Job } from "../api/routes.d.ts";
import { ButtonAnchor, ButtonLink } from "../design/button.tsx";
import { Fact, Facts, Figures } from "../design/facts.tsx";
import { JobBadge, JobShortfall } from "../design/job-status.tsx";
import { DocumentTitle, Page, PageHeading, Row, Section } from "../design/layout.tsx";
import { Notice } from "../design/notice.tsx";
import { Empty, Loaded } from "../design/states.tsx";
import { Time } from "../design/time.tsx";
import { formatMoment, formatNumber, wordsOf } from "../text/format.ts";
import styles from "./job.module.css";
import { JobLog } from "./job-log.tsx";
import { countsIn, durationOf, titleOf, Wait } from "./job-parts.tsx";
import { StopJob } from "./stop-job.tsx";

const route = getRouteApi("/activity/$job");

const MAX_LISTED_VALUES = 5;

/** A job's address has no project, so its links name the job's own. */
const projectOf = ({ project }: Job) => (project === "default" ? undefined : project);

function ResultLink({ job }: { job: Job }) {
  const params = { spider: job.spider ?? "" };
  const project = projectOf(job);
  const search = { project, job: job.id };
  const words = hasEnded(job) ? "See the result" : "Follow it";
  if (hasEnded(job) && job.result === null) return null;
  switch (job.kind) {
    case "crawl":
      return (
        <ButtonLink variant="primary" to="/spiders/$spider" params={params} search={{ project }}>
          See the items
        </ButtonLink>
      );
    case "new":
      return (
        <ButtonLink variant="primary" to="/new" search={search}>
          {words}
        </ButtonLink>
      );
    case "health":
    case "repair":
      return (
        <ButtonLink variant="primary" to="/spiders/$spider/health" params={params} search={search}>
          {words}
        </ButtonLink>
      );
    case "reextract":
      return (
        <ButtonLink variant="primary" to="/spiders/$spider/reextract" params={params} search={search}>
          {words}
        </ButtonLink>
      );
    case "export":
      return (
        hasEnded(job) && (
          <ButtonAnchor
            variant="primary"
            icon={Download}
            href={addressOf("GET /jobs/{id}/file", { id: job.id })}
            download
          >
            Download the file
          </ButtonAnchor>
        )
      );
    default:
      return null;
  }
}

function inWords(value: unknown): string {
  if (value === true) return "Yes";
  if (!Array.isArray(value)) return typeof value === "object" ? JSON.stringify(value) : String(value);
  const more = value.length - MAX_LISTED_VALUES;
  return (
    value.slice(0, MAX_LISTED_VALUES).map(inWords).join(", ") + (more > 0 ? ` and ${formatNumber(more)} more` : "")
  );
}

function Details({ job }: { job: Job }) {
  const inputs = Object.entries(job.input).filter(
    ([name, value]) => name !== "spider" && value !== false && value !== null && !(name === "shards" && value === 1),
  );
  return (
    <Section title="Details">
      <Facts>
        {job.spider && (
          <Fact name="Spider">
            <Link to="/spiders/$spider" params={{ spider: job.spider }} search={{ project: projectOf(job) }}>
              {job.spider}
            </Link>
          </Fact>
        )}
        {job.started_at && <Fact name="Started">{formatMoment(job.started_at)}</Fact>}
        {durationOf(job) && <Fact name="Took">{durationOf(job)}</Fact>}
        {job.attempts > 1 && <Fact name="Attempts">{job.attempts}</Fact>}
        {inputs.map(([name, value]) => (
          <Fact key={name} name={wordsOf(name).replace(/^Url/, "URL")}>
            <bdi className={styles.input}>{inWords(value)}</bdi>
          </Fact>
        ))}
      </Facts>
    </Section>
  );
}

function JobReport({ job }: { job: Job }) {
  return (
    <>
      <PageHeading
        title={titleOf(job)}
        about={
          <Row>
            <JobBadge job={job} />
            <span>
              Asked for <Time at={job.created_at} />
            </span>
          </Row>
        }
        actions={
          <>
            <StopJob job={job} />
            <ResultLink job={job} />
          </>
        }
      />
      {job.waiting_for && (
        <Notice tone="info">
          <Wait wait={job.waiting_for} />
        </Notice>
      )}
      <JobShortfall job={job} />
      {job.progress && (
        <Figures>
          {countsIn(job).map(([name, count]) => (
            <Fact key={name} name={wordsOf(name)}>
              {formatNumber(count)}
            </Fact>
          ))}
        </Figures>
      )}
      <Details job={job} />
      <JobLog job={job} />
    </>
  );
}

export function JobView() {
  const query = useJob(route.useParams().job);
  return (
    <Page>
      <DocumentTitle>{query.data ? titleOf(query.data) : "Job"}</DocumentTitle>
      <Link to="/activity" className={styles.back} activeOptions={{ exact: true }}>
        <ArrowLeft />
        Activity
      </Link>
      {hasCode(query.error, "not_found") ? (
        <Empty icon={SearchX} title="There is no such job">
          A job is deleted 7 days after its end, and an export after one. What a crawl stored stays with its spider.
        </Empty>
      ) : (
        <Loaded query={query}>{(job) => <JobReport key={job.id} job={job} />}</Loaded>
      )}
    </Page>
  );
}
