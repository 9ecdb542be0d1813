// How one shard claims requests, and ends its holds on hosts. It waits for no writer.
import { and, eq, getTableColumns, sql } from "drizzle-orm";
import pLimit from "p-limit";
import type { Claim, ClaimWish, QueuedRequest, RunProgress } from "../frontier.ts";
import { value } from "../sql/placeholders.ts";
import { requestOf } from "../sql/run/request-queue.ts";
import { RunWriter } from "../sql/run/run-writer.ts";
import { CLAIM, type ClaimReport, valuesForClaim } from "./claim-statement.ts";
import type { PostgresConnection } from "./connection.ts";
import { BUSY_HOST_MS, capPauseOf, delayHost, lockHost } from "./fleet-hosts.ts";
import { fleetClaims } from "./fleet-schema.ts";
import { CLAIMING, WRITING } from "./locks.ts";
import { inOneTrip } from "./one-trip.ts";
import { claimsOf, leaseLost, type ShardLease } from "./shard-lease.ts";

/** How soon a request that is due, but that a writer has locked, is looked at again. */
const LOCKED_REQUEST_MS = 10;

/** Only a URL that has been fetched can be asked for conditionally. */
const WAS_FETCHED = sql<boolean>`(select fetched_under is not null from urls where urls.id = frontier.url_id)`;

/** When to ask again after a claim that gave nothing. Undefined if the host has no waiting request. */
function nextTry({ hasWaiting, waitMs, room, dueAt }: ClaimReport): number | undefined {
  if (!hasWaiting) return undefined;
  const now = Date.now();
  if (room === 0) return now + (waitMs || BUSY_HOST_MS);
  return Math.max(dueAt ?? 0, now + LOCKED_REQUEST_MS);
}

export class ShardClaims {
  readonly #connection: PostgresConnection;
  readonly #lease: ShardLease;
  readonly #onProgress: (progress: RunProgress) => void;
  /** It only reads. */
  readonly #writer: RunWriter;
  readonly #markClaimed;
  readonly #endHold;
  readonly #turns = pLimit(1);
  /** The requests that this process knows it has claimed. A retry may be claimed before its record's commit is heard of. */
  readonly #held = new Set<QueuedRequest>();
  #passes: Promise<unknown> = Promise.resolve();

  constructor(connection: PostgresConnection, lease: ShardLease, onProgress: (progress: RunProgress) => void) {
    const { db, pg, tables } = connection;
    const { frontier } = tables;
    const own = claimsOf(lease.seat.crawlId, lease.seat.shard);
    this.#connection = connection;
    this.#lease = lease;
    this.#onProgress = onProgress;
    this.#writer = new RunWriter(connection, lease.crawl.rules, lease.crawl.runId);
    const claimedAtHost = pg
      .select({ id: fleetClaims.requestId })
      .from(fleetClaims)
      .where(and(own, eq(fleetClaims.host, value("host"))));
    this.#markClaimed = db
      .update(frontier)
      .set({ state: "claimed" })
      // The state is hidden from the planner, which might else walk through all the waiting requests.
      .where(sql`${frontier.id} = any(array${claimedAtHost}) and ${frontier.state} || '' = 'waiting'`)
      .returning({ ...getTableColumns(frontier), wasFetched: WAS_FETCHED })
      .prepare();
    this.#endHold = pg
      .update(fleetClaims)
      .set({ holdMs: null })
      .where(and(own, eq(fleetClaims.requestId, value("id")), lease.isCurrent))
      .prepare("");
  }

  /** Resolves when the holds that have been ended so far are gone, or have failed to go. */
  get passed(): Promise<unknown> {
    return this.#passes;
  }

  /** If a crash of the server undoes a claim, its request is simply made again. */
  claim(wish: ClaimWish): Promise<Claim> {
    const lease = this.#lease;
    return this.#turns(async () => {
      const { report, rows } = await lease.throughOutage(() => this.#take(wish));
      this.#onProgress(JSON.parse(report.progress));
      if (rows.length === 0) return { requests: [], nextAt: nextTry(report) };
      const requests = await lease.throughOutage(async () => {
        await capPauseOf(this.#connection, report);
        const taken = rows.map((row) => requestOf(row, lease.crawl.rules.spider.versionId));
        if (!rows.some(({ wasFetched }) => wasFetched)) return taken;
        return (await inOneTrip(this.#connection, [() => this.#writer.withConditions(taken)]))[0];
      });
      for (const request of requests) this.#held.add(request);
      return { requests, pausedUntil: report.pausedUntil ?? undefined };
    });
  }

  pass({ id }: QueuedRequest, host: string, waitMs: number): Promise<void> {
    const connection = this.#connection;
    const passing = this.#lease.throughOutage(async () => {
      // A writer, too, locks the claim before the host.
      await inOneTrip(connection, [() => this.#endHold.execute({ id }), () => delayHost(connection, host, waitMs)]);
    });
    this.#passes = Promise.allSettled([this.#passes, passing]).then(() => {});
    return passing;
  }

  /** For when the request's step has been recorded. */
  forget(request: QueuedRequest): void {
    this.#held.delete(request);
  }

  /** Makes no claim until the work is done, so that the ids of its requests stay complete. */
  whileIdle<T>(work: (heldIds: () => number[]) => Promise<T>): Promise<T> {
    return this.#turns(() => work(() => Array.from(this.#held, ({ id }) => id)));
  }

  async #take(wish: ClaimWish) {
    const connection = this.#connection;
    const { session } = connection;
    const { seat, epoch, crawl } = this.#lease;
    const { host } = wish;
    const holdMs = wish.holdMs === undefined ? null : Math.ceil(wish.holdMs);
    const values = () => valuesForClaim({ ...wish, ...seat, epoch, runId: crawl.runId, holdMs, now: Date.now() });
    const lock = crawl.claimsInTurn ? `lock(${WRITING}, $1)` : `lock_shared(${CLAIMING}, $1)`;
    const [, , [report], rows] = await inOneTrip(connection, [
      () => session.all(`select pg_advisory_xact_${lock}`, crawl.spiderId),
      () => lockHost(connection, host),
      () => session.all<ClaimReport>(CLAIM, ...values()),
      () => this.#markClaimed.execute({ host }),
    ]);
    if (!report) throw leaseLost();
    rows.sort((one, other) => other.priority - one.priority || one.id - other.id);
    return { report, rows };
  }
}
