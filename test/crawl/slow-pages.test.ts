import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { lazyPackage, loadingBetweenTries } from "../../src/core/lazy.ts";
import { withinTime } from "../../src/core/time-limit.ts";
import { PagePool } from "../../src/crawl/threads/page-pool.ts";
import { isHtml } from "../../src/net/reply.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { article, articleSite, html, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const noise = (bytes) => createHash("shake256", { outputLength: bytes }).update("seed").digest();

/** Each paragraph is compared with all that follow, which takes minutes. */
const SLOW = {
  page: `<title>Slow</title>${"<p>word</p>".repeat(30_000)}`,
  more: {
    rules: [{ allow: ["/a/"], callback: "page" }],
    callbacks: { page: { extract: { last: { xpath: "//p[not(following-sibling::p != .)]/text()" } } } },
  },
};

test("binary that is served as HTML is rejected as that", async () => {
  const site = await serve({ ...articleSite(2), "/a/0": html(noise(3_000_000)) });
  expect(await workspace().crawl(spiderFor(site))).toMatchObject({
    items: 1,
    reasons: [{ reason: "not_html", message: "it is binary data, although it is served as text/html" }],
  });
});

test.each([
  ["zeros", Buffer.alloc(5000), false],
  ["noise after a tag", Buffer.concat([Buffer.from("<html><body>"), noise(5000)]), false],
  ["a page with stray control codes", Buffer.from(article("a\0b\x01c")), true],
  ["a page padded with zeros", Buffer.concat([Buffer.from(article("tides")), Buffer.alloc(5000)]), true],
  ["UTF-16", Buffer.from(`\ufeff${article("прилив")}`, "utf16le"), true],
  ["ISO-2022-JP", Buffer.from(`<p>${"\x1b$B$3\x1b(B".repeat(99)}`), true],
])("whether %s is a page", (_name, body, expected) => {
  expect(isHtml({ headers: { "content-type": "text/html" }, body })).toBe(expected);
});

test("a slow page keeps no other waiting, and its reading ends with the crawl", async () => {
  const pool = new PagePool({ threads: 0 });
  onTestFinished(() => pool.close());
  const over = new AbortController();
  const spider = buildSpider(spiderFor({ url: "https://example.com" }, { EXTRACTOR_ORDER: [] }, SLOW.more));
  const reader = pool.readerFor(spider, () => 0, over.signal);
  const route = { rule: 0, callback: "page", follow: false };
  const read = (page) =>
    reader({ job: { url: "https://example.com/a/1", body: Buffer.from(page), charset: null, route }, depth: 1 });
  await read("<p>first</p>");
  const slow = read(SLOW.page);
  expect((await Promise.race([slow, read("<p>quick</p>")])).result.outcome).toBe("stored");
  over.abort();
  expect((await slow).result.reason.message).toMatch(/aborted/);
});

/** Well under the 30 s for which a page may be read, and well over what a busy machine needs. */
const PROMPT_MS = 12_000;
/** A signal that comes sooner after the first is taken for its echo. */
const BETWEEN_PRESSES_MS = 1200;

test.each([
  { presses: 1, stdout: expect.stringContaining("was interrupted") },
  { presses: 2, stdout: "" },
])("Ctrl-C, pressed $presses times, does not wait for a slow page", async ({ presses, stdout }) => {
  const site = await serve({ ...articleSite(1), "/a/0": SLOW.page });
  const space = workspace();
  const file = space.write("test.json", spiderFor(site, { EXTRACTOR_ORDER: [] }, SLOW.more));
  const { child, done } = space.start(["crawl", file]);
  await vi.waitUntil(() => site.hits("/a/0") > 0, { timeout: 60_000 });
  // By then the page has had its second in the main thread, and has one of its own.
  await sleep(3000);
  const pressedAt = performance.now();
  for (let press = 0; press < presses; press++) {
    child.kill("SIGINT");
    await sleep(BETWEEN_PRESSES_MS);
  }
  expect(await done).toMatchObject({ status: 130, stdout });
  expect(performance.now() - pressedAt).toBeLessThan(PROMPT_MS);
});

test("a package is loaded outside the time limit, which would leave it broken", () => {
  const source = "const until = Date.now() + 400;\nwhile (Date.now() < until);\nexports.isWhole = true;";
  const load = lazyPackage(workspace().write("slow.cjs", source));
  const tries = [];
  loadingBetweenTries(() => withinTime(200, () => tries.push(load())));
  expect(tries).toEqual([{ isWhole: true }]);
});
