// Statements that may take seconds run in a thread, since the driver holds the thread that calls it.
import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import { SideThread } from "../../core/side-thread.ts";
import type { SearchTerms } from "../search-terms.ts";
import type { IndexSearch } from "../sql/connection.ts";
import type * as sideWork from "./side-work.ts";

const CHECKPOINT_EVERY_MS = 250;
/** Below this the log is not worth a thread. The file keeps its size when the log starts over. */
const MIN_LOG_BYTES = 4 * 1024 * 1024;

type Explained = <T>(operation: () => PromiseLike<T>) => Promise<T>;

/** No call is given a signal, since a thread that ends in the middle of a statement may take the process with it. */
export function aside(path: string, explained: Explained) {
  const thread = new SideThread<typeof sideWork>("dist/store/sqlite/side-work.js");
  const resultOf = <T>(call: Promise<sideWork.SideResult<T>>) =>
    explained(async () => {
      const result = await call;
      if ("failure" in result) throw new Database.SqliteError(result.failure.message, result.failure.code);
      return result.value;
    });

  /**
   * The commit that fills the log moves it into the file, and waits for the disk. With most of it moved here, that
   * commit has little left to do. So a failure here does no harm, and is that commit's to report.
   */
  async function keepLogShort(signal: AbortSignal): Promise<void> {
    let movedUpToMs: number | undefined;
    async function moveWhatIsNew(): Promise<void> {
      const { size, mtimeMs } = statSync(`${path}-wal`);
      if (size < MIN_LOG_BYTES || mtimeMs === movedUpToMs) return;
      movedUpToMs = mtimeMs;
      await thread.call("checkpoint", path);
    }
    while (!signal.aborted)
      await sleep(CHECKPOINT_EVERY_MS, undefined, { signal })
        .then(moveWhatIsNew)
        .catch(() => {});
  }

  return {
    keepLogShort,
    search: (terms: SearchTerms): IndexSearch => ({
      rank: (among) => resultOf(thread.call("rankIn", { path, terms, among })),
      snippetOf: (id) => resultOf(thread.call("snippetIn", { path, terms, id })),
    }),
    close: () => thread.close(),
  };
}
