import { createHash } from "node:crypto";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { ROOT, workspace } from "../helpers/workspace.ts";

test.each([
  ["create table spiders (id integer)", /another program wrote this database/],
  [
    "create table __drizzle_migrations (created_at); insert into __drizzle_migrations values (9e15)",
    /a newer scrapai wrote this database/,
  ],
])("a database made by %j is refused and left as it is", async (sql, message) => {
  const space = workspace();
  mkdirSync(space.dataDir);
  new Database(space.database).exec(sql).close();
  const before = readFileSync(space.database);
  await expect(space.items()).rejects.toThrow(message);
  expect(readFileSync(space.database)).toEqual(before);
});

// Users' databases have run these, so they may never change. Add a line for each new one.
test.each([
  ["postgres/0000_first.sql", "50f8067669629de6"],
  ["postgres/0001_watching.sql", "75e7e96199d2775e"],
  ["postgres/0002_plain_spelling.sql", "6a45050fc3c86f78"],
  ["postgres/0003_rows.sql", "783eb8dd4d26c96c"],
  ["postgres/0004_server.sql", "b816454276d9aafb"],
  ["postgres/0005_web_page.sql", "9a7f72f0e2afe327"],
  ["sqlite/0000_first.sql", "5bb8293f03333a17"],
  ["sqlite/0001_compatibility.sql", "ae14f2d73d59625d"],
  ["sqlite/0002_monitoring.sql", "2bd71452bd540841"],
  ["sqlite/0003_search_in_bulk.sql", "58f203e5c98643f3"],
  ["sqlite/0004_watching.sql", "a8f58fd944076621"],
  ["sqlite/0005_plain_spelling.sql", "4f884bd9bb674c21"],
  ["sqlite/0006_rows.sql", "56282eec5d7a37a3"],
  ["sqlite/0007_server.sql", "de336dd63c928a5d"],
  ["sqlite/0008_web_page.sql", "c545710cbe5d4296"],
])("the migration %s is as it was released", (file, hash) => {
  const sql = readFileSync(join(ROOT, "migrations", file), "utf8").replaceAll("\r\n", "\n");
  expect(createHash("sha256").update(sql).digest("hex").slice(0, 16)).toBe(hash);
});
