// The frontier of one shard, in a crawl that several processes share.
import { and, eq, notInArray, sql } from "drizzle-orm";
import type { ShardFrontier } from "../fleet.ts";
import type {
  Claim,
  ClaimWish,
  Effects,
  QueuedRequest,
  RunEnd,
  RunLimits,
  RunProgress,
  Sharing,
  Visited,
} from "../frontier.ts";
import { leftForHostDown, limitReached, noProgress, whyDrained } from "../run-progress.ts";
import { pauseHost } from "../sql/host-pauses.ts";
import { value } from "../sql/placeholders.ts";
import { type Absences, noAbsences } from "../sql/run/removals.ts";
import { RunWriter } from "../sql/run/run-writer.ts";
import { answeredPage } from "./answered-page.ts";
import type { PostgresConnection } from "./connection.ts";
import { endCrawl } from "./end-crawl.ts";
import { afterDropping, putBack } from "./fleet-claims.ts";
import { fleetClaims, fleetCrawls, fleetShards, serverNow } from "./fleet-schema.ts";
import { inOneTrip } from "./one-trip.ts";
import { ShardClaims } from "./shard-claims.ts";
import { type CrawlStanding, claimsOf, type ShardLease } from "./shard-lease.ts";
import { sharedRobots } from "./shared-robots.ts";

/** A shard that polls more often than this does not say so each time. */
const HEARTBEAT_MS = 200;

const WAITING_HOSTS = "select host from frontier where run_id = $1 and state = 'waiting'";

/** It takes one step through the index for each host, however many requests the host has. */
const WORK_LEFT = `with recursive found as (
    (${WAITING_HOSTS} order by host limit 1)
    union all select (${WAITING_HOSTS} and host > found.host order by host limit 1) from found where host is not null
  ) select (select coalesce(json_agg(host), '[]') from found where host is not null) as hosts,
    exists (select from fleet_claims where crawl_id = $2) as "hasClaims"`;

/** The statements that run for every batch, or for every poll. */
function statementsOf({ pg, dialect }: PostgresConnection, { seat, ownRow }: ShardLease) {
  const { crawlId, shard } = seat;
  return {
    dropClaims: pg
      .delete(fleetClaims)
      .where(and(claimsOf(crawlId, shard), dialect.numberIn(fleetClaims.requestId, value("ids"))))
      .returning()
      .prepare(""),
    setProgress: pg
      .update(fleetCrawls)
      .set({ progress: sql`${value("progress")}` })
      .where(eq(fleetCrawls.id, crawlId))
      .prepare(""),
    heartbeat: pg
      .update(fleetShards)
      .set({ pages: sql`${fleetShards.pages} + ${value("newPages")}`, seenAt: serverNow })
      .where(ownRow)
      .prepare(""),
  };
}

export class SharedFrontier implements ShardFrontier {
  readonly runId: number;
  readonly resumed: boolean;
  readonly limits: RunLimits;
  /** These two maps stay empty, since a shard learns of hosts and pauses through `poll` and `claim`. */
  readonly waiting = new Map<string, number>();
  readonly pauses = new Map<string, number>();
  progress = noProgress();
  readonly sharing: Sharing;
  readonly #connection: PostgresConnection;
  readonly #lease: ShardLease;
  readonly #claims: ShardClaims;
  readonly #statements: ReturnType<typeof statementsOf>;
  #writer: RunWriter | undefined;
  /** The lease's count of failures when the writer was made, and when unknown claims were last put back. */
  readonly #failuresAt = { newWriter: 0, puttingBack: 0 };
  #heartbeatAt = 0;

  constructor(connection: PostgresConnection, lease: ShardLease, forClaims: PostgresConnection) {
    const { rules, runId, resumed, shards } = lease.crawl;
    this.runId = runId;
    this.resumed = resumed;
    this.limits = rules.limits;
    this.#connection = connection;
    this.#lease = lease;
    this.#claims = new ShardClaims(forClaims, lease, (progress) => this.#noteProgress(progress));
    this.#statements = statementsOf(connection, lease);
    this.sharing = {
      robots: shards > 1 ? sharedRobots(connection, lease) : undefined,
      poll: () => this.#poll(),
      answeredPage: (host) => this.#answeredPage(host),
    };
  }

  claim(wish: ClaimWish): Promise<Claim> {
    return this.#claims.claim(wish);
  }

  pass(request: QueuedRequest, host: string, waitMs: number): Promise<void> {
    return this.#claims.pass(request, host, waitMs);
  }

  async record(batch: readonly Visited[]): Promise<(Effects | undefined)[]> {
    // Dropping a claim that still holds its host would start the whole delay anew, and lock the host until the commit.
    await this.#claims.passed;
    const ids = batch.map(({ request }) => request.id);
    const { effects, progress } = await this.#lease.write(
      async ({ progress }, dropped) => {
        const ownIds = await afterDropping(this.#connection, dropped);
        return { progress, effects: await this.#recordOwn(batch, new Set(ownIds), progress) };
      },
      () => this.#statements.dropClaims.execute({ ids }),
    );
    this.#noteProgress(progress);
    for (const { request } of batch) this.#claims.forget(request);
    return effects;
  }

  pauseHost(host: string, until: number): Promise<void> {
    return this.#lease.write(() => pauseHost(this.#connection, host, until));
  }

  /** If the crawl goes on, this hands the shard's requests back. */
  async close(): Promise<RunEnd> {
    const { seat, crawl, ownRow } = this.#lease;
    await this.#claims.passed;
    return this.#lease.write(async ({ ending }) => {
      await putBack(this.#connection, crawl.spiderId, claimsOf(seat.crawlId, seat.shard));
      await this.#connection.pg.update(fleetShards).set({ seenAt: 0 }).where(ownRow);
      return ending ?? { state: "interrupted", removed: 0 };
    });
  }

  silentShards(): ReturnType<ShardFrontier["silentShards"]> {
    return this.#lease.silentShards();
  }

  /** A claim is gone if the crawl has ended, or if this is the second try of a commit that did go through. */
  async #recordOwn(batch: readonly Visited[], claimedIds: Set<number>, progress: RunProgress) {
    const { crawlId, shard } = this.#lease.seat;
    // A claim that a crash undid may have been made again, so one request can be here twice.
    const valid = batch.filter(({ request }) => claimedIds.delete(request.id));
    if (valid.length === 0) return [];
    const pagesBefore = progress.pages;
    const writer = this.#soundWriter();
    writer.recorder.absences = noAbsences();
    const effects = await writer.record(valid, progress);
    await this.#connection.together([
      () => this.#statements.setProgress.execute({ progress: JSON.stringify(progress) }),
      () => this.#statements.heartbeat.execute({ newPages: progress.pages - pagesBefore }),
      () => this.#addAbsences(writer.recorder.absences),
    ]);
    const reason = limitReached(this.limits, progress);
    if (reason) await endCrawl(this.#connection, crawlId, { reason, shard });
    return batch.map((visited) => effects[valid.indexOf(visited)]);
  }

  /** After a failure, the old writer remembers links that the rollback has forgotten. */
  #soundWriter(): RunWriter {
    const { crawl, failures } = this.#lease;
    if (failures > this.#failuresAt.newWriter) this.#writer = undefined;
    this.#failuresAt.newWriter = failures;
    this.#writer ??= new RunWriter(this.#connection, crawl.rules, this.runId);
    return this.#writer;
  }

  /** Claims and writes have a connection each, so an older reading may arrive later. */
  #noteProgress(progress: RunProgress): void {
    if (progress.pages >= this.progress.pages) this.progress = progress;
  }

  #answeredPage(host: string): Promise<string | undefined> {
    const { spiderId } = this.#lease.crawl;
    return this.#lease.write(async ({ progress }) =>
      progress.successes === 0 ? undefined : answeredPage(this.#connection, spiderId, this.runId, host),
    );
  }

  /** It takes the spider's lock only if the crawl seems to be over. */
  async #poll(): Promise<{ hosts: string[]; isOver: boolean }> {
    const lease = this.#lease;
    await this.#putBackUnknownClaims();
    const [standing, { hosts, isDrained }] = await lease.throughOutage(() =>
      inOneTrip(this.#connection, [() => lease.standing(), () => this.#workLeft(), () => this.#beatIfDue()]),
    );
    this.#noteProgress(standing.progress);
    if (standing.ending) return { hosts: [], isOver: true };
    const mayBeOver = isDrained || standing.isOverdue;
    return { hosts, isOver: mayBeOver && (await lease.write((latest) => this.#endIfOver(latest))) };
  }

  async #beatIfDue(): Promise<void> {
    if (performance.now() - this.#heartbeatAt < HEARTBEAT_MS) return;
    this.#heartbeatAt = performance.now();
    await this.#statements.heartbeat.execute({ newPages: 0 });
  }

  /** A commit whose answer was lost may have claimed requests that this process never heard of. */
  async #putBackUnknownClaims(): Promise<void> {
    const { seat, crawl, failures } = this.#lease;
    if (failures === this.#failuresAt.puttingBack) return;
    this.#failuresAt.puttingBack = failures;
    await this.#claims.whileIdle((heldIds) =>
      this.#lease.write(() => {
        const unknown = and(claimsOf(seat.crawlId, seat.shard), notInArray(fleetClaims.requestId, heldIds()));
        return putBack(this.#connection, crawl.spiderId, unknown);
      }),
    );
  }

  /** It is one statement, so a request that is being claimed shows either as waiting or as claimed. */
  async #workLeft(): Promise<{ hosts: string[]; isDrained: boolean }> {
    type Row = { hosts: string; hasClaims: boolean };
    const [left] = (await this.#connection.session.all(WORK_LEFT, this.runId, this.#lease.seat.crawlId)) as [Row];
    const hosts: string[] = JSON.parse(left.hosts);
    return { hosts, isDrained: hosts.length === 0 && !left.hasClaims };
  }

  /** Ends the crawl if no request is waiting or claimed, or if its time is up, and says whether it is over. */
  async #endIfOver({ isOverdue, progress, ending }: CrawlStanding): Promise<boolean> {
    if (ending) return true;
    const { crawlId, shard } = this.#lease.seat;
    const { isDrained } = await this.#workLeft();
    if (!isDrained && !isOverdue) return false;
    const reason = isDrained ? whyDrained(progress) : "timeout";
    const error = reason === "host_down" ? leftForHostDown(progress.hostDown ?? 0) : undefined;
    await endCrawl(this.#connection, crawlId, { reason, shard, error });
    return true;
  }

  /** Adds those that a batch has noted to the crawl's. */
  async #addAbsences(noted: Absences): Promise<void> {
    if (!noted.hasStartFailed && noted.missing.length === 0) return;
    const { pg } = this.#connection;
    const ofCrawl = eq(fleetCrawls.id, this.#lease.seat.crawlId);
    const [crawl] = await pg.select({ absences: fleetCrawls.absences }).from(fleetCrawls).where(ofCrawl);
    const earlier = crawl?.absences ?? noAbsences();
    const absences = {
      missing: [...earlier.missing, ...noted.missing],
      hasStartFailed: earlier.hasStartFailed || noted.hasStartFailed,
    };
    await pg.update(fleetCrawls).set({ absences }).where(ofCrawl);
  }
}
