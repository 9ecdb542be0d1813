import { HOUR_MS } from "../../core/clock.ts";
import type { PostResult } from "./post.ts";

/** Most failures are a hiccup, so the first retry comes soon. */
const FIRST_DELAY_MS = 250;
/** A receiver that is back after days waits no longer than this for its messages. */
const LONGEST_DELAY_MS = 10 * 60_000;
const LONGEST_ASKED_DELAY_MS = HOUR_MS;

/** How long to wait after this many failures in a row. It doubles each time, and the receiver may ask for longer. */
export function backOffMs(failures: number, { retryAfterMs = 0 }: Pick<PostResult, "retryAfterMs">): number {
  const own = Math.min(FIRST_DELAY_MS * 2 ** (failures - 1), LONGEST_DELAY_MS);
  return Math.ceil(Math.max(own, Math.min(retryAfterMs, LONGEST_ASKED_DELAY_MS)));
}
