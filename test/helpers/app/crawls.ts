// Temporary: the calls that older tests make, on top of today's app layer.
import { crawlAll as crawlAllInner } from "../../../src/app/crawls/crawl-all.ts";
import { crawlStatus as crawlStatusInner } from "../../../src/app/crawls/crawl-status.ts";
import { liftPause as liftPauseInner, listPauses as listPausesInner } from "../../../src/app/crawls/pauses.ts";
import { inFleet as inFleetInner } from "../../../src/app/jobs/in-fleet.ts";
import {
  addSchedule as addScheduleInner,
  listSchedules as listSchedulesInner,
  removeSchedule as removeScheduleInner,
} from "../../../src/app/jobs/schedules.ts";
import { cancel as cancelInner, submit as submitInner } from "../../../src/app/jobs/submit.ts";
import { workerStatus as workerStatusInner } from "../../../src/app/jobs/worker-status.ts";
import { inOldRuntime, withRuntime } from "./runtime.ts";

export { serveDemoSite } from "../../../src/app/crawls/demo/site.ts";
export { STORIES } from "../../../src/app/crawls/demo/stories.ts";
export const crawlAll = withRuntime(crawlAllInner);
export const liftPause = withRuntime(liftPauseInner);
export const listPauses = withRuntime(listPausesInner);
export const crawlStatus = withRuntime(crawlStatusInner);
export const workerStatus = withRuntime(workerStatusInner);
export const addSchedule = withRuntime(addScheduleInner);
export const listSchedules = withRuntime(listSchedulesInner);
export const removeSchedule = withRuntime(removeScheduleInner);
export const cancel = withRuntime(cancelInner);
export { planOf } from "../../../src/app/crawls/crawl-plan.ts";

import { runCrawl as runCrawlInner } from "../../../src/app/crawls/run-crawl.ts";
export const submit = withRuntime(submitInner);
export { JournalWriter } from "../../../src/app/crawls/journal.ts";
export const inFleet = withRuntime(inFleetInner);
export const runCrawl = (...args) => inOldRuntime({}, (runtime) => runCrawlInner(runtime, ...args));
