import { setImmediate as nextTurn } from "node:timers/promises";

/** A request to a server may have to wait this long for each piece of long work. */
const SLICE_MS = 5;

/**
 * For long work that never waits, such as reading SQLite. Await the result between the work's steps, and other
 * requests and signals get their turn every few milliseconds. Work that is done sooner never pauses.
 */
export function loopSharer(): () => Promise<void> {
  let pauseAt = performance.now() + SLICE_MS;
  return async () => {
    if (performance.now() < pauseAt) return;
    await nextTurn();
    pauseAt = performance.now() + SLICE_MS;
  };
}
