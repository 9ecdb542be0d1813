// All the work of one runtime shares each host's pace. The server's log is the evidence.
import { expect, onTestFinished, test, vi } from "vitest";
import { crawlSpider, liftPause, listPauses } from "../../src/app/index.ts";
import { fetchPage, withFetcher } from "../../src/app/runtime/fetch-page.ts";
import { HOST_PACES } from "../../src/app/runtime/host-paces.ts";
import { withProber } from "../../src/app/runtime/probing.ts";
import { silent } from "../../src/core/log.ts";
import { HostPaces } from "../../src/net/host-paces.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { run, runtimeIn } from "../helpers/runtime.ts";
import { article, articleSite, html, reply, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const DELAY_MS = 300;
const DELAYED = { DOWNLOAD_DELAY: DELAY_MS / 1000 };

/** The user agent tells the server who asks. */
const named = (name, site, settings) => spiderFor(site, { USER_AGENT: name, ...settings }, { name });
const crawl = (space, spider) => space.run(crawlSpider, { spider });
const sendersOf = (requests) => requests.map(({ headers }) => headers["user-agent"]);

async function probe(space, definition, work, signal = new AbortController().signal) {
  return withProber(await space.runtime(), buildSpider(definition), { signal, log: silent }, work);
}

/** Requests are timed as they arrive, so one that is held up makes the next gap look shorter. One gap is left for that. */
function expectSpaced(requests) {
  expect(requests.at(-1).at - requests[0].at).toBeGreaterThan((requests.length - 2) * DELAY_MS);
}

test.each([
  ["DOWNLOAD_DELAY", DELAYED, ""],
  ["Crawl-delay", {}, `User-agent: *\nCrawl-delay: ${DELAY_MS / 1000}`],
  ["DOWNLOAD_DELAY in the browser", { ...DELAYED, BROWSER_ENABLED: true, PLAYWRIGHT_WAIT_SELECTOR: "body" }, ""],
])("two spiders in one runtime together keep a host's %s", async (_name, settings, rules) => {
  const site = await serve({ ...articleSite(4), "/robots.txt": reply(200, {}, rules) });
  const space = workspace();
  const summaries = await Promise.all(["one", "two"].map((name) => crawl(space, named(name, site, settings))));
  expect(summaries.map(({ items }) => items)).toEqual([4, 4]);
  expect(site.pages()).toHaveLength(10);
  expectSpaced(site.pages());
});

test("a crawl and a prober together keep a host's delay", async () => {
  const site = await serve(articleSite(4));
  const space = workspace();
  const readAll = async (prober) => {
    for (const path of Object.keys(site.routes)) await prober.read(site.url + path, "page");
  };
  await Promise.all([
    crawl(space, named("crawl", site, DELAYED)),
    probe(space, named("probe", site, DELAYED), readAll),
  ]);
  expect(site.requests).toHaveLength(12);
  expectSpaced(site.requests);
});

test("a spider without a delay does not starve one that has one", async () => {
  // The site has no end, so the quick spider stops only when it is told to.
  let pages = 0;
  const site = await serve({
    ...articleSite(2),
    "/robots.txt": reply(404),
    "*": (request, response) => html(`<a href="/more/${pages++}">On</a>`)(request, response),
  });
  const space = workspace();
  const stop = new AbortController();
  const endless = { ...named("quick", site), start_urls: [`${site.url}/more/start`] };
  const quick = space.run(crawlSpider, { spider: endless }, { signal: stop.signal });
  await vi.waitFor(() => expect(pages).toBeGreaterThan(3), { timeout: 30_000 });
  expect((await crawl(space, named("slow", site, DELAYED))).items).toBe(2);
  stop.abort();
  await quick;
  const senders = sendersOf(site.requests);
  expect(senders.slice(senders.indexOf("slow"), senders.lastIndexOf("slow"))).toContain("quick");
});

/** It holds each article back for a while, and notes the most that were open at once. */
async function slowSite(holdMs) {
  const counts = { open: 0, most: 0 };
  const site = await serve({
    "/": articleSite(6)["/"],
    "/robots.txt": reply(404),
    "*"(request, response) {
      counts.most = Math.max(counts.most, ++counts.open);
      setTimeout(() => {
        counts.open--;
        html(article(request.url))(request, response);
      }, holdMs);
    },
  });
  return { site, counts };
}

test("two spiders in one runtime together keep to the requests that a host may have at once", async () => {
  const { site, counts } = await slowSite(200);
  const space = workspace();
  await Promise.all(
    ["one", "two"].map((name) => crawl(space, named(name, site, { CONCURRENT_REQUESTS_PER_DOMAIN: 2 }))),
  );
  expect(counts.most).toBe(2);
});

test("two runtimes share no pace", async () => {
  // Neither is answered before both have asked, which in one runtime the first would not live to see.
  const held = [];
  const site = await serve({
    "/"(_request, response) {
      if (held.push(response) === 2) for (const each of held) each.end("<p>Together</p>");
    },
  });
  const settings = {
    DOWNLOAD_DELAY: 60,
    CONCURRENT_REQUESTS_PER_DOMAIN: 1,
    DOWNLOAD_TIMEOUT: 30,
    ROBOTSTXT_OBEY: false,
  };
  const read = (name) => probe(workspace(), named(name, site, settings), (prober) => prober.read(site.url, "page"));
  await Promise.all([read("one"), read("two")]);
  expect(sendersOf(site.requests).sort()).toEqual(["one", "two"]);
});

test("a prober that waits for a host stops with the signal's reason, and leaves the host to others", async () => {
  const site = await serve(articleSite(1));
  const space = workspace();
  const read = (prober) => prober.read(site.url, "page");
  await probe(space, named("first", site), read);
  const stop = new AbortController();
  const waiting = probe(space, named("patient", site, { DOWNLOAD_DELAY: 60 }), read, stop.signal);
  const { departures } = (await space.runtime()).use(HOST_PACES).of(new URL(site.url).host);
  await vi.waitFor(() => expect(departures.isEmpty).toBe(false), { timeout: 30_000 });
  stop.abort(new Error("enough"));
  await expect(waiting).rejects.toThrow("enough");
  await probe(space, named("last", site), read);
  expect(sendersOf(site.pages())).toEqual(["first", "last"]);
});

test("a pause holds for all the runtime's work, until another runtime lifts it", async () => {
  const routes = articleSite(1);
  const site = await serve({ "/": reply(429, { "retry-after": "86400" }) });
  const space = workspace();
  const runtime = await space.runtime();
  const spider = buildSpider(named("single", site));
  const fetchOne = () =>
    withFetcher(runtime, spider, silent, (fetcher) => fetchPage(fetcher, spider, site.url, { runtime }));
  await expect(crawl(space, named("one", site))).rejects.toThrow(/left alone|429/);
  Object.assign(site.routes, routes);
  await expect(crawl(space, named("two", site))).rejects.toThrow(/left alone/);
  await expect(fetchOne()).rejects.toMatchObject({ code: "rate_limited" });
  expect(site.pages()).toHaveLength(1);

  await run(await runtimeIn(space.folder, space.options), liftPause, { host: site.url });
  expect((await fetchOne()).reply.status).toBe(200);
  expect((await crawl(space, named("two", site))).items).toBe(1);
});

test("lifting a pause lets a crawl that waits for its end go on", async () => {
  const routes = articleSite(1);
  const site = await serve({ "/": reply(429, { "retry-after": "590" }) });
  const space = workspace();
  const crawling = crawl(space, named("one", site));
  await vi.waitFor(async () => expect(await space.run(listPauses)).toHaveLength(1), { timeout: 30_000 });
  Object.assign(site.routes, routes);
  await space.run(liftPause, { host: site.url });
  expect((await crawling).items).toBe(1);
});

test("a host is forgotten once it is idle and has no pause", () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  const paces = new HostPaces();
  for (let host = 0; host < 1000; host++) paces.of(`${host}.example`).noteRequest({}, Date.now(), 0);
  const pausedUntil = Date.now() + 2 * 3600_000;
  paces.of("0.example").pauseUntil(pausedUntil);
  vi.setSystemTime(Date.now() + 3600_000);
  paces.of("new.example");
  expect(paces.size).toBe(2);
  expect(paces.of("0.example").pausedUntil).toBe(pausedUntil);
});

test.each([
  ["later page", { NEXT_PAGE_SELECTOR: "a.next" }, {}],
  [
    "AJAX call",
    {},
    {
      rules: [{ allow: ["/a/"], callback: "story" }],
      callbacks: {
        story: {
          extract: {
            title: { css: "h1::text" },
            notes: {
              type: "ajax_nested_list",
              selector: "p",
              ajax_url: "/notes",
              extract: { text: { css: "::text" } },
            },
          },
        },
      },
    },
  ],
])("a page whose %s meets another spider's pause is put off, not stored in part", async (_name, settings, more) => {
  const space = workspace();
  const site = await serve({
    "/busy": reply(429, { "retry-after": "3600" }),
    async "/a/1"(request, response) {
      await crawl(space, spiderFor(site, {}, { name: "other", start_urls: [`${site.url}/busy`] })).catch(() => {});
      html(article("ferries", { after: '<a class="next" href="/a/1/2">Next</a>' }))(request, response);
    },
  });
  const summary = await crawl(space, spiderFor(site, settings, { ...more, start_urls: [`${site.url}/a/1`] })).catch(
    (error) => error.summary,
  );
  expect(summary.items).toBe(0);
  expect(space.record(`${site.url}/a/1`)).toMatchObject({ outcome: "skipped", reason: "rate_limited" });
});
