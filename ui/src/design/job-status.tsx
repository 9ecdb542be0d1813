// A job's state and its progress, as every view shows them.
import type { ReactNode } from "react";
import { hasEnded } from "../api/jobs.ts";
import type { Job, JobSummary } from "../api/routes.d.ts";
import { formatNumber, wordsOf } from "../text/format.ts";
import { Badge } from "./badge.tsx";
import { Fact, Figures } from "./facts.tsx";
import styles from "./job-status.module.css";
import { Card, Row, Stack } from "./layout.tsx";
import { Notice } from "./notice.tsx";
import { Spinner } from "./spinner.tsx";
import { Failure } from "./states.tsx";
import type { Tone } from "./tone.ts";

const STATES: Record<JobSummary["state"], { tone: Tone; name: string }> = {
  queued: { tone: "neutral", name: "Waiting" },
  running: { tone: "info", name: "Running" },
  succeeded: { tone: "good", name: "Done" },
  incomplete: { tone: "warning", name: "Incomplete" },
  failed: { tone: "bad", name: "Failed" },
  cancelled: { tone: "neutral", name: "Stopped" },
};

/** A check that finds a fault has succeeded as a job, which must not be taken for its verdict. */
const FOUND_FAULT = { tone: "warning", name: "Fault found" } as const;

export function JobBadge({ job }: { job: JobSummary }) {
  const { tone, name } = job.state === "succeeded" && job.progress?.faults ? FOUND_FAULT : STATES[job.state];
  return (
    <Badge tone={tone}>
      {!hasEnded(job) && <Spinner />}
      {name}
    </Badge>
  );
}

interface ProgressProps {
  job: JobSummary & Partial<Pick<Job, "log">>;
  /** What is being done: "Crawling". */
  title: string;
  actions?: ReactNode;
}

/** A job under way: what it waits for or last said, and its counts. */
export function JobProgress({ job, title, actions }: ProgressProps) {
  const latestWord = job.waiting_for?.message ?? job.log?.at(-1)?.message;
  return (
    <Card className={styles.progress}>
      <Stack gap={1} className={styles.words} role="status">
        <Row>
          <Spinner />
          <strong>{job.state === "queued" ? "Waiting to start" : title}</strong>
        </Row>
        {latestWord && <small>{latestWord}</small>}
      </Stack>
      {job.progress && (
        <Figures>
          {Object.entries(job.progress).map(([name, count]) => (
            <Fact key={name} name={wordsOf(name)}>
              {formatNumber(count)}
            </Fact>
          ))}
        </Figures>
      )}
      {actions}
    </Card>
  );
}

/** Why an ended job did less than all that was asked. It shows nothing for one that succeeded. */
export function JobShortfall({ job, retry }: { job: JobSummary; retry?: () => unknown }) {
  if (job.state === "failed") return <Failure title="Failed" error={job.error} retry={retry} />;
  if (job.state === "cancelled") return <Notice title="Stopped before its end" />;
  if (job.state !== "incomplete") return null;
  return (
    <Notice tone="warning" title="Incomplete">
      {job.error?.message}
    </Notice>
  );
}
