// The day's JSONL, which a crawl without a limit appends its items to, and its copy in S3.
import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { ConfigError } from "../core/errors.ts";
import { strftime } from "../core/strftime.ts";
import { exportRow } from "../export/rows.ts";
import { appendWhole } from "../export/write-file.ts";
import { type Bucket, uploadFile } from "../net/s3.ts";
import type { ItemQuery, Store, StoredSpider } from "../store/store.ts";
import { environment } from "./environment.ts";
import { localTime, projectPath, type WorkspaceOptions } from "./workspace.ts";

export interface Journal {
  path: string;
  /** The lines that this crawl added. */
  count: number;
  /** `s3://BUCKET/KEY`, once the file is there. */
  uploaded: string | null;
}

const S3_VARIABLES = ["S3_ENDPOINT", "S3_BUCKET", "S3_ACCESS_KEY", "S3_SECRET_KEY"];

/** Nothing if S3 is not set up. @throws ConfigError if it is set up in part */
export function configuredBucket(): Bucket | undefined {
  const [endpoint, name, accessKey, secretKey] = S3_VARIABLES.map(environment);
  if (!endpoint || !name || !accessKey || !secretKey) {
    const missing = S3_VARIABLES.filter((variable) => !environment(variable));
    if (missing.length === S3_VARIABLES.length) return undefined;
    throw new ConfigError({
      key: missing.join(", "),
      problem: "not set, so nothing is uploaded to S3",
      fix: "Set all four S3 variables, or none.",
    });
  }
  const address = endpoint.includes("://") ? endpoint : `https://${endpoint}`;
  if (!URL.canParse(address))
    throw new ConfigError({
      key: "S3_ENDPOINT",
      problem: "not a URL, so nothing is uploaded",
      fix: "Write it like https://s3.example.com.",
    });
  const sessionToken = environment("S3_SESSION_TOKEN");
  return { endpoint: address, name, accessKey, secretKey, sessionToken, region: environment("S3_REGION") };
}

/** Nothing if the day has no file, because no crawl has given an item yet. */
export async function appendToJournal(
  store: Store,
  spider: StoredSpider,
  query: ItemQuery & { runId: number },
  options: WorkspaceOptions,
): Promise<Journal | null> {
  const path = projectPath(options, spider.name, "crawls", `crawl_${strftime(localTime(), "%d%m%Y")}.jsonl`);
  let count = 0;
  async function* lines() {
    for await (const item of store.readItems(spider, query)) {
      count++;
      yield `${JSON.stringify(exportRow(item))}\n`;
    }
  }
  const { done: isEmpty } = await store.readItems(spider, { ...query, limit: 1 }).next();
  if (!isEmpty) {
    await appendWhole(path, lines());
    await store.markJournaled(query.runId);
  }
  return existsSync(path) ? { path, count, uploaded: null } : null;
}

/** The whole day's file goes up each time, so a later crawl makes up for an upload that failed. */
export async function uploadJournal(path: string, { project, name }: StoredSpider, bucket: Bucket): Promise<string> {
  const key = `${project}/${name}/crawls/${basename(path)}.gz`;
  const folder = await mkdtemp(join(tmpdir(), "scrapai-upload-"));
  try {
    const packed = join(folder, "crawl.gz");
    await pipeline(createReadStream(path), createGzip(), createWriteStream(packed));
    await uploadFile(packed, key, bucket);
    return `s3://${bucket.name}/${key}`;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
