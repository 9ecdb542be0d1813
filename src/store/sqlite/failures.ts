import { codeOf, messageOf, ScrapaiError } from "../../core/errors.ts";
import { KEPT } from "../refusals.ts";
import type { Purpose } from "../sql/connection.ts";
import { bytesNeededToPrune } from "./room.ts";

const UNWRITABLE = "the database cannot be opened for writing. Check the folder and its permissions, or set DATA_DIR.";

const DISK_FULL = /^(?:SQLITE_FULL|SQLITE_IOERR_SHMSIZE|ENOSPC|EDQUOT)/;

const NO_DRIVER = /Could not locate the bindings file|NODE_MODULE_VERSION/;

/** `cause` matches the code of the driver's or the system's error, and `code` is that of ours. */
const FAILURES = [
  {
    cause: /^SQLITE_IOERR/,
    code: "disk_error",
    problem: `the disk refused a read or a write. Check whether it is full. ${KEPT}`,
  },
  {
    cause: /^SQLITE_(?:BUSY|LOCKED)/,
    code: "database_locked",
    problem: `the database is locked by another program. Close that program. ${KEPT}`,
  },
  {
    cause: /^SQLITE_NOTADB/,
    code: "database_unreadable",
    problem: "this is not a SQLite database. Point DATABASE_URL or DATA_DIR elsewhere.",
  },
  {
    cause: /^SQLITE_CORRUPT/,
    code: "database_unreadable",
    problem: "the database is damaged. Restore it from a backup.",
  },
  {
    cause: /^(?:SQLITE_(?:CANTOPEN|READONLY|PERM)|EACCES|EPERM|EROFS|ENOTDIR|EEXIST|ENOENT)/,
    code: "database_unwritable",
    problem: UNWRITABLE,
  },
];

export const unwritable = (path: string) => new ScrapaiError("database_unwritable", `${path}: ${UNWRITABLE}`);

/** For an error that `explain` gave. */
export const isLockedOut = (error: unknown) => codeOf(error) === "database_locked";

/** For an error that `explain` gave. SQLite reports some writes to a full disk as plain I/O errors. */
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
  const failure = FAILURES.find(({ cause }) => cause.test(code));
  if (failure) return new ScrapaiError(failure.code, `${path}: ${failure.problem}`, { cause: error });
  // The driver's loader gives this error no code.
  if (!NO_DRIVER.test(messageOf(error))) return error;
  const fix = "Run `npm rebuild better-sqlite3` where scrapai is installed, with install scripts allowed.";
  return new ScrapaiError("no_driver", `better-sqlite3 is not built for this Node. ${fix}`, { cause: error });
}
