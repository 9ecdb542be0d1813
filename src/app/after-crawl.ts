// What follows a crawl, in whichever process ends it.
import { messageOf } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import type { Bucket } from "../net/s3.ts";
import type { Spider } from "../spider/spider.ts";
import type { Store, StoredSpider } from "../store/store.ts";
import type { PlanOptions } from "./crawl-plan.ts";
import { appendToJournal, configuredBucket, type Journal, uploadJournal } from "./journal.ts";
import { pruneOlderThan } from "./prune.ts";

export interface EndedRun {
  run: number;
  resumed: boolean;
  stop_reason: string | null;
  /** It is filled in as soon as it is written, so that a failed upload does not hide it. */
  journal: Journal | null;
}

/** Half a set-up is worth a warning, and no reason to lose a crawl. */
function bucketOrWarning(log: Log): Bucket | undefined {
  try {
    return configuredBucket();
  } catch (error) {
    log("warning", messageOf(error));
    return undefined;
  }
}

/** Writes and uploads the day's JSONL, and prunes the kept HTML. */
export async function afterCrawl(
  ended: EndedRun,
  { settings }: Spider,
  stored: StoredSpider,
  store: Store,
  options: PlanOptions,
  log: Log,
): Promise<void> {
  if (!options.limit) {
    // Otherwise the user has asked for pages to be fetched again, and expects to find them all.
    const unjournaled = ended.resumed || (settings.DELTAFETCH_ENABLED && !options.resetDeltafetch);
    const query = {
      runId: ended.run,
      unjournaled,
      includeHtml: settings.INCLUDE_HTML_IN_OUTPUT,
      defaultCharset: settings.DEFAULT_CHARSET,
    };
    ended.journal = await appendToJournal(store, stored, query, options);
    const bucket = ended.stop_reason === "signal" ? undefined : bucketOrWarning(log);
    if (ended.journal && bucket) ended.journal.uploaded = await uploadJournal(ended.journal.path, stored, bucket);
  }
  if (settings.KEEP_HTML_DAYS !== undefined) await pruneOlderThan(settings.KEEP_HTML_DAYS, stored, store);
}
