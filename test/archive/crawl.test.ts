import { execFile } from "node:child_process";
import { createReadStream, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { WARCParser } from "warcio";
import { crawlSpider, extractAll, readOverview } from "../../src/app/index.ts";
import { article, links, redirect, reply, serve } from "../helpers/server.ts";
import { newsSite, newsSpider } from "../helpers/sites.ts";
import { asWhole, byRecord, DATE, http, page, plain, record, response, SITE } from "../helpers/warc.ts";
import { pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

const valuesOf = (items) =>
  items
    .map(({ url, title, content, author, published_date, source, metadata }) => ({
      url,
      title,
      content,
      author,
      published_date,
      source,
      metadata,
    }))
    .sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
const reasonsOf = ({ reasons }) => Object.fromEntries(reasons.map(({ reason, count }) => [reason, count]));
const crawl = (space, spider, archive, more) => space.run(crawlSpider, { spider, archive, ...more });
/** The name never resolves, so any request would show as a failure. */
const spiderOfArchive = (settings, more) => spiderFor({ url: SITE }, settings, more);
const home = (...paths) => response("/", links(...paths));
const json = (value) => reply(200, { "content-type": "application/json" }, JSON.stringify(value));

async function exported(space, name = "out.warc.gz") {
  const { stdout } = await space.command(["export", "test", "-f", "warc", "-o", name]);
  return { stdout, path: join(space.folder, name) };
}

test("a site that wget saved gives the items of a crawl, and so does the crawl's own export", async () => {
  const { routes } = newsSite(14);
  delete routes["*"];
  routes["/robots.txt"] = reply(200, { "content-type": "text/plain" }, "User-agent: *\nDisallow: /2025/01/09/secret\n");
  routes["/"] += links("/2025/01/09/old", "/2025/01/09/secret", "/2025/01/09/zipped");
  routes["/2025/01/09/old"] = redirect("/moved", 301);
  routes["/moved"] = article("moving");
  routes["/2025/01/09/secret"] = article("secrets");
  const zipped = { "content-type": "text/html; charset=latin1", "content-encoding": "gzip" };
  routes["/2025/01/09/zipped"] = reply(200, zipped, gzipSync(Buffer.from(article("cafés"), "latin1")));
  // wget comes to it, and the spider does not.
  routes["/about/"] += links("/2025/01/09/aside");
  routes["/2025/01/09/aside"] = article("asides");
  const site = await serve(routes);
  const spider = newsSpider(site);
  const live = workspace();
  await live.crawl(spider);
  const expected = valuesOf(await live.items());
  expect(expected).toHaveLength(16);

  const wget = ["--no-config", "--no-proxy", "-q", "-r", "-l", "inf", "--warc-file=site", `${site.url}/`];
  await new Promise((resolve) => execFile("wget", wget, { cwd: live.folder }, resolve));
  const { path, stdout } = await exported(live);
  expect(stdout).toBe("Exported 16 pages with 16 items to out.warc.gz\n");
  site.requests.length = 0;

  const saved = workspace();
  const summary = await crawl(saved, spider, join(live.folder, "site.warc.gz"));
  expect(valuesOf(await saved.items())).toEqual(expected);
  expect(reasonsOf(summary)).toMatchObject({ robots: 1, unlinked: 1 });
  const more = await crawl(saved, spider, join(live.folder, "site.warc.gz"), { unlinked: true });
  expect(more.changes.new).toBe(1);

  const readBack = workspace();
  readBack.write("test.json", spider);
  expect((await readBack.command(["crawl", "test.json", "--archive", path])).status).toBe(0);
  expect(valuesOf(await readBack.items())).toEqual(expected);
  expect(site.requests).toEqual([]);

  await readBack.run(extractAll, { paths: path, output: "all.jsonl" });
  await live.command(["export", "test", "-f", "jsonl", "-o", "items.jsonl", "--url", "/moved"]);
  const rowOf = (file) =>
    JSON.parse(
      readFileSync(file, "utf8")
        .split("\n")
        .find((line) => line.includes("/moved")),
    );
  const [ofArchive, ofExport] = [rowOf(join(readBack.folder, "all.jsonl")), rowOf(join(live.folder, "items.jsonl"))];
  expect(Object.keys(ofArchive)).toEqual(Object.keys(ofExport));
  expect(ofArchive.content).toBe(ofExport.content);
});

test("an export keeps what its items had from listings, later pages, AJAX calls and rows", async () => {
  const site = await serve({
    "/": `${links("/a/long", "/table", "/shop")}`,
    "/a/long": article("tides", { after: '<a class="next" href="/more">Next</a>' }),
    "/more": article("ebbs"),
    "/table": "<table><tr><td>one</td></tr><tr><td>two</td></tr></table>",
    "/shop": '<div class="card"><a href="/kettle">Kettle</a><b>£5</b></div>',
    "/kettle": "<h1>Kettle</h1>",
    "/stock": json([{ shop: "Quay" }]),
  });
  const callbacks = {
    table: { rows: { selector: "tr" }, extract: { name: { css: "td::text" } } },
    shop: {
      iterate: { selector: ".card", follow: { url: { css: "a::attr(href)" }, callback: "product" } },
      extract: { price: { css: "b::text" } },
    },
    product: {
      extract: {
        name: { css: "h1::text" },
        stock: {
          type: "ajax_nested_list",
          ajax_url: "/stock",
          response_type: "json_array",
          extract: { shop: { json_path: "shop" } },
        },
      },
    },
  };
  const rules = [
    { allow: ["/a/"], callback: "parse_article" },
    ...["table", "shop"].map((callback) => ({ allow: [callback], callback })),
  ];
  const spider = spiderFor(site, { NEXT_PAGE_SELECTOR: "a.next" }, { rules, callbacks });
  const live = workspace();
  await live.crawl(spider);
  const expected = valuesOf(await live.items());
  expect(JSON.stringify(expected)).toMatch(/ebbs.*Quay.*two/);
  expect(JSON.stringify(expected)).toContain("£5");
  const { path } = await exported(live, "out.warc");
  site.requests.length = 0;

  const readBack = workspace();
  await crawl(readBack, spider, path);
  expect(valuesOf(await readBack.items())).toEqual(expected);
  expect(site.requests).toEqual([]);

  await readBack.run(extractAll, { paths: path, output: "all.jsonl" });
  expect(readFileSync(join(readBack.folder, "all.jsonl"), "utf8")).toMatch(/tides.*ebbs/);
});

test("another reader accepts the export, which says how many items had no kept page", async () => {
  const site = await serve({ "/": links("/a/1"), "/a/1": article("tides"), "/a/2": article("ebbs") });
  const space = workspace();
  await space.crawl(spiderFor(site));
  await space.crawl(spiderFor(site, { KEEP_HTML: false }), { url: `${site.url}/a/2` });
  const { path, stdout } = await exported(space);
  expect(stdout).toMatch(/^Exported 1 page with 1 item to out.warc.gz\n1 item has no kept page\./);
  const parser = new WARCParser(createReadStream(path));
  const read = [];
  for await (const one of parser)
    read.push({ type: one.warcType, url: one.warcTargetURI, text: await one.contentText(), at: parser.offset });
  expect(read.map(({ type }) => type)).toEqual(["warcinfo", "metadata", "response", "metadata"]);
  expect(read[2]).toMatchObject({ url: `${site.url}/a/1`, text: article("tides") });
  expect(read[3].text).toBe("items-without-page: 1\r\n");
  expect(String(gunzipSync(readFileSync(path).subarray(read[2].at, read[3].at)))).toMatch(
    /^WARC\/1.0\r\nWARC-Type: response/,
  );
});

test("what an archive lacks or failed at is recorded, with no wait, no pause and no partial item", async () => {
  const space = workspace();
  const failures = Array.from({ length: 8 }, (_, number) => `/a/down${number}`);
  const records = [
    response("/robots.txt", "User-agent: *\nCrawl-delay: 600\n", { headers: { "Content-Type": "text/plain" } }),
    home("/a/good", "/a/absent", "/a/cut", "/a/long", "/a/busy", "/a/again", "/a/mended", "/a/shell", ...failures),
    page("good", { fields: { "WARC-Payload-Digest": "sha1:AAAA" } }),
    page("cut", { fields: { "WARC-Truncated": "time" } }),
    response("/a/long", article("long", { after: '<a class="next" href="/more">Next</a>' })),
    response("/a/busy", "", { status: 429, headers: { "Retry-After": 9000 } }),
    ...failures.map((path) => response(path, "", { status: 503 })),
    record("revisit", `${SITE}/a/again`, http(""), { "WARC-Payload-Digest": "sha1:AAAA" }),
    page("mended"),
    response("/a/mended", "", { status: 500, fields: { "WARC-Date": "2022-01-01T00:00:00Z" } }),
    response("/a/shell", '<title>An application</title><div id="app"></div><script src="/app.js"></script>'),
  ];
  const settings = {
    DOWNLOAD_DELAY: 60,
    AUTOTHROTTLE_ENABLED: true,
    NEXT_PAGE_SELECTOR: "a.next",
    EXTRACTOR_ORDER: ["learned", "playwright"],
  };
  const archive = space.write("a.warc.gz", asWhole([record("metadata", SITE, Buffer.alloc(400_000)), ...records]));
  const summary = await crawl(space, spiderOfArchive(settings), archive);
  expect(pathsOf(await space.items())).toEqual(["/a/again", "/a/good", "/a/mended"]);
  expect(summary).toMatchObject({ state: "finished", hosts_down: {}, queued: 0 });
  expect(reasonsOf(summary)).toMatchObject({ truncated: 1, http_status: 9 });
  expect(space.record(`${SITE}/a/absent`)).toMatchObject({ outcome: "skipped", reason: "not_archived" });
  expect(space.record(`${SITE}/a/long`).message).toBe(`its item needs ${SITE}/more, and it is not in the archive`);
  expect(space.record(`${SITE}/a/shell`).extraction).toContain("holds no rendering");
  expect(space.query("select * from hosts")).toEqual([]);
});

test("sitemaps and POSTs are answered from the archive", async () => {
  const space = workspace();
  const post = (id) => [
    response("/find", article(`form ${id}`), { fields: { "WARC-Record-ID": `<urn:${id}>` } }),
    record("request", `${SITE}/find`, `POST /find HTTP/1.1\r\n\r\nid=${id}`, { "WARC-Concurrent-To": `<urn:${id}>` }),
  ];
  const sitemap = `<urlset><url><loc>${SITE}/a/listed</loc></url></urlset>`;
  const records = [
    home(),
    response("/map.xml", sitemap, { headers: { "Content-Type": "application/xml" } }),
    page("listed"),
    ...post(1),
    ...post(2),
  ];
  const GENERATED_URLS = [
    { template: `${SITE}/find`, method: "POST", formdata: { id: "{n}" }, vars: { n: { type: "list", values: [1] } } },
  ];
  await crawl(
    space,
    spiderOfArchive({ SITEMAP_URLS: [`${SITE}/map.xml`], GENERATED_URLS }),
    space.write("a.warc", plain(records)),
  );
  expect((await space.items()).map(({ title }) => title).sort()).toEqual(["Report on form 1", "Report on listed"]);
});

test("an archive removes no item and no row, and leaves a live crawl's queue alone", async () => {
  const table = (...names) => `<table>${names.map((name) => `<tr><td>${name}</td></tr>`).join("")}</table>`;
  const site = await serve({
    "/": links("/table", "/a/1", "/a/2", "/a/3"),
    "/table": table("old", "new"),
    "/a/1": article("one"),
    "/a/2": article("two"),
    "/a/3": article("three"),
  });
  const rules = [
    { allow: ["/a/"], callback: "parse_article" },
    { allow: ["table"], callback: "table" },
  ];
  const callbacks = { table: { rows: { selector: "tr" }, extract: { name: { css: "td::text" } } } };
  const spider = spiderFor(site, { CONCURRENT_REQUESTS: 1 }, { rules, callbacks });
  const space = workspace();
  await space.crawl(spider, { limit: 4 });
  const waiting = space.query("select url from frontier");
  expect(waiting).toHaveLength(1);
  const at = (path, ...message) => record("response", site.url + path, http(...message));
  const records = [at("/", links("/table", "/a/1")), at("/table", table("old")), at("/a/1", "", {}, 410)];
  const summary = await crawl(space, spider, space.write("a.warc", plain(records)), { refresh: true });
  expect(summary.changes.removed).toBe(0);
  expect((await space.items()).map(({ removed_at }) => removed_at)).toEqual([null, null, null, null]);
  expect(space.query("select url from frontier")).toEqual(waiting);
  expect((await space.crawl(spider)).changes).toMatchObject({ new: 1, removed: 0 });
});

test("an archive leaves a live crawl's retries, sitemaps and health as they were", async () => {
  const sitemap = (...paths) =>
    `<urlset>${paths.map((path) => `<url><loc>${site.url}${path}</loc></url>`).join("")}</urlset>`;
  const site = await serve({
    "/": links("/a/lost"),
    "/map.xml": (...asked) => reply(200, { "content-type": "application/xml" }, sitemap("/a/1", "/a/2"))(...asked),
    "/a/1": article("one"),
    "/a/2": article("two"),
  });
  const spider = spiderFor(site, { SITEMAP_URLS: [`${site.url}/map.xml`] });
  const space = workspace();
  await space.crawl(spider);
  const standing = async () => ({
    retries: space.query("select url, failures, due_at from urls where due_at is not null"),
    entries: space.query("select * from sitemap_entries order by url_id"),
    health: (await space.run(readOverview, { spider: "test" })).health,
    runs: (await space.command(["health", "test", "--offline", "--json"])).stdout.match(/started_at/g),
  });
  const before = await standing();
  expect([before.retries.length, before.entries.length, before.runs.length]).toEqual([1, 2, 1]);
  expect(before.health).toHaveProperty("state");
  const at = (path, ...message) => record("response", site.url + path, http(...message));
  const records = [
    at("/", links("/a/lost", "/a/absent", "/a/down")),
    at("/map.xml", sitemap("/a/1"), { "Content-Type": "application/xml" }),
    at("/a/down", "", {}, 403),
  ];
  await crawl(space, spider, space.write("a.warc", plain(records)));
  expect(await standing()).toEqual(before);
  expect(space.record(`${site.url}/a/absent`).first_run_id).toBeNull();
});

test("an archived page keeps its own time", async () => {
  const space = workspace();
  await crawl(space, spiderOfArchive(), space.write("a.warc", plain([home("/a/1"), page(1)])));
  expect(Date.parse(space.record(`${SITE}/a/1`).fetched_at)).toBe(Date.parse(DATE));
  const { path } = await exported(space, "out.warc");
  expect(readFileSync(path, "utf8")).toContain(`WARC-Date: ${DATE}\r\nWARC-Target-URI: ${SITE}/a/1`);
});

test("a damaged archive gives its good pages and status 1, and a caller may not name one", async () => {
  const space = workspace();
  space.write("test.json", spiderOfArchive());
  const good = byRecord([home("/a/1", "/a/2"), page(1)]);
  const archive = space.write("a.warc.gz", plain([good, gzipSync(page(2)).subarray(0, 300)]));
  const { status, stdout, stderr } = await space.command(["crawl", "test.json", "--archive", "a.warc.gz"]);
  expect(status).toBe(1);
  expect(stdout).toContain("test finished: 1 item");
  expect(stderr).toContain(`error: a.warc.gz: at offset ${good.length}: the record breaks off.`);

  const ofCaller = (await space.runtime()).withCaller({ privateHosts: [], ownPorts: [] });
  await expect(crawlSpider(ofCaller, { spider: "test", archive })).rejects.toThrow("only the operator may read files");
  await expect(extractAll(ofCaller, { paths: archive, output: "x.jsonl" })).rejects.toThrow("only the operator");
});
