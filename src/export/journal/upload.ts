// The copies of the day's JSONL in S3.
import { createReadStream, createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { type Bucket, uploadFile } from "../../net/s3.ts";
import type { JournalWork } from "../../store/journal.ts";
import type { StoredSpider } from "../../store/store.ts";
import { writeFailure } from "../write-file.ts";

/** Workers in different time zones are on different days at once. */
const REMEMBERED_DAYS = 7;

/** The first data folder to have a day's file gets the plain key. The others add their id, so that none replaces another's. */
export function claimKey(file: string, folder: string, { project, name }: StoredSpider, work: JournalWork): string {
  const owner = work.keyOwners.find((claim) => claim.file === file)?.folder;
  if (owner === undefined) work.keyOwners = [{ file, folder }, ...work.keyOwners].slice(0, REMEMBERED_DAYS);
  const isFirst = owner === undefined || owner === folder;
  return `${project}/${name}/crawls/${isFirst ? file : file.replace(/\.jsonl$/, `_${folder}.jsonl`)}.gz`;
}

/** The whole file goes up each time. Gives `s3://BUCKET/KEY`. */
export async function uploadPacked(path: string, key: string, bucket: Bucket): Promise<string> {
  const noRoom = (error: unknown) => Promise.reject(writeFailure(tmpdir(), error));
  const folder = await mkdtemp(join(tmpdir(), "scrapai-upload-")).catch(noRoom);
  try {
    const packed = join(folder, "crawl.gz");
    await pipeline(createReadStream(path), createGzip(), createWriteStream(packed)).catch(noRoom);
    await uploadFile(packed, key, bucket);
    return `s3://${bucket.name}/${key}`;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
