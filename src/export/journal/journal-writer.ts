// The day's JSONL, which crawls append their items to. An append is noted in the database before it begins, and
// struck off as the cursor moves, so that the next crawl can undo and repeat one that was cut short.

import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Log } from "../../core/log.ts";
import { strftime } from "../../core/strftime.ts";
import type { Bucket } from "../../net/s3.ts";
import type { FolderWork, JournalCursor } from "../../store/journal.ts";
import type { ItemQuery, Store, StoredSpider } from "../../store/store.ts";
import { appendLines, cutBack, sizeOfWholeLines } from "../append-lines.ts";
import { exportRow } from "../rows.ts";
import { writeWholeFile } from "../write-file.ts";
import { claimKey, uploadPacked } from "./upload.ts";

export interface Journal {
  path: string;
  /** The lines that this crawl added. */
  count: number;
  /** `s3://BUCKET/KEY`, once the file is there. */
  uploaded: string | null;
}

export interface JournalPlace {
  /** The spider's own folder in the data folder. */
  spiderFolder: string;
  /** A date whose UTC fields show the local time, after which the day's file is named. */
  localTime(): Date;
  /** Whether a file that grows is to be remembered for uploading, even if it cannot be uploaded now. */
  wantsUploads(): boolean;
}

/** This file is in the spider's folder. It tells workers that share a data folder from those that have one each. */
const FOLDER_ID_FILE = ".folder-id";
const FOLDER_ID_BYTES = 4;
const BATCH_ITEMS = 100;

export class JournalWriter {
  readonly #cursor: JournalCursor;
  readonly #store: Store;
  readonly #spider: StoredSpider;
  readonly #place: JournalPlace;
  readonly #idFile: string;
  /** Absent until this folder has had something to write. */
  #folderId: string | undefined;

  constructor(cursor: JournalCursor, store: Store, spider: StoredSpider, place: JournalPlace) {
    this.#cursor = cursor;
    this.#store = store;
    this.#spider = spider;
    this.#place = place;
    this.#idFile = join(place.spiderFolder, FOLDER_ID_FILE);
    if (existsSync(this.#idFile)) this.#folderId = /^[\da-f]+$/m.exec(readFileSync(this.#idFile, "utf8"))?.[0];
  }

  get hasUnsent(): boolean {
    return Boolean(this.#unfinished?.unsent.length);
  }

  passOver(runId: number): Promise<void> {
    return this.#cursor.passOver(runId);
  }

  /** The next append takes all that the run fetched, changed or not. */
  async includeUnchanged(runId: number): Promise<void> {
    const { work } = this.#cursor;
    if (work.lastWholeRun === runId) return;
    work.lastWholeRun = runId;
    work.wholeFromRun ??= runId;
    await this.#save();
  }

  /** Adds the items that the files still lack. Gives null if the day has no file, because no crawl has given an item yet. */
  async append(query: ItemQuery): Promise<Journal | null> {
    await this.#undoUnfinishedAppend();
    const file = `crawl_${strftime(this.#place.localTime(), "%d%m%Y")}.jsonl`;
    const path = this.#pathOf(file);
    const { ids, through } = await this.#cursor.owed();
    if (ids.length > 0) {
      const size = await sizeOfWholeLines(path);
      const { folder } = await this.#ownFolder();
      folder.append = { file, size };
      await this.#save();
      await appendLines(path, size, this.#lines(ids, query));
      delete folder.append;
      if (this.#place.wantsUploads()) await this.#markUnsent(file);
    }
    delete this.#cursor.work.wholeFromRun;
    await this.#save(through);
    return existsSync(path) ? { path, count: ids.length, uploaded: null } : null;
  }

  /** Uploads today's file, and then those that earlier crawls could not. */
  async upload(today: Journal | null, bucket: Bucket, log: Log): Promise<void> {
    if (today) {
      await this.#markUnsent(basename(today.path));
      await this.#save();
    }
    const folder = this.#unfinished;
    if (!folder) return;
    for (const { file, key } of [...folder.unsent]) {
      const path = this.#pathOf(file);
      if (path === today?.path) today.uploaded = await uploadPacked(path, key, bucket);
      else if (existsSync(path)) log("info", `Uploaded ${path} to ${await uploadPacked(path, key, bucket)}`);
      else log("warning", `${path} is gone, so its last lines were never uploaded. "scrapai export" has its items.`);
      folder.unsent.shift();
      await this.#save();
    }
  }

  get #unfinished(): FolderWork | undefined {
    return this.#folderId === undefined ? undefined : this.#cursor.work.folders[this.#folderId];
  }

  #pathOf(file: string): string {
    return join(this.#place.spiderFolder, "crawls", file);
  }

  async #ownFolder(): Promise<{ id: string; folder: FolderWork }> {
    if (this.#folderId === undefined) {
      this.#folderId = randomBytes(FOLDER_ID_BYTES).toString("hex");
      await writeWholeFile(this.#idFile, [`${this.#folderId}\n`]);
    }
    const folder = this.#unfinished ?? { unsent: [] };
    this.#cursor.work.folders[this.#folderId] = folder;
    return { id: this.#folderId, folder };
  }

  async #undoUnfinishedAppend(): Promise<void> {
    const folder = this.#unfinished;
    if (!folder?.append) return;
    await cutBack(this.#pathOf(folder.append.file), folder.append.size);
    delete folder.append;
  }

  async #markUnsent(file: string): Promise<void> {
    const { id, folder } = await this.#ownFolder();
    const key = claimKey(file, id, this.#spider, this.#cursor.work);
    folder.unsent = [{ file, key }, ...folder.unsent.filter((other) => other.file !== file)];
  }

  async *#lines(ids: readonly number[], query: ItemQuery): AsyncGenerator<string> {
    for (let from = 0; from < ids.length; from += BATCH_ITEMS) {
      const batch = { ...query, ids: ids.slice(from, from + BATCH_ITEMS) };
      for await (const item of this.#store.readItems(this.#spider, batch)) yield `${JSON.stringify(exportRow(item))}\n`;
    }
  }

  /** Folders with nothing unfinished are forgotten, since containers come and go. */
  #save(through?: number): Promise<void> {
    const { work } = this.#cursor;
    const busy = Object.entries(work.folders).filter(([, { append, unsent }]) => append || unsent.length > 0);
    work.folders = Object.fromEntries(busy);
    return this.#cursor.save(through);
  }
}
