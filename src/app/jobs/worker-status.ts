import { type ShardStatus, shardStatus } from "../crawls/crawl-status.ts";
import type { InProject } from "../runtime/workspace.ts";
import { inFleet } from "./in-fleet.ts";

/** Every connected worker, whatever project it is working for. */
export function workerStatus(options: InProject): Promise<{ name: string; shards: ShardStatus[] }[]> {
  return inFleet(options, async ({ fleet, jobs }) => {
    const shards = (await fleet.activeShards()).map(shardStatus);
    return (await jobs.workers()).map((name) => ({ name, shards: shards.filter(({ worker }) => worker === name) }));
  });
}
