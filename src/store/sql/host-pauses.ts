import { gt, sql } from "drizzle-orm";
import type { Connection } from "./connection.ts";

export async function hostPauses({ db, tables: { hosts } }: Connection): Promise<Map<string, number>> {
  const paused = await db.select().from(hosts).where(gt(hosts.pausedUntil, Date.now()));
  return new Map(paused.map((row) => [row.host, row.pausedUntil]));
}

export async function pauseHost({ db, tables: { hosts } }: Connection, host: string, until: number): Promise<void> {
  const pausedUntil = Math.min(Math.ceil(until), Number.MAX_SAFE_INTEGER);
  await db.insert(hosts).values({ host, pausedUntil }).onConflictDoUpdate({
    target: hosts.host,
    set: { pausedUntil },
    setWhere: sql`hosts.paused_until < excluded.paused_until`,
  });
}
