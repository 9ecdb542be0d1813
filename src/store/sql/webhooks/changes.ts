// A webhook's changes. Unlike `changes`, which gives each item once, it gets every change, with the values of that time.
import { and, asc, between, count, eq, gt, inArray, isNotNull, lte, type SQLWrapper, sql } from "drizzle-orm";
import { changedFields } from "../../../core/changed-fields.ts";
import type { Item, ItemValues } from "../../../core/item.ts";
import { wellFormedJson } from "../../../core/well-formed.ts";
import type { Webhook, WebhookChange } from "../../webhooks.ts";
import type { Connection } from "../connection.ts";
import { withChange } from "../items/change-feed.ts";
import { itemColumns } from "../items/item-columns.ts";

const BATCH_CHANGES = 100;
/** One query looks at no more of the feed than this, however little of it the webhook wants. */
const STRETCH_CHANGES = 5000;
const MAX_COUNTED = 10_000;

const bytesOf = (column: SQLWrapper) => sql<number>`coalesce(octet_length(${column}), 0)`;

function spiderIdsOf({ db, tables: { spiders } }: Connection, { project, spider }: Webhook) {
  const isFollowed = and(eq(spiders.project, project), spider === null ? undefined : eq(spiders.name, spider));
  return db.select({ id: spiders.id }).from(spiders).where(isFollowed);
}

/** A change keeps the values from before it. So the values that a change left are in the item's next edit, if it has one. */
function nextEdit({ db, dialect, tables: { changes } }: Connection) {
  const later = dialect.alias(changes, "later");
  const next = dialect.alias(changes, "next_edit");
  // Asked plainly for the lowest `seq`, PostgreSQL may walk the rest of the feed for each change. A range, a plus and
  // this order leave it only the item's index.
  const isOfItem = between(later.itemId, changes.itemId, changes.itemId);
  const seq = db
    .select({ seq: later.seq })
    .from(later)
    .where(and(isOfItem, sql`+${later.seq} > ${changes.seq}`, isNotNull(later.previous)))
    .orderBy(asc(later.itemId), asc(later.seq))
    .limit(1);
  return { next, isNext: eq(next.seq, seq) };
}

async function wantedSeqs(connection: Connection, webhook: Webhook, upTo: number): Promise<number[]> {
  const { db, tables } = connection;
  const { changes } = tables;
  // A plus keeps the database from choosing that column's index, and then sorting.
  const isFollowed = inArray(sql`+${changes.spiderId}`, spiderIdsOf(connection, webhook));
  const isInStretch = and(gt(changes.seq, webhook.cursor), lte(changes.seq, upTo));
  const rows = await db
    .select({ seq: changes.seq })
    .from(changes)
    .where(and(isInStretch, isFollowed, inArray(changes.change, webhook.changeKinds)))
    .orderBy(asc(changes.seq))
    .limit(BATCH_CHANGES);
  return rows.map(({ seq }) => seq);
}

/** It reads only sizes, so that a batch of huge items is never loaded. */
function outlines(connection: Connection, seqs: number[]) {
  const { db, tables } = connection;
  const { changes, items, spiders } = tables;
  const { next, isNext } = nextEdit(connection);
  return db
    .select({
      seq: changes.seq,
      change: changes.change,
      at: changes.at,
      fields: changes.fields,
      itemId: changes.itemId,
      spider: spiders.name,
      itemBytes: sql<number>`coalesce(octet_length(${next.previous}), ${bytesOf(items.content)} + ${bytesOf(items.metadata)})`,
      previousBytes: bytesOf(changes.previous),
    })
    .from(changes)
    .leftJoin(items, eq(items.id, changes.itemId))
    .leftJoin(spiders, eq(spiders.id, changes.spiderId))
    .leftJoin(next, isNext)
    .where(inArray(changes.seq, seqs))
    .orderBy(asc(changes.seq));
}

type Outline = Awaited<ReturnType<typeof outlines>>[number];

function valuesIn(json: string): ItemValues {
  const { url, title, content, author, published_date, source, extracted_at, metadata } = JSON.parse(
    wellFormedJson(json),
  );
  return { url, title, content, author, published_date, source, extracted_at, metadata };
}

function itemAfter({ change, at }: Outline, current: Item, replaced: string | null): Item {
  const isStillRemoved = change !== "new" && current.removed_at !== null && current.removed_at <= at;
  const removal = isStillRemoved ? {} : { removed_at: change === "removed" ? at : null, moved_to: null };
  return { ...current, ...(replaced !== null && valuesIn(replaced)), ...removal };
}

async function contentsOf(connection: Connection, seqs: number[]) {
  const { db, tables } = connection;
  const { changes, items, itemSketches } = tables;
  const { next, isNext } = nextEdit(connection);
  const rows = await db
    .select({
      seq: changes.seq,
      previous: changes.previous,
      replaced: next.previous,
      current: { ...itemColumns(tables), duplicate_of: itemSketches.duplicateOf },
    })
    .from(changes)
    .crossJoin(items)
    .leftJoin(itemSketches, eq(itemSketches.itemId, items.id))
    .leftJoin(next, isNext)
    .where(and(inArray(changes.seq, seqs), eq(items.id, changes.itemId)));
  return new Map(rows.map((row) => [row.seq, row]));
}

/** About as many of the next changes as one message can hold, and the `seq` up to which the feed has been looked at. */
export async function nextChanges(
  connection: Connection,
  webhook: Webhook,
  upTo: number,
): Promise<{ changes: WebhookChange[]; through: number }> {
  const stretchEnd = Math.min(upTo, webhook.cursor + STRETCH_CHANGES);
  const seqs = await wantedSeqs(connection, webhook, stretchEnd);
  if (seqs.length === 0) return { changes: [], through: stretchEnd };
  const found = await outlines(connection, seqs);
  const mayFit = ({ itemBytes }: Outline) => itemBytes <= webhook.maxBytes;
  let bytes = 0;
  const taken = found.filter((outline, index) => {
    if (mayFit(outline)) bytes += outline.itemBytes + outline.previousBytes;
    return index === 0 || bytes <= webhook.maxBytes;
  });
  const contents = await contentsOf(
    connection,
    taken.filter(mayFit).map(({ seq }) => seq),
  );
  const changes = taken.flatMap((outline): WebhookChange | [] => {
    const { seq, change, at, spider, itemId } = outline;
    const fields = change === "changed" ? outline.fields : [];
    const head = { seq, change, at, spider: spider as string, changed_fields: fields ?? [] };
    if (!mayFit(outline)) return { ...head, item: { id: itemId }, too_large: true };
    const content = contents.get(seq);
    // Its spider has just been deleted.
    if (!content) return [];
    const { previous, current, replaced } = content;
    const item = itemAfter(outline, current, replaced);
    // Rows from earlier releases do not name their fields.
    const names = fields ?? (previous === null ? [] : changedFields(JSON.parse(previous), item));
    return { ...head, ...withChange({ changed_fields: [] }, names, previous, item), item, too_large: false };
  });
  const leftOver = found[taken.length];
  const lookedThrough = seqs.length < BATCH_CHANGES ? stretchEnd : (seqs.at(-1) as number);
  return { changes, through: leftOver ? (taken.at(-1) as Outline).seq : lookedThrough };
}

export async function countChanges(connection: Connection, webhook: Webhook) {
  if (!webhook.events.includes("items.changed")) return { count: 0, isExact: true };
  const { db, tables } = connection;
  const { changes } = tables;
  const ahead = db
    .select({ change: changes.change })
    .from(changes)
    .where(and(inArray(changes.spiderId, spiderIdsOf(connection, webhook)), gt(changes.seq, webhook.cursor)))
    .limit(MAX_COUNTED + 1)
    .as("ahead");
  const byKind = await db.select({ change: ahead.change, count: count() }).from(ahead).groupBy(ahead.change);
  const sum = (rows: typeof byKind) => rows.reduce((total, row) => total + row.count, 0);
  const wanted = byKind.filter(({ change }) => webhook.changeKinds.includes(change));
  return { count: sum(wanted), isExact: sum(byKind) <= MAX_COUNTED };
}
