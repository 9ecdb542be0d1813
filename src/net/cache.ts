import { createHash, randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import type { Reply } from "./reply.ts";

export interface CacheOptions {
  folder: string;
  /** 0 means that replies never expire. */
  maxAgeMs: number;
  ignoredStatuses: readonly number[];
}

const NEWLINE = 10;

/** One gzipped file for each request: a line of JSON, then the body. Its faults only ever cost a request. */
export class HttpCache {
  readonly #options: CacheOptions;

  constructor(options: CacheOptions) {
    this.#options = options;
  }

  /** `youngerThanMs` can only shorten the time for which a reply is kept. */
  async read(key: string, youngerThanMs = Number.POSITIVE_INFINITY): Promise<Reply | undefined> {
    try {
      const bytes = await promisify(gunzip)(await readFile(this.#path(key)));
      const end = bytes.indexOf(NEWLINE);
      const { savedAt, ...reply } = JSON.parse(String(bytes.subarray(0, end)));
      const maxAgeMs = Math.min(this.#options.maxAgeMs || Number.POSITIVE_INFINITY, youngerThanMs);
      return Date.now() - savedAt > maxAgeMs ? undefined : { ...reply, latencyMs: 0, body: bytes.subarray(end + 1) };
    } catch {
      return undefined;
    }
  }

  async write(key: string, { url, status, headers, body }: Reply): Promise<void> {
    if (this.#options.ignoredStatuses.includes(status)) return;
    const { "set-cookie": _cookies, ...kept } = headers;
    const path = this.#path(key);
    const draft = `${path}.${randomUUID()}`;
    try {
      const line = `${JSON.stringify({ savedAt: Date.now(), url, status, headers: kept })}\n`;
      await mkdir(dirname(path), { recursive: true });
      await writeFile(draft, await promisify(gzip)(Buffer.concat([Buffer.from(line), body])));
      await rename(draft, path);
    } catch {
      await rm(draft, { force: true }).catch(() => {});
    }
  }

  #path(key: string): string {
    const hash = createHash("sha256").update(key).digest("hex");
    return join(this.#options.folder, hash.slice(0, 2), hash);
  }
}
