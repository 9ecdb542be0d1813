// The line of messages for each set's webhook. A sender's claim is a time in `sendAt`, so it outlasts no dead process for long.
import { asc, eq, lte } from "drizzle-orm";
import { now } from "../../../core/clock.ts";
import type { ScrapeMessage, ScrapeSending, ScrapeSet, SendResult } from "../../scrapes.ts";
import type { Connection } from "../connection.ts";
import { changeSet, isDocumentAt, setWithId } from "./set-row.ts";

export function scrapeSending(connection: Connection): ScrapeSending {
  const { db, read, write } = connection;
  const { scrapeSets: sets, scrapeMessages: messages, scrapeDocuments: documents } = connection.tables;

  async function firstMessage(setId: number) {
    return (await db.select().from(messages).where(eq(messages.setId, setId)).orderBy(asc(messages.id)).limit(1))[0];
  }

  async function documentAt(setId: number, position: number | null) {
    if (position === null) return undefined;
    const columns = { scrapeId: documents.scrapeId, json: documents.json };
    return (
      await db
        .select(columns)
        .from(documents)
        .where(isDocumentAt(connection, setId, position))
    )[0];
  }

  async function claim(setId: number, until: number) {
    const seen = await setWithId(connection, setId);
    if (!seen || seen.sendAt === null || seen.sendAt > now()) return undefined;
    const first = await firstMessage(setId);
    const set = await changeSet(connection, seen, { sendAt: first ? until : null });
    return first && { set, message: { ...first, document: await documentAt(setId, first.position) } };
  }

  async function changeIfClaimed(claimed: ScrapeSet, change: () => Promise<Partial<ScrapeSet>>): Promise<void> {
    await write(undefined, async () => {
      const set = await setWithId(connection, claimed.id);
      if (set?.sendAt === claimed.sendAt) await changeSet(connection, set, await change());
    });
  }

  async function afterTry(set: ScrapeSet, message: ScrapeMessage, { error, retryAt }: SendResult) {
    if (retryAt !== undefined) return { sendAt: retryAt, sendFailures: set.sendFailures + 1, sendError: error };
    await db.delete(messages).where(eq(messages.id, message.id));
    const loss = error !== null && { sendError: error, lostMessages: set.lostMessages + 1 };
    return { sendAt: (await firstMessage(set.id)) ? now() : null, sendFailures: 0, ...loss };
  }

  return {
    async due(limit) {
      const due = await read(() =>
        db.select({ id: sets.id }).from(sets).where(lte(sets.sendAt, now())).orderBy(asc(sets.sendAt)).limit(limit),
      );
      return due.map(({ id }) => id);
    },
    claim: (setId, until) => write(undefined, () => claim(setId, until)),
    release: (set) => changeIfClaimed(set, async () => ({ sendAt: now() })),
    record: (set, message, result) => changeIfClaimed(set, () => afterTry(set, message, result)),
  };
}
