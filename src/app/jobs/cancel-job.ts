import { z } from "zod";
import { useCase } from "../runtime/use-case.ts";
import { kindOf } from "./kinds/index.ts";
import { found, jobIdInput, jobOutput } from "./queue/describe.ts";
import { CANCELLED, endJob } from "./queue/ending.ts";
import { newsOf, WORK } from "./queue/news.ts";
import { jobAfter } from "./queue/read.ts";

/** A crawl lets its requests finish first, so a running job takes a moment to end. */
const WAIT_FOR_END_SECONDS = 10;

/** Gives the job once it has ended, or as it is after a few seconds. One that has ended already is left as it is. */
export const cancelJob = useCase(
  { input: z.object({ id: jobIdInput }), output: jobOutput },
  async (runtime, { id }, { signal, log }) => {
    const { jobs } = await runtime.store();
    await jobs.requestCancel(id);
    const job = found(await jobs.findHead(id));
    if (job.state === "queued") await endJob({ runtime, jobs, kindOf, log }, job, CANCELLED);
    newsOf(runtime).emit(WORK);
    return jobAfter(runtime, id, WAIT_FOR_END_SECONDS, signal);
  },
);
