// Decides where `reextract` reads its pages: one portion at a time, or on every core.
import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { spareTheCompiler } from "../../core/compiler-settings.ts";
import { hasItemHooks } from "../../crawl/pages/item-hooks.ts";
import type { PortionReader } from "../../drift/reextract/rewrite.ts";
import type { Spider } from "../../spider/spider.ts";
import { threadsWanted } from "../runtime/page-pool.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { canCross, inThread } from "../runtime/thread.ts";

/** One thread finishes a spider with fewer items before a second has loaded and warmed up. */
const WORTH_THREADS_ITEMS = 500;
/** Portions are saved in their order, so a thread needs more at hand while another has a slow one. */
const PORTIONS_PER_THREAD = 4;

interface Work {
  spider: Spider;
  /** How many the spider has stored. */
  items: number;
  signal: AbortSignal;
}

function threadCount(runtime: Runtime, { spider, items }: Work): number {
  // A plugin's `onItem` may remember earlier items, so one copy of it must get them all, in their order.
  const canBeDivided = !hasItemHooks(spider) && canCross({ spider });
  // A server's other jobs need the other threads.
  const hasAllCores = runtime.mayBlock;
  if (!canBeDivided || !hasAllCores || items < WORTH_THREADS_ITEMS) return 1;
  const besideMain = threadsWanted(runtime);
  return besideMain === undefined ? availableParallelism() : besideMain + 1;
}

export function portionReader(runtime: Runtime, work: Work): PortionReader {
  const { spider, signal } = work;
  const threads = threadCount(runtime, work);
  const mayBlock = runtime.mayBlock && threads === 1;
  const read: PortionReader["read"] = (pages) =>
    inThread(runtime, "readPagesAgain", { input: { spider, pages }, signal, mayBlock });
  if (threads === 1) return { atOnce: 1, read };
  spareTheCompiler();
  const inTurn = pLimit(threads);
  return { atOnce: threads * PORTIONS_PER_THREAD, read: (pages) => inTurn(read, pages) };
}
