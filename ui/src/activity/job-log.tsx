import { useRead } from "../api/hooks.ts";
import { hasEnded } from "../api/jobs.ts";
import type { Job } from "../api/routes.d.ts";
import { CodeBlock } from "../design/code.tsx";
import { Section } from "../design/layout.tsx";
import { Failure } from "../design/states.tsx";
import { counted, formatNumber } from "../text/format.ts";
import styles from "./job.module.css";

type Line = Job["log"][number];

const CLOCK = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });
/** JSON has no line break in it, so an event's data is one line. */
const LOG_EVENT = /^event: log\ndata: ([^\n]*)/gm;

const linesIn = (events: string): Line[] => [...events.matchAll(LOG_EVENT)].map(([, data = ""]) => JSON.parse(data));

function textOf({ at, level, message }: Line): string {
  const mark = level === "warning" || level === "error" ? `${level}: ` : "";
  return `${CLOCK.format(new Date(at))}  ${mark}${message}`;
}

/** A job comes with its last lines. The others are in its events, which can be read in one go once it has ended. */
export function JobLog({ job }: { job: Omit<Job, "result"> }) {
  const isCut = (job.log[0]?.number ?? 1) > 1;
  const events = useRead("GET /jobs/{id}/events", isCut && hasEnded(job) ? { id: job.id } : undefined, {
    isCostly: true,
  });
  const lines = events.data ? linesIn(String(events.data)) : job.log;
  const total = lines.at(-1)?.number ?? 0;
  if (total === 0) return null;
  const about = lines.length < total && `The last ${formatNumber(lines.length)} of ${counted(total, "line")}.`;
  return (
    <Section title="Log" about={about}>
      <Failure error={events.error} retry={events.refetch} />
      <CodeBlock className={styles.log}>{lines.map(textOf).join("\n")}</CodeBlock>
    </Section>
  );
}
