// One server for a whole file of tests, since its threads take a while to load, and Firecrawl's own client for it.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Firecrawl } from "firecrawl";
import { afterAll, beforeAll, expect } from "vitest";
import { startServer } from "../../src/server/server.ts";
import { clientOf, TOKEN } from "./api.ts";

/** Without `apiUrl`, the client would call Firecrawl's cloud. */
export function firecrawlAt(apiUrl) {
  expect(new URL(apiUrl).hostname).toBe("127.0.0.1");
  return new Firecrawl({ apiKey: TOKEN, apiUrl, maxRetries: 1 });
}

/** Its `api` and `firecrawl` are there once the tests run. */
export function sharedFirecrawl(allowPrivate = ["127.0.0.1"]) {
  const shared = {};
  let root: string;
  let server: Awaited<ReturnType<typeof startServer>>;
  beforeAll(async () => {
    root = mkdtempSync(join(tmpdir(), "scrapai-test-"));
    const env = { ...process.env, SCRAPAI_TOKEN: TOKEN, DATABASE_URL: undefined, DATA_DIR: undefined };
    server = await startServer({ root, env }, { port: 0, allowPrivate, log() {} });
    Object.assign(shared, { api: await clientOf(server.url), firecrawl: firecrawlAt(server.url) });
  });
  afterAll(async () => {
    await server.close();
    rmSync(root, { recursive: true, force: true });
  });
  return shared;
}

const TEXT_KEYS =
  `title description url language robots ogTitle ogDescription ogUrl ogImage ogAudio ogDeterminer ogLocale ogSiteName ogVideo
  favicon dcTermsCreated dcDateCreated dcDate dcTermsType dcType dcTermsAudience dcTermsSubject dcSubject dcDescription
  dcTermsKeywords modifiedTime publishedTime articleTag articleSection sourceURL scrapeId contentType error keywords`.split(
    /\s+/,
  );

const isText = (value) => typeof value === "string";
const isTexts = (value) => Array.isArray(value) && value.every(isText);

const METADATA_TYPES = {
  ...Object.fromEntries(TEXT_KEYS.map((key) => [key, isText])),
  ogLocaleAlternate: isTexts,
  statusCode: Number.isInteger,
  numPages: Number.isInteger,
  creditsUsed: Number.isInteger,
  proxyUsed: (value) => ["basic", "stealth"].includes(value),
  cacheState: (value) => ["hit", "miss"].includes(value),
};
const DOCUMENT_TYPES = {
  markdown: isText,
  html: isText,
  rawHtml: isText,
  screenshot: isText,
  warning: isText,
  links: isTexts,
  images: isTexts,
};

const misfitsIn = (values, types) => Object.entries(values).filter(([key, value]) => types[key]?.(value) === false);

/** Firecrawl's Python client throws on a value of another type. It also reads each key in snake case. */
export function expectPythonsTypes(document) {
  expect([...misfitsIn(document, DOCUMENT_TYPES), ...misfitsIn(document.metadata, METADATA_TYPES)]).toEqual([]);
  expect(Object.keys(document.metadata).filter((key) => /^[a-z]+_[a-z_]+$/.test(key))).toEqual([]);
  return document;
}
