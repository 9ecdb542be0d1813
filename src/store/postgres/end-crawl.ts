import { eq } from "drizzle-orm";
import type { CrawlEnding } from "../fleet.ts";
import type { RunEnd } from "../frontier.ts";
import { RunWriter } from "../sql/run/run-writer.ts";
import type { PostgresConnection } from "./connection.ts";
import { dropClaims, suspendClaiming } from "./fleet-claims.ts";
import { fleetClaims, fleetCrawls, fleetRobots } from "./fleet-schema.ts";

/** Call it inside the spider's transaction. Requests that were claimed stay so, and the next run takes them up. */
export async function endCrawl(
  connection: PostgresConnection,
  id: number,
  how: Omit<CrawlEnding, keyof RunEnd>,
): Promise<void> {
  const [crawl] = await connection.pg.select().from(fleetCrawls).where(eq(fleetCrawls.id, id));
  if (!crawl || crawl.ending) return;
  const writer = new RunWriter(connection, crawl.rules, crawl.runId);
  writer.recorder.absences = crawl.absences;
  const ending = { ...(await writer.end(how.reason, crawl.progress)), ...how };
  await connection.pg.delete(fleetRobots).where(eq(fleetRobots.crawlId, id));
  await suspendClaiming(connection, crawl.spiderId);
  await connection.pg.update(fleetCrawls).set({ ending }).where(eq(fleetCrawls.id, id));
  await dropClaims(connection, eq(fleetClaims.crawlId, id));
}
