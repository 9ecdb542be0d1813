// A crawl as a job. Its ledger (`store/ledger.ts`) says what earlier attempts have done, and gives the result.
import { z } from "zod";
import { ConfigError, ScrapaiError } from "../../../core/errors.ts";
import { silent } from "../../../core/log.ts";
import type { JobError } from "../../../store/jobs.ts";
import type { Ledger } from "../../../store/ledger.ts";
import type { CrawlProgress } from "../../../store/tally.ts";
import { afterCrawl } from "../../crawls/after-crawl.ts";
import { crawlSource } from "../../crawls/crawl.ts";
import { CrawlError } from "../../crawls/crawl-error.ts";
import { planInputs } from "../../crawls/crawl-inputs.ts";
import { type PlanOptions, spiderToCrawl } from "../../crawls/crawl-plan.ts";
import { checkModel } from "../../runtime/check-model.ts";
import { projectInput } from "../../runtime/inputs.ts";
import { machineFor } from "../../runtime/machine.ts";
import { inOwnWorkspace, type Workspace, workspaceOf } from "../../runtime/workspace.ts";
import { findSpiderSource, findStoredSpider, type SpiderSource } from "../../spiders/find-spider.ts";
import { nameOf } from "../../spiders/save-source.ts";
import { shardsInput } from "../enqueue.ts";
import { BackToQueue, type JobAttempt, jobKind } from "../queue/kind.ts";
import { MAX_HOURS_VARIABLE, maxRunningMs } from "../queue/limits.ts";
import { jobStarter } from "../queue/start.ts";
import { followWorkers, submitToWorkers } from "./crawl-at-workers.ts";
import { crawlOutcome, crawlResult } from "./crawl-outcome.ts";
import { LOOK_EVERY_MS, progressOf, showProgress } from "./crawl-watch.ts";
import { CRAWL_LANE, spiderNameInput } from "./terms.ts";
import { hasWorkers } from "./workers-queue.ts";

/** A crawl loses nothing by a crash, so it gets many more attempts than work that starts over. */
const MAX_CRASHES = 20;
/** A timeout of 0 would mean none. */
const MIN_TIMEOUT_SECONDS = 0.001;

const { url: urlsInput, ...optionInputs } = planInputs;

const input = z.object({
  spider: spiderNameInput,
  project: projectInput,
  urls: urlsInput,
  ...optionInputs,
  shards: shardsInput.describe("How many workers may share the crawl, if there are workers."),
});

/** An attempt's crawl, on the runtime's shared connection. */
interface JobCrawl {
  source: SpiderSource;
  options: PlanOptions;
  workspace: Workspace;
  attempt: JobAttempt;
}

const nameOfSource = (source: SpiderSource) => source.stored?.name ?? nameOf(source);

/** Whether the crawl came to an end of its own, and was not killed or stopped for the process's sake. */
const isOver = (ledger: Ledger | undefined) =>
  ledger?.end && ledger.end.reason !== "signal" && ledger.end.reason !== "error";

const errorOf = ({ code, message }: ScrapaiError): JobError => ({ code, message });

function countInto(attempt: JobAttempt): (totals: CrawlProgress) => void {
  let counted = { pages: 0, items: 0, failed: 0 };
  return (totals) => {
    const { pages, items, failed } = totals;
    attempt.countCrawled({
      pages: pages - counted.pages,
      items: items - counted.items,
      failed: failed - counted.failed,
    });
    counted = totals;
  };
}

/** These three give what failed after the crawl, if anything did. */
async function crawlHere({ source, options, workspace, attempt }: JobCrawl): Promise<JobError | undefined> {
  // The crawl meets a fault of the database too, and reports it.
  const watch = setInterval(() => showProgress(workspace.store.jobs, attempt).catch(() => {}), LOOK_EVERY_MS);
  const context = { signal: attempt.signal, log: attempt.log, onProgress: countInto(attempt) };
  try {
    await inOwnWorkspace(workspace, (own) => crawlSource(source, options, own, context));
    return undefined;
  } catch (error) {
    if (!(error instanceof CrawlError)) throw error;
    return errorOf(error);
  } finally {
    clearInterval(watch);
  }
}

/** An earlier attempt ended the crawl, and may have died before it wrote the day's JSONL. */
async function wrapUp(
  { source, options, workspace, attempt }: JobCrawl,
  ledger: Ledger,
): Promise<JobError | undefined> {
  const spider = spiderToCrawl(source, options, workspace, silent);
  const stored = await findStoredSpider(nameOfSource(source), workspace);
  const { runId, resumed } = ledger;
  const ended = { spider, stored, options, runId, resumed, stopReason: ledger.end?.reason ?? null };
  try {
    await inOwnWorkspace(workspace, (own) => afterCrawl(ended, own, attempt.log));
    return undefined;
  } catch (error) {
    if (!(error instanceof ScrapaiError)) throw error;
    return errorOf(error);
  }
}

async function crawlWherever(crawl: JobCrawl, shards: number): Promise<JobError | undefined> {
  const { source, options, workspace, attempt } = crawl;
  const readLedger = () => workspace.store.jobs.ledgerOf(attempt.id);
  // A crawl goes to the workers only at its start, so that it cannot go back and forth.
  const mustSubmit = !(await readLedger()) && (await hasWorkers(workspace));
  if (mustSubmit) await submitToWorkers(source, { ...options, shards }, workspace, attempt);
  const ledger = await readLedger();
  if (!attempt.isDelegated) return ledger && isOver(ledger) ? wrapUp(crawl, ledger) : crawlHere(crawl);
  if (ledger?.submissionId === undefined || !workspace.store.fleet) throw new BackToQueue();
  const message = (await followWorkers(ledger.submissionId, workspace, attempt))?.ending?.error;
  return message === undefined ? undefined : { code: "worker_failed", message };
}

export const crawlKind = jobKind({
  name: "crawl",
  input,
  result: crawlResult,
  lane: CRAWL_LANE,
  maxCrashes: MAX_CRASHES,

  async check(runtime, { spider, project, urls, ...options }) {
    const maxSeconds = maxRunningMs(runtime) / 1000;
    if ((options.timeout ?? 0) > maxSeconds) {
      const fix = `Give less, or have the server's ${MAX_HOURS_VARIABLE} raised.`;
      throw new ConfigError({ key: "timeout", problem: `a job may run for ${maxSeconds} seconds`, fix });
    }
    const workspace = await workspaceOf({ runtime, project });
    const source = await findSpiderSource(spider, workspace);
    const built = spiderToCrawl(source, { ...options, url: urls }, workspace, silent);
    // Workers may have a model, a proxy or a login that this machine lacks.
    if (!(await hasWorkers(workspace))) machineFor(runtime, checkModel(built, source.label));
    return { spider: nameOfSource(source), locksSpider: true };
  },

  async run(runtime, { spider: name, project, urls, shards, ...asked }, attempt) {
    const workspace = await workspaceOf({ runtime, project });
    const source = await findSpiderSource(name, workspace);
    const timeout = asked.timeout ? Math.max(asked.timeout - attempt.seconds, MIN_TIMEOUT_SECONDS) : asked.timeout;
    const options = { ...asked, url: urls, timeout, jobId: attempt.id };
    const failure = await crawlWherever({ source, options, workspace, attempt }, shards);
    const ledger = await workspace.store.jobs.ledgerOf(attempt.id);
    if (!ledger?.end) throw new ScrapaiError("worker_failed", failure?.message ?? "The crawl's end was not recorded.");
    attempt.setProgress(progressOf(ledger));
    return crawlOutcome({
      ledger: { ...ledger, end: ledger.end },
      spider: { ...spiderToCrawl(source, options, workspace, silent), name: nameOfSource(source) },
      project: workspace.project,
      seconds: attempt.seconds,
      hasOwnLimit: Boolean(asked.limit),
      failure,
      optionName: runtime.optionName,
    });
  },

  /** The workers may still be at the crawl of a job that was ended while no server followed it. */
  async onEnded(runtime, { id }) {
    const { jobs, fleet } = await runtime.store();
    const submissionId = (await jobs.ledgerOf(id))?.submissionId;
    if (submissionId !== undefined) await fleet?.stop(submissionId, "cancelled");
  },
});

export const startCrawlJob = jobStarter(crawlKind);
