import { expect, test } from "vitest";
import { crawlAll, importSpider } from "../../src/app/index.ts";
import { articleSite, html, links, reply, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

test("a crawl that is refused leaves the stored spider as it is", async () => {
  const site = await serve(articleSite(1));
  const space = workspace();
  await space.crawl(spiderFor(site));
  const store = await (await space.runtime()).store();
  const before = await store.findSpider("default", "test");
  const unlock = await store.lockSpider(before);
  const edited = spiderFor(site, { DEPTH_LIMIT: 1 });
  await expect(space.crawl(edited).finally(unlock)).rejects.toMatchObject({ code: "already_running" });
  expect(await store.findSpider("default", "test")).toEqual(before);
});

test("spiders whose USER_AGENT names one URL, and a browser, are not kept apart", async () => {
  const space = workspace();
  const names = ["a", "b", "c", "d", "e"];
  const held = [];
  // No site answers until all of them have been asked.
  const start = (request, response) => {
    held.push(() => html(links())(request, response));
    if (held.length === names.length) for (const answer of held) answer();
  };
  const settings = {
    USER_AGENT: "bot (no playwright; +https://example.com/bot)",
    DOWNLOAD_TIMEOUT: 20,
    RETRY_TIMES: 0,
  };
  for (const name of names) {
    const spider = spiderFor(await serve({ "/": start }), settings, { name });
    await space.run(importSpider, { spider: { definition: spider } });
  }
  const outcomes = await space.run(crawlAll, { jobs: 8 });
  expect(outcomes.map(({ summary }) => summary.state)).toEqual(names.map(() => "finished"));
});

test("crawl-all --refresh fetches the stored items again", async () => {
  const site = await serve(articleSite(1));
  const space = workspace();
  await space.crawl(spiderFor(site));
  expect((await space.command(["crawl-all", "--refresh"])).status).toBe(0);
  expect(site.hits("/a/0")).toBe(2);
});

test("a dead link is not logged as an error, unlike a dead start page or a refusal", async () => {
  const site = await serve({
    "/": links("/a/missing", "/a/gone", "/a/closed"),
    "/a/gone": reply(410),
    "/a/closed": reply(403),
  });
  const errors = [];
  const log = (level, message) => level === "error" && errors.push(/\d(\/\S+):/.exec(message)[1]);
  await workspace().crawl(spiderFor(site, {}, { start_urls: [site.url, `${site.url}/old`] }), { log });
  expect(errors.sort()).toEqual(["/a/closed", "/old"]);
});
