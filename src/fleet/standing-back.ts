// BullMQ gives a job to whichever worker asks first, and a busy worker can win that race against an idle one every time.
import type { Worker } from "bullmq";

/** Long enough for an idle worker to wake and take the job. */
const STAND_BACK_MS = 250;
/** Jobs that the worker could run wait meanwhile, so it does not stand back more often than this. */
const AT_MOST_EVERY_MS = 1000;

/** Gives a function that has the worker take no job for a moment, unless it has just done so, and says which. */
export function standingBack(worker: Pick<Worker, "isPaused" | "pause" | "resume">, stopping: AbortSignal) {
  let lastAt = Number.NEGATIVE_INFINITY;
  return async (): Promise<boolean> => {
    // A wait for a job that began before the pause still brings one.
    if (worker.isPaused()) return true;
    if (performance.now() - lastAt < AT_MOST_EVERY_MS) return false;
    lastAt = performance.now();
    const keepsJobsRunning = true;
    await worker.pause(keepsJobsRunning);
    setTimeout(() => stopping.aborted || worker.resume(), STAND_BACK_MS).unref();
    return true;
  };
}
