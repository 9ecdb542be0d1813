// Opens the database's file: for writing if it can, and else for reading.
import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import Database from "better-sqlite3";
import type { Purpose } from "../sql/connection.ts";
import { explain, isLockedOut, isOutOfRoom, unwritable } from "./failures.ts";
import { lastMigration, migrate, pendingMigrations } from "./migrations.ts";
import { isWritable, leaveReadable, type OpenFile, openCopy, openInPlace } from "./read-only.ts";
import { lendReserve } from "./room.ts";
import { retryWhileLocked, turnsAt } from "./turns.ts";

/** How long another program may hold the database before we give up. */
export const LOCK_WAIT_MS = 10_000;

/** Each checkpoint waits for the disk, and a crawl rewrites the same few pages many times between checkpoints. */
const CHECKPOINT_PAGES = 10_000;

export interface DatabaseFile extends OpenFile {
  /** Why it cannot be written, if it cannot. */
  refusal?: unknown;
  /** When a migrated copy is read in the file's place: the time of the file's own last migration. */
  migratedAt?: number;
}

function openForWriting(path: string, purpose: Purpose | undefined): DatabaseFile {
  mkdirSync(dirname(path), { recursive: true });
  const returnReserve = purpose === "free_space" ? lendReserve(path) : undefined;
  let sqlite: Database.Database | undefined;
  try {
    const opened = new Database(path, { timeout: LOCK_WAIT_MS });
    sqlite = opened;
    migrate(opened, path);
    // In WAL mode this survives a killed process; a power cut can cost the last commits, but never the file.
    opened.pragma("synchronous = normal");
    opened.pragma(`wal_autocheckpoint = ${CHECKPOINT_PAGES}`);
    opened.pragma("foreign_keys = on");
    const close = () => {
      opened.close();
      leaveReadable(path);
      returnReserve?.();
    };
    return { sqlite: opened, close };
  } catch (error) {
    sqlite?.close();
    returnReserve?.();
    throw explain(path, error, purpose);
  }
}

function openForReading(path: string, refusal: unknown): DatabaseFile {
  const inPlace = openInPlace(path, LOCK_WAIT_MS);
  try {
    if (inPlace && pendingMigrations(inPlace.sqlite, path).length === 0) return { ...inPlace, refusal };
  } catch (error) {
    inPlace?.close();
    throw error;
  }
  inPlace?.close();
  let migratedAt = 0;
  const copy = openCopy(path, (sqlite) => {
    migratedAt = lastMigration(sqlite);
    migrate(sqlite, path);
  });
  return { ...copy, refusal, migratedAt };
}

function open(path: string, purpose: Purpose | undefined): DatabaseFile {
  const exists = existsSync(path);
  if (exists && !isWritable(path)) {
    if (purpose) throw unwritable(path);
    return openForReading(path, unwritable(path));
  }
  try {
    return openForWriting(path, purpose);
  } catch (refusal) {
    if (purpose || !exists || !isOutOfRoom(refusal)) throw refusal;
    try {
      return openForReading(path, refusal);
    } catch {
      // The temporary folder is often on the same full disk.
      throw refusal;
    }
  }
}

/** Creates or migrates the database as needed. */
export function openFile(path: string, purpose: Purpose | undefined): Promise<DatabaseFile> {
  const attempt = () =>
    turnsAt(path)(async () => open(path, purpose)).catch((error) => {
      throw explain(path, error);
    });
  // SQLite itself does not wait for the lock that switching a new file to WAL needs.
  return retryWhileLocked(attempt, isLockedOut, LOCK_WAIT_MS);
}
