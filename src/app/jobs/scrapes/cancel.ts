import { z } from "zod";
import { ScrapaiError } from "../../../core/errors.ts";
import { useCase } from "../../runtime/use-case.ts";
import { findSet, setIdInput } from "../../scrapes/crawls/read-sets.ts";
import { cancelJob } from "../cancel-job.ts";
import { CANCELLED_SET } from "./kinds.ts";

/** It keeps the documents that it has, and gains no more. @throws NotFoundError, or ScrapaiError `conflict` if it has ended otherwise */
export const cancelScrapeSet = useCase(
  { input: z.object({ id: setIdInput }), output: z.object({}) },
  async (runtime, { id }, context) => {
    const { scrapes, jobs } = await runtime.store();
    let set = await findSet(runtime, id);
    // A batch may end, and go on under another job, between the reading and the writing.
    while (set.state === "scraping")
      set = (await scrapes.end(set, () => CANCELLED_SET)) ?? (await findSet(runtime, id));
    if (set.state !== "cancelled") throw new ScrapaiError("conflict", `It has already ${set.state}.`);
    if (await jobs.findHead(set.jobId)) await cancelJob(runtime, { id: set.jobId }, context);
    return {};
  },
);
