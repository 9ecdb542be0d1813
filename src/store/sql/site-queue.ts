import { and, asc, count, desc, eq, inArray } from "drizzle-orm";
import type { QueueEntry, QueueStatus, SiteQueue } from "../site-queue.ts";
import type { Connection } from "./connection.ts";
import { value } from "./placeholders.ts";

export function siteQueue({ db, dialect, read, write, tables: { crawlQueue: queue } }: Connection): SiteQueue {
  const within = (project: string, statuses: readonly QueueStatus[]) =>
    and(eq(queue.project_name, project), inArray(queue.status, [...statuses]));
  const list = (project: string, statuses: readonly QueueStatus[], limit = Number.MAX_SAFE_INTEGER) =>
    db
      .select()
      .from(queue)
      .where(within(project, statuses))
      .orderBy(desc(queue.priority), asc(queue.created_at), asc(queue.id))
      .limit(limit);
  const find = async (id: number) => (await db.select().from(queue).where(eq(queue.id, id)))[0];

  async function set(id: number, values: Partial<QueueEntry>): Promise<QueueEntry | undefined> {
    const [entry] = await db
      .update(queue)
      .set({ ...values, updated_at: new Date().toISOString() })
      .where(eq(queue.id, id))
      .returning();
    return entry;
  }

  /** A site that its project has queued already, with or without a slash at the end, is not added again. */
  async function addAll(entries: Parameters<SiteQueue["add"]>[0]): Promise<{ id: number; added: boolean }[]> {
    const now = new Date().toISOString();
    const isSame = and(eq(queue.project_name, value("project")), dialect.keyIn(queue.website_url, value("urls")));
    const findSame = db.select({ id: queue.id }).from(queue).where(isSame).prepare();
    const results = [];
    for (const entry of entries) {
      const bare = entry.website_url.replace(/\/$/, "");
      const [known] = await findSame.execute({ project: entry.project_name, urls: dialect.list([bare, `${bare}/`]) });
      if (known) {
        results.push({ id: known.id, added: false });
        continue;
      }
      const row = { created_at: now, updated_at: now, ...entry };
      const [added] = await db.insert(queue).values(row).returning();
      results.push({ id: added?.id as number, added: true });
    }
    return results;
  }

  return {
    add: (entries) => write(undefined, () => addAll(entries)),
    find: (id) => read(() => find(id)),
    list: (project, statuses, limit) => read(() => list(project, statuses, limit)),
    counts: () =>
      read(() =>
        db
          .select({ project: queue.project_name, status: queue.status, count: count() })
          .from(queue)
          .groupBy(queue.project_name, queue.status),
      ),
    claimNext: (project, claimant) =>
      write(undefined, async () => {
        const [next] = await list(project, ["pending"], 1);
        if (!next) return undefined;
        return set(next.id, { status: "processing", processing_by: claimant, locked_at: new Date().toISOString() });
      }),
    update: (id, change) =>
      write(undefined, async () => {
        const entry = await find(id);
        return entry && set(id, change(entry));
      }),
    async remove(id) {
      await write(undefined, () => db.delete(queue).where(eq(queue.id, id)));
    },
    async clear(project, statuses) {
      const isCleared = within(project, statuses);
      const removed = await write(undefined, () => db.delete(queue).where(isCleared).returning({ id: queue.id }));
      return removed.length;
    },
  };
}
