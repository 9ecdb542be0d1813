import { z } from "zod";
import {
  applyRepair,
  cancelJob,
  EXPORT_CONTENT_TYPES,
  getJob,
  type Job,
  jobResultSchemas,
  listJobs,
  startCrawlJob,
  startExportJob,
  startHealthJob,
  startNewJob,
  startReextractJob,
  startRepairJob,
} from "../../../app/index.ts";
import { jobEvents } from "../../jobs/events.ts";
import { jobFile } from "../../jobs/file.ts";
import { untilStopping } from "../../jobs/until-stopping.ts";
import { type Endpoint, endpointFor } from "../endpoint.ts";
import { API_ROOT } from "../openapi.ts";

const tag = "Jobs";
const STARTS = { method: "post", status: 202, tag, headers: { idempotencyKey: "Idempotency-Key" } } as const;
const OF_SPIDER = ["spider", "project", "idempotencyKey"] as const;

/** One component for every route that gives a job, with each kind's result as a component of its own. */
async function jobComponents(): Promise<Record<"job" | "page", z.ZodType>> {
  const schemas = await jobResultSchemas();
  const results = Object.entries(schemas).map(([kind, schema]) =>
    schema.meta({ id: `${kind.replace(/(?:^|[_-])(.)/g, (_all, first) => first.toUpperCase())}JobResult` }),
  );
  const { output: job } = await getJob.schemas();
  const { output: page } = await listJobs.schemas();
  const kind = z.enum(Object.keys(schemas)).describe("Later releases may add kinds.");
  const result = z.union([...results, z.null()]).describe(job.shape.result.description as string);
  const summary = page.shape.data.element.extend({ kind }).meta({ id: "JobSummary" });
  return { job: job.extend({ kind, result }).meta({ id: "Job" }), page: page.extend({ data: z.array(summary) }) };
}

function withLocation(endpoint: Endpoint): Endpoint {
  if (!("run" in endpoint)) return endpoint;
  return {
    ...endpoint,
    async run(input, call) {
      const job = (await endpoint.run(input, call)) as Job;
      call.http.header("location", `${API_ROOT}/jobs/${job.id}`);
      return job;
    },
  };
}

/** A request that waits for a job's end gets the job as it is when the server stops. */
function answeringAtStop(endpoint: Endpoint): Endpoint {
  if (!("run" in endpoint)) return endpoint;
  return {
    ...endpoint,
    run: (input, call) =>
      untilStopping(call.stopping, call.signal, (signal) => endpoint.run(input, { ...call, signal })),
  };
}

function startEndpoints(): Promise<Endpoint[]> {
  return Promise.all([
    endpointFor(startNewJob, {
      ...STARTS,
      path: "/proposals",
      id: "proposeSpider",
      summary: "Write a spider for a site, from a sample of its pages",
      takes: [
        "project",
        "idempotencyKey",
        "url",
        "name",
        "rows",
        "examples",
        "exampleUrls",
        "requests",
        "settings",
        "save",
      ],
    }),
    endpointFor(startCrawlJob, {
      ...STARTS,
      path: "/spiders/{spider}/crawls",
      id: "startCrawl",
      summary: "Crawl a spider",
      description:
        "With `urls` or `settings`, a spider of the operator's becomes the caller's, until the operator imports it again.",
      takes: [...OF_SPIDER, "urls", "limit", "timeout", "since", "refresh", "resetDeltafetch", "settings", "shards"],
    }),
    endpointFor(startHealthJob, {
      ...STARTS,
      path: "/spiders/{spider}/health-checks",
      id: "startHealthCheck",
      summary: "Check whether a spider still works",
      description: "A check that finds a fault has succeeded: its result's `ok` is the finding.",
      takes: [...OF_SPIDER, "limit", "minContentLength", "offline"],
    }),
    endpointFor(startRepairJob, {
      ...STARTS,
      path: "/spiders/{spider}/repairs",
      id: "startRepair",
      summary: "Find new selectors for a spider whose site has changed",
      takes: [...OF_SPIDER, "apply", "pages"],
    }),
    endpointFor(startReextractJob, {
      ...STARTS,
      path: "/spiders/{spider}/reextractions",
      id: "startReextraction",
      summary: "Make a spider's items anew from its kept pages",
      takes: [...OF_SPIDER, "dryRun"],
    }),
    endpointFor(startExportJob, {
      ...STARTS,
      path: "/spiders/{spider}/exports",
      id: "startExport",
      summary: "Write a spider's items to a file, to be fetched by the job's id",
      takes: [
        ...OF_SPIDER,
        "format",
        "chunks",
        "links",
        "images",
        "includeHtml",
        "url",
        "title",
        "text",
        "search",
        "dedupe",
        "dedupeThreshold",
        "skipRemoved",
        "run",
        "limit",
      ],
    }),
  ]);
}

export async function jobEndpoints(): Promise<Endpoint[]> {
  const { job: output, page } = await jobComponents();
  const { id } = (await getJob.schemas()).input.shape;
  const givingJob = await Promise.all([
    endpointFor(getJob, {
      method: "get",
      path: "/jobs/{id}",
      id: "getJob",
      tag,
      summary: "Read a job, or wait for its end",
      takes: ["id", "wait"],
    }),
    endpointFor(cancelJob, {
      method: "post",
      path: "/jobs/{id}/cancel",
      id: "cancelJob",
      tag,
      summary: "Cancel a job",
      description: "What a crawl has stored stays. A job that has ended already is given as it is.",
      takes: ["id"],
    }),
  ]);
  const list = await endpointFor(listJobs, {
    method: "get",
    path: "/jobs",
    id: "listJobs",
    tag,
    summary: "List a project's jobs, newest first",
    takes: ["project", "spider", "kind", "state", "limit", "cursor"],
  });
  return [
    ...[...(await startEndpoints()).map(withLocation), ...givingJob.map(answeringAtStop)].map((endpoint) => ({
      ...endpoint,
      output,
    })),
    { ...list, output: page },
    await endpointFor(applyRepair, {
      method: "post",
      path: "/jobs/{id}/apply",
      id: "applyRepair",
      tag,
      summary: "Save the changes that a repair has found",
      description: "It saves just what the job's result shows, and answers 409 if the spider has changed since.",
      takes: ["id"],
    }),
    {
      method: "get",
      path: "/jobs/{id}/events",
      id: "followJob",
      tag,
      summary: "Follow a job's progress and log",
      description:
        "Server-sent events: `progress` with the job, `log` with a line, and at last `end` with the whole job.",
      headers: { lastEventId: "Last-Event-ID" },
      input: z.object({ id, lastEventId: z.string().optional().describe("Go on after this line of the log.") }),
      contentTypes: ["text/event-stream"],
      respond: jobEvents,
    },
    {
      method: "get",
      path: "/jobs/{id}/file",
      id: "getJobFile",
      tag,
      summary: "Fetch the file of an export that has succeeded",
      input: z.object({ id }),
      contentTypes: Object.values(EXPORT_CONTENT_TYPES).map((type) => type.replace(/;.*/, "")),
      respond: jobFile,
    },
  ];
}
