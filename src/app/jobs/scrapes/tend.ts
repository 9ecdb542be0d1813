// What crawls and batches need beside their jobs: their webhooks' messages, an end after a crash, and deletion in time.
import { setMaxListeners } from "node:events";
import { setImmediate as letOthersRun, setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { now } from "../../../core/clock.ts";
import { messageOf } from "../../../core/errors.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { useCase } from "../../runtime/use-case.ts";
import { MessageSender, type MessageTerms } from "../../scrapes/crawls/messages.ts";
import { hasEnded } from "../queue/describe.ts";
import { endWithJob, ensureJob } from "./kinds.ts";

/** Other processes write to the database too, so this can only look. */
const POLL_MS = 250;
const SWEEP_EVERY_MS = 10_000;
const DATABASE_RETRY_MS = 5000;

/** A set and its job are written in two steps, at the start and at the end, and a crash may come between them. */
async function matchSetsToJobs(runtime: Runtime): Promise<void> {
  const { scrapes, jobs } = await runtime.store();
  for (const { uuid, jobId } of await scrapes.open()) {
    const job = await jobs.findHead(jobId);
    if (job && hasEnded(job)) await endWithJob(scrapes, uuid, job);
    const withoutJob = job ? undefined : await scrapes.find(uuid);
    if (withoutJob) await ensureJob(runtime, withoutJob);
    await letOthersRun();
  }
}

/** Goes on until the signal fires. It outlasts a database that is down. */
export const tendScrapeSets = useCase(
  { input: z.object({ messages: z.custom<MessageTerms>() }), output: z.void() },
  async (runtime, { messages }, context) => {
    const { signal, log } = context;
    // Every message under way listens to it.
    setMaxListeners(0, signal);
    const sender = new MessageSender(runtime, messages, context);
    const rest = (ms: number) => sleep(ms, undefined, { signal }).catch(() => {});

    async function waitOut(error: unknown): Promise<void> {
      if (!signal.aborted) log("error", `Firecrawl's crawls are held up, and will be tried again: ${messageOf(error)}`);
      await rest(DATABASE_RETRY_MS);
    }

    async function repeat(step: () => Promise<void>): Promise<void> {
      while (!signal.aborted) {
        await step().catch(waitOut);
        await rest(POLL_MS);
      }
    }

    let sweptAt = Number.NEGATIVE_INFINITY;
    async function sweep(): Promise<void> {
      if (Math.abs(now() - sweptAt) < SWEEP_EVERY_MS) return;
      sweptAt = now();
      await matchSetsToJobs(runtime);
      const { scrapes } = await runtime.store();
      while (!signal.aborted && (await scrapes.removeSomeExpired())) await letOthersRun();
    }

    await Promise.all([repeat(() => sender.startDueTurns(waitOut)), repeat(sweep)]);
    await sender.allEnded();
  },
);
