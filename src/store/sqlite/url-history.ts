import { and, eq, sql } from "drizzle-orm";
import type { Outcome, Reason } from "../../core/outcomes.ts";
import type { RequestResult, Target } from "../store.ts";
import type { Connection } from "./connection.ts";
import { placeholders, value } from "./placeholders.ts";
import { urls } from "./schema.ts";

export interface Sighting extends Target {
  foundOn: string | null;
  depth: number;
  rule: number | null;
  listedDate?: string | undefined;
}

const STANDING = {
  id: urls.id,
  key: urls.key,
  url: urls.url,
  seenRunId: urls.seenRunId,
  takenRunId: urls.takenRunId,
  outcome: urls.outcome,
  reason: urls.reason,
  redirectTo: urls.redirectTo,
  itemId: urls.itemId,
  known: urls.known,
};

export type UrlStanding = Pick<typeof urls.$inferSelect, keyof typeof STANDING>;

/** Writes what one run learns about URLs, inside the caller's transaction. */
export function urlHistory({ db }: Connection, spiderId: number, runId: number) {
  const byId = eq(urls.id, value("id"));
  const keepUnlessGiven = (name: "itemId" | "snapshotId") => sql`coalesce(${value(name)}, ${urls[name]})`;
  const sighting = {
    seenRunId: runId,
    ...placeholders("url", "foundOn", "depth", "rule", "takenRunId", "outcome", "reason", "message", "listedDate"),
  };
  const findByKey = db
    .select(STANDING)
    .from(urls)
    .where(and(eq(urls.spiderId, spiderId), eq(urls.key, value("key"))))
    .prepare();
  const findById = db.select(STANDING).from(urls).where(byId).prepare();
  const insert = db
    .insert(urls)
    .values({ spiderId, ...placeholders("key", "firstSeenAt"), ...sighting })
    .prepare();
  const update = db.update(urls).set(sighting).where(byId).prepare();
  const pass = db.update(urls).set({ seenRunId: runId, takenRunId: runId }).where(byId).prepare();
  const setFetch = db
    .update(urls)
    .set({
      ...placeholders("fetchedAt", "status", "etag", "lastModified", "redirectTo", "attempts", "extraction"),
      snapshotId: keepUnlessGiven("snapshotId"),
    })
    .where(byId)
    .prepare();
  const setOutcome = db
    .update(urls)
    .set({
      ...placeholders("outcome", "reason", "message"),
      seenRunId: runId,
      // A request left by an earlier run and refused by this one's rules may still be found and taken.
      takenRunId: sql`case when ${value("outcome")} = 'skipped' then ${urls.takenRunId} else ${runId} end`,
      itemId: keepUnlessGiven("itemId"),
      known: sql`${urls.known} or ${value("itemId")} is not null`,
    })
    .where(byId)
    .prepare();

  return {
    find: (key: string): UrlStanding | undefined => findByKey.get({ key }),
    get: (id: number) => findById.get({ id }) as UrlStanding,

    /** Records a URL as queued, or as refused, and returns its id. */
    meet(met: UrlStanding | undefined, seen: Sighting, refusal: Reason | undefined, now: string): number {
      const row = {
        ...seen,
        listedDate: seen.listedDate ?? null,
        takenRunId: refusal ? null : runId,
        outcome: refusal ? "skipped" : "queued",
        reason: refusal?.code ?? null,
        message: refusal?.message ?? null,
      };
      if (!met) return Number(insert.run({ ...row, firstSeenAt: now }).lastInsertRowid);
      update.run({ ...row, id: met.id });
      return met.id;
    },

    /** This run needs no fetch of it; what its last fetch gave still stands. */
    passOver: (id: number) => void pass.run({ id }),

    fetched(
      id: number,
      result: Pick<RequestResult, "reply" | "extraction">,
      more: { attempts: number; redirectTo?: string | undefined; snapshotId?: number | null },
      now: string,
    ): void {
      setFetch.run({
        id,
        fetchedAt: now,
        status: result.reply?.status ?? null,
        etag: result.reply?.etag ?? null,
        lastModified: result.reply?.lastModified ?? null,
        extraction: result.extraction?.length ? JSON.stringify(result.extraction) : null,
        attempts: more.attempts,
        redirectTo: more.redirectTo ?? null,
        snapshotId: more.snapshotId ?? null,
      });
    },

    settle(id: number, outcome: Outcome | "queued", reason: Reason | undefined, itemId: number | null): void {
      setOutcome.run({ id, outcome, reason: reason?.code ?? null, message: reason?.message ?? null, itemId });
    },
  };
}
