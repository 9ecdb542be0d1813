import { and, asc, count, desc, eq, gt, lt } from "drizzle-orm";
import type { Overview } from "../../overview.ts";
import type { Connection } from "../connection.ts";
import { runEffects } from "../run-effects.ts";
import { runsOf } from "../run-reports.ts";
import { spiderSummaries } from "./spider-summaries.ts";
import { outlines, standings } from "./standings.ts";
import { urlCounts, urlSummaries } from "./url-outcomes.ts";

export function overviewOf(connection: Connection): Overview {
  const { db, read, write } = connection;
  const { lastChecks, snapshots, spiders, spiderVersions, urls } = connection.tables;
  const keptUrls = (spiderId: number, direction: typeof asc, limit: number) =>
    read(() =>
      db
        .select({ id: urls.id, rule: urls.rule, outcome: urls.outcome })
        .from(snapshots)
        .innerJoin(urls, and(eq(urls.id, snapshots.urlId), eq(urls.snapshotId, snapshots.id)))
        .where(eq(snapshots.spiderId, spiderId))
        .orderBy(direction(snapshots.createdAt))
        .limit(limit),
    );
  return {
    projects: ({ afterName, limit }) =>
      read(() =>
        db
          .select({ name: spiders.project, spiders: count() })
          .from(spiders)
          .where(afterName === undefined ? undefined : gt(spiders.project, afterName))
          .groupBy(spiders.project)
          .orderBy(asc(spiders.project))
          .limit(limit),
      ),
    spiders: (query) => spiderSummaries(connection, query),
    standings: (query) => standings(connection, query),
    outlines: (ids, runs) => outlines(connection, ids, runs),
    async recordCheck({ id }, verdict, report) {
      const row = { spiderId: id, ...verdict, report };
      const replacing = { target: [lastChecks.spiderId, lastChecks.kind], set: row };
      await write(undefined, async () => {
        // The spider may have been deleted while it was checked.
        const [stillThere] = await db.select({ id: spiders.id }).from(spiders).where(eq(spiders.id, id));
        if (stillThere) await db.insert(lastChecks).values(row).onConflictDoUpdate(replacing);
      });
    },
    async checkReport({ id }, kind) {
      const isWanted = and(eq(lastChecks.spiderId, id), eq(lastChecks.kind, kind));
      return (await read(() => db.select({ report: lastChecks.report }).from(lastChecks).where(isWanted)))[0]?.report;
    },
    versions: ({ id }, { before, limit }) =>
      read(() =>
        db
          .select()
          .from(spiderVersions)
          .where(
            and(eq(spiderVersions.spiderId, id), before === undefined ? undefined : lt(spiderVersions.version, before)),
          )
          .orderBy(desc(spiderVersions.version))
          .limit(limit),
      ),
    runs: (spider, query) => runsOf(connection, spider, query),
    runEffects: (runId) => runEffects(connection, runId),
    urls: ({ id }, query) => urlSummaries(connection, id, query),
    urlCounts: ({ id }) => urlCounts(connection, id),
    keptUrls: async ({ id }, limit) => [...(await keptUrls(id, desc, limit)), ...(await keptUrls(id, asc, limit))],
  };
}
