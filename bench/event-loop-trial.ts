// Calls one use case in a cold process, in the current folder, and prints what that did to the event loop.
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { built } from "./harness.ts";

export interface LoopTrial {
  /** Its name in `app/index.ts`. */
  useCase: string;
  input: object;
  mayBlock: boolean;
  abortAfterMs?: number;
}

export interface LoopFigures {
  totalMs: number;
  /** One long block is only one sample, so the percentile can hide it. */
  p99Ms: number;
  maxMs: number;
  /** From when the abort was due, since a blocked loop also delays the abort itself. Absent if the call ended first. */
  abortMs: number | undefined;
}

/** Every delay that is measured includes this time. */
const SAMPLE_EVERY_MS = 10;
const NS_PER_MS = 1e6;

const { useCase, input, mayBlock, abortAfterMs }: LoopTrial = JSON.parse(process.argv[2] ?? "");
const app = await built("app/index.js");
const runtime = await app.openRuntime({ root: process.cwd(), env: process.env, mayBlock });

// A block is measured only if there is a sample before it and another after it.
const waitForSample = () => sleep(3 * SAMPLE_EVERY_MS);
const delays = monitorEventLoopDelay({ resolution: SAMPLE_EVERY_MS });
delays.enable();
await waitForSample();

const startedAt = performance.now();
const signal = abortAfterMs === undefined ? undefined : AbortSignal.timeout(Math.round(abortAfterMs));
try {
  await app[useCase](runtime, input, { signal });
} catch (error) {
  if (!signal?.aborted) throw error;
}
const totalMs = performance.now() - startedAt;
await waitForSample();
delays.disable();
await runtime.close();

const figures: LoopFigures = {
  totalMs,
  p99Ms: delays.percentile(99) / NS_PER_MS,
  maxMs: delays.max / NS_PER_MS,
  abortMs: abortAfterMs !== undefined && totalMs >= abortAfterMs ? totalMs - abortAfterMs : undefined,
};
console.log(JSON.stringify(figures));
