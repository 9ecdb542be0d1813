// What follows a crawl, in whichever process ends it.

import { messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Bucket } from "../../net/s3.ts";
import type { Spider } from "../../spider/spider.ts";
import type { Store, StoredSpider } from "../../store/store.ts";
import { configuredBucket } from "../runtime/bucket.ts";
import type { Runtime } from "../runtime/runtime.ts";
import type { PlanOptions } from "./crawl-plan.ts";
import { type Journal, JournalWriter } from "./journal.ts";
import { pruneOlderThan } from "./kept-html.ts";

export interface EndedRun {
  run: number;
  resumed: boolean;
  stop_reason: string | null;
  /** It is filled in as soon as it is written, so that a failed upload does not hide it. */
  journal: Journal | null;
}

/** Half a set-up is worth a warning, and no reason to lose a crawl. */
function bucketOrWarning(runtime: Runtime, log: Log): Bucket | undefined {
  try {
    return configuredBucket(runtime);
  } catch (error) {
    log("warning", messageOf(error));
    return undefined;
  }
}

async function writeJournal(
  journal: JournalWriter,
  ended: EndedRun,
  { settings }: Spider,
  options: PlanOptions,
  log: Log,
): Promise<void> {
  // A run that is resumed may have been begun without a limit, so its items are never passed over.
  if (options.limit && !ended.resumed) await journal.passOver(ended.run);
  // The user has asked for pages to be fetched again, and expects to find them all.
  const fetchedAll = !settings.DELTAFETCH_ENABLED || options.resetDeltafetch;
  if (fetchedAll && !options.limit && !ended.resumed) await journal.includeUnchanged(ended.run);
  const written = await journal.append({
    includeHtml: settings.INCLUDE_HTML_IN_OUTPUT,
    defaultCharset: settings.DEFAULT_CHARSET,
  });
  // A crawl with a limit only makes up for others.
  const hasOwnPart = !options.limit || Boolean(written?.count);
  if (hasOwnPart) ended.journal = written;
  const hasUploads = hasOwnPart || journal.hasUnsent;
  const bucket = hasUploads && ended.stop_reason !== "signal" ? bucketOrWarning(options.runtime, log) : undefined;
  if (bucket) await journal.upload(ended.journal, bucket, log);
}

/** Writes and uploads the day's JSONL, with what earlier crawls could not, and prunes the kept HTML. */
export async function afterCrawl(
  ended: EndedRun,
  spider: Spider,
  stored: StoredSpider,
  store: Store,
  options: PlanOptions,
  log: Log,
): Promise<void> {
  const cursor = await store.openJournal(stored, ended.run);
  try {
    await writeJournal(new JournalWriter(cursor, store, stored, options), ended, spider, options, log);
  } finally {
    await cursor.close();
  }
  const { KEEP_HTML_DAYS } = spider.settings;
  if (KEEP_HTML_DAYS !== undefined) await pruneOlderThan(KEEP_HTML_DAYS, stored, store);
}
