import { runSchedules as runUntilStopped } from "../app/index.ts";
import type { BackgroundWork } from "./parts.ts";

export const runSchedules: BackgroundWork = async ({ runtime, stopping, log }) => {
  await runUntilStopped(runtime, {}, { signal: stopping, log });
};
