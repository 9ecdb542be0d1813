import { eq, gt, sql } from "drizzle-orm";
import { MAX_PAUSE_MS } from "../../core/limits.ts";
import type { HostPauses } from "../pauses.ts";
import type { Connection } from "./connection.ts";

/** Inside a transaction. Earlier releases stored pauses of any length, and each is cut down when it is first met. */
export async function capPauses({ db, tables: { hosts } }: Connection): Promise<void> {
  const latest = Date.now() + MAX_PAUSE_MS;
  await db.update(hosts).set({ pausedUntil: latest }).where(gt(hosts.pausedUntil, latest));
}

/** The hosts that are paused now, and until when. */
export async function hostPauses({ db, tables: { hosts } }: Connection): Promise<Map<string, number>> {
  const paused = await db.select().from(hosts).where(gt(hosts.pausedUntil, Date.now())).orderBy(hosts.host);
  return new Map(paused.map((row) => [row.host, row.pausedUntil]));
}

/** A longer pause that is stored already stays. */
export async function pauseHost({ db, tables: { hosts } }: Connection, host: string, until: number): Promise<void> {
  const pausedUntil = Math.min(Math.ceil(until), Date.now() + MAX_PAUSE_MS);
  await db.insert(hosts).values({ host, pausedUntil }).onConflictDoUpdate({
    target: hosts.host,
    set: { pausedUntil },
    setWhere: sql`hosts.paused_until < excluded.paused_until`,
  });
}

export function storedPauses(connection: Connection): HostPauses {
  const { db, read, write, tables } = connection;
  return {
    async list() {
      const pauses = await read(() => hostPauses(connection));
      const needsCapping = [...pauses.values()].some((until) => until > Date.now() + MAX_PAUSE_MS);
      if (!needsCapping) return pauses;
      await write(undefined, () => capPauses(connection));
      return read(() => hostPauses(connection));
    },
    record: (host, until) => write(undefined, () => pauseHost(connection, host, until)),
    async lift(host) {
      await write(undefined, () => db.delete(tables.hosts).where(eq(tables.hosts.host, host)));
    },
  };
}
