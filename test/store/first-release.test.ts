import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { crawlStatus, explainUrl, transferDatabase } from "../../src/app/index.ts";
import { readChanges } from "../../src/index.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { article, serve } from "../helpers/server.ts";
import { collect, ROOT, workspace } from "../helpers/workspace.ts";

const fixture = (name) => readFileSync(join(ROOT, "test/fixtures/first-release", name));

test("a database of the first release opens whole, and moves to PostgreSQL whole", async () => {
  const items = JSON.parse(fixture("items.json"));
  const file = workspace();
  const server = workspace(postgresDatabase());
  file.write("data/scrapai.db", gunzipSync(fixture("scrapai.db.gz")));
  await server.run(transferDatabase, { url: file.database });
  const site = await serve({ "/a/9": article("the new lighthouse") });
  for (const space of [file, server]) {
    expect(await space.items("test", { includeHtml: true })).toMatchObject(items);
    expect(await space.items("test", { search: "lighthouse" })).toMatchObject([{ id: 1 }]);
    const changes = await collect(readChanges({ ...space.options, after: 1 }));
    expect(changes.map(({ seq, change, item }) => [seq, change, item.id])).toEqual([
      [2, "new", 2],
      [3, "new", 3],
      [4, "changed", 1],
    ]);
    expect(await space.run(crawlStatus, { spider: "test" })).toMatchObject([
      { state: "finished" },
      { state: "stopped", items: 3, queued: 2 },
    ]);
    expect(await space.run(explainUrl, { spider: "test", url: new URL("/a/2", items[0].url).href })).toMatchObject({
      outcome: "failed",
    });
    expect(space.query("select version from spider_versions order by 1")).toEqual([{ version: 1 }, { version: 2 }]);
    await space.crawl("test", { url: `${site.url}/a/9` });
    expect((await space.items("test", { search: "lighthouse" })).map(({ id }) => id).sort()).toEqual([1, 4]);
  }
});
