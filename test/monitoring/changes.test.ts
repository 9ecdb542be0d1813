import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { reextractItems } from "../../src/app/index.ts";
import { readChanges } from "../../src/index.ts";
import { article, articleSite, links, prose, redirect, reply, serve } from "../helpers/server.ts";
import { jsonLines } from "../helpers/spider-run.ts";
import { fakeClock, fetchedBy, tagged } from "../helpers/time.ts";
import { collect, pathsOf, ROOT, spiderFor, workspace } from "../helpers/workspace.ts";

const BOT_CHECK = readFileSync(join(ROOT, "test/fixtures/cases/bot-check-as-article.html"), "utf8");
const corrected = (topic) => article(topic).replace("on Tuesday", "on Wednesday");
const feedOf = async (space, options) =>
  (await collect(readChanges({ ...space.options, ...options }))).map(
    ({ change, item }) => `${change} ${new URL(item.url).pathname}`,
  );

test("changes gives each item once, at its latest change, for a spider or the project", async () => {
  const site = await serve(articleSite(3));
  const space = workspace();
  const spider = spiderFor(site, { CONCURRENT_REQUESTS: 1 });
  await space.crawl(spider);
  await space.crawl({ ...spider, name: "other" }, { limit: 1 });
  await space.crawl(spider, { project: "elsewhere" });
  Object.assign(site.routes, { "/a/0": corrected("item 0"), "/a/1": reply(410) });
  expect((await space.crawl(spider, { refresh: true })).changes).toEqual({
    new: 0,
    changed: 1,
    unchanged: 1,
    removed: 1,
  });
  expect(await feedOf(space, { spider: "test" })).toEqual(["new /a/2", "new /a/0", "removed /a/1"]);
  expect(jsonLines((await space.cli(["changes", "--after", "3"])).stdout)).toMatchObject([
    { seq: 4, change: "new", spider: "other" },
    { seq: 8, change: "changed", spider: "test", id: 1, content: expect.stringContaining("Wednesday") },
    { seq: 9, change: "removed", id: 2, content: prose("item 1").join("\n\n"), removed_at: expect.any(String) },
  ]);
  expect((await space.command(["show", "test", "--id", "1", "--history"])).stdout).toMatch(
    /: new \(seq 1\)\n\n.*: changed \(seq 8\)\n@ content\n- The committee met on Tuesday.*\n\+ The committee met on Wednesday.*\n$/,
  );
  expect(pathsOf(await space.items("test", { skipRemoved: true }))).toEqual(["/a/0", "/a/2"]);

  await space.run(reextractItems, {
    spider: space.write("test.json", spiderFor(site, { FIELDS: { menu: { css: "nav" } } })),
  });
  expect(await feedOf(space, { after: 9 })).toEqual(["changed /a/0", "changed /a/2"]);
  site.routes["/a/1"] = article("item 1");
  await space.crawl("test", { refresh: true });
  expect(await feedOf(space, { after: 11 })).toEqual(["new /a/1"]);
});

test("--follow misses nothing while two crawls write", async () => {
  const site = await serve(articleSite(60));
  const space = workspace();
  const { output } = space.start(["changes", "--follow"]);
  await Promise.all(["one", "two"].map((name) => space.crawl(spiderFor(site, {}, { name }))));
  await vi.waitUntil(() => output.stdout.split("\n").length > 120, { timeout: 30_000 });
  expect(jsonLines(output.stdout).map(({ seq }) => seq)).toEqual(Array.from({ length: 120 }, (_, index) => index + 1));
});

test("REVISIT_AFTER refetches at each age, and a counter or an advertisement makes no version", async () => {
  const noisy = (_request, response, hits) =>
    response.end(
      article("noise", { after: `${hits} views` }).replace("</p>", `</p><img src="/ad/${hits}.jpg" width="600">`),
    );
  const site = await serve({
    "/": links("/a/noisy", "/a/tagged"),
    "/a/noisy": noisy,
    "/a/tagged": tagged(article("tags")),
  });
  const space = workspace();
  const clock = fakeClock();
  const revisitsAfter = async (hours) => {
    clock.pass(hours);
    return (
      (await fetchedBy(site, () => space.crawl(spiderFor(site, { REVISIT_AFTER: ["1h", "1d", "7d"] })))).length - 1
    );
  };
  expect([await revisitsAfter(0), await revisitsAfter(0.5), await revisitsAfter(1), await revisitsAfter(1)]).toEqual([
    2, 0, 2, 0,
  ]);
  expect(space.record(`${site.url}/a/tagged`)).toMatchObject({ status: 304, outcome: "stored" });
  site.routes["/a/tagged"] = tagged(corrected("tags"));
  expect([
    await revisitsAfter(24),
    await revisitsAfter(24),
    await revisitsAfter(24 * 9),
    await revisitsAfter(24 * 9),
  ]).toEqual([2, 0, 2, 0]);
  expect(await feedOf(space, { after: 2 })).toEqual(["changed /a/tagged"]);
});

test("a 404 removes an item the second time; an outage or a wall never does, even one that answers 404", async () => {
  const site = await serve(articleSite(4));
  const space = workspace();
  const clock = fakeClock();
  const spider = spiderFor(site, { RETRY_ENABLED: false });
  await space.crawl(spider);
  const before = await space.items();
  for (const path of Object.keys(site.routes)) site.routes[path] = reply(404);
  for (const _day of [1, 2, 3]) await space.crawl(spider, { refresh: true }).catch(() => {});
  Object.assign(site.routes, articleSite(4), {
    "/a/0": reply(404),
    "/a/1": reply(503),
    "/a/2": BOT_CHECK,
    "/a/3": reply(403),
  });
  await space.crawl(spider, { refresh: true });
  expect(await space.items()).toEqual(before);
  clock.pass(24 * 30);
  await space.crawl(spider);
  expect(await feedOf(space, { after: 4 })).toEqual(["removed /a/0"]);
  expect((await space.items()).map(({ content }) => content)).toEqual(before.map(({ content }) => content));
});

test.each([[["/a/amp", "/a/print", "/a/story"]], [["/a/story", "/a/amp", "/a/print"]]])(
  "copies fetched as %j are one item, under the canonical URL",
  async (order) => {
    const copy = (more) =>
      article("bridges", { head: '<link rel="canonical" href="/a/story">' }).replace("</article>", `${more}</article>`);
    const site = await serve({
      "/": links(...order, "/a/page2"),
      "/a/story": copy(""),
      "/a/amp": copy(""),
      "/a/print": copy("<p>Printed from the Gazette.</p>"),
      "/a/page2": copy("").replace(
        /<p>.*<\/p>/,
        `<p>${"Here the story goes on with quite other words, about the boats and the weather. ".repeat(3)}</p>`,
      ),
    });
    const space = workspace();
    const spider = spiderFor(site, { CONCURRENT_REQUESTS: 1, DELTAFETCH_ENABLED: false });
    await space.crawl(spider);
    site.routes["/a/amp"] = copy("").replace(/<p>.*?<\/p>/, "");
    await space.crawl(spider);
    expect(await feedOf(space)).toEqual(["new /a/story", "new /a/page2"]);
    expect(space.record(`${site.url}/a/amp`)).toMatchObject({ reason: "copy", item_id: 1 });
    expect(await space.run(reextractItems, { spider: "test" })).toMatchObject({ gained: 0, pages: 2 });
  },
);

test.each(["/", "/home"])("a site whose every page names %s as canonical loses nothing", async (canonical) => {
  const page = (number) =>
    article("the bridge", { head: `<link rel="canonical" href="${canonical}">` }).replaceAll(
      "Report on the bridge",
      `Notice ${number}`,
    );
  const site = await serve({
    "/": links("/a/1", "/a/2", "/a/12"),
    "/a/1": page(1),
    "/a/2": page(2),
    "/a/12": page(12),
  });
  const space = workspace();
  expect((await space.crawl(spiderFor(site))).items).toBe(3);
});

test("an article that moves keeps its item", async () => {
  const site = await serve(articleSite(1));
  const space = workspace();
  await space.crawl(spiderFor(site));
  Object.assign(site.routes, { "/a/0": redirect("/moved", 301), "/moved": article("item 0") });
  await space.crawl("test", { refresh: true });
  expect(await space.items()).toMatchObject([{ id: 1, url: `${site.url}/moved` }]);
  expect(await feedOf(space, { after: 1 })).toEqual(["changed /moved"]);
});
