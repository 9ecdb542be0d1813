import type { ReasonCode } from "../../../core/outcomes.ts";
import type { TableParts } from "../table-parts.ts";

/** What a spider's health is judged by, beside its runs. `store/overview.ts` explains the columns. */
export function healthTables({ kit, spiders, runs }: TableParts) {
  const { table, text, integer, json, primaryKey } = kit;

  const lastChecks = table(
    "last_checks",
    {
      spiderId: integer("spider_id")
        .notNull()
        .references(() => spiders.id, { onDelete: "cascade" }),
      kind: text("kind", { enum: ["site", "records"] }).notNull(),
      version: integer("version").notNull(),
      checkedAt: text("checked_at").notNull(),
      diagnosis: text("diagnosis").notNull(),
      finding: text("finding"),
      report: json("report").notNull(),
    },
    (columns) => [primaryKey({ columns: [columns.spiderId, columns.kind] })],
  );

  /** Each page that a run has lost. `run_counts` cannot tell them from dead links. */
  const runLosses = table(
    "run_losses",
    {
      runId: integer("run_id")
        .notNull()
        .references(() => runs.id, { onDelete: "cascade" }),
      urlId: integer("url_id").notNull(),
      url: text("url").notNull(),
      reason: text("reason").$type<ReasonCode>().notNull(),
      message: text("message").notNull(),
    },
    (columns) => [primaryKey({ columns: [columns.runId, columns.urlId] })],
  );

  return { lastChecks, runLosses };
}
