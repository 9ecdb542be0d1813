import { codeOf, messageOf, ScrapaiError } from "../../core/errors.ts";
import { KEPT } from "../refusals.ts";
import type { Purpose } from "../sql/connection.ts";
import { bytesNeededToPrune } from "./room.ts";

const UNWRITABLE = "the database cannot be opened for writing. Check the folder and its permissions, or set DATA_DIR.";

const DISK_FULL = /^(?:SQLITE_FULL|SQLITE_IOERR_SHMSIZE|ENOSPC|EDQUOT)/;

const FAILURES: [code: RegExp, name: string, problem: string][] = [
  [/^SQLITE_IOERR/, "disk_error", `the disk refused a read or a write. Check whether it is full. ${KEPT}`],
  [
    /^SQLITE_(?:BUSY|LOCKED)/,
    "database_locked",
    `the database is locked by another program. Close that program. ${KEPT}`,
  ],
  [/^SQLITE_NOTADB/, "database_unreadable", "this is not a SQLite database. Point DATABASE_URL or DATA_DIR elsewhere."],
  [/^SQLITE_CORRUPT/, "database_unreadable", "the database is damaged. Restore it from a backup."],
  [
    /^(?:SQLITE_(?:CANTOPEN|READONLY|PERM)|EACCES|EPERM|EROFS|ENOTDIR|EEXIST|ENOENT)/,
    "database_unwritable",
    UNWRITABLE,
  ],
];

export const unwritable = (path: string) => new ScrapaiError("database_unwritable", `${path}: ${UNWRITABLE}`);

/** Of an explained error. SQLite reports some writes to a full disk as plain I/O errors. */
export const isOutOfRoom = (error: unknown) => codeOf(error) === "disk_full" || codeOf(error) === "disk_error";

function howToMakeRoom(path: string, purpose: Purpose | undefined): string {
  if (purpose !== "free_space") return `Free some space, for example with "scrapai db prune --days 7". ${KEPT}`;
  const megabytes = Math.ceil(bytesNeededToPrune(path) / 1e6);
  return `Deleting takes some room itself: free ${megabytes} MB on it, and run "scrapai db prune" then.`;
}

/** Puts what the database or the disk refuses into words. */
export function explain(path: string, error: unknown, purpose?: Purpose): unknown {
  if (error instanceof ScrapaiError) return error;
  // drizzle wraps some of the driver's errors.
  const code = codeOf(error) ?? codeOf((error as Error).cause) ?? "";
  if (DISK_FULL.test(code)) {
    return new ScrapaiError("disk_full", `${path}: the disk is full. ${howToMakeRoom(path, purpose)}`, {
      cause: error,
    });
  }
  const failure = FAILURES.find(([pattern]) => pattern.test(code));
  if (failure) return new ScrapaiError(failure[1], `${path}: ${failure[2]}`, { cause: error });
  if (!/Could not locate the bindings file|NODE_MODULE_VERSION/.test(messageOf(error))) return error;
  const fix = "Run `npm rebuild better-sqlite3` where scrapai is installed, with install scripts allowed.";
  return new ScrapaiError("no_driver", `better-sqlite3 is not built for this Node. ${fix}`, { cause: error });
}
