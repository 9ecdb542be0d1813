import { tendCrawls } from "./firecrawl/crawls/tend-crawls.ts";
import { runJobs } from "./jobs/run-jobs.ts";
import { keepDatabaseLogShort } from "./keep-log-short.ts";
import type { BackgroundWork } from "./parts.ts";
import { runSchedules } from "./run-schedules.ts";
import { sendWebhooks } from "./webhooks/send-webhooks.ts";

export const BACKGROUND_WORK: BackgroundWork[] = [
  runJobs,
  runSchedules,
  sendWebhooks,
  tendCrawls,
  keepDatabaseLogShort,
];
