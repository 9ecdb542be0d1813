// What follows a crawl, in whichever process ends it.
import { messageOf } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import { type Journal, JournalWriter } from "../../export/journal/journal-writer.ts";
import type { Bucket } from "../../net/s3.ts";
import type { Spider } from "../../spider/spider.ts";
import type { StoredSpider } from "../../store/store.ts";
import { configuredBucket, wantsUploads } from "../runtime/bucket.ts";
import type { Runtime } from "../runtime/runtime.ts";
import { localTime, projectPath, type Workspace } from "../runtime/workspace.ts";
import type { PlanOptions } from "./crawl-plan.ts";
import { pruneOlderThan } from "./kept-html.ts";

export interface EndedCrawl {
  spider: Spider;
  stored: StoredSpider;
  options: Pick<PlanOptions, "limit" | "resetDeltafetch">;
  runId: number;
  resumed: boolean;
  stopReason: string | null;
  /** Called as soon as the day's JSONL is written, so that a failed upload does not hide it. */
  onJournal?(journal: Journal | null): void;
}

/** S3 that is only half set up is worth a warning, and no reason to lose a crawl. */
function bucketOrWarning(runtime: Runtime, log: Log): Bucket | undefined {
  try {
    return configuredBucket(runtime);
  } catch (error) {
    log("warning", messageOf(error));
    return undefined;
  }
}

/** Decides which of the run's items belong in the day's JSONL. By default, the new and the changed ones do. */
async function chooseItems(writer: JournalWriter, { spider, options, runId, resumed }: EndedCrawl): Promise<void> {
  // A run that is resumed may have been begun with other options.
  if (resumed) return;
  // A user who has asked for pages to be fetched again expects to find them all.
  const fetchedAll = !spider.settings.DELTAFETCH_ENABLED || options.resetDeltafetch;
  if (options.limit) await writer.passOver(runId);
  else if (fetchedAll) await writer.includeUnchanged(runId);
}

async function writeJournal(writer: JournalWriter, ended: EndedCrawl, runtime: Runtime, log: Log): Promise<void> {
  const { settings } = ended.spider;
  await chooseItems(writer, ended);
  const written = await writer.append({
    includeHtml: settings.INCLUDE_HTML_IN_OUTPUT,
    defaultCharset: settings.DEFAULT_CHARSET,
  });
  // A crawl with a limit has a part in the file only if it wrote what an earlier crawl could not.
  const hasOwnPart = !ended.options.limit || Boolean(written?.count);
  const journal = hasOwnPart ? written : null;
  ended.onJournal?.(journal);
  // The bucket is the operator's, so a caller's spider sends nothing there.
  const shouldUpload = !ended.spider.caller && (hasOwnPart || writer.hasUnsent) && ended.stopReason !== "signal";
  const bucket = shouldUpload ? bucketOrWarning(runtime, log) : undefined;
  if (bucket) await writer.upload(journal, bucket, log);
}

/** Writes and uploads the day's JSONL, with what earlier crawls could not, and prunes the kept HTML. */
export async function afterCrawl(ended: EndedCrawl, workspace: Workspace, log: Log): Promise<void> {
  const { runtime, store } = workspace;
  const { spider, stored, runId } = ended;
  const cursor = await store.openJournal(stored, runId);
  try {
    const writer = new JournalWriter(cursor, store, stored, {
      spiderFolder: projectPath(workspace, stored.name),
      localTime,
      wantsUploads: () => !spider.caller && wantsUploads(runtime),
    });
    await writeJournal(writer, ended, runtime, log);
  } finally {
    await cursor.close();
  }
  const { KEEP_HTML_DAYS } = spider.settings;
  if (KEEP_HTML_DAYS !== undefined) await pruneOlderThan(KEEP_HTML_DAYS, stored, store);
}
