import { readFileSync } from "node:fs";
import fc from "fast-check";
import { parquetReadObjects } from "hyparquet";
import { expect, test } from "vitest";
import { changeRows, saveExport } from "../../src/app/index.ts";
import { wellFormedJson } from "../../src/core/well-formed.ts";
import { extract, readChanges } from "../../src/index.ts";
import { article, links, serve } from "../helpers/server.ts";
import { collect, spiderFor, workspace } from "../helpers/workspace.ts";

const HALF = /\\ud[89a-f]/;
const PAGE = article("ferries", {
  head: String.raw`<script type="application/ld+json">{"@type": "NewsArticle", "description": "Cut short \ud83d"}</script>`,
});

test("JSON is mended as its strings would be", () => {
  const text = fc.string({ unit: fc.constantFrom("\ud83d", "\ude00", "\\", "ud83d", '"', "a") });
  fc.assert(
    fc.property(text, text, (key, value) => {
      const mended = JSON.parse(wellFormedJson(JSON.stringify({ [key]: value })));
      expect(mended).toEqual({ [key.toWellFormed()]: value.toWellFormed() });
    }),
  );
});

test("extract gives no half, and cuts no title through a character", async () => {
  expect((await extract(PAGE)).article.metadata.description).toBe("Cut short \uFFFD");
  const long = PAGE.replaceAll("Report on ferries", `A${"😀".repeat(2000)}`);
  expect((await extract(long)).article.title).toMatch(/^A😀+$/u);
});

test("a half is not stored, and one stored earlier is neither exported nor a change", async () => {
  const site = await serve({ "/": links("/a/1"), "/a/1": PAGE });
  const space = workspace();
  const { journal } = await space.crawl(spiderFor(site));
  expect(space.query("select metadata from items")[0].metadata).toContain("Cut short \uFFFD");
  expect(readFileSync(journal.path, "utf8")).not.toMatch(HALF);

  const asBefore = "update items set hash = '', metadata = replace(metadata, '\uFFFD', '\\ud83d')";
  await space.run(changeRows, { sql: asBefore });
  const runtime = await space.runtime();
  for (const options of [{ format: "jsonl" }, { format: "json", chunks: 200 }]) {
    const { path } = await saveExport(runtime, { spider: "test", ...options });
    expect(readFileSync(path, "utf8")).toContain("Cut short \uFFFD");
  }
  const parquet = readFileSync((await saveExport(runtime, { spider: "test", format: "parquet" })).path);
  const rows = await parquetReadObjects({ file: Uint8Array.from(parquet).buffer });
  expect(rows).toMatchObject([{ description: "Cut short \uFFFD" }]);
  expect(JSON.stringify(rows, (_key, value) => (typeof value === "bigint" ? 0 : value))).not.toMatch(HALF);
  await space.crawl(spiderFor(site), { refresh: true });
  const changes = await collect(readChanges(space.options));
  expect(changes).toMatchObject([{ seq: 1, item: { metadata: { description: "Cut short \uFFFD" } } }]);
});

test("a snippet is not cut through a character", async () => {
  const emoji = "😀".repeat(30);
  const site = await serve({ "/": links("/a/1"), "/a/1": article(`${emoji} 渡船 ${emoji}`) });
  const space = workspace();
  await space.crawl(spiderFor(site));
  const [{ snippet }] = await space.items("test", { search: "渡船" });
  expect(snippet).toMatch(/^😀+ \*\*渡船\*\* 😀+$/u);
});
