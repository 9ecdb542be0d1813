import { setMaxListeners } from "node:events";
import { hostname } from "node:os";
import { z } from "zod";
import type { Log } from "../../core/log.ts";
import { runJobs } from "../../fleet/job-runner.ts";
import { Metrics } from "../../fleet/metrics.ts";
import { useCase } from "../runtime/use-case.ts";
import { WORKER_DEFAULTS, WORKER_NAME } from "./defaults.ts";
import { FleetWorker } from "./fleet-worker.ts";
import { inFleet } from "./in-fleet.ts";

/** This leaves room in a worker's name for the process id. */
const MAX_HOSTNAME_CHARS = 30;

/** A worker has time for this while it waits, and its first crawl would otherwise start half a second late. */
async function loadCrawler(): Promise<void> {
  await Promise.all([
    import("../../crawl/runner.ts"),
    import("../../crawl/visit/fetcher.ts"),
    import("../runtime/page-pool.ts"),
  ]);
}

const input = z.object({
  name: z
    .string()
    .regex(WORKER_NAME.pattern, WORKER_NAME.rule)
    .optional()
    .describe("Default: the machine's name and the process id."),
  jobs: z.int().min(1).default(WORKER_DEFAULTS.jobs).describe("How many crawls it works on at once."),
  lease: z
    .int()
    .min(2)
    .default(WORKER_DEFAULTS.lease)
    .describe("For how many seconds it may go silent before others take its work."),
  metricsPort: z.int().min(0).optional().describe("Serve Prometheus metrics at /metrics on this port."),
  metricsHost: z.string().default(WORKER_DEFAULTS.metricsHost).describe("The address at which to serve them."),
});

/**
 * Runs queued shards and scheduled jobs until the signal fires, and then hands them back. The log gets a third
 * argument, with the worker, spider, run and shard that each line is about.
 */
export const runWorker = useCase({ input, output: z.object({ name: z.string() }) }, (runtime, options, context) =>
  inFleet({ runtime }, async ({ fleet, jobs }) => {
    const { name = `${hostname().slice(0, MAX_HOSTNAME_CHARS)}-${process.pid}`, metricsHost, metricsPort } = options;
    const { signal, log } = context;
    const leaseMs = options.lease * 1000;
    function logAbout(facts: Record<string, string | number>): Log {
      return (level, message) => log(level, message, { worker: name, ...facts });
    }
    // Every job listens to this signal, and Node would warn of more than ten.
    setMaxListeners(0, signal);
    const metrics = new Metrics();
    const served =
      metricsPort === undefined ? undefined : await metrics.serve(metricsHost, metricsPort, runtime.optionName);
    const worker = new FleetWorker({ runtime, name, leaseMs, jobs, claimer: fleet, metrics, signal, logAbout });
    await loadCrawler();
    await runJobs({
      driverSettings: fleet.driverSettings,
      name,
      concurrency: options.jobs,
      leaseMs,
      signal,
      log: logAbout({}),
      onReady: () => logAbout(served ? { metrics: served.url } : {})("info", "Ready."),
      run: (job, ageMs, dueAt) => worker.run(job, ageMs, dueAt),
    }).finally(() => served?.close());
    logAbout({})("info", "Stopped.");
    return { name };
  }),
);
