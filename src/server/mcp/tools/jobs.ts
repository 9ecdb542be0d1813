// The tools whose work may take long, and so is a job.
import { z } from "zod";
import {
  cancelJob,
  codeOf,
  getJob,
  type Job,
  ScrapaiError,
  startCrawlJob,
  startHealthJob,
  startNewJob,
} from "../../../app/index.ts";
import { jobAnswer, jobAnswerOutput, waitFor } from "../job-answer.ts";
import { offsetInput } from "../paging.ts";
import { MAX_CALL_SECONDS, projectInput, READS_DATABASE, spiderInput, type ToolCall, tool } from "../tool.ts";

const DEFAULT_WAIT_SECONDS = 20;
/** The rest of the call's time is for storing the job. */
const MAX_WAIT_SECONDS = MAX_CALL_SECONDS - 10;

const waitInput = z
  .number()
  .min(0)
  .default(DEFAULT_WAIT_SECONDS)
  .describe(`Seconds to wait for the job's end, up to ${MAX_WAIT_SECONDS}. The job goes on after that.`);

const idInput = z.string().describe("The job's id.");

const IF_UNFINISHED = "If the job has not ended when this answers, call job_status with its id.";

const STARTS_JOB = {
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: true },
  output: jobAnswerOutput,
  hasFailed: ({ state }: { state: string }) => state === "failed",
};

async function answerAfter(job: Job, wait: number, call: ToolCall, offset = 0) {
  return jobAnswer(await waitFor(job, Math.min(wait, MAX_WAIT_SECONDS), call), offset);
}

/** The use case's advice is to leave `save` out, which here means true. */
function refuseTakenName(error: unknown): never {
  if (codeOf(error) !== "conflict") throw error;
  throw new ScrapaiError(
    "conflict",
    "A spider has that name already. Find it with list_spiders, or give another name.",
  );
}

const writeSpider = tool({
  name: "write_spider",
  title: "Write a spider for a site",
  description:
    "Samples a site, writes a spider that crawls its articles, and saves it. With rows, the spider makes an item of " +
    "each row of a table or listing instead. Use it when you need many pages of a site that list_spiders does not " +
    `have. It never replaces a spider. Look at the sample and the doubts, then call start_crawl. ${IF_UNFINISHED}`,
  ...STARTS_JOB,
  input: z.strictObject({
    url: z.string().describe("The site, or a folder of it. With rows or examples: the page that shows them."),
    name: z.string().optional().describe("Letters, digits, hyphens and underscores. Default: after the host."),
    rows: z.boolean().default(false).describe("Make an item of each row of the page's list, and of its next pages."),
    examples: z.array(z.string()).optional().describe('Fields to learn from values on the page, like "price=£40".'),
    save: z.boolean().default(true).describe("False only shows the spider."),
    project: projectInput,
    wait: waitInput,
  }),
  async run({ wait, ...asked }, call) {
    return answerAfter(await startNewJob(call.runtime, asked).catch(refuseTakenName), wait, call);
  },
});

const startCrawl = tool({
  name: "start_crawl",
  title: "Crawl a site",
  description:
    "Crawls with a stored spider, and stores its items. A later crawl fetches only what is new. Give a small limit " +
    `to try a new spider. Afterwards, search_items and list_changes give the items. ${IF_UNFINISHED}`,
  ...STARTS_JOB,
  input: z.strictObject({
    spider: spiderInput,
    limit: z.int().min(1).optional().describe("Stop after this many items. Default: crawl the whole site."),
    since: z
      .string()
      .optional()
      .describe('Leave out what a feed, a sitemap or its URL dates earlier: "2d", or a date.'),
    refresh: z.boolean().default(false).describe("Also fetch every stored item's page again, to find changes."),
    project: projectInput,
    wait: waitInput,
  }),
  run: async ({ wait, ...asked }, call) => answerAfter(await startCrawlJob(call.runtime, asked), wait, call),
});

const checkHealth = tool({
  name: "check_health",
  title: "Check that a spider still works",
  description:
    "Fetches a few pages, and compares what the spider makes of them with its earlier items. It stores no item. Use " +
    "it when a crawl gives few or empty items, which a redesign or a block can cause. It gives a diagnosis and " +
    `advice; explain_url tells of a single page. ${IF_UNFINISHED}`,
  ...STARTS_JOB,
  input: z.strictObject({ spider: spiderInput, project: projectInput, wait: waitInput }),
  run: async ({ wait, ...asked }, call) => answerAfter(await startHealthJob(call.runtime, asked), wait, call),
});

const jobStatus = tool({
  name: "job_status",
  title: "Wait for a job",
  description:
    "Waits a while for a job of write_spider, start_crawl or check_health, and gives its state and, once it has " +
    "ended, its result. Call it again while the state is queued or running. The notes say what to do next.",
  annotations: READS_DATABASE,
  input: z.strictObject({ id: idInput, wait: waitInput, offset: offsetInput }),
  output: jobAnswerOutput,
  run: async ({ id, wait, offset }, call) => answerAfter(await getJob(call.runtime, { id }), wait, call, offset),
});

const cancelJobTool = tool({
  name: "cancel_job",
  title: "Cancel a job",
  description:
    "Stops a queued or running job. Use it when a crawl has stored enough, or was a mistake. Its items are kept, and " +
    "the next start_crawl goes on where it stopped. A job that has ended is left as it is.",
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  input: z.strictObject({ id: idInput }),
  output: jobAnswerOutput,
  async run(asked, { runtime, signal, log, onJobWanted }) {
    // Only a runner can end a job whose own runner has died.
    onJobWanted?.();
    return jobAnswer(await cancelJob(runtime, asked, { signal, log }));
  },
});

export const JOB_TOOLS = [writeSpider, startCrawl, checkHealth, jobStatus, cancelJobTool];
