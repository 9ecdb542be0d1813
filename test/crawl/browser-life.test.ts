import { expect, onTestFinished, test, vi } from "vitest";
import { machineFor } from "../../src/app/runtime/machine.ts";
import { silent } from "../../src/core/log.ts";
import { Fetcher } from "../../src/crawl/visit/fetcher.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { browserProcesses } from "../helpers/processes.ts";
import { startProxy } from "../helpers/proxy.ts";
import { articleSite, reply, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

async function renderedCrawl(pages) {
  const site = await serve(articleSite(pages));
  const space = workspace();
  const spider = spiderFor(site, { EXTRACTOR_ORDER: ["playwright"], PLAYWRIGHT_WAIT_SELECTOR: "article, ul" });
  const running = space.start(["crawl", space.write("s.json", spider), "--json"], { env: { TMPDIR: space.folder } });
  const processes = () => browserProcesses(space.folder);
  return {
    ...running,
    processes,
    browsers: () => processes().filter(({ command }) => !command.includes("--type=")),
    underWay: () => vi.waitFor(() => expect(site.pages().length).toBeGreaterThan(4), { timeout: 60_000 }),
    expectNoneLeft: () => vi.waitFor(() => expect(processes()).toEqual([]), { timeout: 15_000 }),
  };
}

test("40 pages share one browser, whose processes do not pile up or stay behind", { timeout: 400_000 }, async () => {
  const { done, processes, browsers, underWay, expectNoneLeft } = await renderedCrawl(40);
  await underWay();
  const [playwrights, ours] = Array.from(browsers()[0].command.matchAll(/--disable-features=([\w,]+)/g), ([, list]) =>
    list.split(","),
  );
  expect(playwrights.filter((feature) => !ours.includes(feature))).toEqual([]);
  const seen = new Set();
  let most = 0;
  const watch = setInterval(() => {
    for (const { pid } of browsers()) seen.add(pid);
    most = Math.max(most, processes().length);
  }, 1000);
  const result = await done;
  clearInterval(watch);
  expect(result.json().sources).toEqual({ playwright: 40 });
  expect(result.stderr).toBe("");
  expect(seen.size).toBeGreaterThan(0);
  expect(most).toBeLessThan(50);
  await expectNoneLeft();
});

test("a browser that dies is replaced, and no page is lost", async () => {
  const { done, browsers, underWay, expectNoneLeft } = await renderedCrawl(16);
  await underWay();
  process.kill(browsers()[0].pid, "SIGKILL");
  const result = await done;
  expect(result.stderr).toContain("The browser died; starting another.");
  expect(result.json()).toMatchObject({ items: 16, failed: 0 });
  await expectNoneLeft();
});

test.each(["SIGINT", "SIGKILL"])("%s to the crawl leaves no browser behind", async (signal) => {
  const { child, done, underWay, expectNoneLeft } = await renderedCrawl(100);
  await underWay();
  child.kill(signal);
  await done;
  await expectNoneLeft();
});

test("spiders in one runtime share a browser, and each keeps its own cookies, address checks and proxy", async () => {
  const space = workspace();
  const inner = await serve({ "*": reply(200) }, { host: "127.0.0.2" });
  const site = await serve({
    "/login": reply(200, { "content-type": "text/html", "set-cookie": "visit=1" }, "<p>Welcome</p>"),
    "*": `<script src="${inner.url}/script.js"></script><p>A page</p>`,
  });
  const proxy = await startProxy("ada", "s3cret");
  vi.stubEnv("TMPDIR", space.folder);
  vi.stubEnv("OFFICE_PROXY_URL", proxy.url);
  onTestFinished(() => vi.unstubAllEnvs());
  const runtime = await space.runtime();
  function fetcherFor(name, hosts, more = {}) {
    const settings = { USER_AGENT: name, PLAYWRIGHT_WAIT_SELECTOR: "p", ...more };
    const spider = buildSpider({ allowed_domains: hosts, start_urls: [site.url], settings });
    const fetcher = new Fetcher(spider, machineFor(runtime, spider), silent);
    onTestFinished(() => fetcher.close());
    return fetcher;
  }
  const trusted = fetcherFor("trusted", ["127.0.0.1", "127.0.0.2"]);
  const proxied = fetcherFor("proxied", ["127.0.0.1"], { PROXY_TYPE: "office", PROXY_FROM_START: true });
  const plain = fetcherFor("plain", ["127.0.0.1"]);
  const browse = (fetcher, path) => fetcher.browse(site.url + path, { needsSelector: true });
  const browsers = () => browserProcesses(space.folder).filter(({ command }) => !command.includes("--type="));

  await browse(trusted, "/login");
  await Promise.all([browse(trusted, "/trusted"), browse(proxied, "/proxied"), browse(plain, "/plain")]);
  expect(browsers()).toHaveLength(1);
  const withCookie = site.pages().filter(({ headers }) => headers.cookie);
  expect(withCookie.map(({ path }) => path)).toEqual(["/trusted"]);
  expect(inner.requests.map(({ headers }) => headers["user-agent"])).toEqual(["trusted"]);
  expect(proxy.seen.filter((url) => !url.endsWith("/favicon.ico"))).toEqual([`${site.url}/proxied`]);

  await Promise.all([trusted.close(), proxied.close()]);
  expect((await browse(plain, "/later")).rendering.html).toContain("A page");
  await plain.close();
  await vi.waitFor(() => expect(browserProcesses(space.folder)).toEqual([]), { timeout: 15_000 });
});
