import { and, asc, count, desc, eq, inArray } from "drizzle-orm";
import type { QueueEntry, QueueStatus, SiteQueue } from "../site-queue.ts";
import type { Connection } from "./connection.ts";
import { value } from "./placeholders.ts";
import { crawlQueue as queue } from "./schema.ts";

export function siteQueue({ db, read, write }: Connection): SiteQueue {
  const within = (project: string, statuses: readonly QueueStatus[]) =>
    and(eq(queue.project_name, project), inArray(queue.status, [...statuses]));
  const list = (project: string, statuses: readonly QueueStatus[], limit = Number.MAX_SAFE_INTEGER) =>
    db
      .select()
      .from(queue)
      .where(within(project, statuses))
      .orderBy(desc(queue.priority), asc(queue.created_at), asc(queue.id))
      .limit(limit)
      .all();
  const find = (id: number) => db.select().from(queue).where(eq(queue.id, id)).get();
  const set = (id: number, values: Partial<QueueEntry>) =>
    db
      .update(queue)
      .set({ ...values, updated_at: new Date().toISOString() })
      .where(eq(queue.id, id))
      .returning()
      .get();
  return {
    add: async (entries) =>
      write(() => {
        const now = new Date().toISOString();
        const same = and(
          eq(queue.project_name, value("project_name")),
          inArray(queue.website_url, [value("bare"), value("slashed")]),
        );
        const findSame = db.select({ id: queue.id }).from(queue).where(same).prepare();
        return entries.map((entry) => {
          const bare = entry.website_url.replace(/\/$/, "");
          const known = findSame.get({ project_name: entry.project_name, bare, slashed: `${bare}/` });
          const id =
            known?.id ??
            Number(
              db
                .insert(queue)
                .values({ created_at: now, updated_at: now, ...entry })
                .run().lastInsertRowid,
            );
          return { id, added: !known };
        });
      }),
    find: async (id) => read(() => find(id)),
    list: async (project, statuses, limit) => read(() => list(project, statuses, limit)),
    counts: async () =>
      read(() =>
        db
          .select({ project: queue.project_name, status: queue.status, count: count() })
          .from(queue)
          .groupBy(queue.project_name, queue.status)
          .all(),
      ),
    claimNext: async (project, claimant) =>
      write(() => {
        const [next] = list(project, ["pending"], 1);
        return (
          next && set(next.id, { status: "processing", processing_by: claimant, locked_at: new Date().toISOString() })
        );
      }),
    update: async (id, change) =>
      write(() => {
        const entry = find(id);
        return entry && set(id, change(entry));
      }),
    remove: async (id) => void write(() => db.delete(queue).where(eq(queue.id, id)).run()),
    clear: async (project, statuses) => write(() => db.delete(queue).where(within(project, statuses)).run().changes),
  };
}
