import { expect, test } from "vitest";
import { article, articleSite, links, serve } from "../helpers/server.ts";
import { pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

test("a limit stores exactly that many, and the next crawl stores that many more", async () => {
  const site = await serve(articleSite(40));
  const space = workspace();
  expect(await space.crawl(spiderFor(site), { limit: 5 })).toMatchObject({
    items: 5,
    state: "stopped",
    stop_reason: "item_limit",
    queued: 35,
  });
  expect(await space.items()).toHaveLength(5);
  expect(site.pages()).toHaveLength(6);
  await space.crawl(spiderFor(site, { CLOSESPIDER_ITEMCOUNT: 30 }), { limit: 5 });
  expect(await space.items()).toHaveLength(10);
});

test("a limit stays exact when rejected pages let more requests run at once", async () => {
  const site = await serve(articleSite(60));
  for (let index = 0; index < 20; index++) site.routes[`/a/${index}`] = "<p>Thin</p>";
  const space = workspace();
  await space.crawl(spiderFor(site, { CLOSESPIDER_ITEMCOUNT: 3 }));
  expect(await space.items()).toHaveLength(3);
  await space.crawl(spiderFor(site));
  expect(await space.items()).toHaveLength(40);
});

test("CLOSESPIDER_PAGECOUNT is exact", async () => {
  const site = await serve(articleSite(40));
  expect(await workspace().crawl(spiderFor(site, { CLOSESPIDER_PAGECOUNT: 4 }))).toMatchObject({
    pages: 4,
    stop_reason: "page_limit",
  });
  expect(site.pages()).toHaveLength(4);
});

test("a timeout ends a crawl that is waiting on a page, and the next one resumes", async () => {
  const site = await serve({ ...articleSite(2), "/a/1": () => {} });
  const space = workspace();
  const first = await space.crawl(spiderFor(site), { timeout: 3 });
  expect(first).toMatchObject({ state: "interrupted", stop_reason: "timeout", items: 1 });
  site.routes["/a/1"] = article("lateness");
  expect(await space.crawl(spiderFor(site))).toMatchObject({
    run: first.run,
    resumed: true,
    items: 1,
    state: "finished",
  });
});

test("DEPTH_LIMIT counts from the start page", async () => {
  const chain = (number) => article(`step ${number}`, { after: links(`/a/${number + 1}`) });
  const site = await serve({ "/": links("/a/1"), "/a/1": chain(1), "/a/2": chain(2), "/a/3": chain(3) });
  const space = workspace();
  await space.crawl(spiderFor(site, { DEPTH_LIMIT: 2 }));
  expect(pathsOf(await space.items())).toEqual(["/a/1", "/a/2"]);
  expect(space.record(`${site.url}/a/3`).reason).toBe("depth");
});

test("a second crawl fetches only what is new; without deltafetch it updates items in place", async () => {
  const site = await serve(articleSite(2));
  const space = workspace();
  await space.crawl(spiderFor(site));
  Object.assign(site.routes, articleSite(3), { "/a/0": article("a correction") });
  expect((await space.crawl(spiderFor(site))).changes).toEqual({ new: 1, changed: 0, unchanged: 0, removed: 0 });
  expect([site.hits("/"), site.hits("/a/0")]).toEqual([2, 1]);
  const [before] = await space.items("test", { url: "/a/0" });
  expect((await space.crawl(spiderFor(site, { DELTAFETCH_ENABLED: false }))).changes).toEqual({
    new: 0,
    changed: 1,
    unchanged: 2,
    removed: 0,
  });
  expect(await space.items("test", { url: "/a/0" })).toMatchObject([
    { id: before.id, title: "Report on a correction" },
  ]);
  const [last] = space.query("select * from changes order by seq desc");
  expect([last.change, JSON.parse(last.previous).title]).toEqual(["changed", "Report on item 0"]);
  expect((await space.crawl(spiderFor(site), { resetDeltafetch: true })).changes.unchanged).toBe(3);
});

test("a page that is rejected later leaves its item and that item's HTML as they were", async () => {
  const site = await serve(articleSite(1));
  const space = workspace();
  const spider = spiderFor(site, { DELTAFETCH_ENABLED: false });
  await space.crawl(spider);
  site.routes["/a/0"] = "<p>Down for repairs</p>";
  await space.crawl(spider);
  expect(await space.items("test", { includeHtml: true })).toMatchObject([
    { title: "Report on item 0", html: article("item 0") },
  ]);
});

test("rules apply by priority, deny, region and follow", async () => {
  const site = await serve({
    "/": `<main>${links("/a/1", "/a/private", "/a/leaf", "/a/pic.jpg")}</main><aside>${links("/a/aside")}</aside>`,
    "/a/1": article("one"),
    "/a/leaf": article("leaves", { after: `<main>${links("/a/beyond")}</main>` }),
  });
  const rules = [
    { allow: ["/a/"], deny: ["private"], restrict_css: ["main"], callback: "parse_article" },
    { allow: ["leaf$"], callback: "parse_article", follow: false, priority: 5 },
  ];
  const space = workspace();
  await space.crawl(spiderFor(site, {}, { rules }));
  expect(
    site
      .pages()
      .map(({ path }) => path)
      .sort(),
  ).toEqual(["/", "/a/1", "/a/leaf"]);
  expect(["private", "pic.jpg", "aside"].map((name) => space.record(`${site.url}/a/${name}`).reason)).toEqual([
    "denied",
    "file_type",
    "no_rule",
  ]);
});

test("what a limited crawl left waiting is put to the rules of the edited spider", async () => {
  const site = await serve(articleSite(4));
  const space = workspace();
  await space.crawl(spiderFor(site), { limit: 1 });
  await space.crawl(spiderFor(site, {}, { rules: [{ allow: ["/a/"], deny: ["/a/3"], callback: "parse_article" }] }));
  expect(pathsOf(await space.items())).toEqual(["/a/0", "/a/1", "/a/2"]);
  expect(site.hits("/a/3")).toBe(0);
});

test("without rules only the start page is extracted, and a hint says how to go further", async () => {
  const site = await serve({ "/": article("the start", { after: links("/a/1") }) });
  const summary = await workspace().crawl(spiderFor(site, {}, { rules: [] }));
  expect(summary).toMatchObject({ items: 1, pages: 1, hints: [expect.stringContaining('"rules"')] });
});

test("a spider with nothing but settings crawls the site given to it, and stores no listing", async () => {
  const site = await serve(articleSite(12));
  const space = workspace();
  const spider = { name: "test", settings: { AUTOTHROTTLE_ENABLED: false } };
  await expect(space.crawl(spider)).rejects.toThrow(/--url/);
  expect(await space.crawl(spider, { url: site.url })).toMatchObject({
    items: 12,
    reasons: [{ outcome: "followed", reason: "listing" }],
  });
});

test("callbacks alone give items, and a page where nothing matches gives none", async () => {
  const site = await serve({
    "/": links("/a/1", "/a/2"),
    "/a/1": '<h1>Hat</h1><table><tr><td class="price">£4</td></tr></table><ul><li>red</li><li>blue</li></ul>',
    "/a/2": "<p>Sold out</p>",
  });
  const extract = {
    title: { css: "h1::text" },
    price: { css: "table > tbody > tr > .price::text" },
    colours: { xpath: "//li/text()", get_all: true },
  };
  const space = workspace();
  const more = { rules: [{ allow: ["/a/"], callback: "product" }], callbacks: { product: { extract } } };
  expect((await space.crawl(spiderFor(site, { EXTRACTOR_ORDER: [] }, more))).reasons).toMatchObject([
    { outcome: "rejected", reason: "no_match" },
  ]);
  expect(await space.items()).toMatchObject([
    { title: "Hat", source: "custom", metadata: { price: "£4", colours: ["red", "blue"], _callback: "product" } },
  ]);
});

test("a crawl leaves no signal listener in the program that ran it", async () => {
  const site = await serve(articleSite(2));
  const before = process.listenerCount("SIGINT");
  const counts = [];
  await workspace().crawl(spiderFor(site), { onProgress: () => counts.push(process.listenerCount("SIGINT")) });
  expect(counts).toEqual([before, before, before]);
});
