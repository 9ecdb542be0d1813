// One worker's part in a submitted crawl.
import { messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { unconfirmedAdvice } from "../../crawl/hints.ts";
import { freeDeadShards } from "../../fleet/dead-shards.ts";
import { mayPass } from "../../fleet/job-runner.ts";
import { buildSpider, type Spider } from "../../spider/spider.ts";
import type { Fleet, FleetCrawl, Seat } from "../../store/fleet.ts";
import type { CrawlProgress } from "../../store/tally.ts";
import { afterCrawl } from "../crawls/after-crawl.ts";
import { runCrawl } from "../crawls/run-crawl.ts";
import { checkModel } from "../runtime/check-model.ts";
import { cacheFolderFor, machineFor } from "../runtime/machine.ts";
import type { Orders } from "./enqueue.ts";
import type { FleetWorkspace } from "./in-fleet.ts";

/** A shard that a worker has taken, in its spider's project. */
export interface TakenShard {
  seat: Seat;
  claimer: Fleet;
  orders: Orders;
  workspace: FleetWorkspace;
  log: Log;
  onProgress(progress: CrawlProgress): void;
}

function spiderOf({ orders, workspace }: TakenShard): Spider {
  // The key is meant for older workers: see `recipeToQueue`.
  const [{ needs_plugins: _marker, ...definition }, buildOptions] = orders.recipe;
  const { plugins, root } = workspace.runtime;
  return buildSpider(definition, { ...buildOptions, plugins, root });
}

async function crawlShard(shard: TakenShard): Promise<void> {
  const { seat, orders, workspace, log, onProgress } = shard;
  const { runtime, fleet, jobs } = workspace;
  const spider = checkModel(spiderOf(shard), `spider "${orders.spider}"`);
  const machine = {
    ...machineFor(runtime, spider),
    cacheFolder: cacheFolderFor(orders.spider, workspace, orders.options.refresh),
  };
  const leaving = new AbortController();
  const join = async () => {
    const frontier = await fleet.join(seat, shard.claimer);
    freeDeadShards({ crawlId: seat.crawlId, frontier, jobs, log, signal: leaving.signal });
    log("info", "Joined the crawl.");
    return frontier;
  };
  // The timeout is the whole crawl's, so the frontier keeps it.
  const runOptions = { timeoutSeconds: 0, signal: seat.signal, log, onProgress };
  const { result } = await runCrawl(runtime, spider, machine, join, runOptions).finally(() => leaving.abort());
  log("info", `Left the crawl, with ${result.items} items from ${result.pages} pages.`);
}

/** Does what follows a crawl, and records whether that failed for `submit --wait` to tell. */
async function wrapUp({ id, runId, resumed, ending }: FleetCrawl, shard: TakenShard): Promise<void> {
  const { orders, workspace, log } = shard;
  const stopReason = ending?.reason ?? null;
  let failure: string | undefined;
  try {
    const stored = await workspace.store.findSpider(orders.project, orders.spider);
    if (stored) {
      const ended = { spider: spiderOf(shard), stored, options: orders.options, runId, resumed, stopReason };
      await afterCrawl(ended, workspace, log);
    }
  } catch (error) {
    if (mayPass(error)) throw error;
    failure = messageOf(error);
    log("error", failure);
  }
  await workspace.fleet.markWrappedUp(id, failure);
  const unconfirmed = unconfirmedAdvice(ending?.unconfirmed);
  if (unconfirmed) log("warning", unconfirmed);
  log("info", `The crawl has ended: ${ending?.state}${stopReason ? ` (${stopReason})` : ""}.`);
}

/** Gives whether the crawl has ended. If not, the shard has been handed back. */
export async function runShard(crawl: FleetCrawl, shard: TakenShard): Promise<boolean> {
  const { seat, workspace, log } = shard;
  try {
    if (!crawl.ending) await crawlShard(shard);
  } catch (error) {
    if (mayPass(error)) throw error;
    // The other shards would meet the same fault, such as a missing browser or an expired login.
    log("error", messageOf(error));
    await workspace.fleet.stop(crawl.id, "error", { shard: seat.shard, error: messageOf(error) });
  }
  const latest = await workspace.fleet.find(crawl.id);
  const mustWrapUp = latest?.ending?.shard === seat.shard && !latest.isWrappedUp;
  if (mustWrapUp) await wrapUp(latest, shard);
  return latest?.ending !== null;
}
