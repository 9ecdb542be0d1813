import { and, eq, inArray, or, sql } from "drizzle-orm";
import type { Connection } from "../sql/connection.ts";

/** A page that the host has served in this run. It may read all of the spider's URLs, so ask only after a failure. */
export async function answeredPage(
  { db, tables: { urls } }: Connection,
  spiderId: number,
  runId: number,
  host: string,
): Promise<string | undefined> {
  const isOnHost = or(...["http", "https"].map((scheme) => sql`starts_with(${urls.url}, ${`${scheme}://${host}/`})`));
  // The key of a POST ends in its form, after a space.
  const isGet = sql`strpos(${urls.key}, ' ') = 0`;
  const [page] = await db
    .select({ url: urls.url })
    .from(urls)
    .where(
      and(
        eq(urls.spiderId, spiderId),
        eq(urls.takenRunId, runId),
        inArray(urls.outcome, ["stored", "followed"]),
        inArray(urls.status, [200, 304]),
        isOnHost,
        isGet,
      ),
    )
    .orderBy(sql`${urls.fetchedAt} desc nulls last`)
    .limit(1);
  return page?.url;
}
