import { setImmediate as letEventLoopTurn } from "node:timers/promises";
import { and, asc, count, desc, eq, exists, getTableColumns, gt, inArray, lt, lte, type SQL } from "drizzle-orm";
import { now, nowInIso } from "../../../core/clock.ts";
import {
  type JobQuery,
  type JobUpdate,
  MAX_JOB_LOG_LINES,
  type NewJob,
  OPEN_JOB_STATES,
  type SeenJob,
  type StoredJobs,
} from "../../jobs.ts";
import type { Connection } from "../connection.ts";
import { readLedger } from "./ledgers.ts";
import { jobLocks } from "./locks.ts";

export function storedJobs(connection: Connection): StoredJobs {
  const { db, read } = connection;
  const { jobs, jobLogs, jobFiles, hosts, frontier } = connection.tables;
  // These writes all take turns, so each sees a job as the one before left it.
  const write = <T>(operation: () => PromiseLike<T>) => connection.write(undefined, operation);
  const { input, checkpoint, result, ...headColumns } = getTableColumns(jobs);
  const heads = (where: SQL | undefined) => db.select(headColumns).from(jobs).where(where);
  const find = async (where: SQL) => (await db.select().from(jobs).where(where))[0];
  const isOpen = inArray(jobs.state, [...OPEN_JOB_STATES]);
  const isAsSeen = ({ id, attempts, state }: SeenJob) =>
    and(eq(jobs.id, id), eq(jobs.attempts, attempts), eq(jobs.state, state));
  const isPart = (id: string, part: number) => and(eq(jobFiles.jobId, id), eq(jobFiles.part, part));

  async function add(job: NewJob, maxQueued: number) {
    const known = job.idempotencyKey === null ? undefined : await find(eq(jobs.idempotencyKey, job.idempotencyKey));
    if (known) return known;
    const [queued] = await db.select({ count: count() }).from(jobs).where(eq(jobs.state, "queued"));
    if ((queued?.count ?? 0) >= maxQueued) return undefined;
    const createdAt = nowInIso();
    const row = { ...job, state: "queued", createdAt, queuedAt: createdAt } as const;
    return (await db.insert(jobs).values(row).returning())[0];
  }

  function list({ project, spider, kind, states, before, limit }: JobQuery) {
    const where = and(
      eq(jobs.project, project),
      spider === undefined ? undefined : eq(jobs.spider, spider),
      kind === undefined ? eq(jobs.isListed, true) : eq(jobs.kind, kind),
      states && inArray(jobs.state, [...states]),
      before === undefined ? undefined : lt(jobs.position, before),
    );
    return heads(where).orderBy(desc(jobs.position)).limit(limit);
  }

  async function claim(seen: SeenJob, seat: number) {
    const [job] = await heads(isAsSeen(seen));
    if (!job) return undefined;
    const start = { seat, waitingFor: null, attempts: job.attempts + 1, startedAt: job.startedAt ?? nowInIso() };
    return (
      await db
        .update(jobs)
        .set({ ...start, state: "running" })
        .where(eq(jobs.id, job.id))
        .returning()
    )[0];
  }

  /** The columns that follow from a new state. */
  function onEntering({ state }: JobUpdate, keepMs: number) {
    if (state === undefined) return {};
    if (state === "queued") return { seat: null, queuedAt: nowInIso() };
    return { seat: null, waitingFor: null, endedAt: nowInIso(), expiresAt: now() + keepMs };
  }

  async function update(seen: SeenJob, { lines = [], ...values }: JobUpdate): Promise<boolean> {
    const [job] = await heads(isAsSeen(seen));
    if (!job) return false;
    const logLength = job.logLength + lines.length;
    await db
      .update(jobs)
      .set({ ...values, ...onEntering(values, job.keepMs), logLength })
      .where(eq(jobs.id, job.id));
    if (lines.length === 0) return true;
    const numbered = lines.map((line, index) => ({ ...line, jobId: job.id, number: job.logLength + index + 1 }));
    await connection.insertAll(jobLogs, numbered);
    await db.delete(jobLogs).where(and(eq(jobLogs.jobId, job.id), lte(jobLogs.number, logLength - MAX_JOB_LOG_LINES)));
    return true;
  }

  async function removeFile(id: string): Promise<void> {
    const parts = await read(() =>
      db.select({ part: jobFiles.part }).from(jobFiles).where(eq(jobFiles.jobId, id)).orderBy(asc(jobFiles.part)),
    );
    for (const { part } of parts) {
      await write(() => db.delete(jobFiles).where(isPart(id, part)));
      await letEventLoopTurn();
    }
  }

  async function pausedHostOf(runId: number) {
    const requests = db
      .select({ id: frontier.id })
      .from(frontier)
      .where(and(eq(frontier.runId, runId), eq(frontier.host, hosts.host)));
    const [paused] = await db
      .select({ host: hosts.host, until: hosts.pausedUntil })
      .from(hosts)
      .where(and(gt(hosts.pausedUntil, Date.now()), exists(requests)))
      .orderBy(asc(hosts.pausedUntil))
      .limit(1);
    return paused;
  }

  return {
    ...jobLocks(connection),
    add: (job, maxQueued) => write(() => add(job, maxQueued)),
    find: (id) => read(() => find(eq(jobs.id, id))),
    findHead: async (id) => (await read(() => heads(eq(jobs.id, id))))[0],
    findByKey: (key) => read(() => find(eq(jobs.idempotencyKey, key))),
    list: (query) => read(() => list(query)),
    // With `order by`, a database may walk all the ended jobs in order, and not use the index.
    open: async () => (await read(() => heads(isOpen))).sort((a, b) => a.position - b.position),
    claim: (job, seat) => write(() => claim(job, seat)),
    update: (job, values) => write(() => update(job, values)),
    async requestCancel(id) {
      await write(() =>
        db
          .update(jobs)
          .set({ isCancelling: true })
          .where(and(eq(jobs.id, id), isOpen)),
      );
    },
    log: (id, after) =>
      read(() =>
        db
          .select({ number: jobLogs.number, at: jobLogs.at, level: jobLogs.level, message: jobLogs.message })
          .from(jobLogs)
          .where(and(eq(jobLogs.jobId, id), gt(jobLogs.number, after)))
          .orderBy(asc(jobLogs.number)),
      ),
    expired: (limit) => read(() => db.select().from(jobs).where(lte(jobs.expiresAt, now())).limit(limit)),
    async remove(id) {
      await removeFile(id);
      await write(() => db.delete(jobs).where(eq(jobs.id, id)));
    },
    ledgerOf: (id) => read(() => readLedger(connection, id)),
    pausedHostOf: (runId) => read(() => pausedHostOf(runId)),
    addFilePart: (job, part, bytes) =>
      write(async () => {
        const isHeld = (await heads(isAsSeen(job))).length > 0;
        if (isHeld) await db.insert(jobFiles).values({ jobId: job.id, part, bytes });
        return isHeld;
      }),
    filePart: async (id, part) => (await read(() => db.select().from(jobFiles).where(isPart(id, part))))[0]?.bytes,
    removeFile,
  };
}
