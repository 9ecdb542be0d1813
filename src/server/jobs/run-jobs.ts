import { runJobs as runUntilStopped } from "../../app/index.ts";
import type { BackgroundWork } from "../parts.ts";
import { jobMetrics } from "./metrics.ts";

export const runJobs: BackgroundWork = async (serving) => {
  const { runtime, jobSlots: slots, stopping: signal, log } = serving;
  await runUntilStopped(runtime, { slots }, { signal, log, onProgress: jobMetrics(serving) });
};
