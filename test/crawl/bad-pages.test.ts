import { createServer } from "node:https";
import { brotliCompressSync, gzipSync } from "node:zlib";
import selfsigned from "selfsigned";
import { expect, test } from "vitest";
import { article, html, links, reply, serve } from "../helpers/server.ts";
import { pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

const HTML = { "content-type": "text/html" };

function streaming(headers, chunk, everyMs) {
  return (_request, response) => {
    response.writeHead(200, { ...HTML, ...headers });
    const timer = setInterval(() => response.writableNeedDrain || response.write(chunk), everyMs);
    response.on("close", () => clearInterval(timer));
  };
}

test.each([
  ["never ends", "failed", "too_large", streaming({}, "x".repeat(500_000), 1)],
  ["drips", "failed", "timeout", streaming({}, "x", 50)],
  ["never starts", "failed", "timeout", () => {}],
  [
    "inflates without end",
    "failed",
    "too_large",
    streaming({ "content-encoding": "gzip" }, gzipSync(Buffer.alloc(50_000_000)), 1),
  ],
  ["announces gigabytes", "failed", "too_large", streaming({ "content-length": "5000000000" }, "x", 50)],
  [
    "is not the gzip that it claims",
    "failed",
    "bad_encoding",
    reply(200, { ...HTML, "content-encoding": "gzip" }, "plain"),
  ],
  [
    "breaks off",
    "failed",
    "network",
    (_request, response) =>
      response.writeHead(200, { ...HTML, "content-length": 9999 }).write("<p>", () => response.destroy()),
  ],
  ["is nested 100,000 deep", "failed", "too_nested", html("<div>".repeat(100_000))],
  ["is an image", "rejected", "not_html", reply(200, { "content-type": "image/png" }, "PNG")],
  ["is empty", "rejected", "no_content", html("")],
])("a body that %s ends as %s, %s, and the crawl goes on", async (_name, outcome, reason, route) => {
  const site = await serve({ "/": links("/a/bad", "/a/good"), "/a/bad": route, "/a/good": article("survival") });
  const space = workspace();
  await space.crawl(
    spiderFor(site, {
      DOWNLOAD_TIMEOUT: reason === "timeout" ? 2 : 60,
      DOWNLOAD_MAXSIZE: 2_000_000,
      RETRY_ENABLED: false,
    }),
  );
  expect(space.record(`${site.url}/a/bad`)).toMatchObject({ outcome, reason });
  expect(pathsOf(await space.items())).toEqual(["/a/good"]);
});

test("text is right whether the charset is in a meta tag, in the header, or nowhere", async () => {
  const latin1 = (topic, head) => Buffer.from(article(topic, { head }), "latin1");
  const site = await serve({
    "/": links("/a/gbk", "/a/meta", "/a/header", "/a/utf8"),
    "/a/gbk": html(latin1("\xd6\xd0\xce\xc4", '<meta http-equiv="Content-Type" content="text/html; charset=gbk">')),
    "/a/meta": html(latin1("\x93caf\xe9\x94 \x80", '<meta charset="windows-1252">')),
    "/a/header": reply(200, { "content-type": "text/html; charset=ISO-8859-1" }, latin1("M\xfcnchen")),
    "/a/utf8": reply(200, { ...HTML, "content-encoding": "br" }, brotliCompressSync(article("Łódź"))),
  });
  const space = workspace();
  await space.crawl(spiderFor(site));
  const titles = (await space.items()).map(({ title }) => title.replace("Report on ", ""));
  expect(titles.sort()).toEqual(["München", "Łódź", "“café” €", "中文"]);
});

test("a passing fault is tried again, a lasting one RETRY_TIMES more, and a 404 never", async () => {
  const site = await serve({
    "/": links("/a/flaky", "/a/reset", "/a/down", "/a/gone"),
    "/a/flaky": (request, response, hit) => (hit < 3 ? reply(502) : html(article("luck")))(request, response),
    "/a/reset": (request, response, hit) => (hit < 2 ? response.destroy() : html(article("resets"))(request, response)),
    "/a/down": reply(500),
  });
  const { items, failed } = await workspace().crawl(spiderFor(site));
  expect({ items, failed }).toEqual({ items: 2, failed: 2 });
  expect([site.hits("/a/down"), site.hits("/a/gone")]).toEqual([3, 1]);
});

test("a certificate that nobody vouches for is refused", async () => {
  const { cert, private: key } = await selfsigned.generate([{ name: "commonName", value: "127.0.0.1" }]);
  const site = await serve(
    { "/": article("secrets") },
    { scheme: "https", create: (handler) => createServer({ cert, key }, handler) },
  );
  await expect(workspace().crawl(spiderFor(site))).rejects.toMatchObject({
    code: "nothing_fetched",
    summary: { reasons: [{ reason: "tls" }] },
  });
  expect(site.requests).toEqual([]);
});

test("when every extractor fails, the error gives each one's reason and nothing is stored", async () => {
  const site = await serve({ "/": links("/a/thin"), "/a/thin": "<title>A thin page</title><p>Too little.</p>" });
  const space = workspace();
  const errors = [];
  const settings = { EXTRACTOR_ORDER: ["custom", "trafilatura", "newspaper"], CUSTOM_SELECTORS: { content: ".body" } };
  await space.crawl(spiderFor(site, settings), { log: (level, message) => level === "error" && errors.push(message) });
  expect(errors).toEqual([
    expect.stringMatching(/\/a\/thin: custom: .*"\.body" matched nothing; trafilatura, newspaper: .*fewer than 100/),
  ]);
  expect(await space.items()).toEqual([]);
});

test("a pattern that backtracks without end costs one link", async () => {
  const trap = `/${"a".repeat(60)}!`;
  const site = await serve({ "/": links(trap, "/aa"), "/aa": article("patterns") });
  const space = workspace();
  const { items } = await space.crawl(
    spiderFor(site, {}, { rules: [{ allow: ["/(?=a)(a+)+$"], callback: "parse_article" }] }),
  );
  expect(items).toBe(1);
  expect(space.record(site.url + trap).reason).toBe("regex_timeout");
});
