// Chooses the kept pages from which a site's boilerplate is learned.
import { hashText } from "../../core/random.ts";
import type { KeptPage } from "../../store/store.ts";

const SAMPLED_PAGES = 200;

export type SampledPage = Pick<KeptPage, "snapshotId" | "url">;

/** The pages that gave items are drawn by their URLs' hashes, so that the order of fetching makes no difference. */
export async function sampleKeptPages(keptPages: AsyncIterable<KeptPage>): Promise<SampledPage[]> {
  const candidates = [];
  for await (const { outcome, snapshotId, url } of keptPages)
    if (outcome === "stored") candidates.push({ snapshotId, url, draw: hashText(url) });
  return candidates.sort((a, b) => a.draw - b.draw).slice(0, SAMPLED_PAGES);
}
