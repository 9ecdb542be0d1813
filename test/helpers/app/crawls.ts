// Temporary: the calls that older tests make, on top of today's app layer.
import { runCrawl as runCrawlInner } from "../../../src/app/crawls/run-crawl.ts";
import * as app from "../../../src/app/index.ts";
import { inFleet as inFleetInner } from "../../../src/app/jobs/in-fleet.ts";
import { inOldRuntime, withRuntime } from "./runtime.ts";

export { planOf } from "../../../src/app/crawls/crawl-plan.ts";
export { serveDemoSite } from "../../../src/app/crawls/demo/site.ts";
export { STORIES } from "../../../src/app/crawls/demo/stories.ts";

const call = (useCase, options, more = {}) =>
  inOldRuntime(options, (runtime, { signal, log, ...input }) =>
    useCase(runtime, { ...input, ...more }, { signal, log }),
  );

export const crawlAll = (options) => call(app.crawlAll, options);
export const liftPause = (host, options) => call(app.liftPause, options, { host });
export const listPauses = (options) => call(app.listPauses, options);
export const crawlStatus = (spider, options) => call(app.crawlStatus, options, { spider });
export const workerStatus = (options) => call(app.workerStatus, options);
export const addSchedule = (spider, cron, options) => call(app.scheduleSpider, options, { spider, cron });
export const listSchedules = (options) => call(app.listSchedules, options);
export const removeSchedule = (spider, options) => call(app.removeSchedule, options, { spider });
export const cancel = (spider, options) => call(app.cancelCrawl, options, { spider });
export const submit = (spider, options) => call(app.submitCrawl, options, { spider });
export const inFleet = withRuntime(inFleetInner);
export const runCrawl = (...args) => inOldRuntime({}, (runtime) => runCrawlInner(runtime, ...args));
