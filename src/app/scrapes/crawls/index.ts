import { lazyUseCase } from "../../runtime/lazy.ts";

export { CRAWL_LIMITS } from "./limits.ts";
export type { ScrapeNews } from "./messages.ts";

export const readScrapeSet = lazyUseCase(async () => (await import("./read-sets.ts")).readScrapeSet);
export const readScrapeFailures = lazyUseCase(async () => (await import("./read-sets.ts")).readScrapeFailures);
export const listActiveCrawls = lazyUseCase(async () => (await import("./read-sets.ts")).listActiveCrawls);
