// Queues the pages that no link leads to in this run: retries and revisits. It works inside the caller's transaction.
import { eq } from "drizzle-orm";
import type { Route } from "../../../spider/routing.ts";
import type { Effects } from "../../frontier.ts";
import { value } from "../placeholders.ts";
import type { BufferedConnection } from "../write-buffer.ts";
import type { LinkAdder } from "./link-adder.ts";
import type { RequestQueue } from "./request-queue.ts";
import { revisitRoute } from "./schedule.ts";
import type { UrlHistory, UrlStanding } from "./url-history.ts";

interface RevisitorParts {
  runId: number;
  queue: RequestQueue;
  history: UrlHistory;
  links: LinkAdder;
}

export function revisitor(
  { db, buffer, tables: { items } }: BufferedConnection,
  { runId, queue, history, links }: RevisitorParts,
) {
  const findItem = db
    .select({ key: items.key, metadata: items.metadata, runId: items.runId })
    .from(items)
    .where(eq(items.id, value("itemId")))
    .prepare();

  /** A request that is in the frontier already stays as it is. */
  async function enqueue(standing: UrlStanding, route: Route, effects: Effects, now: string): Promise<void> {
    if (await queue.requestFor(standing.id)) return;
    const { url, key, foundOn } = standing;
    const listedDate = standing.listedDate ?? undefined;
    const sighting = { url, key, foundOn, depth: Math.max(1, standing.depth), rule: route.rule, listedDate };
    await links.enqueue(standing, sighting, route, effects, now, { isStale: true });
  }

  return {
    enqueue,

    /** Has the URL's item fetched again, if there is one and this run has not fetched it yet. */
    async revisit({ itemId }: UrlStanding, effects: Effects, now: string): Promise<void> {
      if (itemId === null) return;
      await buffer.flush([items]);
      const [item] = await findItem.execute({ itemId });
      if (!item || item.runId === runId) return;
      // The URL may be a redirect, a copy or a later page, whose item is stored under another.
      const page = await history.find(item.key);
      const route = page && revisitRoute(page.route, item.metadata);
      if (page && route) await enqueue(page, route, effects, now);
    },

    /** Takes back a revisit that is still waiting. */
    async callOff({ id, itemId }: UrlStanding, effects: Effects): Promise<void> {
      const queued = await queue.requestFor(id);
      if (queued?.state !== "waiting" || !queued.extra?.revisit) return;
      await queue.remove(queued);
      await history.settle(id, "stored", undefined, itemId);
      effects.queuedDelta--;
    },
  };
}

export type Revisitor = ReturnType<typeof revisitor>;
