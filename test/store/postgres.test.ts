import { expect, inject, test } from "vitest";
import { addSite, deleteSpider, transferDatabase } from "../../src/app/index.ts";
import { readChanges } from "../../src/index.ts";
import { tables as schema } from "../../src/store/sqlite/schema.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { article, articleSite, serve } from "../helpers/server.ts";
import { collect, spiderFor, workspace } from "../helpers/workspace.ts";

test("db transfer moves everything to PostgreSQL and back, and crawls go on where they were", async () => {
  const site = await serve(articleSite(6));
  const first = workspace();
  const server = workspace(postgresDatabase());
  const second = workspace();
  await first.crawl(spiderFor(site, { CONCURRENT_REQUESTS: 1 }), { limit: 3 });
  site.routes["/a/0"] = article("a correction");
  await first.crawl("test", { url: `${site.url}/a/0`, settings: { DEPTH_LIMIT: 1 } });
  await first.run(addSite, { url: "https://example.com/", message: "a note" });
  // The highest id and seq are then those of rows that are gone.
  await first.crawl({ ...spiderFor(site), name: "gone" });
  await first.run(deleteSpider, { spider: "gone" });

  expect(await server.run(transferDatabase, { url: first.database })).toMatchObject({
    spiders: { copied: 1 },
    items: { copied: 3 },
    queue: { copied: 1 },
  });
  await second.run(transferDatabase, { url: server.databaseUrl });
  const tables = first.query(
    "select name from pragma_table_list where type = 'table' and name not glob '_*' and name not glob 'sqlite*'",
  );
  expect(tables).toHaveLength(Object.keys(schema).length);
  for (const { name } of tables)
    expect(second.query(`select * from ${name} order by 1, 2`), name).toEqual(
      first.query(`select * from ${name} order by 1, 2`),
    );
  await expect(server.run(transferDatabase, { url: first.database })).rejects.toMatchObject({
    code: "database_not_empty",
  });

  for (const space of [server, second]) {
    expect(await space.items("test", { includeHtml: true })).toEqual(await first.items("test", { includeHtml: true }));
    expect(await space.items("test", { search: "corrections" })).toHaveLength(1);
    expect((await space.crawl("test")).changes.new).toBe(3);
    const added = await collect(readChanges({ ...space.options, after: 4 }));
    expect(added.map(({ seq, item }) => [seq, item.id])).toEqual([
      [11, 10],
      [12, 11],
      [13, 12],
    ]);
  }
});

test("Python ScrapAI's database is refused as our own, and can be transferred", async () => {
  const python = postgresDatabase();
  python.run(`
    create table spiders (id serial, name text, project text, start_urls json, allowed_domains json, active boolean, created_at timestamptz);
    create table spider_rules (id serial, spider_id int, allow_patterns json, callback text, follow boolean);
    create table scraped_items (id serial, spider_id int, url text, title text, content text, scraped_at timestamp, metadata_json jsonb);
    insert into spiders values (1, 'test', null, '["https://example.com/"]', '["example.com"]', false, '2025-01-31 11:00+01');
    insert into spider_rules values (1, 1, '["/a/"]', 'parse_article', false);
    insert into scraped_items values (1, 1, 'https://example.com/a/1', 'Tides', 'Text', '2025-02-01 10:00:00.25', '{"tags": ["sea"]}');`);
  await expect(workspace(python).items()).rejects.toMatchObject({ code: "database_foreign" });
  const space = workspace();
  await space.run(transferDatabase, { url: python.url.replace("postgresql:", "postgresql+psycopg2:") });
  expect(await space.items()).toMatchObject([
    { title: "Tides", scraped_at: "2025-02-01T10:00:00.250Z", metadata: { tags: ["sea"] } },
  ]);
  expect(space.query("select active, created_at from spiders")).toEqual([
    { active: 0, created_at: "2025-01-31T10:00:00.000Z" },
  ]);
});

test("a server that cannot be used is named with the fix, and never with its password", async () => {
  const closed = await serve({});
  const withPassword = (url) => url.replace("scrapai@", "scrapai:hunter2@");
  for (const [databaseUrl, advice] of [
    [withPassword(`${inject("postgres").url}/missing`), /createdb/],
    [`postgresql://scrapai:hunter2@127.0.0.1:${closed.port}/x`, /Check that the server is up/],
    ["postgresql://scrapai:hunter2#@127.0.0.1/x", /percent-encoded/],
    ["mysql://scrapai:hunter2@127.0.0.1/x", /SQLite or PostgreSQL/],
  ]) {
    const { message } = await workspace()
      .items("test", { databaseUrl })
      .catch((error) => error);
    expect(message).toMatch(advice);
    expect(message).not.toContain("hunter2");
  }
});
