import type { Settings } from "../../spider/settings.ts";

const FIRST_BACKOFF_MS = 500;
const MAX_BACKOFF_MS = 60_000;

/** How long to wait after this many earlier failures. */
export function backoffMs(attempts: number): number {
  return Math.min(FIRST_BACKOFF_MS * 2 ** attempts, MAX_BACKOFF_MS);
}

export function retriesOf({ RETRY_ENABLED, RETRY_TIMES }: Settings): number {
  return RETRY_ENABLED ? RETRY_TIMES : 0;
}
