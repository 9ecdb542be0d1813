// Runs a connection's operations in turn, and puts their failures into words.
import type Database from "better-sqlite3";
import pLimit from "p-limit";
import { loopSharer } from "../../core/share-loop.ts";
import type { ConnectionOptions, Purpose } from "../sql/connection.ts";
import { explain, isLockedOut } from "./failures.ts";
import { type DatabaseFile, LOCK_WAIT_MS } from "./open-file.ts";
import { hasLittleRoom } from "./room.ts";
import { retryWhileLocked, turnsAt } from "./turns.ts";

/** Longer than a reader's, since other writers wait for the lock during each pause. */
const WRITING_SLICE_MS = 20;

/** Makes the driver fail at once where it would wait for another connection's lock. */
function withoutWaiting(sqlite: Database.Database, action: () => unknown): void {
  sqlite.exec("pragma busy_timeout = 0");
  try {
    action();
  } finally {
    sqlite.exec(`pragma busy_timeout = ${LOCK_WAIT_MS}`);
  }
}

/** Moves the log into the file and gives its room back, as far as that takes no waiting for others. */
export function emptyLog(sqlite: Database.Database): void {
  withoutWaiting(sqlite, () => sqlite.pragma("wal_checkpoint(truncate)"));
}

export function transactions(
  file: DatabaseFile,
  path: string,
  purpose: Purpose | undefined,
  { isServing }: ConnectionOptions,
) {
  const { sqlite, refusal } = file;
  const begin = sqlite.prepare("begin immediate");
  const commit = sqlite.prepare("commit");
  const writingTurns = turnsAt(path);
  /** A reader needs no lock, so it waits only for its own connection. */
  const turns = pLimit(1);
  /** Set during a server's transaction. A command's does not pause, since it might then parse a page with the lock held. */
  let pause: (() => Promise<void>) | undefined;
  /** Keeps this connection's writes in order, while the first of them waits for another process and reads go by. */
  const writes = pLimit(1);

  async function explained<T>(operation: () => PromiseLike<T>): Promise<T> {
    try {
      file.checkIsCurrent?.();
      return await operation();
    } catch (error) {
      throw explain(path, error, purpose);
    }
  }

  const read = <T>(operation: () => PromiseLike<T>) => turns(() => explained(operation));

  /** The operation is told whether the disk has little room left. */
  function transact<T>(operation: (isCramped: boolean) => PromiseLike<T>): Promise<T> {
    let hasBegun = false;
    async function attempt(): Promise<T> {
      if (refusal) throw refusal;
      const isCramped = hasLittleRoom(path);
      // A long log that no longer fits into the file would block every write, even one that deletes.
      if (isCramped) emptyLog(sqlite);
      // Taking the write lock first means never having to give up halfway.
      withoutWaiting(sqlite, () => begin.run());
      hasBegun = true;
      pause = isServing ? loopSharer(WRITING_SLICE_MS) : undefined;
      try {
        const result = await operation(isCramped);
        commit.run();
        return result;
      } finally {
        pause = undefined;
        if (sqlite.inTransaction) sqlite.exec("rollback");
      }
    }
    const couldNotBegin = (error: unknown) => !hasBegun && isLockedOut(error);
    return writes(() => retryWhileLocked(() => writingTurns(() => read(attempt)), couldNotBegin, LOCK_WAIT_MS));
  }

  return {
    explained,
    read,
    transact,
    letOthersRun: async () => pause?.(),
    close: () => writes(() => writingTurns(() => turns(async () => file.close()))),
  };
}
