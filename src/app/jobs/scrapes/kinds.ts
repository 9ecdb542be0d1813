// Firecrawl's crawls and batches as jobs. The job gives the slot, the single runner and the limit on time. The set has the state.
import { z } from "zod";
import { codeOf } from "../../../core/errors.ts";
import type { JobHead } from "../../../store/jobs.ts";
import { KEEP_SCRAPES_MS, type ScrapeEnding, type ScrapeSet, type StoredScrapes } from "../../../store/scrapes.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { type JobAttempt, jobKind } from "../queue/kind.ts";
import { addJob } from "../queue/start.ts";
import { pauseWait } from "../queue/waits.ts";

/** A crash repeats only the pages that were under way, so it costs little. */
const MAX_CRASHES = 20;

export const CANCELLED_SET: ScrapeEnding = { state: "cancelled", error: "It was cancelled." };

const countsOf = (set?: ScrapeSet) => ({ documents: set?.documents ?? 0, failures: set?.failures ?? 0 });

/** Ends a set whose job has ended before it: by a cancel, at the limit on time, or through a fault. */
export async function endWithJob(
  store: StoredScrapes,
  uuid: string,
  { id: jobId, state, error }: JobHead,
): Promise<void> {
  const set = await store.find(uuid);
  const ending: ScrapeEnding =
    state === "cancelled"
      ? CANCELLED_SET
      : { state: "failed", error: `It was cut short. ${error?.message ?? ""}`.trim() };
  if (set?.state === "scraping") await store.end({ id: set.id, jobId }, () => ending);
}

async function run(runtime: Runtime, { id }: { id: string }, attempt: JobAttempt) {
  const { runSet } = await import("../../scrapes/crawls/run-set.ts");
  let set = await (await runtime.store()).scrapes.find(id);
  if (set?.state === "scraping" && set.jobId === attempt.id) {
    set = await runSet(runtime, set, {
      signal: attempt.signal,
      log: attempt.log,
      onProgress: (latest) => attempt.setProgress({ ...countsOf(latest), waiting: latest.waiting }),
      onPause: (pause) => attempt.setWait(pause ? pauseWait(pause) : null),
    });
  }
  const shortfall = set?.error ? { code: set.state, message: set.error } : undefined;
  return { result: countsOf(set), shortfall, hasFailed: !set?.documents };
}

/** Each has a lane of its own, so that a short batch never waits behind long crawls. */
const kindNamed = (name: string) =>
  jobKind({
    name,
    lane: name,
    input: z.object({ id: z.string().describe("The id that Firecrawl's routes know it by.") }),
    result: z.object({ documents: z.int(), failures: z.int() }),
    isListed: false,
    keepMs: KEEP_SCRAPES_MS,
    maxCrashes: MAX_CRASHES,
    check: async () => ({ spider: null }),
    run,
    onEnded: async (runtime, job) => endWithJob((await runtime.store()).scrapes, String(job.input.id), job),
  });

export const SCRAPE_KINDS = { crawl: kindNamed("firecrawl_crawl"), batch: kindNamed("firecrawl_batch") };

/** Stores the set's job, unless it is stored already. While the queue is full it does nothing, and `tend.ts` tries again. */
export async function ensureJob(runtime: Runtime, { uuid, kind, jobId, caller }: ScrapeSet): Promise<void> {
  try {
    const asAsked = runtime.withCaller(caller ?? undefined);
    await addJob(asAsked, SCRAPE_KINDS[kind], { id: uuid }, { id: jobId, idempotencyKey: `firecrawl ${jobId}` });
  } catch (error) {
    if (codeOf(error) !== "busy") throw error;
  }
}
