// Waits that end with the signal's own reason, so that a caller can tell a cancellation from a fault.
import { setTimeout as delay } from "node:timers/promises";
import { unlessAborted } from "../core/abort.ts";

/** Gives the work's result. Once the signal fires, the work is left to end by itself. @throws the signal's reason */
export async function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  const result = await unlessAborted(work, signal).finally(() => signal.throwIfAborted());
  return result as T;
}

/** @throws the signal's reason */
export async function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  await delay(Math.max(ms, 0), undefined, { signal }).finally(() => signal?.throwIfAborted());
}
