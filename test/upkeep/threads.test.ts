// The upkeep of a spider in a runtime that may not block, where its work runs in threads.
import { readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { checkHealth, findBoilerplate, reextractItems, repairSpider } from "../../src/app/index.ts";
import { TaskThreads } from "../../src/app/runtime/thread.ts";
import { packEnding, unpackEnding } from "../../src/app/runtime/thread-port.ts";
import { ConfigError, PageError, ScrapaiError } from "../../src/core/errors.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { packSnapshot } from "../../src/store/snapshot.ts";
import { run, runtimeIn } from "../helpers/runtime.ts";
import { article, articleSite, links, reply, serve } from "../helpers/server.ts";
import { DESIGNS, newsSite, newsSpider } from "../helpers/sites.ts";
import { fakeClock } from "../helpers/time.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const STORIES = 8;
const NEVER = new AbortController().signal;

async function crawledNews() {
  const site = await serve(newsSite(STORIES).routes);
  const space = workspace();
  const file = space.write("test.json", newsSpider(site));
  await space.crawl(file);
  return { site, space, file };
}

const runtimeOf = (space, options) => runtimeIn(space.folder, { ...space.options, mayBlock: false, ...options });

test("threads give the same results and the same errors", async () => {
  const { site, space } = await crawledNews();
  const threaded = await runtimeOf(space);
  async function inBothWays(useCase, input = { spider: "test" }) {
    const result = await run(threaded, useCase, input);
    expect(result).toEqual(await space.run(useCase, input));
    return result;
  }
  expect(await inBothWays(checkHealth)).toMatchObject({ ok: true });
  expect((await inBothWays(findBoilerplate)).found).toHaveLength(1);
  const edited = space.write("edited.json", newsSpider(site, { FIELDS: { menu: { css: "nav" } } }));
  expect(await inBothWays(reextractItems, { spider: edited, dryRun: true })).toMatchObject({ changed: STORIES });

  Object.assign(site.routes, newsSite(STORIES, DESIGNS.second).routes);
  expect((await inBothWays(checkHealth)).spiders).toMatchObject([{ diagnosis: "redesign" }]);
  expect((await inBothWays(repairSpider)).changes).not.toEqual([]);

  for (const path of Object.keys(site.routes)) site.routes[path] = "<h1>We will be back soon</h1>";
  expect((await inBothWays(checkHealth)).spiders).toMatchObject([{ diagnosis: "outage" }]);
  for (const path of Object.keys(site.routes)) site.routes[path] = reply(403);
  const refusal = await repairSpider(threaded, { spider: "test" }).catch((error) => error);
  expect([refusal instanceof ScrapaiError, refusal.code]).toEqual([true, "block"]);
});

test("a thread reads a sitemap's links, and goes by the simulated time", async () => {
  const clock = fakeClock();
  const { routes, stories } = newsSite(STORIES);
  const site = await serve(routes);
  const entries = stories.map(({ path }) => `<url><loc>${site.url}${path}</loc></url>`);
  site.routes["/sitemap.xml"] = reply(
    200,
    { "content-type": "application/xml" },
    `<urlset>${entries.join("")}</urlset>`,
  );
  const space = workspace();
  clock.pass(24 * 365);
  await space.crawl({ ...newsSpider(site, { USE_SITEMAP: true }), start_urls: [`${site.url}/sitemap.xml`] });
  const threaded = await runtimeOf(space);
  const check = async (offline) => (await run(threaded, checkHealth, { offline })).spiders[0];
  expect(await check(false)).toMatchObject({ diagnosis: "healthy", findings: [] });
  expect((await check(true)).diagnosis).toBe("healthy");
  clock.pass(24 * 3000);
  expect((await check(true)).findings[0].message).toContain("nothing new for 3000.0 days");
});

describe.each([true, false])("when mayBlock is %s", (mayBlock) => {
  test("health and repair are cancelled while a page does not come, and save nothing", async () => {
    const { site, space, file } = await crawledNews();
    const runtime = await runtimeOf(space, { mayBlock });
    const original = readFileSync(file, "utf8");
    const { routes, stories } = newsSite(STORIES, DESIGNS.second);
    const cancel = async (useCase, input) => {
      const stop = new AbortController();
      const hanging = Object.fromEntries(stories.slice(1).map(({ path }) => [path, () => stop.abort()]));
      Object.assign(site.routes, routes, hanging);
      await expect(useCase(runtime, input, { signal: stop.signal })).rejects.toMatchObject({ code: "interrupted" });
    };
    await cancel(checkHealth, {});
    await cancel(repairSpider, { spider: file, apply: true });
    const cancelled = findBoilerplate(runtime, { spider: file, apply: true }, { signal: AbortSignal.abort() });
    await expect(cancelled).rejects.toMatchObject({ code: "interrupted" });
    expect([readFileSync(file, "utf8"), space.query("select version from spiders")]).toEqual([
      original,
      [{ version: 1 }],
    ]);

    Object.assign(site.routes, routes);
    expect((await run(runtime, repairSpider, { spider: file, apply: true })).saved).toMatchObject({ version: 2 });
  });

  test("reextract is cancelled while a plugin does not answer, and saves nothing of that portion", async () => {
    const { space } = await crawledNews();
    const stop = new AbortController();
    const waiter = await serve({ "/": () => stop.abort() });
    const plugin = `export default { onItem: async (item) => ({ ...item, desk: (await fetch("${waiter.url}")).status }) }`;
    const runtime = await runtimeOf(space, { mayBlock, plugins: [space.write("desk.mjs", plugin)] });
    const before = await space.items();
    const result = await run(runtime, reextractItems, { spider: "test" }, { signal: stop.signal });
    expect([result, await space.items()]).toEqual([expect.objectContaining({ interrupted: true, pages: 0 }), before]);
  });
});

describe("reextract applies plugins", () => {
  const PLUGIN = `import { isMainThread } from "node:worker_threads";
    export default {
      extractors: { notice: ({ $ }) => ({ title: $("h1").text(), html: $("article").html() }) },
      processors: { shout: (value) => String(value).toUpperCase() },
      onItem(item) {
        if (item.url.endsWith("faulty")) throw new Error("no desk");
        return item.url.endsWith("unwanted") ? null : { ...item, isMainThread };
      },
    };`;

  test.each([
    { where: "in a thread", mayBlock: false, isObject: false, isMainThread: false },
    { where: "directly", mayBlock: true, isObject: false, isMainThread: true },
    { where: "directly if one cannot leave the thread", mayBlock: false, isObject: true, isMainThread: true },
  ])("$where", async ({ mayBlock, isObject, isMainThread }) => {
    const paths = ["/a/wanted", "/a/unwanted", "/a/faulty"];
    const site = await serve({
      "/": links(...paths),
      ...Object.fromEntries(paths.map((path) => [path, article(path)])),
    });
    const space = workspace();
    await space.crawl(spiderFor(site));
    const plugins = [space.write("desk.mjs", PLUGIN), ...(isObject ? [{ onItem: (item) => item }] : [])];
    const runtime = await runtimeOf(space, { mayBlock, plugins });
    const FIELDS = { menu: { css: "nav", to_text: true, processors: [{ type: "shout" }] } };
    const spider = space.write("test.json", spiderFor(site, { EXTRACTOR_ORDER: ["notice"], FIELDS }));
    const untouched = await space.items("test", { url: "/a/unwanted" });

    const result = await run(runtime, reextractItems, { spider });
    expect(result).toMatchObject({ changed: 1, lost: 2 });
    expect(result.examples.find(({ url }) => url.endsWith("faulty")).detail).toMatch(/desk.*no desk/);
    expect(await space.items("test", { url: "/a/wanted" })).toMatchObject([
      { source: "notice", metadata: { menu: "SITE MENU", isMainThread } },
    ]);
    expect(await space.items("test", { url: "/a/unwanted" })).toEqual(untouched);
  });
});

test("a command divides a large spider among threads, unless a plugin's onItem must see every item", async () => {
  const PAGES = 500;
  const [site, space] = [await serve(articleSite(PAGES)), workspace()];
  const spiderWith = (FIELDS) =>
    spiderFor(site, { EXTRACTOR_ORDER: ["custom"], CUSTOM_SELECTORS: { content: "article" }, FIELDS });
  await space.crawl(spiderWith({}));
  const placer = `import { isMainThread } from "node:worker_threads";
    export default { processors: { place: () => (isMainThread ? "main" : "thread") } };`;
  const plugins = [space.write("place.mjs", placer)];
  const FIELDS = { heading: { css: "h1::text" }, place: { css: "h1::text", processors: [{ type: "place" }] } };
  const spider = space.write("test.json", spiderWith(FIELDS));
  const commandWith = (plugins) => runtimeOf(space, { mayBlock: true, plugins, env: { SCRAPAI_THREADS: "1" } });
  const divided = await commandWith(plugins);

  const stop = new AbortController();
  const first = await run(divided, reextractItems, { spider }, { signal: stop.signal, onProgress: () => stop.abort() });
  expect(first).toMatchObject({ interrupted: true, changed: 50 });
  expect(await run(divided, reextractItems, { spider })).toMatchObject({ changed: PAGES - 50, unchanged: 50 });
  const allItems = () => space.items("test", { limit: PAGES });
  const isRight = ({ title, metadata }) => metadata.heading === title && metadata.place === "thread";
  expect((await allItems()).filter(isRight)).toHaveLength(PAGES);

  const counter = "let seen = 0; export default { onItem: (item) => ({ ...item, seen: ++seen }) };";
  await run(await commandWith([...plugins, space.write("count.mjs", counter)]), reextractItems, { spider });
  expect(new Set((await allItems()).map(({ metadata }) => metadata.seen)).size).toBe(PAGES);
});

test("a thread that dies gives a clear error, and the next work gets another thread", async () => {
  const { space } = await crawledNews();
  const runtime = await runtimeOf(space, {
    plugins: [space.write("exit.mjs", "export default { onItem: () => process.exit(3) }")],
  });
  await expect(reextractItems(runtime, { spider: "test" })).rejects.toMatchObject({
    code: "thread_failed",
    message: expect.stringContaining("code: 3"),
  });
  expect(await run(runtime, checkHealth, { offline: true })).toMatchObject({
    spiders: [{ history: { items: STORIES } }],
  });
});

describe("a runtime's task threads", () => {
  const input = { spider: buildSpider({}), sample: [{ snapshotId: 1, url: "http://127.0.0.1/" }] };

  function threadsWith(options) {
    const threads = new TaskThreads(options);
    onTestFinished(() => threads.close());
    return (readSnapshot, signal = NEVER) =>
      threads.run("learnFromKeptPages", input, readSnapshot, signal).catch((error) => error.code);
  }

  test("say so when one runs out of memory", async () => {
    const body = Buffer.from("<p><b>word</b> ".repeat(500_000));
    const snapshot = packSnapshot({ url: "http://127.0.0.1/", body, charset: "utf-8", pinned: false });
    expect(await threadsWith({ heapMb: 48 })(() => snapshot)).toBe("out_of_memory");
  });

  test("run no more tasks at once than there are of them, and an abort frees one", async () => {
    const runTask = threadsWith({ count: 1 });
    const stop = new AbortController();
    const events = [];
    const hang = () => {
      events.push("first began");
      setImmediate(() => {
        events.push("first aborted");
        stop.abort();
      });
      return new Promise(() => {});
    };
    const answer = () => {
      events.push("second began");
    };
    const [, second] = await Promise.all([runTask(hang, stop.signal), runTask(answer)]);
    expect([events, second]).toEqual([["first began", "first aborted", "second began"], "no_pages"]);
  });
});

test.each([
  new ConfigError({ file: "a.yaml", key: "name", problem: "it is missing", fix: "Add it." }),
  new PageError("http_status", "HTTP 503", { transient: true, data: { status: 503 } }),
  new ScrapaiError("no_items", "it has no items."),
])("a $name keeps its class and its data between threads", async (error) => {
  const bytes = await packEnding(() => Promise.reject(error));
  const crossed = await Promise.resolve(bytes)
    .then(unpackEnding)
    .catch((thrown) => thrown);
  expect(crossed.constructor).toBe(error.constructor);
  expect({ ...crossed, message: crossed.message }).toMatchObject({ ...error, message: error.message });
});
