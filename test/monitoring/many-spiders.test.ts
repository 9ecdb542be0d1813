import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { addSites, checkHealth, crawlAll, setSpiderActive } from "../../src/app/index.ts";
import { article, articleSite, html, links, reply, serve } from "../helpers/server.ts";
import { newsSite } from "../helpers/sites.ts";
import { fakeClock } from "../helpers/time.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const QUICK = ["-s", "AUTOTHROTTLE_ENABLED=false", "--requests", "60", "--json"];

test("a list of sites becomes spiders, ranked by doubt, which a folder imports", async () => {
  const large = await serve(newsSite(20).routes);
  const small = await serve(articleSite(2));
  const down = await serve({ "/": reply(403) });
  const space = workspace();
  space.write("sites.txt", `# Papers\r\n${[large, small, down, large].map(({ url }) => url).join("\r\n")}\r\n\r\n`);
  const written = await space.command(["new", "--from", "sites.txt", ...QUICK]);
  expect([written.status, written.json()]).toMatchObject([
    1,
    [
      { url: down.url, path: null, doubt: expect.stringContaining("403") },
      { url: small.url },
      { url: large.url, doubt: null },
    ],
  ]);
  space.write("spiders/bad.yaml", "rulez: []");
  expect(await space.command(["spiders", "check", "spiders"])).toMatchObject({
    status: 2,
    stdout: "2 of 3 spiders are valid.\n",
    stderr: expect.stringContaining("bad.yaml: rulez"),
  });
  expect(await space.command(["spiders", "import", "spiders"])).toMatchObject({
    status: 2,
    stdout: expect.stringContaining("Imported 2 spiders."),
  });
  await space.command(["spiders", "disable", `127_0_0_1_${small.port}`]);
  expect(await space.run(crawlAll, { jobs: 2 })).toMatchObject([{ summary: { items: 20 } }]);
  expect((await space.run(setSpiderActive, { spider: `127_0_0_1_${small.port}`, active: true })).active).toBe(true);
});

test("the queue's entries are written, imported and completed, or failed with the reason", async () => {
  const site = await serve(articleSite(4));
  const down = await serve({ "/": reply(403) });
  const space = workspace();
  await space.run(addSites, { file: space.write("sites.txt", `${site.url}\n${down.url}`) });
  await space.command(["new", "--from-queue", ...QUICK]);
  expect(space.query("select status, error_message from crawl_queue")).toMatchObject([
    { status: "completed" },
    { status: "failed", error_message: expect.stringContaining("403") },
  ]);
  expect(space.query("select name from spiders")).toEqual([{ name: `127_0_0_1_${site.port}` }]);
});

test("a project's settings apply under each spider's own, and spiders of one host take turns", async () => {
  let open = 0;
  let most = 0;
  const slow = (request, response) => {
    most = Math.max(most, ++open);
    setTimeout(() => html(article(String(open--)))(request, response), 100);
  };
  const site = await serve({ "/": slow });
  const space = workspace();
  space.write("data/default/project.json", { settings: { USER_AGENT: "project/1", autothrottle_enabled: false } });
  for (const [name, settings] of Object.entries({ one: {}, two: { USER_AGENT: "own/1" } }))
    await space.crawl({ name, start_urls: [site.url], settings });
  await space.run(crawlAll, { jobs: 2 });
  expect([
    most,
    site
      .pages()
      .slice(-2)
      .map(({ headers }) => headers["user-agent"]),
  ]).toEqual([1, ["project/1", "own/1"]]);
  space.write("data/default/project.json", { settings: { DOWNLOAD_DELAY: "soon" } });
  await expect(space.crawl("one")).rejects.toThrow(/project.json: settings.DOWNLOAD_DELAY/);
});

test("health --offline flags a spider that is too quiet for its own history, and one with part of its sitemap", async () => {
  const daily = await serve({});
  const weekly = await serve({});
  const mapped = await serve({ "*": article("maps") });
  const space = workspace();
  const clock = fakeClock();
  for (let day = 0; day < 5; day++) {
    Object.assign(daily.routes, articleSite(day + 1));
    await space.crawl(spiderFor(daily, {}, { name: "daily" }));
    clock.pass(24);
  }
  clock.pass(-24 * 32);
  for (let week = 0; week < 5; week++) {
    Object.assign(weekly.routes, articleSite(week + 1));
    await space.crawl(spiderFor(weekly, {}, { name: "weekly" }));
    clock.pass(24 * 7);
  }
  mapped.routes["/"] =
    `<urlset>${["a/1", "a/2", "story/1", "story/2", "story/3"].map((path) => `<url><loc>${mapped.url}/${path}</loc></url>`).join("")}</urlset>`;
  await space.crawl(spiderFor(mapped, { USE_SITEMAP: true }, { name: "mapped", rules: [{ allow: ["/a/"] }] }));
  clock.pass(24 * 4);
  const requests = () => [daily, weekly, mapped].map((site) => site.requests.length);
  const before = requests();
  const { spiders } = await space.run(checkHealth, { offline: true });
  expect(spiders).toMatchObject([
    {
      spider: "daily",
      diagnosis: "quiet",
      findings: [{ message: expect.stringContaining("nothing new for 8.0 days") }],
    },
    {
      spider: "mapped",
      diagnosis: "incomplete",
      findings: [{ message: expect.stringMatching(/^2 of the 5 pages.*no_rule/) }],
    },
    { spider: "weekly", diagnosis: "healthy" },
  ]);
  expect(requests()).toEqual(before);
});

test("old HTML is pruned and its space returned, but never an item, a URL or the newest pages", async () => {
  const heavy = (request, response) =>
    html(`${article(request.url)}<!--${randomBytes(60_000).toString("base64")}-->`)(request, response);
  const site = await serve({ "/": articleSite(40)["/"], "*": heavy });
  const space = workspace();
  const clock = fakeClock();
  const kept = () => space.query("select count(*) as pages from snapshots")[0].pages;
  await space.crawl(spiderFor(site, { KEEP_HTML_DAYS: 30 }));
  await space.crawl(spiderFor(site, {}, { name: "unlimited" }));
  const items = await space.items();
  const bytes = statSync(space.database).size;
  site.routes["/"] = links("/a/0");
  clock.pass(24 * 29);
  await space.crawl("test");
  expect(kept()).toBe(80);
  clock.pass(24 * 2);
  expect((await space.crawl("test")).pages).toBe(1);
  expect([kept(), await space.items()]).toEqual([52, items]);
  expect(statSync(space.database).size).toBeLessThan(bytes * 0.75);
  expect((await space.items("test", { includeHtml: true })).filter((item) => item.html)).toHaveLength(12);
  expect((await space.command(["db", "stats"])).stdout).toMatch(
    /kept HTML\):\n +snapshots +\d.*most kept HTML:\n +default\/unlimited +40 pages/s,
  );
  expect((await space.command(["db", "prune", "--days", "1", "--json"])).json()).toMatchObject({ pages: 28 });
});
