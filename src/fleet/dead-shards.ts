import { setTimeout as sleep } from "node:timers/promises";
import type { Log } from "../core/log.ts";
import type { ShardFrontier } from "../store/fleet.ts";
import type { Jobs } from "./jobs.ts";

const LOOK_EVERY_MS = 1000;

export interface Lookout {
  crawlId: number;
  frontier: ShardFrontier;
  jobs: Jobs;
  log: Log;
  signal: AbortSignal;
}

async function lookOnce({ crawlId, frontier, jobs, log }: Lookout): Promise<void> {
  for (const { shard, revoke } of await frontier.silentShards()) {
    if (await jobs.isLeased(crawlId, shard)) continue;
    await revoke();
    log("warning", `The lease of shard ${shard} has run out, so its requests were put back.`);
  }
}

/**
 * Puts back the requests of shards whose workers have died, until the signal fires. A dead worker's job may wait long
 * for a free worker, and its requests would occupy their hosts all that time. It never rejects.
 */
export async function freeDeadShards(lookout: Lookout): Promise<void> {
  const { signal } = lookout;
  while (!signal.aborted) {
    try {
      await sleep(LOOK_EVERY_MS, undefined, { signal });
      await lookOnce(lookout);
    } catch {
      // Whatever fails here fails the crawl's own writes too, and is reported there.
    }
  }
}
