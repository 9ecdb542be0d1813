// Reading a job, and following it. It all comes from the database, so any server can answer for any job.
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { JobHead, StoredJobs } from "../../../store/jobs.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { stream, useCase } from "../../runtime/use-case.ts";
import {
  describeJob,
  found,
  hasEnded,
  type Job,
  type JobSummary,
  jobIdInput,
  jobLogLineOutput,
  jobOutput,
  jobSummaryOutput,
  summaryOf,
} from "./describe.ts";
import { NewsWatch } from "./news.ts";

/** How soon a change that another process has made is seen. */
const POLL_MS = 500;
const MAX_WAIT_SECONDS = 100;

/** Gives the job again whenever it may have changed, until it has ended or the signal fires. */
async function* headsOf(runtime: Runtime, jobs: StoredJobs, id: string, signal: AbortSignal, maxMs = Infinity) {
  const giveUpAt = performance.now() + maxMs;
  const news = new NewsWatch(runtime, id);
  try {
    while (!signal.aborted) {
      const head: JobHead = found(await jobs.findHead(id));
      yield head;
      const msLeft = giveUpAt - performance.now();
      if (hasEnded(head) || msLeft <= 0) return;
      await news.next(Math.min(POLL_MS, msLeft), signal);
    }
  } finally {
    news.close();
  }
}

/** The job once it has ended, or as it is after `seconds` or when the signal fires. @throws NotFoundError */
export async function jobAfter(runtime: Runtime, id: string, seconds: number, signal: AbortSignal): Promise<Job> {
  const { jobs } = await runtime.store();
  if (seconds > 0) for await (const _head of headsOf(runtime, jobs, id, signal, seconds * 1000));
  return describeJob(found(await jobs.find(id)), jobs, runtime.optionName);
}

const waitInput = z
  .number()
  .min(0)
  .max(MAX_WAIT_SECONDS)
  .default(0)
  .describe("Wait up to this many seconds for the job to end.");

export const getJob = useCase(
  { input: z.object({ id: jobIdInput, wait: waitInput }), output: jobOutput },
  (runtime, { id, wait }, { signal }) => jobAfter(runtime, id, wait, signal),
);

const eventOutput = z.discriminatedUnion("event", [
  z.object({ event: z.literal("progress"), data: jobSummaryOutput }).describe("At first, and after each change."),
  z.object({ event: z.literal("log"), data: jobLogLineOutput }),
  z.object({ event: z.literal("end"), data: jobOutput }).describe("Comes last, once the job has ended."),
]);

export type JobEvent = z.output<typeof eventOutput>;

const eventsInput = z.object({
  id: jobIdInput,
  after: z.int().min(0).default(0).describe("Leave out the lines of the log up to this number."),
});

/** It ends with the job, or else without an `end` event when the signal fires. @throws NotFoundError */
export const readJobEvents = stream(
  { input: eventsInput, output: eventOutput },
  async function* (runtime, { id, after }, { signal }): AsyncGenerator<JobEvent> {
    const { jobs } = await runtime.store();
    let lastLine = after;
    let told: JobSummary | undefined;
    for await (const head of headsOf(runtime, jobs, id, signal)) {
      for (const line of head.logLength > lastLine ? await jobs.log(id, lastLine) : []) {
        lastLine = line.number;
        yield { event: "log", data: line };
      }
      const summary = summaryOf(head);
      if (hasEnded(head)) yield { event: "end", data: await jobAfter(runtime, id, 0, signal) };
      else if (!isDeepStrictEqual(summary, told)) yield { event: "progress", data: summary };
      told = summary;
    }
  },
);
