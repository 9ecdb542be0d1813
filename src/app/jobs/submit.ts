// Queues a crawl for the workers, waits for it, or cancels it.
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { codeOf, ScrapaiError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Recipe } from "../../spider/spider.ts";
import type { FleetCrawl } from "../../store/fleet.ts";
import type { StoredSpider } from "../../store/store.ts";
import { type PlanOptions, planOf, spiderToCrawl, timeoutOf } from "../crawls/crawl-plan.ts";
import { type RunStatus, runStatuses } from "../crawls/crawl-status.ts";
import { checked } from "../runtime/check.ts";
import type { InProject } from "../runtime/workspace.ts";
import { findSpiderSource, findStoredSpider, type SpiderSource } from "../spiders/find-spider.ts";
import { lockAndSave } from "../spiders/spider-lock.ts";
import { nameOf } from "../spiders/spiders.ts";
import { type FleetWorkspace, inFleet } from "./in-fleet.ts";

/** All that a worker needs, so that every shard runs the same spider whatever files its machine has. It is stored. */
export interface Orders {
  project: string;
  spider: string;
  recipe: Recipe;
  options: Pick<PlanOptions, "limit" | "refresh" | "resetDeltafetch">;
}

export interface SubmitOptions extends PlanOptions {
  shards?: number | undefined;
}

export interface Submission extends RunStatus {
  resumed: boolean;
  shards: number;
  /** What ended it, or failed after it. */
  error: string | null;
}

const WAIT_POLL_MS = 250;
export const shardCount = z.int().min(1).max(256).default(1);

export async function enqueue(
  source: SpiderSource,
  workspace: FleetWorkspace,
  options: SubmitOptions,
  log: Log,
): Promise<{ stored: StoredSpider; crawl: FleetCrawl }> {
  const { fleet, jobs, store, project } = workspace;
  const { limit, refresh, resetDeltafetch } = options;
  const shards = checked(shardCount, options.shards, "--shards");
  const spider = spiderToCrawl(source, options, log);
  const known = source.stored ?? (await store.findSpider(project, nameOf(source)));
  const open = known && (await fleet.openCrawlOf(known));
  // Whoever submitted it may have died before queueing its jobs.
  if (open && (await jobs.addShards(open.id, open.shards)) === open.shards) return { stored: known, crawl: open };
  const { stored, unlock } = await lockAndSave(source, workspace);
  const orders: Orders = {
    project: stored.project,
    spider: stored.name,
    recipe: spider.recipe,
    options: { limit, refresh, resetDeltafetch },
  };
  const terms = { shards, timeoutSeconds: timeoutOf(spider, options), orders };
  // PostgreSQL grants a lock again to the session that holds it.
  const crawl = await fleet.submit(planOf(spider, stored, options), terms).finally(unlock);
  await jobs.addShards(crawl.id, shards);
  return { stored, crawl };
}

/** It waits out a restart of the database, as the workers do. */
async function awaitEnd(crawl: FleetCrawl, { fleet }: FleetWorkspace): Promise<FleetCrawl> {
  for (;;) {
    const latest = await fleet
      .find(crawl.id)
      .catch((error) => (codeOf(error) === "database_unavailable" ? crawl : Promise.reject(error)));
    if (!latest) throw new ScrapaiError("crawl_gone", "the spider was deleted while its crawl was awaited.");
    if (latest.isWrappedUp || latest.ending?.reason === "cancelled") return latest;
    await sleep(WAIT_POLL_MS);
  }
}

async function describe(
  { runId, resumed, shards, ending }: FleetCrawl,
  stored: StoredSpider,
  { store }: FleetWorkspace,
): Promise<Submission> {
  const status = (await runStatuses(stored, store, 5)).find(({ run }) => run === runId) as RunStatus;
  return { ...status, state: ending?.state ?? status.state, resumed, shards, error: ending?.error ?? null };
}

export function submit(
  reference: string,
  options: SubmitOptions & { wait?: boolean | undefined },
  log: Log,
): Promise<Submission> {
  return inFleet(options, async (workspace) => {
    const { stored, crawl } = await enqueue(await findSpiderSource(reference, workspace), workspace, options, log);
    if ((await workspace.jobs.workers()).length === 0)
      log("warning", 'No worker is connected. Start one with "scrapai worker".');
    if (options.wait) log("info", `Waiting for run ${crawl.runId}. It goes on if you press Ctrl-C.`);
    return describe(options.wait ? await awaitEnd(crawl, workspace) : crawl, stored, workspace);
  });
}

/** What it stored stays, and the next crawl resumes it. */
export function cancel(reference: string, options: InProject): Promise<{ spider: string; run: number }> {
  return inFleet(options, async (workspace) => {
    const stored = await findStoredSpider(reference, workspace);
    const crawl = await workspace.fleet.openCrawlOf(stored);
    if (!crawl)
      throw new ScrapaiError(
        "not_running",
        `"${stored.name}" has no submitted crawl. One that runs in a terminal is stopped with Ctrl-C.`,
      );
    await workspace.fleet.stop(crawl.id, "cancelled");
    return { spider: stored.name, run: crawl.runId };
  });
}
