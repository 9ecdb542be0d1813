// Chooses the kept pages from which a site's boilerplate is learned.
import { setImmediate as letOthersRun } from "node:timers/promises";
import { hashText } from "../../core/random.ts";
import type { KeptPage } from "../../store/store.ts";

const SAMPLED_PAGES = 200;
/** SQLite answers at once, so reading a long list would otherwise hold the event loop to its end. */
const PAGES_BETWEEN_BREAKS = 100;

export type DrawnPage = Pick<KeptPage, "snapshotId" | "url">;

/**
 * The pages that gave items are drawn by their URLs' hashes, so that the order of fetching makes no difference.
 * When the signal fires, it draws among those that it has read.
 */
export async function sampleKeptPages(keptPages: AsyncIterable<KeptPage>, signal: AbortSignal): Promise<DrawnPage[]> {
  const candidates = [];
  let pagesRead = 0;
  for await (const { outcome, snapshotId, url } of keptPages) {
    if (outcome === "stored") candidates.push({ snapshotId, url, draw: hashText(url) });
    pagesRead++;
    if (pagesRead % PAGES_BETWEEN_BREAKS === 0) await letOthersRun();
    if (signal.aborted) break;
  }
  return candidates.sort((a, b) => a.draw - b.draw).slice(0, SAMPLED_PAGES);
}
