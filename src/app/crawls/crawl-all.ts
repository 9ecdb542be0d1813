import { setMaxListeners } from "node:events";
import { z } from "zod";
import { codeOf, messageOf } from "../../core/errors.ts";
import { silent } from "../../core/log.ts";
import { type CrawlNeeds, NO_NEEDS, needsOf, type PendingCrawl, runSideBySide } from "../../crawl/side-by-side.ts";
import type { CrawlProgress } from "../../store/tally.ts";
import { projectInput } from "../runtime/inputs.ts";
import { type Context, useCase } from "../runtime/use-case.ts";
import { type Workspace, workspaceOf } from "../runtime/workspace.ts";
import { findSpiderSource } from "../spiders/find-spider.ts";
import { activeSpiders } from "../spiders/known-spider.ts";
import { crawlSpider } from "./crawl.ts";
import { CrawlError } from "./crawl-error.ts";
import { planInputs } from "./crawl-inputs.ts";
import { type PlanOptions, spiderToCrawl } from "./crawl-plan.ts";
import { crawlSummaryOutput } from "./crawl-summary.ts";
import { DEFAULT_CRAWL_ALL_JOBS } from "./defaults.ts";

const input = z.object({
  project: projectInput,
  limit: planInputs.limit.describe("Stop each crawl after this many items."),
  timeout: planInputs.timeout.describe("Stop each crawl after this many seconds. The next one resumes it."),
  since: planInputs.since,
  refresh: planInputs.refresh,
  jobs: z.int().min(1).default(DEFAULT_CRAWL_ALL_JOBS).describe("The most spiders that crawl at once."),
});

const spiderOutcome = z.object({
  spider: z.string(),
  summary: crawlSummaryOutput.optional().describe("Absent if the crawl could not begin."),
  error: z.object({ code: z.string(), message: z.string() }).optional(),
});

export type SpiderOutcome = z.output<typeof spiderOutcome>;

export type CrawlAllProgress =
  { kind: "counts"; spider: string; counts: CrawlProgress } | { kind: "ended"; spider: string; outcome: SpiderOutcome };

/** A spider that cannot be built needs nothing, and its crawl reports the fault. */
async function findNeeds(spider: string, options: PlanOptions, workspace: Workspace): Promise<CrawlNeeds> {
  try {
    return needsOf(spiderToCrawl(await findSpiderSource(spider, workspace), options, workspace, silent));
  } catch {
    return NO_NEEDS;
  }
}

async function crawlOne(
  spider: string,
  options: PlanOptions,
  { runtime, project }: Workspace,
  { signal, log, onProgress }: Context<CrawlAllProgress>,
): Promise<SpiderOutcome> {
  const context: Context<CrawlProgress> = {
    signal,
    log: (level, message) => log(level, `${spider}: ${message}`),
    onProgress: (counts) => onProgress({ kind: "counts", spider, counts }),
  };
  try {
    return { spider, summary: await crawlSpider(runtime, { spider, project, ...options }, context) };
  } catch (error) {
    const summary = error instanceof CrawlError ? error.summary : undefined;
    return { spider, summary, error: { code: codeOf(error) ?? "internal", message: messageOf(error) } };
  }
}

/** Crawls each active spider. One that fails does not stop the others, and two never crawl one host at once. */
export const crawlAll = useCase(
  { input, output: z.array(spiderOutcome) },
  async (runtime, { project, jobs, ...options }, context: Context<CrawlAllProgress>) => {
    const workspace = await workspaceOf({ runtime, project });
    const outcomes: SpiderOutcome[] = [];
    const crawls: PendingCrawl[] = [];
    for (const { name } of await activeSpiders(workspace)) {
      const run = async () => {
        const outcome = await crawlOne(name, options, workspace, context);
        outcomes.push(outcome);
        context.onProgress({ kind: "ended", spider: name, outcome });
      };
      crawls.push({ ...(await findNeeds(name, options, workspace)), run });
    }
    // Every crawl listens to this signal, and Node would warn of more than ten.
    setMaxListeners(0, context.signal);
    await runSideBySide(crawls, jobs, context.signal);
    return outcomes.sort((a, b) => a.spider.localeCompare(b.spider));
  },
);
