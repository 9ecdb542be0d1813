import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { extractPage } from "../../src/app/index.ts";
import { PagePool } from "../../src/crawl/threads/page-pool.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { run, runtimeIn } from "../helpers/runtime.ts";
import { article, links } from "../helpers/server.ts";
import { ROOT, workspace } from "../helpers/workspace.ts";

const spider = buildSpider({ start_urls: ["https://example.com/"], rules: [{ callback: "parse_article" }] });

const taskOf = (page) => ({
  job: {
    url: "https://example.com/a/1",
    body: Buffer.from(page),
    charset: null,
    route: { rule: 0, callback: "parse_article", follow: true },
    isStart: false,
  },
  reply: { status: 200 },
  depth: 1,
});

function comparableValue(key, value) {
  if (key === "extracted_at") return undefined;
  const isBytes = value?.type === "Buffer" || ArrayBuffer.isView(value);
  return isBytes ? Buffer.from(value.data ?? value).toString("hex") : value;
}

const comparable = (page) => JSON.parse(JSON.stringify(page, comparableValue));

test("a thread gives what the main one does, and a page that kills it fails alone", async () => {
  const pool = new PagePool({ threads: 1, heapMb: 64 });
  onTestFinished(() => pool.close());
  const read = pool.readerFor(spider, () => 0);
  const page = article("tides", { after: links("/a/2", "https://elsewhere.example/") });
  const local = await read(taskOf(page));
  expect(local.result).toMatchObject({ outcome: "stored", links: { length: 3 } });
  await pool.start();
  const pending = [page, "<p>word <b>word</b>".repeat(400_000), page].map((one) => read(taskOf(one)));
  const [before, killer, after] = await Promise.all(pending);
  expect(killer.result).toMatchObject({ outcome: "failed", reason: { code: "too_large" } });
  // A Buffer arrives from a thread as a plain array of bytes.
  expect([local, before].map(({ result }) => Buffer.isBuffer(result.snapshot.body))).toEqual([true, false]);
  for (const result of [before, after, await read(taskOf(page))]) expect(comparable(result)).toEqual(comparable(local));
});

/** A spider whose items say which thread read them. On a page about "spin", it leaves a file and never ends. */
async function watchedSpider() {
  const space = workspace();
  const spinning = join(space.folder, "spinning");
  const source = `import { writeFileSync } from "node:fs";
    import { threadId } from "node:worker_threads";
    function thread(title) {
      if (!title.includes("spin")) return threadId;
      writeFileSync(${JSON.stringify(spinning)}, "");
      for (;;);
    }
    export default { processors: { thread } };`;
  const { plugins } = await runtimeIn(space.folder, { plugins: [space.write("watch.mjs", source)] });
  const settings = { FIELDS: { thread: { css: "h1::text", processors: ["thread"] } } };
  const pool = new PagePool({ mayBlock: false, threads: 1 });
  onTestFinished(() => pool.close());
  return {
    pool,
    spider: buildSpider({ start_urls: ["https://example.com/"], settings }, { plugins }),
    untilSpinning: () => vi.waitUntil(() => existsSync(spinning), { timeout: 60_000 }),
  };
}

const jobOf = (topic) => ({ page: { html: article(topic), url: null } });

test("a pool that may not block reads every page in a thread, and keeps that thread for the next call", async () => {
  const { pool, spider } = await watchedSpider();
  const read = pool.readerFor(spider, () => 0);
  const threadOfRead = async () => (await read(taskOf(article("tides")))).result.item.metadata.thread;
  const threadOfExtract = async () => (await pool.extract(jobOf("tides"), spider)).article.metadata.thread;
  const first = await threadOfExtract();
  expect(first).toBeGreaterThan(0);
  expect([await threadOfExtract(), await threadOfRead()]).toEqual([first, first]);
  await pool.start();
  expect(await threadOfRead()).toBeGreaterThan(0);
});

test("an abort stops a page that is being read, and the pool goes on", async () => {
  const { pool, spider, untilSpinning } = await watchedSpider();
  const stop = new AbortController();
  const extracting = pool.extract(jobOf("spin"), spider, stop.signal);
  const reading = pool.readerFor(spider, () => 0, stop.signal)(taskOf(article("spin")));
  const waitingForItsTurn = pool.extract(jobOf("spin"), spider, stop.signal);
  await untilSpinning();
  stop.abort(new Error("enough"));
  expect(await Promise.allSettled([extracting, reading, waitingForItsTurn])).toMatchObject([
    { reason: { message: "enough" } },
    { value: { result: { outcome: "failed", reason: { message: "enough" } } } },
    { reason: { message: "enough" } },
  ]);
  expect((await pool.extract(jobOf("tides"), spider)).article.title).toBe("Report on tides");
});

test("a copy of a spider with other settings is read with those, and not with its recipe's", async () => {
  const pool = new PagePool({ mayBlock: false });
  onTestFinished(() => pool.close());
  const copy = { ...spider, settings: { ...spider.settings, EXTRACTOR_ORDER: ["text"] } };
  expect((await pool.extract(jobOf("tides"), copy)).article.source).toBe("text");
});

test("a relative LEARNED_MODEL counts from the root, in a thread too, and leaves the fingerprint as it is", async () => {
  const { folder, write } = workspace();
  write("own.json", gunzipSync(readFileSync(join(ROOT, "test/fixtures/models/format-1.json.gz"))));
  const runtime = await runtimeIn(folder, { mayBlock: false });
  const extractWith = (LEARNED_MODEL) =>
    run(runtime, extractPage, { html: article("tides"), order: ["learned"], settings: { LEARNED_MODEL } });
  expect((await extractWith("own.json")).article.source).toBe("learned");
  await expect(extractWith("gone.json")).rejects.toThrow(/^settings\.LEARNED_MODEL: gone\.json: /);
  const definition = { settings: { LEARNED_MODEL: "own.json" } };
  expect(buildSpider(definition, { root: folder }).fingerprint).toBe(buildSpider(definition).fingerprint);
});
