// Room on the database's disk. Deleting is a write too, so a little room is kept back for the day that the disk is full.
import { randomBytes } from "node:crypto";
import { rmSync, statfsSync, statSync, writeFileSync } from "node:fs";

/** Enough for the transaction that met the full disk, and for one step of deleting. */
const RESERVE_BYTES = 4_000_000;
/** The log grows to 40 MB between checkpoints, and a checkpoint may need as much again. */
const LITTLE_ROOM_BYTES = 100_000_000;

const reserveOf = (path: string) => `${path}-reserve`;

function freeBytes(path: string): number {
  try {
    const { blocks, bavail, bsize } = statfsSync(path);
    return blocks > 0 ? bavail * bsize : Number.POSITIVE_INFINITY;
  } catch {
    // Some file systems do not tell.
    return Number.POSITIVE_INFINITY;
  }
}

export const hasLittleRoom = (path: string) => freeBytes(path) < LITTLE_ROOM_BYTES;

const sizeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.size ?? 0;
const reservedBytes = (path: string) => sizeOf(reserveOf(path));

/** The free room that pruning needs. The log must first fit into the file, before anything can be deleted. */
export const bytesNeededToPrune = (path: string) => sizeOf(`${path}-wal`) + RESERVE_BYTES;

function writeReserve(path: string): void {
  try {
    // A file system that compresses would give zeros no room.
    writeFileSync(reserveOf(path), randomBytes(RESERVE_BYTES));
  } catch {
    // As much as fitted is still a reserve, and nothing else depends on it.
  }
}

/** Makes the reserve, unless it would take most of the room that is left. */
export function keepReserve(path: string): void {
  if (reservedBytes(path) < RESERVE_BYTES && freeBytes(path) > 2 * RESERVE_BYTES) writeReserve(path);
}

/** Frees the reserve, and gives the function that takes it back. */
export function lendReserve(path: string): () => void {
  if (reservedBytes(path) === 0) return () => {};
  rmSync(reserveOf(path), { force: true });
  return () => writeReserve(path);
}
