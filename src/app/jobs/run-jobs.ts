// The runner: it works on the stored jobs, beside any other runners on the same database.
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { now } from "../../core/clock.ts";
import { codeOf, messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { type Context, useCase } from "../runtime/use-case.ts";
import { DEFAULT_JOB_SLOTS } from "./defaults.ts";
import { kindOf } from "./kinds/index.ts";
import type { JobDesk } from "./queue/ending.ts";
import { maxRunningMs } from "./queue/limits.ts";
import { FIGURES, type JobFigures, NewsWatch, newsOf, WORK } from "./queue/news.ts";
import { Shift, type ShiftTerms } from "./queue/shift.ts";

/** How soon it sees what other processes have done. What this process does wakes it at once. */
const ROUND_MS = 500;
/** Each round reads every open job, so a burst of new ones shares a round. */
const MIN_PAUSE_MS = 10;
const RECONNECT_MS = 1000;
const SWEEP_EVERY_MS = 60_000;
const SWEPT_AT_ONCE = 20;

/** A fault that lasts, such as a database that is down, would otherwise fill the log. */
export function onceInARow(log: Log, subject = "The jobs"): (error: unknown) => void {
  let last = { message: "", at: 0 };
  return (error) => {
    const message = `${subject}: ${messageOf(error)}`;
    if (message === last.message && performance.now() - last.at < SWEEP_EVERY_MS) return;
    last = { message, at: performance.now() };
    log("warning", message);
  };
}

/** Gives a function that deletes a few expired jobs, if any may be due. */
function sweeper({ runtime, jobs }: JobDesk): () => Promise<void> {
  let dueAt = 0;
  return async () => {
    if (now() < dueAt) return;
    dueAt = now() + SWEEP_EVERY_MS;
    const expired = await jobs.expired(SWEPT_AT_ONCE);
    for (const job of expired) {
      await (await kindOf(job.kind))?.onExpired?.(runtime, job);
      await jobs.remove(job.id);
    }
    if (expired.length === SWEPT_AT_ONCE) dueAt = 0;
  };
}

/** Until the signal fires. @throws if the connection is lost, since the seat's lock has gone with it */
async function workOnOneSeat(
  runtime: Runtime,
  terms: Omit<ShiftTerms, "seat">,
  { signal, log }: Pick<Context, "signal" | "log">,
  complain: (error: unknown) => void,
): Promise<void> {
  const store = await runtime.connect("write");
  const news = new NewsWatch(runtime, WORK);
  try {
    const seat = await store.jobs.takeSeat();
    const desk = { runtime, jobs: store.jobs, kindOf, log };
    const shift = new Shift(desk, { ...terms, seat: seat.number });
    const sweep = sweeper(desk);
    try {
      while (!signal.aborted) {
        await shift.round().catch((error) => {
          if (codeOf(error) === "database_unavailable") throw error;
          complain(error);
        });
        await sweep().catch(complain);
        await sleep(MIN_PAUSE_MS);
        await news.next(ROUND_MS, signal);
      }
    } finally {
      await shift.handBack().finally(seat.leave);
    }
  } finally {
    news.close();
    await store.close();
  }
}

const input = z.object({
  slots: z.int().min(1).default(DEFAULT_JOB_SLOTS).describe("How many crawls run at once, and how many other jobs."),
});

/**
 * Runs jobs until the signal fires, and then leaves the unfinished ones to the next runner. It outlasts a database that
 * is down. @throws ConfigError at once, if the limit on running time is not a number
 */
export const runJobs = useCase(
  { input, output: z.object({}) },
  async (runtime, { slots }, context: Context<JobFigures>) => {
    const { signal, log, onProgress } = context;
    const terms = { slots, maxRunningMs: maxRunningMs(runtime) };
    const complain = onceInARow(log);
    newsOf(runtime).on(FIGURES, onProgress);
    while (!signal.aborted) {
      await workOnOneSeat(runtime, terms, context, complain).catch(complain);
      await sleep(RECONNECT_MS, undefined, { signal }).catch(() => {});
    }
    newsOf(runtime).off(FIGURES, onProgress);
    return {};
  },
);
