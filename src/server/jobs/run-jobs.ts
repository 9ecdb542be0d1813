import type { BackgroundWork } from "../parts.ts";

export const runJobs: BackgroundWork = async () => {};
