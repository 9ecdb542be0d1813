import { and, eq, isNotNull, sql } from "drizzle-orm";
import type { RobotsShelf } from "../frontier.ts";
import type { PostgresConnection } from "./connection.ts";
import { fleetRobots, serverNow } from "./fleet-schema.ts";
import type { ShardLease } from "./shard-lease.ts";

/** The robots.txt files that a crawl's shards have fetched. A shard that has lost its lease still fetched a true copy. */
export function sharedRobots({ pg, read }: PostgresConnection, lease: ShardLease): RobotsShelf {
  const { crawlId } = lease.seat;
  const { file, failure, fetchedAt } = fleetRobots;
  const byKey = (key: string) => and(eq(fleetRobots.crawlId, crawlId), eq(fleetRobots.key, key));
  const run = <T>(statement: PromiseLike<T>) => lease.throughOutage(() => read(() => statement));
  return {
    async find(key) {
      const ageMs = sql<number>`${serverNow} - ${fetchedAt}`;
      const [copy] = await run(pg.select({ file, failure, ageMs }).from(fleetRobots).where(byKey(key)));
      return copy;
    },
    async put(key, copy) {
      const set = { ...copy, fetchedAt: serverNow };
      const insert = pg.insert(fleetRobots).values({ crawlId, key, ...set });
      await run(insert.onConflictDoUpdate({ target: [fleetRobots.crawlId, fleetRobots.key], set }));
    },
    async dropFailure(key) {
      await run(pg.delete(fleetRobots).where(and(byKey(key), isNotNull(failure))));
    },
  };
}
