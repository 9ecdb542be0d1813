import type { BackgroundWork } from "./parts.ts";

export const runSchedules: BackgroundWork = async () => {};
