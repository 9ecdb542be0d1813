// A project's jobs, newest first.
import { getRouteApi, Link } from "@tanstack/react-router";
import { Activity, X } from "lucide-react";
import { useList } from "../api/hooks.ts";
import type { JobSummary } from "../api/routes.d.ts";
import { ButtonLink } from "../design/button.tsx";
import { Choice } from "../design/fields.tsx";
import { JobBadge } from "../design/job-status.tsx";
import { DocumentTitle, Page, PageHeading, Row } from "../design/layout.tsx";
import { Empty, Loaded, ShowMore } from "../design/states.tsx";
import { Table } from "../design/table.tsx";
import { Time } from "../design/time.tsx";
import { oneOf, useProject } from "../shell/address.ts";
import { counted, formatBytes } from "../text/format.ts";
import styles from "./activity.module.css";
import { countsIn, durationOf, Wait } from "./job-parts.tsx";
import { kindOf } from "./kinds.ts";
import { StopJob } from "./stop-job.tsx";

const route = getRouteApi("/activity");

const READ_EVERY_MS = 2000;

const FILTERS = {
  open: { label: "Under way", states: ["queued", "running"], ifNone: "No job is under way" },
  faulty: { label: "Failed or incomplete", states: ["failed", "incomplete"], ifNone: "No job has gone wrong" },
} satisfies Record<string, { label: string; states: JobSummary["state"][]; ifNone: string }>;
const FILTER_NAMES = Object.keys(FILTERS) as (keyof typeof FILTERS)[];

const SINGULARS: Record<string, string> = {
  pages: "page",
  items: "item",
  requests: "request",
  addresses: "address",
  content_pages: "content page",
  faults: "fault",
};
/** That there are none of these is news. */
const TOLD_IF_NONE = ["pages", "items", "faults"];

function countInWords([name, count]: [string, number]): string {
  const words = name.replaceAll("_", " ");
  return name === "bytes" ? formatBytes(count) : counted(count, SINGULARS[name] ?? words, words);
}

/** Such as "12 pages, 1 item, 3 queued". */
const countsOf = (job: JobSummary) =>
  countsIn(job)
    .filter(([name, count]) => count > 0 || TOLD_IF_NONE.includes(name))
    .map(countInWords)
    .join(", ");

function JobRow({ job }: { job: JobSummary }) {
  const shortfall = job.state === "cancelled" ? undefined : job.error?.message;
  return (
    <tr>
      <td className={styles.state}>
        <JobBadge job={job} />
      </td>
      <th scope="row" className={styles.job}>
        <Link to="/activity/$job" params={{ job: job.id }}>
          <strong>{kindOf(job).name}</strong> {job.spider}
        </Link>
      </th>
      <td className={styles.news}>
        {job.waiting_for ? <Wait wait={job.waiting_for} /> : <p title={shortfall}>{shortfall ?? countsOf(job)}</p>}
      </td>
      <td className={styles.time}>
        <Time at={job.created_at} />
      </td>
      <td className={styles.end}>
        {durationOf(job)}
        <StopJob job={job} />
      </td>
    </tr>
  );
}

function JobTable({ jobs }: { jobs: JobSummary[] }) {
  return (
    <Table label="Jobs" className={styles.table}>
      <thead>
        <tr>
          <th className={styles.stateColumn}>State</th>
          <th className={styles.jobColumn}>Job</th>
          <th>Progress</th>
          <th className={styles.timeColumn}>Asked for</th>
          <th className={styles.endColumn}>Took</th>
        </tr>
      </thead>
      <tbody>
        {jobs.map((job) => (
          <JobRow key={job.id} job={job} />
        ))}
      </tbody>
    </Table>
  );
}

export function ActivityView() {
  const navigate = route.useNavigate();
  const { spider, show: asked } = route.useSearch();
  const show = oneOf(FILTER_NAMES, asked);
  const filter = show && FILTERS[show];
  const input = { project: useProject(), spider, state: filter?.states };
  const jobs = useList("GET /jobs", input, { everyMs: READ_EVERY_MS, keepsLast: true });
  const options = [
    { value: undefined, label: "All" },
    ...FILTER_NAMES.map((value) => ({ value, label: FILTERS[value].label })),
  ];
  return (
    <Page>
      <DocumentTitle>Activity</DocumentTitle>
      <PageHeading title="Activity" about="The server's jobs of the last 7 days. An export is kept for one day." />
      <Row gap={3}>
        <Choice
          label="Show"
          value={show}
          options={options}
          onChange={(value) => navigate({ search: { spider, show: value } })}
        />
        {spider && (
          <ButtonLink
            to="/activity"
            search={{ show }}
            icon={X}
            className={styles.only}
            title="Show every spider's jobs"
          >
            <span>Only {spider}</span>
          </ButtonLink>
        )}
      </Row>
      <Loaded query={jobs}>
        {(entries) =>
          entries.length > 0 ? (
            <JobTable jobs={entries} />
          ) : (
            <Empty
              icon={Activity}
              title={filter?.ifNone ?? "No jobs yet"}
              actions={<ButtonLink to="/">Go to the spiders</ButtonLink>}
            >
              Crawls, checks, repairs and exports show here, whether you or a schedule started them.
            </Empty>
          )
        }
      </Loaded>
      <ShowMore list={jobs} />
    </Page>
  );
}
