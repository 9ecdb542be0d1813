import { join } from "node:path";
import { expect, test } from "vitest";
import { DAY_MS } from "../../src/core/clock.ts";
import { silent } from "../../src/core/log.ts";
import { writeSpider } from "../helpers/app/authoring.ts";
import { liftPause, listPauses } from "../helpers/app/crawls.ts";
import { inWorkspace } from "../helpers/app/runtime.ts";
import { HEALTH_DEFAULTS, health, repair } from "../helpers/app/upkeep.ts";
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
  await expect(liftPause("other.example", space.options)).rejects.toThrow(/has no pause/);
  await liftPause(`${site.url}/a/0`, space.options);
  Object.assign(site.routes, routes);
  expect((await space.crawl(spider)).items).toBe(3);
});

test("a year's pause that an earlier release stored is cut to a day", async () => {
  const site = await serve({ "/": forAYear });
  const space = workspace();
  const crawl = () => expect(space.crawl(spiderFor(site))).rejects.toThrow(/left alone/);
  await crawl();
  for (const meet of [crawl, () => listPauses(space.options)]) {
    const lengthen = `update hosts set paused_until = ${Date.now() + 365 * DAY_MS}`;
    await inWorkspace(space.options, ({ store }) => store.inspector.change(lengthen));
    await meet();
    expect(daysOf(space)).toEqual([1]);
  }
});

test.each([
  ["health", ({ options }) => health("test", { ...options, ...HEALTH_DEFAULTS }, silent).then(JSON.stringify)],
  ["repair", ({ options }) => repair("test", { ...options, pages: 3 }, silent)],
  [
    "new",
    ({ options, folder }, url) => writeSpider(url, { ...options, requests: 5, output: join(folder, "a.yaml") }, silent),
  ],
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
