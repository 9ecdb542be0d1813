import { expect, test } from "vitest";
import { checkHealth, liftPause, listPauses, repairSpider, writeSpider } from "../../src/app/index.ts";
import { DAY_MS } from "../../src/core/clock.ts";
import { articleSite, reply, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const forAYear = reply(429, { "retry-after": String(365 * 86_400) });
const daysOf = (space) =>
  space.query("select paused_until from hosts").map((row) => Math.round((row.paused_until - Date.now()) / DAY_MS));

test("a year's pause lasts a day, and the crawl says how to lift it", async () => {
  const routes = articleSite(3);
  const site = await serve({ ...routes, "/a/0": forAYear });
  const { host } = new URL(site.url);
  const space = workspace();
  const spider = spiderFor(site, { CONCURRENT_REQUESTS: 1 });
  const { reasons } = await space.crawl(spider);
  expect(daysOf(space)).toEqual([1]);
  expect(reasons[0].message).toContain(`24 hours; "scrapai pauses lift ${host}"`);
  expect((await space.cli(["pauses"])).stdout).toContain(host);
  await expect(space.run(liftPause, { host: "other.example" })).rejects.toThrow(/has no pause/);
  await space.run(liftPause, { host: `${site.url}/a/0` });
  Object.assign(site.routes, routes);
  expect((await space.crawl(spider)).items).toBe(3);
});

test("a year's pause that an earlier release stored is cut to a day", async () => {
  const site = await serve({ "/": forAYear });
  const space = workspace();
  const crawl = () => expect(space.crawl(spiderFor(site))).rejects.toThrow(/left alone/);
  await crawl();
  const store = await (await space.runtime()).store();
  for (const meet of [crawl, () => space.run(listPauses)]) {
    const lengthen = `update hosts set paused_until = ${Date.now() + 365 * DAY_MS}`;
    await store.inspector.change(lengthen);
    await meet();
    expect(daysOf(space)).toEqual([1]);
  }
});

test.each([
  ["health", (space) => space.run(checkHealth, { spider: "test" }).then(JSON.stringify)],
  ["repair", (space) => space.run(repairSpider, { spider: "test", pages: 3 })],
  ["new", (space, url) => space.run(writeSpider, { url, requests: 5 })],
])("%s records a pause, and obeys one that is stored", async (_name, command) => {
  const site = await serve(articleSite(3));
  const space = workspace();
  await space.crawl(spiderFor(site));
  for (const path of Object.keys(site.routes)) site.routes[path] = forAYear;
  const run = () => command(space, site.url).catch((error) => error.message);
  await run();
  expect(daysOf(space)).toEqual([1]);
  const requests = site.requests.length;
  expect(await run()).toContain("scrapai pauses lift");
  expect(site.requests).toHaveLength(requests);
});
