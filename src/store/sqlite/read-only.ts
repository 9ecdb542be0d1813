// Reads a database that cannot be written. SQLite reads one in WAL mode only if the files `-wal` and `-shm` are beside
// it, or can be made. Where they are missing, or a migration is due, a temporary copy is read.
import {
  accessSync,
  chmodSync,
  chownSync,
  closeSync,
  constants,
  copyFileSync,
  existsSync,
  mkdtempSync,
  openSync,
  readSync,
  rmSync,
  statSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import { messageOf, ScrapaiError } from "../../core/errors.ts";

/** The byte of SQLite's header that tells WAL mode. */
const READ_VERSION_AT = 19;
const WAL_VERSION = 2;

export interface OpenFile {
  sqlite: Database.Database;
  /** Throws if what `sqlite` reads is no longer what the database holds. */
  checkIsCurrent?(): void;
  close(): void;
}

/** For a file that exists. A write needs the right to write its folder too, for the log. */
export function isWritable(path: string): boolean {
  try {
    for (const needed of [path, dirname(path)]) accessSync(needed, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function openReadOnly(path: string, timeout: number): Database.Database | undefined {
  let sqlite: Database.Database | undefined;
  try {
    sqlite = new Database(path, { readonly: true, timeout });
    sqlite.pragma("schema_version");
    return sqlite;
  } catch {
    sqlite?.close();
    return undefined;
  }
}

const sideFiles = (path: string) => [`${path}-wal`, `${path}-shm`];

/**
 * Puts `-wal` and `-shm` back after a writer has closed, for users who may only read. The last connection to close
 * removes them, unless it is read-only.
 */
export function leaveReadable(path: string): void {
  try {
    const { uid, gid } = statSync(path);
    // Whoever may write the database must be able to write these too. SQLite sees to that for root.
    const user = process.getuid?.() ?? 0;
    if (user !== 0 && user !== uid) return;
    openReadOnly(path, 0)?.close();
    for (const file of sideFiles(path)) chownSync(file, uid, gid);
  } catch {
    // Readers then fall back on a copy.
  }
}

function isInWalMode(path: string): boolean {
  const version = Buffer.alloc(1);
  const file = openSync(path, "r");
  try {
    readSync(file, version, { position: READ_VERSION_AT });
    return version[0] === WAL_VERSION;
  } finally {
    closeSync(file);
  }
}

/** It never makes `-wal` and `-shm`, which would be this user's and shut the database's owner out. */
export function openInPlace(path: string, timeout: number): OpenFile | undefined {
  const canBeRead = sideFiles(path).every(existsSync) || !isInWalMode(path);
  const sqlite = canBeRead ? openReadOnly(path, timeout) : undefined;
  return sqlite && { sqlite, close: () => sqlite.close() };
}

/** A text that changes with every write to the database. An empty log is the same as none. */
function stateOf(path: string): string {
  const files = [path, `${path}-wal`].map((file) => statSync(file, { throwIfNoEntry: false }));
  return files.map((file) => (file?.size ? `${file.size} ${file.mtimeMs}` : "")).join();
}

function copyFiles(path: string, copy: string): void {
  for (const ending of ["", "-wal"].filter((one) => existsSync(path + one))) {
    copyFileSync(path + ending, copy + ending, constants.COPYFILE_FICLONE);
    chmodSync(copy + ending, 0o600);
  }
}

/** `prepare` may write to the copy. */
export function openCopy(path: string, prepare: (copy: Database.Database) => void = () => {}): OpenFile {
  accessSync(path, constants.R_OK);
  const copied = stateOf(path);
  const checkIsCurrent = () => {
    if (stateOf(path) === copied) return;
    throw new ScrapaiError("database_changed", `${path}: it changed while a copy was being read. Run this again.`);
  };
  let folder: string | undefined;
  let sqlite: Database.Database | undefined;
  const removeFiles = () => folder && rmSync(folder, { recursive: true, force: true });
  const close = () => {
    sqlite?.close();
    removeFiles();
  };
  try {
    folder = mkdtempSync(join(tmpdir(), "scrapai-copy-"));
    const copy = join(folder, "scrapai.db");
    copyFiles(path, copy);
    checkIsCurrent();
    sqlite = new Database(copy);
    prepare(sqlite);
    sqlite.pragma("journal_mode = memory");
    // An open file outlives its name, so a process that is killed leaves no copy behind.
    if (process.platform !== "win32") removeFiles();
    return { sqlite, checkIsCurrent, close };
  } catch (error) {
    close();
    if (error instanceof ScrapaiError) throw error;
    throw new ScrapaiError(
      "database_unwritable",
      `${path}: it cannot be written, so it is read through a copy in ${tmpdir()}, which failed: ${messageOf(error)}. Set TMPDIR to a folder with room for it, or run "scrapai db migrate" once where it can be written.`,
      { cause: error },
    );
  }
}
