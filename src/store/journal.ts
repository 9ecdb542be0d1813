// What the database remembers of a spider's daily JSONL files, so that each item reaches them exactly once.

/** A day's file that has lines which S3 lacks. */
export type Unsent = { file: string; key: string };

/** What is unfinished in one data folder. */
export type FolderWork = {
  /** An append that began when the file had this size. It counts only once the cursor has moved. */
  append?: { file: string; size: number };
  unsent: Unsent[];
};

export type JournalWork = {
  /** By each folder's id. */
  folders: Record<string, FolderWork>;
  /** For the latest days' files, the folder whose upload has the plain key. */
  keyOwners: { file: string; folder: string }[];
  /** Everything fetched from this run on is to be written, changed or not. */
  wholeFromRun?: number;
  /** The last run that asked for that. A worker that repeats a crawl's end does not ask again. */
  lastWholeRun?: number;
};

/** How far the files have come in the spider's changes. One process at a time has it open. */
export interface JournalCursor {
  /** The caller changes this in place, and then calls `save`. */
  work: JournalWork;
  /** The items that the files still lack, newest first, and the last change that they cover. */
  owed(): Promise<{ ids: number[]; through: number }>;
  /** Saves `work` and, in the same transaction, moves the cursor if `through` is given. */
  save(through?: number): Promise<void>;
  /** Keeps what this run has stored so far out of the files, for good. */
  passOver(runId: number): Promise<void>;
  close(): Promise<void>;
}
