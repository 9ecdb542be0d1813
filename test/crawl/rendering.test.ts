import { describe, expect, test } from "vitest";
import { crawlSpider } from "../../src/app/index.ts";
import { run, runtimeIn } from "../helpers/runtime.ts";
import { article, articleSite, links, prose, redirect, reply, serve } from "../helpers/server.ts";
import { pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

const byScript = (markup, delayMs = 0) =>
  `<title>An application</title><div id="app"></div><script>setTimeout(() => { app.innerHTML = ${JSON.stringify(markup)} }, ${delayMs})</script>`;
const story = (topic) => `<article><h1>Report on ${topic}</h1><p>${prose(topic).join("</p><p>")}</p></article>`;

test("with playwright first, links come from the rendered page and each page is fetched once", async () => {
  const site = await serve({
    "/": byScript(`<article>${links("/a/1")}</article>`),
    "/a/1": byScript(story("Zürich"), 1200),
  });
  const space = workspace();
  await space.crawl(
    spiderFor(site, { EXTRACTOR_ORDER: ["playwright", "newspaper"], PLAYWRIGHT_WAIT_SELECTOR: "article" }),
  );
  expect(await space.items()).toMatchObject([
    { source: "newspaper4k", content: prose("Zürich").join("\n\n"), metadata: { rendered: true } },
  ]);
  expect(site.pages().map(({ path }) => path)).toEqual(["/", "/a/1"]);
});

test("with playwright last, only pages that need it are rendered, and their scripts can call the site", async () => {
  const site = await serve({
    "/": links("/a/plain", "/a/app"),
    "/a/plain": article("paper", { after: '<script src="/plain.js"></script>' }),
    "/a/app":
      '<title>An application</title><body><script>fetch("/api").then((r) => r.text()).then((t) => { document.body.innerHTML = t })</script>',
    "/api": story("scripts"),
  });
  const space = workspace();
  const { sources } = await space.crawl(spiderFor(site, { EXTRACTOR_ORDER: ["trafilatura", "playwright"] }));
  expect(sources).toEqual({ trafilatura: 1, playwright: 1 });
  expect([site.hits("/plain.js"), site.hits("/a/app")]).toEqual([0, 1]);
});

test("a wait selector that never appears fails its page alone", async () => {
  const site = await serve({
    "/": `<article>${links("/a/never", "/a/1", "/a/gone")}</article>`,
    "/a/never": byScript("<p>Loading</p>"),
    "/a/1": byScript(story("waiting")),
  });
  const space = workspace();
  await space.crawl(
    spiderFor(site, {
      EXTRACTOR_ORDER: ["playwright"],
      PLAYWRIGHT_WAIT_SELECTOR: "article",
      PLAYWRIGHT_WAIT_TIMEOUT: 4,
    }),
  );
  expect(pathsOf(await space.items())).toEqual(["/a/1"]);
  expect(space.record(`${site.url}/a/never`)).toMatchObject({ outcome: "rejected", reason: "render_timeout" });
  expect(space.record(`${site.url}/a/gone`)).toMatchObject({ outcome: "failed", status: 404 });
});

test("PLAYWRIGHT_DELAY waits for what comes after the selector", async () => {
  const site = await serve({ "/": byScript(story("delays"), 1000) });
  const settings = { EXTRACTOR_ORDER: ["playwright"], PLAYWRIGHT_WAIT_SELECTOR: "html", PLAYWRIGHT_DELAY: 2 };
  expect((await workspace().crawl(spiderFor(site, settings, { rules: [] }))).items).toBe(1);
});

test("the browser reaches no private host that the spider does not name, by any road", async () => {
  const other = await serve({ "*": article("elsewhere") }, { host: "127.0.0.2" });
  const reaches = `<script src="${other.url}/s.js"></script><script src="/hop.js"></script><iframe src="${other.url}/frame"></iframe>
<script>fetch("${other.url}/api"); new WebSocket("ws://127.0.0.2:${other.port}/")</script>`;
  const site = await serve({
    "/": links("/a/1", "/a/moved", "/a/scripted"),
    "/a/1": article("reach", { after: reaches }),
    "/hop.js": redirect(`${other.url}/hop.js`),
    "/a/moved": redirect(`${other.url}/a/x`),
    "/a/scripted": `<script>location = "${other.url}/a/y"</script>`,
  });
  const { items, reasons } = await workspace().crawl(spiderFor(site, { BROWSER_ENABLED: true }));
  expect(other.requests).toEqual([]);
  expect(items).toBe(1);
  expect(reasons).toMatchObject([{ reason: "off_site", count: 2 }]);
});

test("the size cap holds in the browser", async () => {
  const site = await serve({
    ...articleSite(2),
    "/a/1": reply(200, { "content-type": "text/html" }, "x".repeat(300_000)),
  });
  const { items, reasons } = await workspace().crawl(
    spiderFor(site, { BROWSER_ENABLED: true, DOWNLOAD_MAXSIZE: 100_000 }),
  );
  expect({ items, reasons }).toMatchObject({ items: 1, reasons: [{ reason: "too_large" }] });
});

describe("without a browser", () => {
  const env = { SCRAPAI_BROWSER: "/no/such/browser" };

  test("a spider that needs one says how to install it, before any request", async () => {
    const site = await serve(articleSite(1));
    const space = workspace();
    const result = await space.cli(
      ["crawl", space.write("s.json", spiderFor(site, { EXTRACTOR_ORDER: ["playwright"] }))],
      { env },
    );
    expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining("apt-get install chromium") });
    expect(site.requests).toEqual([]);
  });

  test("pages that need none are stored, and the others wait for a crawl that has one", async () => {
    const site = await serve({
      "/": links("/a/1"),
      "/a/1": article("paper", { after: links("/a/app") }),
      "/a/app": byScript(story("scripts")),
    });
    const space = workspace();
    const spider = spiderFor(site, { EXTRACTOR_ORDER: ["trafilatura", "playwright"] });
    const withoutBrowser = await runtimeIn(space.folder, { ...space.options, env });
    const first = await run(withoutBrowser, crawlSpider, { spider });
    expect(first).toMatchObject({ items: 1, reasons: [{ reason: "no_browser" }] });
    expect((await space.run(crawlSpider, { spider })).sources).toEqual({ playwright: 1 });
  });
});
