// What every write to a set does with its row. All of these run inside the caller's transaction.
import { randomUUID } from "node:crypto";
import { and, eq } from "drizzle-orm";
import { now } from "../../../core/clock.ts";
import type { ScrapeEvent, ScrapeSet, SeenSet } from "../../scrapes.ts";
import type { Connection } from "../connection.ts";

export async function setWithId({ db, tables }: Connection, id: number): Promise<ScrapeSet | undefined> {
  return (await db.select().from(tables.scrapeSets).where(eq(tables.scrapeSets.id, id)))[0];
}

export const isAsSeen = (set: ScrapeSet | undefined, { jobId }: SeenSet): set is ScrapeSet =>
  set?.state === "scraping" && set.jobId === jobId;

export const hasExpired = ({ expiresAt }: ScrapeSet) => expiresAt !== null && expiresAt <= now();

export async function changeSet({ db, tables }: Connection, set: ScrapeSet, values: Partial<ScrapeSet>) {
  await db.update(tables.scrapeSets).set(values).where(eq(tables.scrapeSets.id, set.id));
  return { ...set, ...values };
}

/** Puts a message in line, if the set's webhook wants it. Gives the change that the set's row then needs. */
export async function queueMessage(
  connection: Connection,
  set: ScrapeSet,
  event: ScrapeEvent,
  { position = null, error = null }: { position?: number | null; error?: string | null } = {},
): Promise<Partial<ScrapeSet>> {
  if (!set.webhook?.events.includes(event)) return {};
  const message = { setId: set.id, messageId: randomUUID(), event, position, error };
  await connection.insertAll(connection.tables.scrapeMessages, [message]);
  return { sendAt: set.sendAt ?? now() };
}

export function isDocumentAt({ tables }: Connection, setId: number, position: number) {
  return and(eq(tables.scrapeDocuments.setId, setId), eq(tables.scrapeDocuments.position, position));
}
