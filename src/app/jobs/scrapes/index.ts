import { lazyUseCase } from "../../runtime/lazy.ts";

export const startSiteScrape = lazyUseCase(async () => (await import("./start.ts")).startSiteScrape);
export const startBatchScrape = lazyUseCase(async () => (await import("./start.ts")).startBatchScrape);
export const cancelScrapeSet = lazyUseCase(async () => (await import("./cancel.ts")).cancelScrapeSet);
export const tendScrapeSets = lazyUseCase(async () => (await import("./tend.ts")).tendScrapeSets);
