import { tmpdir } from "node:os";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { openRuntime } from "../../src/app/index.ts";
import { machineFor } from "../../src/app/runtime/machine.ts";
import { Fetcher } from "../../src/crawl/visit/fetcher.ts";
import { Page } from "../../src/html/page.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { browserProcesses } from "../helpers/processes.ts";
import { article, html, links, prose, redirect, reply, serve } from "../helpers/server.ts";
import { bodyOf } from "../helpers/spider-run.ts";
import { pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

const RENDERED = { EXTRACTOR_ORDER: ["playwright"] };
const paragraphs = (topic) => `<p>${prose(topic).join("</p><p>")}</p>`;
const posting = (action, attributes = "") =>
  `<title>One moment</title><form method="post" action="${action}" ${attributes}><input name="ticket" value="42"></form>
<script>document.cookie = "seen=1; path=/"; document.forms[0].submit()</script>`;

describe("the rendered HTML", async () => {
  const runtime = await openRuntime({ root: tmpdir(), env: process.env });
  const spider = buildSpider({ start_urls: ["http://127.0.0.1/"], settings: { PLAYWRIGHT_WAIT_SELECTOR: "html" } });
  const fetcher = new Fetcher(spider, machineFor(runtime, spider), () => {});
  afterAll(() => fetcher.close());

  async function rendered(routes) {
    const site = await serve(routes);
    const { rendering } = await fetcher.browse(`${site.url}/`, { needsSelector: true });
    const page = new Page(rendering.html, `${site.url}/`);
    const addresses = (tag, name) =>
      page.named(tag).map(({ attribs }) => page.resolve(attribs[name]).replace(site.url, ""));
    return { page, addresses, texts: page.blocks.map(({ text }) => text).filter(Boolean) };
  }

  test("is the browser's own for a plain page, whatever its scripts replace", async () => {
    const markup =
      `<!DOCTYPE html><html lang="en"><head><title>A &amp; B</title><script>Node = XMLSerializer = 1 < 2</script></head>
<body><!-- note --><p title="&quot;x&quot;">1 &lt; 2&nbsp;<br></p><noscript><img src="a.png"></noscript><template><b>t</b></template>
<form><input name="attributes"></form><svg viewBox="0 0 1 1"><linearGradient></linearGradient></svg></body></html>`.replaceAll(
        "\n",
        "",
      );
    expect((await rendered({ "/": markup })).page.html).toBe(markup);
  });

  test("holds open shadow roots, with each slot's nodes in its place", async () => {
    const { texts, page } = await rendered({
      "/": `<x-story><p slot="end">Last</p><p>Second</p><p slot="nowhere">Not shown</p><script type="application/ld+json">{}</script></x-story>
<script>
const fill = (host, markup) => Object.assign(host.attachShadow({ mode: "open" }), { innerHTML: markup });
const outer = fill(document.querySelector("x-story"), '<style>p {}</style><p>First</p><x-box><slot></slot></x-box><slot name="end"><p>Unused</p></slot>');
fill(outer.querySelector("x-box"), '<slot></slot><slot name="none"><p>Fallback</p></slot>');
</script>`,
    });
    expect(texts).toEqual(["First", "Second", "Fallback", "Last"]);
    expect([page.named("script").length, page.named("style").length]).toEqual([2, 0]);
  });

  test("holds the visible frames of its own origin, with their addresses made absolute", async () => {
    const other = await serve({ "/": "<p>Another origin</p>" });
    const { texts, addresses } = await rendered({
      "/": `<p>Before</p><iframe src="/in/outer"></iframe><iframe src="/hidden" hidden></iframe><iframe src="/missing"></iframe>
<iframe src="${other.url}/"></iframe><iframe srcdoc="<p>Inline</p>"></iframe><p>After</p>`,
      "/in/outer": (request, response) =>
        setTimeout(
          html('<p><a href="next">Outer</a><img src="a.png"></p><iframe src="inner"></iframe>'),
          500,
          request,
          response,
        ),
      "/in/inner": "<p>Inner</p>",
      "/hidden": "<p>Hidden</p>",
      "/missing": reply(404, { "content-type": "text/html" }, "<p>Not found</p>"),
    });
    expect(texts).toEqual(["Before", "Outer", "Inner", "Inline", "After"]);
    expect([...addresses("a", "href"), ...addresses("img", "src")]).toEqual(["/in/next", "/in/a.png"]);
  });

  test("holds a frameset's frames", async () => {
    const { texts, addresses } = await rendered({
      "/": '<frameset cols="50%,50%"><frame src="/left"><frameset><frame src="/right"></frameset></frameset>',
      "/left": "<p>Left</p>",
      "/right": "<p>Right</p>",
    });
    expect(texts).toEqual(["Left", "Right"]);
    expect(addresses("frame", "src")).toEqual(["/left", "/right"]);
  });

  test.each([
    ["", "/news/2026/one"],
    ['<base href="/fixed/">', "/fixed/one"],
  ])("has links that are right after pushState, with the head %j", async (head, expected) => {
    const { addresses } = await rendered({
      "/": `${head}<a href="one">One</a><script>history.pushState({}, "", "/news/2026/")</script>`,
    });
    expect(addresses("a", "href")).toEqual([expected]);
  });
});

test("a script's form is posted, and neither it nor a frame goes where the crawl may not", async () => {
  const other = await serve({ "*": article("elsewhere") }, { host: "127.0.0.2" });
  const posts = [];
  const onPost = (answer) => async (request, response) => {
    if (request.method !== "POST") return reply(405)(request, response);
    posts.push({ url: request.url, cookie: request.headers.cookie, body: await bodyOf(request) });
    answer(request, response);
  };
  const site = await serve({
    "/robots.txt": reply(200, {}, "User-agent: *\nDisallow: /private/"),
    "/": links(
      ...["plain", "kept", "moved", "barred", "hop", "away", "framed", "dropped", "loop"].map((name) => `/a/${name}`),
    ),
    "/a/plain": posting("/forms/plain"),
    "/forms/plain": onPost(html(article("forms", { after: links("a/near") }))),
    "/forms/a/near": article("neighbours"),
    "/a/kept": posting("/forms/307", 'enctype="multipart/form-data"'),
    "/forms/307": onPost(redirect("kept", 307)),
    "/forms/kept": onPost(html(article("hops"))),
    "/a/moved": posting("/forms/303"),
    "/forms/303": onPost(redirect("../a/result", 303)),
    "/a/result": article("results"),
    "/a/barred": posting("/private/form"),
    "/a/hop": posting("/forms/hop"),
    "/forms/hop": redirect("/private/hop", 307),
    "/a/away": posting(`${other.url}/form`),
    "/a/dropped": posting("/forms/dropped"),
    "/forms/dropped": (request) => request.socket.destroy(),
    "/a/loop": posting("/forms/loop"),
    "/forms/loop": posting("/forms/loop"),
    "/a/framed": '<title>Report on frames</title><iframe src="/text"></iframe><iframe src="/to-private"></iframe>',
    "/text": paragraphs("frames"),
    "/to-private": redirect("/private/frame"),
  });
  const space = workspace();
  await space.crawl(spiderFor(site, { ...RENDERED, RETRY_ENABLED: false }));
  const items = await space.items();
  expect(pathsOf(items)).toEqual(["/a/framed", "/a/kept", "/a/plain", "/a/result", "/forms/a/near"]);
  expect(items.find(({ url }) => url.endsWith("framed")).content).toBe(prose("frames").join("\n\n"));
  expect(posts).toContainEqual({ url: "/forms/plain", cookie: "seen=1", body: "ticket=42" });
  expect(posts.find(({ url }) => url === "/forms/kept").body).toContain('name="ticket"');
  expect([...other.requests, ...site.requests.filter(({ path }) => path.startsWith("/private/"))]).toEqual([]);
  const reasons = ["barred", "hop", "away", "dropped", "loop"].map(
    (name) => space.record(`${site.url}/a/${name}`).reason,
  );
  expect(reasons).toEqual(["robots", "robots", "off_site", "network", "too_many_redirects"]);
});

describe("an endless script", () => {
  const shell = (script) => `<title>An application</title><div id="root"></div><script>${script}</script>`;
  const settings = { BROWSER_ENABLED: true, DOWNLOAD_TIMEOUT: 2 };
  const message = expect.stringMatching(/a script of the page ran for [\d.]+ s without end.*DOWNLOAD_TIMEOUT/);

  test("ends with DOWNLOAD_TIMEOUT, and is named as the cause", async () => {
    const site = await serve({ "/": shell("for (;;);") });
    const space = workspace();
    await space.crawl(spiderFor(site, settings, { rules: [] }));
    expect(space.record(`${site.url}/`)).toMatchObject({ reason: "render_timeout", message });
  });

  test("that starts after the load leaves no process behind", async () => {
    const space = workspace();
    const { folder } = space;
    vi.stubEnv("TMPDIR", folder);
    onTestFinished(() => vi.unstubAllEnvs());
    const spider = buildSpider({ start_urls: ["http://127.0.0.1/"], settings });
    const fetcher = new Fetcher(spider, machineFor(await space.runtime(), spider), () => {});
    onTestFinished(() => fetcher.close());
    const site = await serve({});
    const body = Buffer.from(shell("onload = () => { for (;;); }"));
    const fetched = { url: `${site.url}/`, status: 200, headers: {}, body, latencyMs: 0 };
    const tabs = () => browserProcesses(folder).filter(({ command }) => command.includes("--type=renderer"));
    const rendered = fetcher.render(fetched, { needsSelector: true });
    await vi.waitFor(() => expect(tabs()).not.toEqual([]), { timeout: 60_000 });
    expect((await rendered).rendering.failure).toEqual({ code: "render_timeout", message });
    await vi.waitFor(() => expect(tabs()).toEqual([]), { timeout: 30_000 });
  });
});
