import type { CallOptions, CrawlProgress } from "../app/index.ts";
import { catchInterrupts } from "./interrupt.ts";
import { createLog } from "./logging.ts";
import type { LogFlags } from "./options.ts";
import { ProgressLine } from "./progress-line.ts";

/** Gives a crawl its progress line, its log and Ctrl-C. */
export async function inForeground<T>(
  flags: LogFlags,
  crawl: (context: CallOptions<CrawlProgress>, progressLine: ProgressLine) => Promise<T>,
): Promise<T> {
  const progressLine = new ProgressLine();
  const log = createLog(flags, () => progressLine.clear());
  const { signal, release } = catchInterrupts(() => log("info", "Stopping. Press Ctrl-C again to stop at once."));
  try {
    return await crawl({ signal, log, onProgress: (counts) => progressLine.update(counts) }, progressLine);
  } finally {
    progressLine.stop();
    release();
  }
}
