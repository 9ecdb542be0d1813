import { expect, test } from "vitest";
import { crawlAll, importSpider } from "../../src/app/index.ts";
import { article, articleSite, html, reply, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

/** Its articles are answered only once `open` has resolved, so a crawl that waits for them first never ends. */
function stalledSite(count, open) {
  const stall = (request, response) => open.then(() => html(article(request.url))(request, response));
  return serve({ "/": articleSite(count)["/"], "/robots.txt": reply(404), "*": stall });
}

/** Resolves `served` when its last article has been asked for. */
async function quickSite(count) {
  const routes = articleSite(count);
  const served = new Promise((resolve) => {
    routes[`/a/${count - 1}`] = (request, response) => resolve(html(article("the last"))(request, response));
  });
  return { site: await serve(routes), served };
}

test("hosts that do not answer leave slots to one that does", async () => {
  const { site, served } = await quickSite(20);
  const home = site.routes["/"];
  // By then the stalled hosts have taken all that they may.
  site.routes["/"] = (request, response) => setTimeout(() => html(home)(request, response), 300);
  const stalled = [await stalledSite(10, served), await stalledSite(10, served)];
  const start_urls = [...stalled, site].map(({ url }) => `${url}/`);
  const summary = await workspace().crawl(spiderFor(site, { CONCURRENT_REQUESTS: 8, RETRY_TIMES: 0 }, { start_urls }));
  expect(summary).toMatchObject({ items: 40, failed: 0 });
});

test("spiders whose sites do not answer hold up no other in crawl-all", async () => {
  const { site, served } = await quickSite(2);
  const space = workspace();
  const sites = [...(await Promise.all(Array.from({ length: 6 }, () => stalledSite(1, served)))), site];
  for (const [index, one] of sites.entries())
    await space.run(importSpider, { spider: { definition: { ...spiderFor(one), name: `site${index}` } } });
  const outcomes = await space.run(crawlAll, { jobs: 32 });
  expect(outcomes.map(({ summary }) => summary.items)).toEqual([1, 1, 1, 1, 1, 1, 2]);
});
