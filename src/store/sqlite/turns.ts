// Who may use a database file when. The driver waits for a lock by blocking the thread, which would hold up everything
// else in the process, perhaps even the lock's holder. So the waiting is done here.
import { setTimeout as sleep } from "node:timers/promises";
import pLimit, { type LimitFunction } from "p-limit";

const FIRST_PAUSE_MS = 1;
const MAX_PAUSE_MS = 50;

const turnsByPath = new Map<string, LimitFunction>();

/** This thread's connections to one file open it, write it and close it one at a time. Those to other files do not wait for them. */
export function turnsAt(path: string): LimitFunction {
  const turns = turnsByPath.get(path) ?? pLimit(1);
  turnsByPath.set(path, turns);
  return turns;
}

/** Tries again while `isLocked` says so of the attempt's error, and throws that error once `maxMs` have passed. */
export async function retryWhileLocked<T>(
  attempt: () => T | Promise<T>,
  isLocked: (error: unknown) => boolean,
  maxMs: number,
): Promise<T> {
  const giveUpAt = performance.now() + maxMs;
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, MAX_PAUSE_MS)) {
    try {
      return await attempt();
    } catch (error) {
      if (!isLocked(error) || performance.now() > giveUpAt) throw error;
    }
    // Two processes that met at the lock must not keep trying in step.
    await sleep(pauseMs * (1 + Math.random()));
  }
}
