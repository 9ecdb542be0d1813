// The same rights, through each route that takes a URL, a name or a spider. Callers may reach 127.0.0.1 alone.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test, vi } from "vitest";
import { extractPage } from "../../src/app/index.ts";
import { apiIn } from "../helpers/api.ts";
import { callerIn } from "../helpers/caller.ts";
import { runJob, soon, storeSpider } from "../helpers/jobs.ts";
import { article, articleSite, links, redirect, serve } from "../helpers/server.ts";
import { ROOT, spiderFor, workspace } from "../helpers/workspace.ts";

/** Those that fetch a URL before they answer. */
const FETCHING_ROUTES = ["extract", "/v1/scrape", "/v2/scrape", "/v1/map", "/v2/map"];
const OPERATORS_INPUT = /file|path|folder|dir|output|session|proxy|plugin/;

test("no route fetches a private host or the server itself, be it named or redirected to", async () => {
  const [inner, api] = [await serve({ "*": article("the payroll") }, { host: "127.0.0.2" }), await apiIn(workspace())];
  const site = await serve({ "/inner": redirect(inner.url), "/own": redirect(`${api.url}/healthz`) });
  for (const route of FETCHING_ROUTES) {
    for (const url of [inner.url, `${api.url}/healthz`, `${site.url}/inner`, `${site.url}/own`]) {
      const { status, text } = await api.post(route, { url });
      expect([status, text], `${route} ${url}`).toEqual([403, expect.stringMatching(/private address|server itself/)]);
    }
  }
  expect(inner.requests).toEqual([]);
  expect((await api.get("/metrics")).text).not.toContain("/healthz");
});

test("no job fetches a private host, and one that would use the operator's things is refused at once", async () => {
  const [inner, space] = [await serve(articleSite(1), { host: "127.0.0.2" }), workspace()];
  const api = await apiIn(space);
  await api.put("spiders/mine", { definition: spiderFor(inner, {}, { name: "mine" }) });
  await storeSpider(space, spiderFor(inner));
  const starts = [
    ["proposals", { url: inner.url }],
    ["spiders/mine/crawls"],
    ["spiders/mine/health-checks"],
    ["spiders/test/crawls", { urls: [`${inner.url}/a/0`] }],
  ];
  for (const start of starts) {
    const { error, result } = await runJob(api, ...start);
    expect(JSON.stringify([error, result]), start[0]).toMatch(/private.address/);
  }
  expect([inner.requests, (await api.get("spiders/test")).body.saved_by]).toEqual([[], "caller"]);
  const settings = { SESSION: "mine" };
  const refused = [
    await api.post("proposals", { url: inner.url, settings }),
    await api.post("spiders/mine/crawls", { settings }),
  ];
  expect(refused.map(({ body }) => body.error.problems[0].key)).toEqual(["settings.SESSION", "settings.SESSION"]);
});

test("neither Firecrawl's crawls nor MCP's tools fetch a private host, nor post to one", async () => {
  const [inner, api] = [await serve(articleSite(1), { host: "127.0.0.2" }), await apiIn(workspace())];
  const site = await serve({ "/": links("/moved", `${inner.url}/a/0`), "/moved": redirect(`${inner.url}/a/0`) });
  for (const body of [{ url: inner.url }, { url: site.url, webhook: inner.url }])
    expect((await api.post("/v2/crawl", body)).status).toBe(403);
  const sets = {
    "/v2/crawl": { url: site.url, allowExternalLinks: true },
    "/v2/batch/scrape": { urls: [inner.url, `${site.url}/moved`] },
  };
  for (const [route, body] of Object.entries(sets)) {
    const { id } = (await api.post(route, body)).body;
    await soon(async () => (await api.get(`${route}/${id}`)).body.status).not.toBe("scraping");
    expect((await api.get(`${route}/${id}/errors`)).text).toContain("private address");
  }

  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${api.token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", api.url), { requestInit }));
  onTestFinished(() => client.close());
  for (const name of ["read_page", "map_site", "write_spider"]) {
    const { isError, content } = await client.callTool({ name, arguments: { url: inner.url } });
    expect([isError, content[0].text], name).toEqual([true, expect.stringContaining("private address")]);
  }
  const inputs = (await client.listTools()).tools.flatMap(({ inputSchema }) => Object.keys(inputSchema.properties));
  expect([inputs.filter((name) => OPERATORS_INPUT.test(name)), inner.requests]).toEqual([[], []]);
});

test("no route takes another scheme, however it is written, nor follows a redirect to one", async () => {
  const space = workspace();
  const [file, api] = [space.write("page.html", article("s3cret")), await apiIn(space)];
  const urls = [`file://${file}`, ` FILE:${file}`, `view-source:file://${file}`, "data:text/html,x"];
  for (const url of urls) {
    for (const route of [...FETCHING_ROUTES, "webhooks"])
      expect((await api.post(route, { url })).status, `${route} ${url}`).toBe(400);
    expect((await api.put("spiders/test", { definition: { start_urls: [url] } })).status).toBe(400);
  }
  const site = await serve({
    "/moved": redirect(`file://${file}`),
    "/refresh": `<meta http-equiv="refresh" content="0; url=file://${file}">`,
    "/framed": article("the ferry", { after: `<iframe src="file://${file}"></iframe>` }),
  });
  const replies = await Promise.all([
    ...["/moved", "/refresh"].flatMap((path) =>
      FETCHING_ROUTES.map((route) => api.post(route, { url: site.url + path })),
    ),
    api.post("/v2/scrape", { url: `${site.url}/framed`, waitFor: 1, onlyMainContent: false }),
  ]);
  expect(replies.at(-1).text).toContain("the ferry");
  expect(replies.filter(({ text }) => text.includes("s3cret"))).toEqual([]);
});

test("robots.txt holds for a caller's single page", async () => {
  const site = await serve({
    "/robots.txt": "User-agent: *\nDisallow: /a",
    "/moved": redirect("/a"),
    "/a": article("x"),
  });
  const api = await apiIn(workspace());
  for (const route of ["extract", "/v2/scrape"])
    expect((await api.post(route, { url: `${site.url}/moved` })).text).toContain("robots.txt disallows it");
  expect(site.hits("/a")).toBe(0);
});

test("no route takes a path, and none reads a file for a name that is one", async () => {
  const [site, space] = [await serve(articleSite(1)), workspace()];
  const file = space.write("spiders/draft.json", spiderFor(site, {}, { name: "s3cret" }));
  const api = await apiIn(space);
  const operations = Object.entries(api.document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
  );
  for (const { path, method, parameters = [], requestBody } of operations) {
    const body = requestBody?.content["application/json"].schema.properties ?? {};
    const inputs = [...parameters.map(({ name }) => name), ...Object.keys(body)];
    expect(
      inputs.filter((name) => OPERATORS_INPUT.test(name)),
      path,
    ).toEqual([]);
    if (!path.includes("{spider}")) continue;
    for (const name of ["draft", "../spiders/draft.json", file]) {
      const target = path.replace("{spider}", encodeURIComponent(name)).replace(/\{\w+\}/g, "1");
      const { status, text } = await api[method](target, requestBody && {});
      expect([status >= 400 && status < 500, text.includes("s3cret")], `${method} ${target}`).toEqual([true, false]);
    }
  }
  for (const path of ["/docs/..%2Fpackage.json", "/docs/%2e%2e%2f%2e%2e%2fpackage.json", "/package.json"])
    expect((await api.get(path)).status, path).toBe(404);
  expect(site.requests).toEqual([]);
});

test("nothing in a spider is code, and no selector reads a file or a variable", async () => {
  const api = await apiIn(workspace());
  const field = (directive) => ({ settings: { FIELDS: { value: directive } } });
  const refused = [
    { hooks: { before: "process.exit()" } },
    { rules: [{ callback: "() => process.exit()" }] },
    { settings: { EXTRACTOR_ORDER: ["./mine.mjs"] } },
    field({ css: "b", processors: [{ type: "constructor" }] }),
    ...["unparsed-text('page.html')", "doc('page.html')", "environment-variable('HOME')", "$HOME"].map((xpath) =>
      field({ xpath }),
    ),
  ];
  for (const definition of refused)
    expect((await api.put("spiders/test", { definition })).status, JSON.stringify(definition)).toBe(400);
  expect(
    (await api.post("/v2/scrape", { url: api.url, actions: [{ type: "executeJavascript", script: "1" }] })).status,
  ).toBe(400);
  // The first is a template to JavaScript, and the second to Jinja.
  const text = ["$", "{7 * 7} {{7 * 7}}"].join("");
  const templated = field({ css: "b::text", processors: [{ type: "default", default: text }] });
  const { body } = await api.post("extract", { html: article("x"), ...templated });
  expect(body.article.metadata.value).toBe(text);
});

test("YAML's tags make no objects, and its aliases cannot multiply a small text", async () => {
  const api = await apiIn(workspace());
  const levels = Array.from({ length: 9 }, (_, at) => `l${at + 1}: &l${at + 1} [${Array(9).fill(`*l${at}`)}]`);
  for (const text of [["l0: &l0 [x]", ...levels].join("\n"), 'rules: !!js/function "function () {}"'])
    expect((await api.put("spiders/test", { text })).status).toBe(400);
});

test("only the operator's own commands start other programs, and none through a shell", () => {
  const source = join(ROOT, "src");
  const files = readdirSync(source, { recursive: true }).filter((file) => file.endsWith(".ts"));
  const matching = (pattern) => files.filter((file) => pattern.test(readFileSync(join(source, file), "utf8"))).sort();
  expect(matching(/child_process/)).toEqual(["app/pages/background-browser/client.ts", "render/find-browser.ts"]);
  expect(matching(/\bshell: (?:true|")|\bexecSync\b|\bnew Function\(|(?<![\w.])eval\(/)).toEqual([]);
});

/** Its work grows with the square of the number of elements. */
const ENDLESS_XPATH = "//i[count(following-sibling::i[position() mod 2 = 2]) > position()]";
const LONG_PAGE = article("the ferry", { after: `${"<i></i>".repeat(30_000)}<b>${"a".repeat(60)}!</b>` });

test("a pattern that would never end is cut off, and a selector that would not holds up nobody else", async () => {
  const api = await apiIn(workspace());
  const extract = (value, options) =>
    api.post("extract", { html: LONG_PAGE, settings: { FIELDS: { value } } }, options);
  const leaving = new AbortController();
  const endless = extract({ xpath: ENDLESS_XPATH }, { signal: leaving.signal });
  const { body } = await extract({ css: "b::text", processors: [{ type: "regex", pattern: "^(a+)+$" }] });
  expect(body.article.title).toBe("Report on the ferry");
  leaving.abort();
  await expect(endless).rejects.toMatchObject({ name: "AbortError" });
});

test("a selector that would never end fails its page at the time limit", async () => {
  const caller = await callerIn(workspace());
  await caller.run(extractPage, { html: article("the warming up") });
  const { runInContext } = Script.prototype;
  const sooner = vi.spyOn(Script.prototype, "runInContext").mockImplementation(function (context, options) {
    return runInContext.call(this, context, { ...options, timeout: options.timeout / 30 });
  });
  onTestFinished(() => sooner.mockRestore());
  const settings = { FIELDS: { value: { xpath: ENDLESS_XPATH } } };
  const { article: found, attempts } = await caller.run(extractPage, { html: LONG_PAGE, settings });
  expect([found, attempts[0].reason]).toEqual([null, "too_slow"]);
});

test("what a caller wrote comes back as JSON that no browser takes for a page", async () => {
  const api = await apiIn(workspace());
  const markup = "<script>alert(1)</script>\r\nforged";
  const replies = [
    await api.get(`spiders/${encodeURIComponent(markup)}`),
    await api.post("/v2/scrape", { url: markup }),
  ];
  for (const { status, headers } of replies) {
    expect([status >= 400, headers.get("x-content-type-options")]).toEqual([true, "nosniff"]);
    expect(headers.get("content-type")).toMatch(/^application\/json/);
  }
});
