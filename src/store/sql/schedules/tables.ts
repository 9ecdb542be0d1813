import type { ScheduleKind } from "../../schedules.ts";
import type { TableParts } from "../table-parts.ts";

/** `store/schedules.ts` explains the columns. */
export function scheduleTables({ kit, spiders }: TableParts) {
  const { table, text, integer, flag, index, primaryKey } = kit;
  const key = () => ({
    spiderId: integer("spider_id")
      .notNull()
      .references(() => spiders.id, { onDelete: "cascade" }),
    kind: text("kind").$type<ScheduleKind>().notNull(),
  });

  const schedules = table(
    "schedules",
    {
      ...key(),
      cron: text("cron").notNull(),
      timezone: text("timezone").notNull(),
      shards: integer("shards"),
      since: text("since"),
      nextAt: integer("next_at").notNull(),
    },
    (columns) => [
      primaryKey({ columns: [columns.spiderId, columns.kind] }),
      index("schedules_by_next").on(columns.nextAt),
    ],
  );

  const lastFirings = table(
    "last_firings",
    {
      ...key(),
      dueAt: integer("due_at").notNull(),
      message: text("message").notNull(),
      jobId: text("job_uuid"),
      hasFailed: flag("has_failed").default(false),
    },
    (columns) => [primaryKey({ columns: [columns.spiderId, columns.kind] })],
  );

  return { schedules, lastFirings };
}
