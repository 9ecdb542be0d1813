import { expect, onTestFinished, test } from "vitest";
import { PagePool } from "../../src/crawl/page-pool.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { article, links } from "../helpers/server.ts";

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
