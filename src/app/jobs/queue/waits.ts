// What a job may wait for, in words.
import type { JobWait } from "../../../store/jobs.ts";

export const SLOT_WAIT: JobWait = { reason: "slot", message: "It waits for a free slot. --jobs sets their number." };

export const WORKER_WAIT: JobWait = { reason: "worker", message: "It waits for a worker to take it." };

/** Without `job`, the lock is held by a process such as `scrapai crawl`. */
export function lockWait(job?: string): JobWait {
  if (job) return { reason: "spider_lock", message: `It waits for job ${job}, which is before it at the spider.`, job };
  return { reason: "spider_lock", message: "It waits for a command or a submitted crawl that is using the spider." };
}

export function pauseWait({ host, until: time }: { host: string; until: number }): JobWait {
  const until = new Date(time).toISOString();
  return { reason: "host_pause", message: `${host} has asked for a pause until ${until}.`, host, until };
}
