import { setImmediate as nextTurn } from "node:timers/promises";

/** A request to a server may have to wait this long for each piece of long work. */
const SLICE_MS = 5;
/** Each pause waits for all other work, which a short request is spared. */
const FIRST_SLICE_MS = 40;

/** One clock for all, since loops nest. With one each, an inner loop's pause would use up the outer loop's slice. */
let sliceEndsAt = 0;

/**
 * For long work that never waits, such as reading SQLite. Await the result between the work's steps, and other
 * requests and signals get their turn every few milliseconds.
 */
export function loopSharer(sliceMs = SLICE_MS): () => Promise<void> {
  const firstSliceEndsAt = performance.now() + FIRST_SLICE_MS;
  return async () => {
    if (performance.now() < Math.max(firstSliceEndsAt, sliceEndsAt)) return;
    await nextTurn();
    sliceEndsAt = performance.now() + sliceMs;
  };
}
