import { readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test, vi } from "vitest";
import { listSpiders, transferDatabase } from "../../src/app/index.ts";
import { article, links, serve } from "../helpers/server.ts";
import { workspace } from "../helpers/workspace.ts";

const TIME = "2025-01-31 10:00:00.250000";

function pythonDatabase(space, url) {
  const file = join(space.folder, "python.db");
  const db = new Database(file);
  const table = (name, rows) => {
    const columns = [...new Set(rows.flatMap(Object.keys))];
    db.exec(`create table ${name} (id integer primary key, ${columns.map((column) => `"${column}"`)})`);
    const cell = (value) => (typeof value === "object" && value ? JSON.stringify(value) : (value ?? null));
    for (const row of rows)
      db.prepare(`insert into ${name} values (null, ${columns.map(() => "?")})`).run(
        columns.map((column) => cell(row[column])),
      );
  };
  const price = {
    css: "h1::text",
    xpath: null,
    get_all: false,
    processors: null,
    type: null,
    selector: null,
    extract: null,
  };
  table("spiders", [
    {
      name: "paper",
      project: "news",
      source_url: url,
      allowed_domains: ["127.0.0.1"],
      start_urls: [url],
      callbacks_config: { parse_product: { extract: { name: price }, iterate: null } },
      active: 1,
      created_at: TIME,
      updated_at: TIME,
    },
    {
      name: "paper",
      project: null,
      allowed_domains: ["example.com"],
      start_urls: ["https://example.com/"],
      callbacks_config: "null",
      active: 0,
    },
  ]);
  table("spider_rules", [
    {
      spider_id: 1,
      allow_patterns: ["/a/\\d"],
      deny_patterns: "null",
      restrict_xpaths: null,
      restrict_css: null,
      tags: null,
      callback: "parse_article",
      follow: 0,
      priority: 0,
    },
    { spider_id: 1, allow_patterns: ["/p/"], tags: ["link"], callback: "parse_product", follow: 1, priority: 10 },
    { spider_id: 2, allow_patterns: ["("], follow: 1 },
  ]);
  table(
    "spider_settings",
    [
      ["EXTRACTOR_ORDER", "['custom', 'trafilatura']", "list"],
      ["CUSTOM_SELECTORS", '{"title": "h1", "content": "article"}', "json"],
      ["DEFAULT_REQUEST_HEADERS", `{'X-Note': "it's \\\\d"}`, "dict"],
      ["AUTOTHROTTLE_ENABLED", "False", "bool"],
      ["DOWNLOAD_DELAY", "0.01", "float"],
      ["USER_AGENT", "2025", "string"],
      ["SESSION", "None", "NoneType"],
    ].map(([key, value, type]) => ({ spider_id: 1, key, value, type })),
  );
  table("scraped_items", [
    {
      spider_id: 1,
      url: `${url}a/1`,
      title: "Old ferry",
      content: "Über\0all",
      author: "Ada",
      published_date: "2025-01-30 08:00:00.000000",
      scraped_at: TIME,
      metadata_json: { tags: ["sea"] },
    },
    {
      spider_id: 1,
      url: `${url}a/1?utm_source=x`,
      title: "Its twin",
      scraped_at: "2025-01-30 10:00:00",
      metadata_json: "null",
    },
    {
      spider_id: 1,
      url: `${url}p/0`,
      scraped_at: "2025-01-29 10:00:00",
      metadata_json: { _callback: "parse_product", price: 4.5 },
    },
    { spider_id: 9, url: `${url}orphan` },
  ]);
  table("crawl_queue", [
    {
      project_name: "news",
      website_url: "https://b.example",
      custom_instruction: "Sport",
      status: "failed",
      priority: 8,
      error_message: "Blocked",
      retry_count: 2,
      created_at: TIME,
    },
  ]);
  db.close();
  return file;
}

test("Python ScrapAI's database moves in whole, once, and its spiders crawl on", async () => {
  const site = await serve({
    "/": `${links("/a/1", "/a/2")}<link href="/p/1">`,
    "/a/2": article("two"),
    "/p/1": "<h1>Kettle</h1>",
  });
  const space = workspace();
  const file = pythonDatabase(space, `${site.url}/`);
  const before = readFileSync(file);
  const url = "sqlite:///python.db";
  const first = await space.command(["db", "transfer", url, "--json", "--skip-items"]);
  expect(first.json()).toMatchObject({ spiders: { copied: 2 }, items: { copied: 0 }, queue: { copied: 1 } });
  expect(first.stderr).toMatch(/^warning: spider "paper": rules\[0\].allow\[0\].*It was copied.*\n$/);
  const log = vi.fn();
  expect(await space.run(transferDatabase, { url }, { log })).toMatchObject({ items: { copied: 3 } });
  expect(log).toHaveBeenCalledWith("warning", expect.stringContaining("no spider were left out: 1"));
  expect(await space.run(transferDatabase, { url: "python.db" })).toEqual({
    spiders: { copied: 0, present: 2 },
    items: { copied: 0, present: 3 },
    queue: { copied: 0, present: 1 },
  });
  expect(readFileSync(file)).toEqual(before);

  expect(await space.run(listSpiders)).toMatchObject([
    { project: "default", active: false },
    { project: "news", active: true, created_at: "2025-01-31T10:00:00.250Z" },
  ]);
  expect(space.query("select * from crawl_queue")).toMatchObject([
    { status: "failed", priority: 8, retry_count: 2, error_message: "Blocked", custom_instruction: "Sport" },
  ]);
  expect(await space.items("paper", { project: "news" })).toMatchObject([
    {
      title: "Old ferry",
      content: "Über\0all",
      author: "Ada",
      published_date: "2025-01-30T08:00:00Z",
      scraped_at: "2025-01-31T10:00:00.250Z",
      metadata: { tags: ["sea"] },
    },
    { title: "Its twin", metadata: {} },
    { source: "custom", metadata: { _callback: "parse_product", price: 4.5 } },
  ]);
  expect(await space.crawl("paper", { project: "news" })).toMatchObject({
    sources: { custom: 2 },
  });
  expect(
    site
      .pages()
      .map(({ path }) => path)
      .sort(),
  ).toEqual(["/", "/a/2", "/p/1"]);
  expect(site.pages()[0].headers).toMatchObject({ "x-note": "it's \\d", "user-agent": "2025" });
});

test.each([
  ["sqlite:///absent.db", "cannot be opened"],
  ["notes.txt", "not a SQLite database"],
  ["mysql://ada:s3cret@127.0.0.1/x", "SQLite or PostgreSQL"],
])("%s is refused", async (url, message) => {
  const space = workspace();
  space.write("notes.txt", "Some notes, long enough to be taken for a header.");
  const error = await space.run(transferDatabase, { url }).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "config", message: expect.stringContaining(message) });
  expect(error.message).not.toContain("s3cret");
});
