import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { AwsClient } from "aws4fetch";
import { parse } from "csv-parse/sync";
import { expect, onTestFinished, test, vi } from "vitest";
import { s3ServerCommand } from "../../scripts/s3-server.mjs";
import {
  crawlAll,
  crawlSpider,
  crawlStatus,
  databaseStats,
  describeTable,
  importSpider,
  migrateDatabase,
  selectRows,
  setSpiderActive,
} from "../../src/app/index.ts";
import { article, articleSite, links, reply, serve } from "../helpers/server.ts";
import { crawlFile, crawlFileWithCli, jsonLines } from "../helpers/spider-run.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

async function startS3(folder) {
  mkdirSync(join(folder, "news"), { recursive: true });
  const [command, ...args] = s3ServerCommand(folder, "news");
  const server = spawn(command, args);
  onTestFinished(() => void server.kill("SIGKILL"));
  let said = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (said += text));
  const address = await vi.waitUntil(() => /127\.0\.0\.1:[1-9]\d+/.exec(said)?.[0], { timeout: 60_000 });
  return { S3_ENDPOINT: `http://${address}`, S3_BUCKET: "news", S3_ACCESS_KEY: "S3RVER", S3_SECRET_KEY: "S3RVER" };
}

test("a crawl without a limit appends to the day's JSONL, and uploads it", async () => {
  const site = await serve(articleSite(3));
  const space = workspace();
  const env = await startS3(join(space.folder, "s3"));
  const folder = join(space.dataDir, "default/test/crawls");
  await crawlFile(spiderFor(site), { space, env, input: { limit: 1 } });
  expect(existsSync(folder)).toBe(false);

  const refused = await crawlFileWithCli(spiderFor(site), {
    space,
    env: { ...env, S3_ACCESS_KEY: "wr0ng" },
    status: 1,
  });
  expect(refused.stderr).toMatch(/Added 2 items.*was not uploaded: HTTP 403/s);
  expect(refused.stderr).not.toContain("wr0ng");
  Object.assign(site.routes, articleSite(4));
  await crawlFile(spiderFor(site), { space, env });
  const [name] = readdirSync(folder);
  const today = new Date().toLocaleDateString("en-GB").replaceAll("/", "");
  expect(name).toBe(`crawl_${today}.jsonl`);
  const text = readFileSync(join(folder, name), "utf8");
  expect(
    jsonLines(text)
      .map(({ id }) => id)
      .sort(),
  ).toEqual([2, 3, 4]);
  const client = new AwsClient({ accessKeyId: "S3RVER", secretAccessKey: "S3RVER", service: "s3" });
  const uploaded = await client.fetch(`${env.S3_ENDPOINT}/news/default/test/crawls/${name}.gz`);
  expect(String(gunzipSync(await uploaded.arrayBuffer()))).toBe(text);
});

test("crawl-all crawls each active spider past one that fails, and crawl-status tells of it", async () => {
  const site = await serve(articleSite(3));
  const down = await serve({ "/": reply(404) });
  const space = workspace();
  await expect(space.run(crawlAll)).rejects.toMatchObject({ code: "no_spiders" });
  for (const [name, target] of Object.entries({ down, off: site, up: site }))
    await space.run(importSpider, { spider: { definition: spiderFor(target, {}, { name }) } });
  await space.run(setSpiderActive, { spider: "off", active: false });
  const { status, stdout } = await space.cli(["crawl-all", "--limit", "2"]);
  expect([status, stdout]).toEqual([1, expect.stringContaining("Crawled 2 spiders; 1 failed: down.")]);
  expect(await space.run(crawlStatus)).toMatchObject([
    { spider: "down", state: "failed", items: 0 },
    { spider: "up", state: "stopped", items: 2, queued: 1, finished_at: expect.any(String) },
  ]);

  site.routes["/"] = () => {};
  const { child, done } = space.start(["crawl", "up"]);
  await vi.waitUntil(() => site.hits("/") === 2, { timeout: 30_000 });
  expect((await space.cli(["crawl-status", "up"])).stdout).toMatch(
    /up +3 +running.*\nup +2 +stopped \(item_limit\) +2/,
  );
  child.kill("SIGKILL");
  await done;
  expect((await space.run(crawlStatus, { spider: "up" }))[0]).toMatchObject({
    state: "interrupted",
    stop_reason: "killed",
  });
});

test("crawl - reads the spider from standard input, and a bad input is named as its caller knows it", async () => {
  const spider = spiderFor(await serve(articleSite(2)));
  const space = workspace();
  const piped = await space.command(["crawl", "-", "--json"], { input: JSON.stringify(spider) });
  expect(piped.json()).toMatchObject({ spider: "test", items: 2 });
  await expect(space.run(crawlSpider, { spider, url: "example.com" })).rejects.toThrow(/^url\[0\]: .*https:/);
  await expect(space.run(crawlSpider, { spider, since: "soon" })).rejects.toThrow(/^since: /);
  await expect(space.run(crawlSpider, { spider: 7 })).rejects.toThrow("spider: must be a name, a path or a definition");
});

test("try compares the extractors on a file", async () => {
  const space = workspace();
  space.write(
    "page.html",
    article("bridges", {
      head: '<meta name="author" content="Ada Lane"><meta property="article:published_time" content="2025-03-04">',
    }),
  );
  const { stdout } = await space.cli(["try", "page.html", "--content-preview", "13"]);
  for (const name of ["newspaper", "trafilatura"])
    expect(stdout).toMatch(
      new RegExp(`${name}\n  title: Report on bridges\n  length: \\d+ characters\n  preview: The committee\n`),
    );
  expect(stdout).toMatch(/date: 2025-03-04\nauthor: Ada Lane\n$/);
});

test("extract-urls lists a page's raw links, or a sitemap's", async () => {
  const space = workspace();
  space.write("page.html", links("/b", "../a?x=1&amp;y=2", "/b", "mailto:a@example.com"));
  space.write(
    "map.xml",
    "<urlset><url><loc>https://example.com/z</loc></url><url><loc>https://example.com/a</loc></url></urlset>",
  );
  expect((await space.cli(["extract-urls", "--file", "page.html"])).stdout).toBe(
    "../a?x=1&y=2\n/b\nmailto:a@example.com\n",
  );
  await space.command(["extract-urls", "--file", "map.xml", "-o", "urls.txt"]);
  expect(readFileSync(join(space.folder, "urls.txt"), "utf8")).toBe("https://example.com/a\nhttps://example.com/z\n");
});

test("the db commands describe and query the database", async () => {
  const { space } = await crawlFile(spiderFor(await serve(articleSite(2))));
  const db = (...args) => space.command(["db", ...args]);
  const { revision } = await space.run(migrateDatabase);
  expect(readdirSync(new URL("../../migrations/sqlite", import.meta.url))).toContain(`${revision}.sql`);
  expect((await db("current")).stdout).toBe(`${revision}\n`);
  expect(await space.run(databaseStats)).toMatchObject({
    spiders: 1,
    items: 2,
    projects: 1,
    queue: { pending: 0 },
  });
  expect((await db("tables")).stdout).toMatch(/\nitems +2\n/);
  expect((await db("inspect", "items")).stdout).toMatch(/^items: 2 rows\n.*\n {2}url +text +not null\n/s);
  await expect(space.run(describeTable, { table: "itmes" })).rejects.toMatchObject({
    code: "config",
    message: expect.stringContaining('"items"'),
  });

  const sql = `select id, 'a,"b"' || char(10) || 'c' as text from items order by id limit 1`;
  expect((await db("query", sql)).stdout).toBe('id  text\n1   a,"b" c\n(1 row)\n');
  expect((await db("query", sql, "--format", "json")).json()).toEqual([{ id: 1, text: 'a,"b"\nc' }]);
  expect(parse((await db("query", sql, "--format", "csv")).stdout)).toEqual([
    ["id", "text"],
    ["1", 'a,"b"\nc'],
  ]);
  for (const refused of ["drop table items", "select 1; delete from items", "select nothing"])
    await expect(space.read(selectRows, { sql: refused }), refused).rejects.toMatchObject({ code: "config" });
  // Nobody has confirmed it.
  expect((await db("query", "delete from items")).status).toBe(2);
  expect((await space.cli(["db", "query", "delete from items where id = 1"], { input: "y\n" })).stdout).toBe(
    "Changed 1 row.\n",
  );
  expect(await space.items("test", { search: "committee" })).toMatchObject([{ id: 2 }]);
});

test("verify only checks; setup creates what is missing and keeps what is there", async () => {
  const space = workspace();
  expect(await space.cli(["verify"])).toMatchObject({ status: 1, stdout: expect.stringContaining("scrapai setup") });
  expect(readdirSync(space.folder)).toEqual([]);
  expect((await space.cli(["setup", "--skip-deps"])).status).toBe(0);
  expect(statSync(join(space.folder, ".env")).mode & 0o777).toBe(0o600);
  expect(existsSync(space.database)).toBe(true);
  const own = space.write(".env", "S3_BUCKET=news\n");
  await space.command(["setup"]);
  expect(readFileSync(own, "utf8")).toBe("S3_BUCKET=news\n");
  expect(await space.command(["verify"])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/warning +S3 +S3_ENDPOINT/),
  });
});
