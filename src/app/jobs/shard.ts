// One worker's part in a submitted crawl.
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { CrawlProgress } from "../../crawl/tally.ts";
import { buildSpider } from "../../spider/spider.ts";
import type { FleetCrawl, Seat, ShardFrontier } from "../../store/fleet.ts";
import { afterCrawl } from "../crawls/after-crawl.ts";
import { runCrawl } from "../crawls/run-crawl.ts";
import { checkModel } from "../runtime/check-model.ts";
import { cacheFolderFor, machineFor } from "../runtime/machine.ts";
import type { InProject } from "../runtime/workspace.ts";
import type { FleetWorkspace } from "./in-fleet.ts";
import type { Orders } from "./submit.ts";

export interface ShardContext extends FleetWorkspace {
  seat: Seat;
  options: InProject;
  log: Log;
  onProgress(progress: CrawlProgress): void;
}

const LOOKOUT_MS = 1000;

/** These leave the crawl as it is, for the next holder of the job. */
export const isPassing = (error: unknown) => ["database_unavailable", "lease_lost"].includes(codeOf(error) ?? "");

/** A dead worker's job may wait long for a free worker. Its requests must not, nor the hosts that they occupy. */
async function freeTheDead(
  frontier: ShardFrontier,
  { jobs, seat, log }: ShardContext,
  over: AbortSignal,
): Promise<void> {
  const look = async () => {
    await sleep(LOOKOUT_MS, undefined, { signal: over });
    for (const { shard, revoke } of await frontier.silentShards()) {
      if (await jobs.isLeased(seat.crawlId, shard)) continue;
      await revoke();
      log("warning", `The lease of shard ${shard} has run out, so its requests were put back.`);
    }
  };
  // Whatever fails here fails the crawl's own writes too, and is reported there.
  while (!over.aborted) await look().catch(() => {});
}

async function crawlShard(
  { recipe, spider: name, options: { refresh } }: Orders,
  context: ShardContext,
): Promise<void> {
  const { fleet, seat, options, log, onProgress } = context;
  const spider = checkModel(
    buildSpider(recipe[0], { ...recipe[1], plugins: options.runtime.plugins }),
    `spider "${name}"`,
  );
  const machine = {
    ...machineFor(options.runtime, spider),
    cacheFolder: cacheFolderFor(name, options, refresh),
  };
  const over = new AbortController();
  const join = async () => {
    const frontier = await fleet.join(seat);
    void freeTheDead(frontier, context, over.signal);
    log("info", "Joined the crawl.");
    return frontier;
  };
  const { result } = await runCrawl(options.runtime, spider, machine, join, {
    timeoutSeconds: 0,
    signal: seat.signal,
    log,
    onProgress,
  }).finally(() => over.abort());
  log("info", `Left the crawl, with ${result.items} items from ${result.pages} pages.`);
}

async function wrapUp(
  { id, runId, resumed, ending, orders }: FleetCrawl,
  { fleet, store, options, log }: ShardContext,
): Promise<void> {
  const { project, spider, recipe, options: given } = orders as Orders;
  const ended = { run: runId, resumed, stop_reason: ending?.reason ?? null, journal: null };
  let failure: string | undefined;
  try {
    const stored = await store.findSpider(project, spider);
    if (stored)
      await afterCrawl(
        ended,
        buildSpider(recipe[0], { ...recipe[1], plugins: options.runtime.plugins }),
        stored,
        store,
        { ...options, ...given },
        log,
      );
  } catch (error) {
    if (isPassing(error)) throw error;
    failure = messageOf(error);
    log("error", failure);
  }
  await fleet.markWrappedUp(id, failure);
  log("info", `The crawl has ended: ${ending?.state}${ending?.reason ? ` (${ending.reason})` : ""}.`);
}

/** Gives whether the crawl has ended. If not, the shard has been handed back. */
export async function runShard(crawl: FleetCrawl, context: ShardContext): Promise<boolean> {
  const { fleet, seat, log } = context;
  try {
    if (!crawl.ending) await crawlShard(crawl.orders as Orders, context);
  } catch (error) {
    if (isPassing(error)) throw error;
    // Such as a missing browser or an expired login, which the other shards would meet too.
    log("error", messageOf(error));
    await fleet.stop(crawl.id, "error", { shard: seat.shard, error: messageOf(error) });
  }
  const latest = await fleet.find(crawl.id);
  if (latest?.ending?.shard === seat.shard && !latest.isWrappedUp) await wrapUp(latest, context);
  return latest?.ending !== null;
}
