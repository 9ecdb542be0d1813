import { and, eq, isNull, lt, type SQL, sql } from "drizzle-orm";
import type { Fleet, FleetCrawl } from "../fleet.ts";
import { noteSubmission } from "../sql/jobs/ledgers.ts";
import { noAbsences } from "../sql/run/removals.ts";
import { RunWriter } from "../sql/run/run-writer.ts";
import type { PostgresConnection } from "./connection.ts";
import { endCrawl } from "./end-crawl.ts";
import { isHeardFrom } from "./fleet-claims.ts";
import { fleetCrawls, fleetShards, serverNow } from "./fleet-schema.ts";
import { ShardLease } from "./shard-lease.ts";
import { SharedFrontier } from "./shared-frontier.ts";

/** The rows of earlier submissions are kept this many back, for a `--wait` that has yet to read its own. */
const KEPT_SUBMISSIONS = 5;

const CONNECTIONS = new WeakMap<Fleet, PostgresConnection>();

export function postgresFleet(connection: PostgresConnection): Fleet {
  const { pg, read, write } = connection;
  const find = async (where: SQL | undefined) => (await read(() => pg.select().from(fleetCrawls).where(where)))[0];
  const byId = (id: number) => eq(fleetCrawls.id, id);
  const fleet: Fleet = {
    driverSettings: connection.session.driverSettings,
    find: (id) => find(byId(id)),
    openCrawlOf: ({ id }) => find(and(eq(fleetCrawls.spiderId, id), isNull(fleetCrawls.ending))),

    async submit(plan, { shards, timeoutSeconds, orders }) {
      // What only the start of a run needs is not stored.
      const { generated, overrides, takesDue, revisitAges, refresh, reset, ...lasting } = plan;
      const { id, versionId, name } = plan.spider;
      const rules = { ...lasting, spider: { id, versionId, name } };
      const unlock = await connection.lockSpider(plan.spider);
      return write(id, async () => {
        const ofSpider = eq(fleetCrawls.spiderId, id);
        const oldestKept = sql`(select id from ${fleetCrawls} where ${ofSpider} order by id desc offset ${KEPT_SUBMISSIONS} limit 1)`;
        await pg.delete(fleetCrawls).where(and(ofSpider, lt(fleetCrawls.id, oldestKept)));
        const { writer, resumed, progress } = await RunWriter.begin(connection, plan);
        const timeoutMs = Math.min(Math.ceil(timeoutSeconds * 1000), Number.MAX_SAFE_INTEGER);
        const [crawl] = await pg
          .insert(fleetCrawls)
          .values({
            spiderId: id,
            runId: writer.runId,
            resumed,
            shards,
            timeoutMs,
            rules,
            orders,
            progress,
            absences: noAbsences(),
            claimsInTurn: false,
          })
          .returning();
        const submitted = crawl as FleetCrawl;
        if (plan.jobId !== undefined) await noteSubmission(connection, plan.jobId, submitted.id);
        return submitted;
      }).finally(unlock);
    },

    async join(seat, claimer) {
      const lease = await ShardLease.take(connection, seat);
      // A claim that waits for the spider's lock would hold up other crawls' claims.
      const forClaims = claimer && !lease.crawl.claimsInTurn ? CONNECTIONS.get(claimer) : undefined;
      return new SharedFrontier(connection, lease, forClaims ?? connection);
    },

    async stop(id, reason, more) {
      const crawl = await find(byId(id));
      if (crawl) await write(crawl.spiderId, () => endCrawl(connection, id, { reason, shard: 0, ...more }));
    },

    async markWrappedUp(id, error) {
      const ending = (await find(byId(id)))?.ending;
      if (ending)
        await read(() =>
          pg
            .update(fleetCrawls)
            .set({ isWrappedUp: true, ending: { error, ...ending } })
            .where(byId(id)),
        );
    },

    activeShards: () =>
      read(() =>
        pg
          .select({
            runId: fleetCrawls.runId,
            shard: fleetShards.shard,
            worker: fleetShards.worker,
            pages: fleetShards.pages,
            seconds: sql<number>`(${serverNow} - ${fleetShards.joinedAt}) / 1000.0`,
          })
          .from(fleetShards)
          .innerJoin(fleetCrawls, eq(fleetCrawls.id, fleetShards.crawlId))
          .where(and(isNull(fleetCrawls.ending), isHeardFrom))
          .orderBy(fleetShards.shard),
      ),
  };
  CONNECTIONS.set(fleet, connection);
  return fleet;
}
