import { once } from "node:events";
import { createServer } from "node:http";
import { expect, test } from "vitest";
import { summaryLines } from "../../src/cli/summary.ts";
import { article, articleSite, html, links, reply, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const PER_HOST = 4;
const QUICK = { CONCURRENT_REQUESTS_PER_DOMAIN: PER_HOST, RETRY_TIMES: 0 };
const reset = (request) => request.socket.destroy();

/** From its `from`th request on, the site answers with `fault`, until `site.isDown` is cleared. */
async function failingSite(routes, from, fault, options) {
  const site = await serve(
    {
      "*"(request, response) {
        if (site.requests.length === from) site.isDown = true;
        if (!site.isDown) return (routes[request.url] ? html(routes[request.url]) : reply(404))(request, response);
        site.faults++;
        fault(request, response);
      },
    },
    options,
  );
  return Object.assign(site, { isDown: false, faults: 0 });
}

/** A log that does this when the crawl says that a host is down. */
const whenDown = (action) => (_level, message) => message.includes("is down:") && action();

test.each([
  ["resets", reset, {}],
  ["502", reply(502), {}],
  ["503 with Retry-After", reply(503, { "retry-after": "0.1" }), {}],
  ["500 on every page", reply(500), { RETRY_TIMES: 5 }],
  ["timeouts", () => {}, { DOWNLOAD_TIMEOUT: 1 }],
])("an outage of %s is waited out, and costs no URL", async (_name, fault, settings) => {
  const site = await failingSite(articleSite(30), 8, fault);
  const log = whenDown(() => Object.assign(site, { isDown: false }));
  const summary = await workspace().crawl(spiderFor(site, { ...QUICK, ...settings }), { log });
  expect(summary).toMatchObject({ state: "finished", items: 30, failed: 0, hosts_down: {} });
  expect(site.faults).toBeLessThan(15);
});

test("a chain of pages outlasts refused connections, with one URL waiting", async () => {
  const server = createServer();
  const routes = { "/": links("/2"), "/2": links("/a/1"), "/a/1": article("tides") };
  const site = await failingSite(routes, 3, () => server.close().closeAllConnections(), {
    create: (listener) => server.on("request", listener),
  });
  const log = whenDown(() => {
    site.isDown = false;
    server.listen(site.port, "127.0.0.1");
  });
  expect(await workspace().crawl(spiderFor(site, QUICK), { log })).toMatchObject({ items: 1, failed: 0 });
});

test("a host that stays down fails the crawl while another goes on, and the next crawl fetches the rest", async () => {
  const site = await failingSite(articleSite(60), 8, reply(503));
  const other = await serve(articleSite(5));
  const space = workspace();
  const spider = spiderFor(site, { ...QUICK, HOST_DOWN_WAIT: 0.6 }, { start_urls: [site.url, other.url] });
  const { code, message, summary } = await space.crawl(spider).catch((error) => error);
  const { host } = new URL(site.url);
  expect(code).toBe("host_down");
  expect(message).toContain(`${host} went down and did not come back, so 55 requests are left`);
  expect(summary).toMatchObject({ stop_reason: "host_down", items: 10, failed: 0, hosts_down: { [host]: 55 } });
  expect(summaryLines(summary)[0]).toMatch(/^test is incomplete/);
  expect(site.faults).toBeLessThan(12);
  site.isDown = false;
  site.routes["/"] = links();
  expect(await space.crawl(spider)).toMatchObject({ state: "finished", items: 55 });
});

test("a crawl that met an outage marks nothing removed", async () => {
  const site = await serve(articleSite(8));
  const space = workspace();
  const spider = spiderFor(site, { CONCURRENT_REQUESTS: 1, RETRY_TIMES: 0, HOST_DOWN_WAIT: 0 });
  await space.crawl(spider);
  for (const path of Object.keys(site.routes).filter((path) => path !== "/"))
    site.routes[path] = (request, response) => {
      reply(410)(request, response);
      for (const other of Object.keys(site.routes)) site.routes[other] = reply(502);
    };
  const { summary } = await space.crawl(spider, { refresh: true }).catch((error) => error);
  expect(summary).toMatchObject({ stop_reason: "host_down", failed: 1, changes: { removed: 0 } });
});

test("a cache that still serves the first page does not hide an outage", async () => {
  const pages = articleSite(100);
  let isDown = true;
  const site = await serve({
    "/": pages["/"],
    "/robots.txt": "",
    "*": (request, response) => (isDown ? reply(502) : html(pages[request.url]))(request, response),
  });
  const log = whenDown(() => {
    isDown = false;
  });
  const spider = spiderFor(site, { CONCURRENT_REQUESTS_PER_DOMAIN: PER_HOST, RETRY_TIMES: 5 });
  expect(await workspace().crawl(spider, { log })).toMatchObject({ items: 100, failed: 0 });
});

test("URLs that always fail on a healthy host are no outage", async () => {
  const site = await serve(articleSite(12));
  const broken = [4, 5, 6, 7, 8, 9, 10, 11].map((number) => `/a/${number}`);
  for (const [index, path] of broken.entries()) site.routes[path] = [reply(500), reply(503), reset][index % 3];
  const warnings = [];
  const log = (level, message) => level === "warning" && warnings.push(message);
  const summary = await workspace().crawl(spiderFor(site, { CONCURRENT_REQUESTS: 1, RETRY_TIMES: 1 }), { log });
  expect(summary).toMatchObject({ state: "finished", items: 4, failed: 8 });
  expect(warnings).toEqual([]);
  expect(site.hits("/a/4")).toBe(2);
});

test("a host that never answered is not waited for", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  await once(server.close(), "close");
  const spider = spiderFor({ url }, { ...QUICK, HOST_DOWN_WAIT: 3600 });
  await expect(workspace().crawl(spider)).rejects.toMatchObject({ code: "nothing_fetched" });
});
