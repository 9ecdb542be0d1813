import type { BackgroundWork } from "../../parts.ts";

export const tendCrawls: BackgroundWork = async () => {};
