import { Link } from "@tanstack/react-router";
import { memo } from "react";
import { kindOf } from "../activity/kinds.ts";
import type { SpiderOverview } from "../api/routes.d.ts";
import { Badge } from "../design/badge.tsx";
import { Spinner } from "../design/spinner.tsx";
import { Table } from "../design/table.tsx";
import { Time } from "../design/time.tsx";
import { formatNumber, shortUrl } from "../text/format.ts";
import { HealthBadge, HealthCause, needsAttention } from "./health.tsx";
import { RunsPlot } from "./runs-plot.tsx";
import styles from "./spider-table.module.css";

interface RowProps {
  spider: SpiderOverview;
}

/** For a spider that is simply healthy or unchecked, the badge says it all. */
function hasMoreToSay({ health, recent_runs }: SpiderOverview): boolean {
  const last = recent_runs.findLast(({ state }) => state !== "running");
  const wasPartial = last !== undefined && (last.lost > 0 || last.state === "stopped");
  return needsAttention(health) || health.cause === "check_outdated" || wasPartial;
}

function Remark({ spider }: RowProps) {
  const { name, health, last_check_at } = spider;
  if (hasMoreToSay(spider))
    return (
      <p>
        <HealthCause spider={name} health={health} />
      </p>
    );
  if (health.state !== "healthy" || !last_check_at) return null;
  return (
    <p className={styles.none}>
      Checked <Time at={last_check_at} />
    </p>
  );
}

function HealthCell({ spider }: RowProps) {
  const { active, health } = spider;
  return (
    <div className={styles.verdict}>
      <span title={health.message}>{active ? <HealthBadge health={health} /> : <Badge>Inactive</Badge>}</span>
      <Remark spider={spider} />
    </div>
  );
}

function LastCrawl({ spider: { open_job: job, last_run: run } }: RowProps) {
  if (job) {
    const isWaiting = job.state === "queued" || job.waiting_for !== null;
    return (
      <Link to="/activity/$job" params={{ job: job.id }} className={styles.busy} title={job.waiting_for?.message}>
        <Spinner />
        {isWaiting ? "Waiting" : kindOf(job).doing}
      </Link>
    );
  }
  if (run?.state === "running")
    return (
      <span className={styles.busy}>
        <Spinner />
        Crawling
      </span>
    );
  return run ? <Time at={run.finished_at ?? run.started_at} /> : <span className={styles.none}>Never</span>;
}

/** A reading keeps the objects that have not changed, so most rows are not drawn again. */
const SpiderRow = memo(({ spider }: RowProps) => {
  const { name, source_url, recent_runs, last_run, next_crawl_at } = spider;
  return (
    <tr>
      <th scope="row" className={styles.name}>
        <Link to="/spiders/$spider" params={{ spider: name }} title={name}>
          {name}
        </Link>
        {source_url && <bdi title={source_url}>{shortUrl(source_url)}</bdi>}
      </th>
      <td className={styles.health}>
        <HealthCell spider={spider} />
      </td>
      <td className={styles.items}>
        {last_run && (
          <div>
            <RunsPlot runs={recent_runs} />
            <span className={last_run.items === 0 ? styles.none : undefined}>{formatNumber(last_run.items)}</span>
          </div>
        )}
      </td>
      <td className={styles.last} data-name="Last crawl">
        <LastCrawl spider={spider} />
      </td>
      <td className={styles.next} data-name="Next crawl">
        {next_crawl_at ? <Time at={next_crawl_at} /> : <span className={styles.none}>Not scheduled</span>}
      </td>
    </tr>
  );
});

export function SpiderTable({ label, spiders }: { label: string; spiders: SpiderOverview[] }) {
  return (
    <Table label={label} className={styles.table}>
      <thead>
        <tr>
          <th className={styles.nameColumn}>Spider</th>
          <th>Health</th>
          <th className={styles.itemsColumn}>Items per crawl</th>
          <th className={styles.timeColumn}>Last crawl</th>
          <th className={styles.timeColumn}>Next crawl</th>
        </tr>
      </thead>
      <tbody>
        {spiders.map((spider) => (
          <SpiderRow key={spider.name} spider={spider} />
        ))}
      </tbody>
    </Table>
  );
}
