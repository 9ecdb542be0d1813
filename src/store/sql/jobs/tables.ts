import { sql } from "drizzle-orm";
import type { CallerRights } from "../../../core/caller.ts";
import type { LogLevel } from "../../../core/log.ts";
import type { JobError, JobProgress, JobState, JobWait } from "../../jobs.ts";
import type { Ledger } from "../../ledger.ts";
import type { TableParts } from "../table-parts.ts";

export function jobTables({ kit }: TableParts) {
  const { table, text, integer, flag, json, bytes, lastingId, index, uniqueIndex, primaryKey, thenById } = kit;

  /** `store/jobs.ts` explains the columns. A job names its spider, and outlives it. */
  const jobs = table(
    "jobs",
    {
      position: lastingId(),
      id: text("uuid").notNull().unique(),
      kind: text("kind").notNull(),
      project: text("project").notNull(),
      spider: text("spider"),
      state: text("state").$type<JobState>().notNull(),
      lane: text("lane").notNull(),
      locksSpider: flag("locks_spider"),
      isListed: flag("is_listed"),
      isDelegated: flag("is_delegated").default(false),
      isCancelling: flag("is_cancelling").default(false),
      seat: integer("seat"),
      attempts: integer("attempts").notNull().default(0),
      crashes: integer("crashes").notNull().default(0),
      ranMs: integer("ran_ms").notNull().default(0),
      logLength: integer("log_length").notNull().default(0),
      keepMs: integer("keep_ms").notNull(),
      expiresAt: integer("expires_at"),
      createdAt: text("created_at").notNull(),
      queuedAt: text("queued_at").notNull(),
      startedAt: text("started_at"),
      endedAt: text("ended_at"),
      idempotencyKey: text("idempotency_key"),
      caller: json("caller").$type<CallerRights>(),
      waitingFor: json("waiting_for").$type<JobWait>(),
      progress: json("progress").$type<JobProgress>(),
      error: json("error").$type<JobError>(),
      // The large ones come last, since SQLite reads a row from its start up to the column that is wanted.
      input: json("input").$type<Record<string, unknown>>().notNull(),
      checkpoint: json("checkpoint"),
      result: json("result"),
    },
    (columns) => [
      uniqueIndex("jobs_by_key").on(columns.idempotencyKey),
      index("jobs_by_state").on(columns.state, ...thenById(columns.position)),
      index("jobs_by_project").on(columns.project, columns.isListed, ...thenById(columns.position)),
      index("jobs_by_spider").on(columns.project, columns.spider, ...thenById(columns.position)),
      index("jobs_by_expiry").on(columns.expiresAt).where(sql`expires_at is not null`),
    ],
  );

  const jobId = () =>
    text("job_uuid")
      .notNull()
      .references(() => jobs.id, { onDelete: "cascade" });

  const jobLogs = table(
    "job_logs",
    {
      jobId: jobId(),
      number: integer("number").notNull(),
      at: text("at").notNull(),
      level: text("level").$type<LogLevel>().notNull(),
      message: text("message").notNull(),
    },
    (columns) => [primaryKey({ columns: [columns.jobId, columns.number] })],
  );

  const jobLedgers = table("job_ledgers", {
    jobId: jobId().primaryKey(),
    ledger: json("ledger").$type<Ledger>().notNull(),
  });

  /** They are in the database so that every server can give them, whichever made them. */
  const jobFiles = table(
    "job_files",
    { jobId: jobId(), part: integer("part").notNull(), bytes: bytes("bytes").notNull() },
    (columns) => [primaryKey({ columns: [columns.jobId, columns.part] })],
  );

  return { jobs, jobLogs, jobLedgers, jobFiles };
}
