import { expect, test } from "vitest";
import { checkHealth, importSpider, pageOfOverviews, readOverview, scheduleSpider } from "../../src/app/index.ts";
import { fire } from "../../src/app/schedules/fire.ts";
import { now } from "../../src/core/clock.ts";
import { isDemoSite } from "../../src/net/demo/host.ts";
import { apiIn } from "../helpers/api.ts";
import { heldSite, jobAtEnd, runJob, soon, startJob, storeSpider } from "../helpers/jobs.ts";
import { articleSite, reply, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { DESIGNS, newsSite, newsSpider } from "../helpers/sites.ts";
import { fakeClock } from "../helpers/time.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

shareThreads();

const overviewIn = (space) => space.run(readOverview, { spider: "test" });
const healthIn = async (space) => (await overviewIn(space)).health;
const NO_RETRIES = { RETRY_ENABLED: false };

test("a check's verdict is kept, and lapses with an edit or with age", async () => {
  const clock = fakeClock();
  const space = workspace();
  const { routes } = newsSite(6);
  const site = await serve(routes);
  const spider = newsSpider(site);
  await storeSpider(space, spider);
  expect(await overviewIn(space)).toMatchObject({
    health: { cause: "never_crawled" },
    last_check: null,
    recent_runs: [],
  });
  await space.crawl(spider);
  expect(await healthIn(space)).toMatchObject({ state: "unchecked", cause: "never_checked" });
  await space.run(checkHealth, { spider: "test", offline: true });
  expect(await healthIn(space)).toMatchObject({ state: "unchecked", cause: "never_checked" });

  await space.command(["health", "test"]);
  expect(await healthIn(space)).toEqual({ state: "healthy", cause: "check_passed", message: "Its last check passed." });
  clock.pass(31 * 24);
  expect(await healthIn(space)).toMatchObject({ state: "unchecked", message: "Its last check was 31 days ago." });

  Object.assign(routes, newsSite(6, DESIGNS.second).routes);
  const { spiders } = await space.run(checkHealth, { spider: "test" });
  // Neither a check that does not look at the site, nor a crawl, nor time clears a redesign.
  await space.run(checkHealth, { spider: "test", offline: true });
  await space.crawl(spider);
  clock.pass(100 * 24);
  expect(await overviewIn(space)).toMatchObject({
    health: { state: "failing", cause: "check_failed", message: expect.stringMatching(/^The site has changed: ./) },
    last_check: { version: 1, offline: false, outdated: false, report: spiders[0] },
  });

  const edited = newsSpider(site, { CUSTOM_SELECTORS: { title: "h2.lead", content: "section.text" } });
  const file = space.write("edited.json", edited);
  await space.run(checkHealth, { spider: file });
  expect((await overviewIn(space)).last_check.report).toEqual(spiders[0]);
  await space.run(importSpider, { spider: file });
  expect(await overviewIn(space)).toMatchObject({
    health: { state: "unchecked", cause: "check_outdated" },
    last_check: { outdated: true },
  });
});

test("an outage that a check found is over once a crawl has gone well", async () => {
  const space = workspace();
  const routes = articleSite(3);
  const spider = spiderFor(await serve(routes), NO_RETRIES);
  await space.crawl(spider);
  const home = routes["/"];
  routes["/"] = reply(500);
  await space.run(checkHealth, { spider: "test" });
  expect(await healthIn(space)).toMatchObject({ state: "warning", cause: "check_failed" });
  routes["/"] = home;
  await space.crawl(spider);
  expect(await healthIn(space)).toMatchObject({ state: "unchecked", cause: "check_outdated" });
});

test("lost pages count, dead links do not, and a crawl that only passes them over clears nothing", async () => {
  const space = workspace();
  const routes = articleSite(5);
  const [, dead, broken] = Object.keys(routes).filter((path) => path !== "/");
  Object.assign(routes, { [dead]: reply(404), [broken]: reply(403) });
  const site = await serve(routes);
  const spider = spiderFor(site, NO_RETRIES);
  await space.crawl(spider);
  expect(await overviewIn(space)).toMatchObject({
    health: { state: "warning", cause: "pages_lost", reason: "http_status" },
    recent_runs: [{ items: 3, lost: 1, state: "finished" }],
  });
  expect(await healthIn(space)).toMatchObject({
    message: "The last crawl lost 1 page: HTTP 403 Forbidden.",
    url: site.url + broken,
  });
  await space.crawl(spider);
  expect(await healthIn(space)).toMatchObject({ state: "warning", cause: "pages_lost" });
});

test("a resumed run counts a page that fails again once, and one that has come back not at all", async () => {
  const clock = fakeClock();
  const space = workspace();
  const routes = articleSite(3);
  const [broken, mended, slow] = Object.keys(routes).filter((path) => path !== "/");
  const pages = { ...routes };
  const site = await serve(Object.assign(routes, { [broken]: reply(403), [mended]: reply(403), [slow]: () => {} }));
  await storeSpider(space, spiderFor(site, NO_RETRIES));
  const api = await apiIn(space);
  const { id } = await startJob(api, "spiders/test/crawls");
  await soon(async () => (await overviewIn(space)).recent_runs).toMatchObject([{ lost: 2 }]);
  await api.post(`jobs/${id}/cancel`);
  await jobAtEnd(api, { id });

  Object.assign(routes, { [mended]: pages[mended], [slow]: pages[slow] });
  clock.pass(2);
  await runJob(api, "spiders/test/crawls");
  expect(site.hits(broken)).toBe(2);
  expect(await overviewIn(space)).toMatchObject({ health: { url: site.url + broken }, recent_runs: [{ lost: 1 }] });
});

test("crawls that find nothing new are fine, unlike one that finds far less, nothing, or no page", async () => {
  const space = workspace();
  const routes = articleSite(12);
  const spider = spiderFor(await serve(routes), NO_RETRIES);
  for (let crawl = 0; crawl < 4; crawl++) await space.crawl(spider);
  const { health, recent_runs } = await overviewIn(space);
  expect([health.cause, recent_runs.map(({ items }) => items)]).toEqual(["never_checked", [12, 0, 0, 0]]);

  async function healthWithHome(home) {
    routes["/"] = home;
    await space.crawl(spider).catch((error) => expect(error.code).toBe("nothing_fetched"));
    return healthIn(space);
  }
  expect(await healthWithHome(articleSite(2)["/"])).toEqual({
    state: "warning",
    cause: "yield_fell",
    message: "The last crawl found 2 items, where 12 are usual.",
  });
  expect(await healthWithHome("<p>We have moved.</p>")).toMatchObject({ state: "failing", cause: "nothing_stored" });
  expect(await healthWithHome(reply(403))).toMatchObject({
    state: "failing",
    cause: "crawl_failed",
    reason: "http_status",
  });
});

test("a paused host and a schedule that could not fire need attention", async () => {
  const space = workspace();
  const site = await serve(articleSite(1));
  const spider = spiderFor(site);
  await space.crawl(spider);
  const runtime = await space.runtime();
  const store = await runtime.store();
  await store.pauses.record(new URL(site.url).host, Date.now() + 3 * 3_600_000);
  expect(await healthIn(space)).toMatchObject({ cause: "host_paused", message: expect.stringContaining("in 3 hours") });

  const { next } = await space.run(scheduleSpider, { spider: "test", cron: "0 6 1 1 *" });
  await store.saveSpider("default", "test", { ...spider, rules: "none" }, null);
  const job = { kind: "crawl", project: "default", spider: "test" };
  await fire({ job, dueAt: now() + 1, workspace: { runtime, store, project: "default" }, log() {} });
  expect(await overviewIn(space)).toMatchObject({
    health: { state: "failing", cause: "schedule_failed", message: expect.stringContaining("rules") },
    next_crawl_at: next,
    next_check_at: null,
  });
  await store.saveSpider("default", "test", spider, null);
  expect((await healthIn(space)).cause).toBe("host_paused");
});

test("the list has the worst first, counts and filters, and pages through more spiders than one batch", async () => {
  const space = workspace();
  const store = await (await space.runtime()).store();
  const site = await serve({ ...articleSite(2), "/empty": "<p>Nothing.</p>" });
  const names = Array.from({ length: 120 }, (_, number) => `s${String(number).padStart(3, "0")}`);
  for (const name of names) await store.saveSpider("default", name, spiderFor(site, {}, { name }), null);
  await space.crawl(spiderFor(site, {}, { name: "Zulu", start_urls: [`${site.url}/empty`] }));
  await store.describeSpider(await store.findSpider("default", "s000"), { active: false });

  const first = await space.run(pageOfOverviews, { limit: 100 });
  const second = await space.run(pageOfOverviews, { limit: 100, cursor: first.next_cursor });
  expect([...first.data, ...second.data].map(({ name }) => name)).toEqual(["Zulu", ...names.slice(1), "s000"]);
  expect(second.next_cursor).toBeNull();
  expect(first.counts).toEqual({ all: 121, attention: 1, busy: 0, unchecked: 119, healthy: 0, inactive: 1 });
  expect(await space.run(pageOfOverviews, { name: "S00", show: "inactive" })).toMatchObject({
    data: [{ name: "s000", source_url: `${site.url}/` }],
    counts: { all: 10 },
  });
  expect((await space.run(pageOfOverviews, { project: "other" })).counts.all).toBe(0);
});

test("a spider shows its open job, and a job that failed before it could crawl", async () => {
  const space = workspace();
  const site = await heldSite(space, { count: 2 });
  const api = await apiIn(space);
  const running = await startJob(api, "spiders/test/crawls");
  const queued = await startJob(api, "spiders/test/crawls");
  const busy = async () => (await api.get("overview?show=busy")).body.data;
  await soon(busy).toMatchObject([{ open_job: { id: running.id, state: "running" }, last_run: { state: "running" } }]);
  await (await (await space.runtime()).store()).saveSpider("default", "test", { rules: "none" }, null);
  site.allow();
  expect((await jobAtEnd(api, queued)).state).toBe("failed");
  expect((await api.get("spiders/test/overview")).body).toMatchObject({
    health: { state: "failing", cause: "job_failed", job: queued.id },
    open_job: null,
  });
});

test("the demo site needs no --allow-private, lasts over a restart, and opens nothing else", async () => {
  const space = workspace();
  const url = "http://harbour-gazette.example/";
  const definition = spiderFor(
    { url: url.slice(0, -1) },
    {},
    { rules: [{ allow: ["/articles/"], callback: "parse_article" }, { allow: ["/page/"] }] },
  );
  const first = await apiIn(space, { allowPrivate: [] });
  await first.put("spiders/test", { definition });
  expect(await runJob(first, "spiders/test/crawls")).toMatchObject({ state: "succeeded", result: { items: 6 } });
  await first.close();

  const api = await apiIn(space, { allowPrivate: [] });
  const again = await runJob(api, "spiders/test/crawls", { refresh: true });
  expect(again.result.changes).toMatchObject({ new: 0, unchanged: 6 });
  const settings = { EXTRACTOR_ORDER: ["playwright"] };
  const rendered = await api.post("extract", { url: `${url}app/articles/ferry-returns`, settings });
  expect(rendered.body.article.content).toContain("The first boat");

  const own = await serve(articleSite(1));
  expect((await api.post("extract", { url: own.url })).body.error.code).toBe("private_address");
  const near = [
    { host: "harbour-gazette.example", port: 8080 },
    { host: "www.harbour-gazette.example", port: 80 },
  ];
  expect(near.filter(isDemoSite)).toEqual([]);
});

test("the operator's check of a faulty project shows callers neither that file's text nor a path", async () => {
  const space = workspace();
  const api = await apiIn(space);
  const spider = { name: "test", start_urls: ["https://news.example/"] };
  await storeSpider(space, spider);
  space.write("private/test.json", spider);
  space.write("data/default/project.json", { settings: { DOWNLOAD_DELAY: "s3cret" } });
  const own = await space.run(checkHealth, { spider: `${space.folder}/private/test.json`, offline: true });
  expect(JSON.stringify(own)).toContain("s3cret");
  const { text, body } = await api.get("spiders/test/overview");
  expect(body.health.message).toContain("project.json: it cannot be used");
  expect(text).not.toMatch(/s3cret|private/);
});
