// How often a shard looks for the requests that other shards have found.
import { setTimeout as sleep } from "node:timers/promises";
import type { Sharing } from "../store/frontier.ts";

const POLL_MS = 250;
const MAX_POLL_MS = 1500;
/** While no request waits, slots stand empty until the pages under way bring links, or the crawl's end. */
const EAGER_POLL_MS = 50;
/** If those pages take longer than this, a moment more hardly counts. */
const EAGER_FOR_MS = 5000;

/** Gives the hosts that have a waiting request, again and again, until the crawl is over or `isStopped`. */
export async function* waitingHosts(sharing: Sharing, isStopped: () => boolean): AsyncGenerator<string[]> {
  let lastFoundAt = performance.now();
  while (!isStopped()) {
    const { hosts, isOver } = await sharing.poll();
    if (isOver) return;
    yield hosts;
    if (hosts.length > 0) lastFoundAt = performance.now();
    const isEager = hosts.length === 0 && performance.now() - lastFoundAt < EAGER_FOR_MS;
    // Listing thousands of hosts takes a while, in which this shard cannot write.
    await sleep(isEager ? EAGER_POLL_MS : Math.min(POLL_MS + hosts.length, MAX_POLL_MS));
  }
}
