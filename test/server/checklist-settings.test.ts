import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { crawlSpider, extractPage, extractUrl, importSpider, inspectPage, writeSpider } from "../../src/app/index.ts";
import { CALLER_SETTINGS } from "../../src/spider/caller-settings.ts";
import { SETTING_NAMES, settingsSchema } from "../../src/spider/settings.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { callerIn } from "../helpers/caller.ts";
import { startProxy } from "../helpers/proxy.ts";
import { article, articleSite, reply, serve } from "../helpers/server.ts";
import { ROOT, spiderFor, workspace } from "../helpers/workspace.ts";

const { open, bounded, closed } = CALLER_SETTINGS;
const buildForCaller = (settings) => buildSpider({ settings }, { caller: { privateHosts: [], ownPorts: [] } });

test("every setting is open, bounded or closed to callers, and the manual says which", () => {
  expect([...open, ...Object.keys(bounded), ...Object.keys(closed)].sort()).toEqual(SETTING_NAMES.toSorted());
  const manual = readFileSync(join(ROOT, "docs/server-safety.md"), "utf8");
  const section = (heading) => manual.split(`### ${heading}\n`)[1].split("\n#")[0];
  const namesIn = (heading) => Array.from(section(heading).matchAll(/`([A-Z_]+)`/g), ([, name]) => name).sort();
  expect(namesIn("Open")).toEqual(open.toSorted());
  expect(namesIn("Closed")).toEqual(Object.keys(closed).sort());
  for (const [name, { rule }] of Object.entries(bounded))
    expect(section("Bounded")).toContain(`| \`${name}\` | ${rule} |`);
});

test("a caller who sets nothing is within every bound", () => {
  const { PROXY_TYPE: _usedOnlyIfAsked, ...defaults } = settingsSchema.parse({});
  const beyond = Object.keys(bounded).filter((name) => name in defaults && !bounded[name].holds(defaults[name]));
  expect(beyond).toEqual([]);
});

const many = { template: "https://example.com/{n}", vars: { n: { type: "range", from: 1, to: 60_000 } } };

test.each([
  ["READERLM_URL", "http://127.0.0.1/v1"],
  ["EXTRACTOR_ORDER", "learned, ReaderLM"],
  ["LEARNED_MODEL", "model.json"],
  [" session ", "mine"],
  ["PROXY_TYPE", "residential"],
  ["PROXY_FROM_START", true],
  ["HTTPCACHE_ENABLED", "yes"],
  ["ROBOTSTXT_OBEY", "0"],
  ["USER_AGENT", "Mozilla/5.0"],
  ["DEFAULT_REQUEST_HEADERS", { "USER-agent": "Mozilla/5.0" }],
  ["DEFAULT_REQUEST_HEADERS", { "Proxy-Authorization": "Basic eA==" }],
  ["CONCURRENT_REQUESTS_PER_DOMAIN", "17"],
  ["DOWNLOAD_MAXSIZE", 0],
  ["DOWNLOAD_TIMEOUT", 301],
  ["GENERATED_URLS", [many, many]],
  ["PLAYWRIGHT_LAUNCH_OPTIONS", { args: ["--no-sandbox"] }],
  ["plugins", ["./mine.mjs"]],
])("%s: %j is refused, with its key and a fix", (name, value) => {
  const problem = { key: `settings.${name.trim().toUpperCase()}`, fix: expect.any(String) };
  expect(() => buildForCaller({ [name]: value })).toThrow(
    expect.objectContaining({ problems: [expect.objectContaining(problem)] }),
  );
  expect(() => buildSpider({ settings: { [name]: value } })).not.toThrow();
});

test("each use case that takes settings refuses a closed one before any request", async () => {
  const [site, space] = [await serve({ "*": article("the ferry") }), workspace()];
  const caller = await callerIn(space, { env: { READERLM_API_KEY: "the-operators-key" } });
  const { url } = site;
  await caller.run(importSpider, { spider: { definition: spiderFor(site) } });
  for (const settings of [{ READERLM_URL: url }, { LEARNED_MODEL: "none.json" }, { SESSION: "mine" }]) {
    const definition = spiderFor(site, settings, { name: "other" });
    const calls = [
      [importSpider, { spider: { definition }, skipValidation: true }],
      [crawlSpider, { spider: definition }],
      [crawlSpider, { spider: "test", settings }],
      [writeSpider, { url, settings }],
      [extractUrl, { url, settings }],
      [extractPage, { html: article("x"), settings }],
    ];
    for (const [useCase, input] of calls)
      await expect(caller.run(useCase, input)).rejects.toThrow(/settings\.\w+: only the operator may set it/);
  }
  await expect(caller.run(inspectPage, { url, proxyType: "office" })).rejects.toThrow(/PROXY_/);
  expect([site.requests, space.query("select version from spider_versions")]).toEqual([[], [{ version: 1 }]]);
});

test("the project's defaults, the plugins' onRequest and S3 serve the operator's spider, and not a caller's", async () => {
  const [site, space, proxy] = [await serve(articleSite(1)), workspace(), await startProxy("ada", "s3cret")];
  const bucket = await serve({ "*": reply(403) });
  const defaults = { PROXY_TYPE: "office", PROXY_FROM_START: true, DEFAULT_REQUEST_HEADERS: { "X-Key": "secret" } };
  space.write("data/default/project.json", { settings: defaults });
  const plugin = {
    name: "ours",
    onRequest: ({ headers }) => ({ headers: { ...headers, authorization: "signed" } }),
    onItem: (item) => ({ ...item, desk: "ports" }),
  };
  const s3 = { S3_ENDPOINT: bucket.url, S3_BUCKET: "items", S3_ACCESS_KEY: "a", S3_SECRET_KEY: "b" };
  const caller = await callerIn(space, { plugins: [plugin], env: { OFFICE_PROXY_URL: proxy.url, ...s3 } });
  const used = () => ({
    headers: site.requests.some(({ headers }) => headers["x-key"]),
    hook: site.requests.some(({ headers }) => headers.authorization),
    proxy: proxy.seen.length > 0,
    bucket: bucket.requests.length > 0,
  });

  await caller.run(crawlSpider, { spider: spiderFor(site, {}, { name: "callers" }) });
  await caller.run(extractUrl, { url: `${site.url}/a/0` });
  expect(await space.items("callers")).toMatchObject([{ metadata: { desk: "ports" } }]);
  expect(used()).toEqual({ headers: false, hook: false, proxy: false, bucket: false });

  await space.run(importSpider, { spider: { definition: spiderFor(site) } });
  await expect(caller.run(crawlSpider, { spider: "test" })).rejects.toThrow(/The items are in the database/);
  expect(used()).toEqual({ headers: true, hook: true, proxy: true, bucket: true });
});

test("a spider that would take long to compile is refused first", async () => {
  const [site, space] = [await serve({}), workspace()];
  const caller = await callerIn(space);
  const save = (more) => caller.run(importSpider, { spider: { definition: spiderFor(site, {}, more) } });
  const costly = "a{1000}".repeat(6);
  const FIELDS = { code: { css: "b", processors: [{ type: "regex", pattern: costly + costly }] } };
  await save({ rules: [{ allow: [costly] }], start_urls: Array(10_000).fill(site.url) });
  await expect(save({ rules: [{ allow: [costly] }, { deny: [costly] }] })).rejects.toThrow(/10000 characters in all/);
  await expect(save({ settings: { FIELDS } })).rejects.toThrow(/10000 characters in all/);
  await expect(save({ settings: { REMOVE_SELECTORS: Array(40_000).fill("p") } })).rejects.toThrow(/128 KiB/);
  await expect(save({ start_urls: Array(100_001).fill(site.url) })).rejects.toThrow(/start_urls: .* 100000/);
  const text = { label: "text", bytes: Buffer.from(`name: test\n${"# a comment\n".repeat(20_000)}`) };
  await expect(caller.run(importSpider, { spider: text })).rejects.toThrow(/128 KiB/);
  await space.run(importSpider, { spider: { definition: spiderFor(site, { FIELDS }) } });
});
