import { lazyUseCase } from "../runtime/lazy.ts";

export type { CrawlProgress } from "../../store/tally.ts";
export type { CrawlAllProgress, SpiderOutcome } from "./crawl-all.ts";
export { CrawlError } from "./crawl-error.ts";
export type { CrawlSummary } from "./crawl-summary.ts";
export { DEFAULT_CRAWL_ALL_JOBS, DEFAULT_DEMO_PORT, DEMO_SPIDER } from "./defaults.ts";
export type { Pause } from "./pauses.ts";
export type { RunStatus, ShardStatus } from "./run-status.ts";

export const crawlSpider = lazyUseCase(async () => (await import("./crawl.ts")).crawlSpider);
export const crawlAll = lazyUseCase(async () => (await import("./crawl-all.ts")).crawlAll);
export const crawlStatus = lazyUseCase(async () => (await import("./crawl-status.ts")).crawlStatus);
export const listPauses = lazyUseCase(async () => (await import("./pauses.ts")).listPauses);
export const liftPause = lazyUseCase(async () => (await import("./pauses.ts")).liftPause);
export const crawlDemo = lazyUseCase(async () => (await import("./demo/demo.ts")).crawlDemo);
export const serveDemo = lazyUseCase(async () => (await import("./demo/demo.ts")).serveDemo);

/** For a server to call before it answers requests, since loading the crawler holds the event loop for a third of a second. */
export async function loadCrawler(): Promise<void> {
  await Promise.all([import("../../crawl/runner.ts"), import("../runtime/page-pool.ts")]);
}
