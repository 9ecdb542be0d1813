import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { checkHealth, explainUrl, reextractItems } from "../../src/app/index.ts";
import { runItemHooks } from "../../src/crawl/pages/item-hooks.ts";
import { loadPlugins } from "../../src/spider/load-plugins.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { article, articleSite, links, serve } from "../helpers/server.ts";
import { pathsOf, ROOT, spiderFor, workspace } from "../helpers/workspace.ts";
import { SHORT_LIMIT, withPlugin } from "./helpers.ts";

const ARTICLE = {
  url: "https://example.com/a/1",
  title: "Pier closed",
  content: "Write to ines@example.com.",
  author: null,
  published_date: null,
  source: "learned",
  extracted_at: "2026-03-02T07:30:00.000Z",
  metadata: {
    markdown: "Write to **ines@example.com**.",
    fingerprint: "old",
    tags: ["piers"],
    provenance: { title: "page", author: null, published_date: null },
  },
};

async function through(hooks, item = ARTICLE) {
  const sources = hooks.map((onItem, index) => ({ name: `hook${index}`, onItem }));
  return runItemHooks(item, buildSpider({ name: "ports" }, { plugins: await loadPlugins(sources, ROOT, 60_000) }));
}

test("each hook gets the flat row that the one before it gave", async () => {
  const last = vi.fn();
  const { item } = await through([
    async ({ tags, ...row }) => ({ ...row, title: "Pier shut", published_date: "2 March 2026", desk: tags[0] }),
    (row) => {
      row.seen = new Date(0);
    },
    last,
  ]);
  const { metadata, ...columns } = ARTICLE;
  const changed = { title: "Pier shut", published_date: "2026-03-02" };
  const fields = {
    markdown: metadata.markdown,
    fingerprint: "old",
    provenance: { title: "plugin", author: null, published_date: "plugin" },
    desk: "piers",
    seen: "1970-01-01T00:00:00.000Z",
  };
  expect(item).toEqual({ ...columns, ...changed, metadata: fields });
  expect(last.mock.calls).toEqual([
    [
      { ...columns, ...changed, ...fields },
      { spider: "ports", signal: expect.any(AbortSignal) },
    ],
  ]);
  expect(ARTICLE.metadata.tags).toEqual(["piers"]);
});

test("text that a hook takes out of the content leaves the Markdown too, unless it gives its own", async () => {
  const hide = (text) => text.replace("ines@example.com", "the office");
  const { item } = await through([(row) => ({ ...row, content: hide(row.content) })]);
  expect(item.metadata).toMatchObject({
    markdown: "Write to the office.",
    fingerprint: expect.not.stringMatching("old"),
  });
  const both = await through([(row) => ({ ...row, content: hide(row.content), markdown: hide(row.markdown) })]);
  expect(both.item.metadata.markdown).toBe("Write to **the office**.");
});

test("a callback's field that is named like a column survives a hook", async () => {
  const product = { ...ARTICLE, source: "custom", metadata: { _callback: "product", source: "Norway" } };
  const look = vi.fn((row) => row);
  expect(await through([look], product)).toEqual({ item: product });
  expect(look.mock.calls[0][0]).toMatchObject({ callback: "product", source: "custom", field_source: "Norway" });
});

test.each([
  [() => false, "gave a boolean, not an item or null"],
  [(row) => [row], "gave a list, not an item or null"],
  [() => ({}), "gave an item without any field. Give null to drop it"],
  [(row) => ({ ...row, url: "https://example.com/" }), 'may not change "url"'],
  [(row) => ({ ...row, source: "mine" }), 'may not change "source"'],
  [(row) => ({ ...row, _callback: "mine" }), 'may not set "_callback", which scrapai keeps for itself'],
  [(row) => ({ ...row, title: 7 }), 'gave a number as "title", not text or null'],
  [(row) => ({ ...row, published_date: "?" }), 'gave "?" as "published_date", which is not a date'],
  [(row) => ({ ...row, desk: Promise.resolve() }), 'gave an object of class Promise as "desk", which cannot be stored'],
  [() => Promise.reject({ status: 500 }), "threw { status: 500 }"],
])("what a hook may not do fails the page: %#", async (hook, what) => {
  const reason = { code: "plugin_error", message: `plugin "hook0": onItem ${what}` };
  expect(await through([hook])).toEqual({ item: undefined, outcome: "failed", reason });
});

test("a crawl stores what the hook gives, follows a dropped page's links, and `why` tells of the drop", async () => {
  const site = await serve({
    "/": links("/a/kept", "/a/dropped"),
    "/a/kept": article("piers", { after: links("/files/map.pdf") }),
    "/a/dropped": article("weather", { after: links("/a/behind") }),
    "/a/behind": article("ferries"),
  });
  const space = await withPlugin({
    async onItem(item, { spider }) {
      await sleep(1);
      return item.title.includes("weather") ? null : { ...item, desk: spider };
    },
  });
  expect(await space.crawl(spiderFor(site, { PDF_MODE: "links_only" }))).toMatchObject({ items: 3 });
  const items = await space.items();
  expect(pathsOf(items)).toEqual(["/a/behind", "/a/kept", "/files/map.pdf"]);
  expect(items.map(({ metadata }) => metadata.desk)).toEqual(["test", "test", "test"]);
  const url = `${site.url}/a/dropped`;
  expect(space.record(url)).toMatchObject({ outcome: "rejected", reason: "dropped" });
  const told = await space.run(explainUrl, { spider: "test", url });
  expect(told.story).toContain('It was rejected: plugin "ports": onItem dropped the item.');
});

test("a hook that spins or never answers fails that page alone, and the next crawl tries it again", async () => {
  const site = await serve(articleSite(4));
  let isMended = false;
  const signals = [];
  const onItem = (item, { signal }) => {
    if (!isMended && item.url.endsWith("/a/1")) for (;;);
    if (!isMended && item.url.endsWith("/a/2")) return new Promise(() => signals.push(signal));
    return sleep(50, item);
  };
  const space = await withPlugin({ onItem }, { env: SHORT_LIMIT });
  await space.crawl(spiderFor(site));
  expect(pathsOf(await space.items())).toEqual(["/a/0", "/a/3"]);
  expect(["/a/1", "/a/2"].map((path) => space.record(site.url + path).message)).toEqual([
    'plugin "ports": onItem was still running after 3 s',
    'plugin "ports": onItem gave no answer within 3 s (SCRAPAI_PLUGIN_TIMEOUT)',
  ]);
  expect(signals.map(({ aborted }) => aborted)).toEqual([true]);
  isMended = true;
  expect(await space.crawl(spiderFor(site))).toMatchObject({ items: 2 });
});

test("a crawl that is stopped does not wait for a hook, and resumes with its page", async () => {
  const site = await serve(articleSite(1));
  const stop = new AbortController();
  const onItem = (item) => (stop.signal.aborted ? item : new Promise(() => stop.abort()));
  const space = await withPlugin({ onItem }, { env: { SCRAPAI_PLUGIN_TIMEOUT: "3600" } });
  expect(await space.crawl(spiderFor(site), {}, { signal: stop.signal })).toMatchObject({ items: 0 });
  expect(await space.crawl(spiderFor(site))).toMatchObject({ resumed: true, items: 1 });
});

test.each([true, false])("`reextract` and `health` use the plugin as a crawl does (mayBlock %s)", async (mayBlock) => {
  const site = await serve(articleSite(3));
  const space = workspace();
  const dropsFirst = await withPlugin({ onItem: (item) => (item.url.endsWith("/a/0") ? null : item) }, { space });
  await dropsFirst.crawl(spiderFor(site));
  const source = `export default {
    extractors: { paragraphs: ({ $ }) => ({ html: $("article").html() }) },
    onItem: async (item) => (item.url.endsWith("/a/2") ? null : { ...item, desk: "ports" }),
  }`;
  const mended = await withPlugin(source, { space, mayBlock });
  const spider = space.write("test.json", spiderFor(site, { EXTRACTOR_ORDER: ["paragraphs"] }));
  expect(await mended.run(reextractItems, { spider })).toMatchObject({ gained: 1, changed: 1, lost: 1 });
  const stored = (await space.items()).map(({ url, source, metadata }) => [url.slice(-1), source, metadata.desk]);
  expect(stored.sort()).toEqual([
    ["0", "paragraphs", "ports"],
    ["1", "paragraphs", "ports"],
    ["2", "learned", undefined],
  ]);
  expect(await mended.run(reextractItems, { spider })).toMatchObject({ gained: 0, changed: 0, unchanged: 2 });
  expect(JSON.stringify(await mended.run(checkHealth, { spider: "test" }))).toContain('"paragraphs"');
});

test.each([true, false])("`reextract` and `why` tell of a plugin that fails (mayBlock %s)", async (mayBlock) => {
  const site = await serve(articleSite(1));
  const space = await withPlugin('export default {\n  onItem() { throw new Error("no desk"); },\n}', { mayBlock });
  await space.crawl(spiderFor(site));
  const log = vi.fn();
  expect(await space.run(reextractItems, { spider: "test" }, { log })).toMatchObject({ plugin_errors: 1 });
  const fault = 'plugin "ports": onItem threw Error: no desk (ports.mjs:2)';
  expect(log.mock.calls).toEqual([["error", `failed ${site.url}/a/0: ${fault}`]]);
  expect(await space.run(explainUrl, { spider: "test", url: `${site.url}/a/0` })).toMatchObject({
    story: expect.arrayContaining([`It failed: ${fault}.`]),
    advice: expect.stringContaining("Mend the plugin"),
  });
});
