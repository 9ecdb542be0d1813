// Holds a copy in the database for as long as somebody may be looking at it.
import { randomBytes } from "node:crypto";
import { HOUR_MS, now } from "../../../core/clock.ts";
import { ScrapaiError } from "../../../core/errors.ts";
import type { FetchedSnapshot, HeldCopy } from "../../../store/copies.ts";
import type { Store } from "../../../store/store.ts";
import type { Runtime } from "../../runtime/runtime.ts";

const HELD_MS = 2 * HOUR_MS;
const MAX_HELD_BYTES = 64 * 1024 * 1024;
const KEY_BYTES = 16;
const KEY = /^[\da-f]{32}$/;

export async function holdCopy(store: Store, copy: Omit<HeldCopy, "key" | "expiresAt">) {
  const held = { key: randomBytes(KEY_BYTES).toString("hex"), expiresAt: new Date(now() + HELD_MS).toISOString() };
  await store.copies.hold({ ...copy, ...held }, MAX_HELD_BYTES);
  return held;
}

async function partOf<Part>(runtime: Runtime, key: string, read: (store: Store) => Promise<Part | undefined>) {
  const part = KEY.test(key) ? await read(await runtime.store()) : undefined;
  if (part) return part;
  throw new ScrapaiError("copy_expired", "This copy of the page has expired. Make a new one.");
}

/** The very bytes whose elements the copy numbers. @throws ScrapaiError `copy_expired` */
export const snapshotOfCopy = (runtime: Runtime, id: string): Promise<FetchedSnapshot> =>
  partOf(runtime, id, ({ copies }) => copies.snapshotOf(id));

/** Gzipped. @throws ScrapaiError `copy_expired` */
export const documentOfCopy = (runtime: Runtime, id: string): Promise<Buffer> =>
  partOf(runtime, id, ({ copies }) => copies.documentOf(id));
