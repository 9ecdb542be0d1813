// Has many pages read at once, and gives what came of them in the archives' order, so that one position tells what is done.
import { availableParallelism } from "node:os";
import { type Entry, entriesOf, type Position } from "../../archive/entries.ts";
import type { InputFile } from "../../archive/inputs.ts";
import { needsOriginal, OriginalSearch } from "../../archive/originals.ts";
import { type JobTools, jobOf, resultOf } from "../../crawl/archive/capture-reader.ts";
import { mayBeHtml } from "../../net/reply.ts";
import type { ReadEntry } from "./results.ts";

/** Enough for the other threads to go on while one has a slow page. Common Crawl has three records for each page. */
const ENTRIES_AHEAD = 100 * availableParallelism();
const BYTES_AHEAD = 64 * 1024 * 1024;

interface Begun {
  done: Promise<ReadEntry>;
  bytes: number;
  isDone: boolean;
}

export interface Reading extends JobTools {
  files: readonly InputFile[];
  /** Those of all the shards. */
  allFiles: readonly InputFile[];
  from: Position;
}

const finished = (entry: ReadEntry): Begun => ({ done: Promise.resolve(entry), bytes: 0, isDone: true });

async function begin(entry: Entry, originals: OriginalSearch, tools: JobTools): Promise<Begun> {
  if (entry.kind !== "capture") return finished(entry);
  const { capture: stored, ...whereabouts } = entry;
  const capture = needsOriginal(stored) && mayBeHtml(stored.headers) ? await originals.complete(stored) : stored;
  const known = { ...whereabouts, url: capture.url, fetchedAt: capture.fetchedAt };
  const job = await jobOf(capture);
  if ("outcome" in job) return finished({ ...known, result: job });
  const bytes = job.body.length;
  const begun = { done: resultOf(job, tools).then((result) => ({ ...known, result })), bytes, isDone: false };
  // A failure is thrown when its turn comes.
  const onEnd = () => Object.assign(begun, { isDone: true });
  begun.done.then(onEnd, onEnd);
  return begun;
}

/** @throws the signal's reason */
export async function* readEntries({ files, allFiles, from, ...tools }: Reading): AsyncGenerator<ReadEntry> {
  const originals = new OriginalSearch(allFiles, tools.signal);
  const ahead: Begun[] = [];
  let bytesAhead = 0;
  try {
    for await (const entry of entriesOf(files, from)) {
      tools.signal.throwIfAborted();
      const begun = await begin(entry, originals, tools);
      ahead.push(begun);
      bytesAhead += begun.bytes;
      while (ahead[0]?.isDone || ahead.length > ENTRIES_AHEAD || bytesAhead > BYTES_AHEAD) {
        const { done, bytes } = ahead.shift() as Begun;
        bytesAhead -= bytes;
        yield done;
      }
    }
    for (const { done } of ahead) yield done;
  } finally {
    await originals.close();
  }
}
