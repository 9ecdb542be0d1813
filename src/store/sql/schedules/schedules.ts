import { and, asc, eq, getTableColumns, lte, type SQL } from "drizzle-orm";
import { now } from "../../../core/clock.ts";
import type { ScheduleKey, StoredSchedules } from "../../schedules.ts";
import type { Connection } from "../connection.ts";

export function storedSchedules({ db, read, write, tables }: Connection): StoredSchedules {
  const { schedules, lastFirings, spiders } = tables;
  const hasKey = (table: typeof schedules | typeof lastFirings, { spiderId, kind }: ScheduleKey) =>
    and(eq(table.spiderId, spiderId), eq(table.kind, kind));
  const soonestFirst = (where: SQL | undefined) =>
    db
      .select({ ...getTableColumns(schedules), project: spiders.project, spider: spiders.name })
      .from(schedules)
      .innerJoin(spiders, eq(spiders.id, schedules.spiderId))
      .where(where)
      .orderBy(asc(schedules.nextAt));
  return {
    async set(schedule) {
      const replacing = { target: [schedules.spiderId, schedules.kind], set: schedule };
      await write(undefined, () => db.insert(schedules).values(schedule).onConflictDoUpdate(replacing));
    },
    async remove(key) {
      return (await write(undefined, () => db.delete(schedules).where(hasKey(schedules, key)).returning())).length > 0;
    },
    list: (project) => read(() => soonestFirst(project === undefined ? undefined : eq(spiders.project, project))),
    due: (limit) => read(() => soonestFirst(lte(schedules.nextAt, now())).limit(limit)),
    async moveOn(seen, nextAt) {
      const isAsSeen = and(hasKey(schedules, seen), eq(schedules.nextAt, seen.nextAt));
      await write(undefined, () => db.update(schedules).set({ nextAt }).where(isAsSeen));
    },
    lastFiring: async (key) => (await read(() => db.select().from(lastFirings).where(hasKey(lastFirings, key))))[0],
    async recordFiring({ spiderId, kind }, { hasFailed = false, ...facts }) {
      const firing = { ...facts, hasFailed };
      const target = [lastFirings.spiderId, lastFirings.kind];
      const replacing = { target, set: firing, setWhere: lte(lastFirings.dueAt, firing.dueAt) };
      const row = { spiderId, kind, ...firing };
      await write(undefined, () => db.insert(lastFirings).values(row).onConflictDoUpdate(replacing));
    },
  };
}
