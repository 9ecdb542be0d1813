// The jobs' part of /metrics. The counters of pages have the names that a worker gives them, so that the two add up.
import { Counter, Gauge, Histogram } from "prom-client";
import { countOpenJobs, type JobFigures } from "../../app/index.ts";
import type { Serving } from "../parts.ts";

const DURATION_BUCKETS_SECONDS = [1, 10, 60, 600, 3600, 21_600];

/** Gives the function that counts what this server's jobs report. */
export function jobMetrics({ runtime, metrics }: Serving): (figures: JobFigures) => void {
  const registers = [metrics];
  new Gauge({
    name: "scrapai_open_jobs",
    help: "Queued and running jobs, of all the servers on this database.",
    labelNames: ["kind", "state"],
    registers,
    async collect() {
      // The other metrics are wanted most when the database is down.
      const counts = await countOpenJobs(runtime, {}).catch(() => []);
      this.reset();
      for (const { count, ...labels } of counts) this.set(labels, count);
    },
  });
  const durations = new Histogram({
    name: "scrapai_job_duration_seconds",
    help: "The running time of the jobs that this server has ended.",
    labelNames: ["kind", "state"],
    buckets: DURATION_BUCKETS_SECONDS,
    registers,
  });
  const counter = (name: string, help: string) =>
    new Counter({ name: `scrapai_${name}_total`, help, labelNames: ["project", "spider"], registers });
  const pages = counter("pages", "Pages that were requested and came to an end.");
  const items = counter("items", "Pages that gave an item.");
  const failed = counter("failed_pages", "Pages that could not be fetched or read.");
  return (figures) => {
    if (figures.event === "ended")
      return durations.observe({ kind: figures.kind, state: figures.state }, figures.seconds);
    const labels = { project: figures.project, spider: figures.spider };
    pages.inc(labels, figures.pages);
    items.inc(labels, figures.items);
    // A failure may be taken back, and a counter cannot fall.
    failed.inc(labels, Math.max(0, figures.failed));
  };
}
