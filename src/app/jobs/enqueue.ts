// Hands a crawl to the workers, for a user or for a schedule.

import { z } from "zod";
import type { Log } from "../../core/log.ts";
import type { Recipe, Spider } from "../../spider/spider.ts";
import type { FleetCrawl } from "../../store/fleet.ts";
import type { StoredSpider } from "../../store/store.ts";
import { type PlanOptions, planOf, spiderToCrawl, timeoutOf } from "../crawls/crawl-plan.ts";
import type { SpiderSource } from "../spiders/find-spider.ts";
import { nameOf } from "../spiders/save-source.ts";
import { lockAndSave } from "../spiders/spider-lock.ts";
import { DEFAULT_SHARDS } from "./defaults.ts";
import type { FleetWorkspace } from "./in-fleet.ts";

/** All that a worker needs, so that every shard runs the same spider whatever files its machine has. It is stored. */
export interface Orders {
  project: string;
  spider: string;
  recipe: Recipe;
  options: Pick<PlanOptions, "limit" | "refresh" | "resetDeltafetch">;
}

export interface QueuedCrawl {
  stored: StoredSpider;
  crawl: FleetCrawl;
}

const MAX_SHARDS = 256;

export const shardsInput = z
  .int()
  .min(1)
  .max(MAX_SHARDS)
  .default(DEFAULT_SHARDS)
  .describe("How many workers may share a crawl.");

/** Whoever submitted a crawl may have died before queueing any of its jobs. This queues them, if so. */
async function adoptOrphan(source: SpiderSource, workspace: FleetWorkspace): Promise<QueuedCrawl | undefined> {
  const { fleet, jobs, store, project } = workspace;
  const stored = source.stored ?? (await store.findSpider(project, nameOf(source)));
  const crawl = stored && (await fleet.openCrawlOf(stored));
  if (!crawl) return undefined;
  const added = await jobs.addShards(crawl.id, crawl.shards);
  return added === crawl.shards ? { stored, crawl } : undefined;
}

/**
 * A worker of an earlier release would ignore plugins, a caller's rights and a job's ledger. But it refuses a
 * definition with a key that it does not know.
 */
function recipeToQueue({ recipe: [definition, options], plugins, caller }: Spider, { jobId }: PlanOptions): Recipe {
  const needsNewWorker = plugins.length > 0 || caller !== undefined || jobId !== undefined;
  return [needsNewWorker ? { ...definition, needs_plugins: true } : definition, options];
}

/** @throws ScrapaiError `already_running` */
export async function enqueue(
  source: SpiderSource,
  { shards, ...options }: PlanOptions & { shards: number },
  workspace: FleetWorkspace,
  log: Log,
): Promise<QueuedCrawl> {
  const spider = spiderToCrawl(source, options, workspace, log);
  // A job has its own input, and must not pass another's crawl off as its own.
  const orphan = options.jobId === undefined ? await adoptOrphan(source, workspace) : undefined;
  if (orphan) return orphan;
  const { stored, unlock } = await lockAndSave(source, workspace, spider);
  const { limit, refresh = false, resetDeltafetch = false } = options;
  const orders: Orders = {
    project: stored.project,
    spider: stored.name,
    recipe: recipeToQueue(spider, options),
    options: { limit, refresh, resetDeltafetch },
  };
  const terms = { shards, timeoutSeconds: timeoutOf(spider, options), orders };
  // `submit` takes the spider's lock too, which PostgreSQL grants again to the session that holds it.
  const crawl = await workspace.fleet.submit(planOf(spider, stored, options), terms).finally(unlock);
  await workspace.jobs.addShards(crawl.id, shards);
  return { stored, crawl };
}
