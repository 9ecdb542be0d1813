import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parquetReadObjects } from "hyparquet";
import { expect, test } from "vitest";
import { exportItems } from "../../src/app/index.ts";
import { changedFields } from "../../src/core/changed-fields.ts";
import { withRecordColumns } from "../../src/export/rows.ts";
import { exportedRows } from "../helpers/exported.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { PRODUCT, shop } from "../helpers/shop.ts";
import { jsonLines } from "../helpers/spider-run.ts";
import { workspace } from "../helpers/workspace.ts";

const TEAS = [
  ["Assam", 4],
  ["Sencha", 7],
  ["烏龍茶", 9],
  ["Rooibos", 3],
];

test("rows pass through every export in their listing's order, and through show, search and the journal", async () => {
  const world = await shop({ tea: TEAS });
  const { space, spider } = world;
  spider.callbacks.product.extract = { ...PRODUCT.extract, id: PRODUCT.extract.price, title: PRODUCT.extract.sku };
  await world.day();
  const partsOf = (format) => space.read(exportItems, { spider: "test", format });
  const bytesOf = async (format) =>
    Buffer.concat((await partsOf(format)).map(({ content = "" }) => Buffer.from(content)));
  const pairs = (rows) => rows.map(({ sku, price }) => [sku, Number(price)]);

  const [header, first] = String(await bytesOf("csv")).split("\r\n");
  expect(header).toBe("id,url,sku,price,field_id,title,scraped_at,callback,source");
  expect(first).toContain("/tea,Assam,4,4,Assam,");
  expect(pairs(await exportedRows(space, { dedupe: true }))).toEqual(TEAS);
  expect(pairs(JSON.parse(await bytesOf("json")))).toEqual(TEAS);
  expect(pairs(await parquetReadObjects({ file: new Uint8Array(await bytesOf("parquet")).buffer }))).toEqual(TEAS);
  expect((await partsOf("markdown"))[1]).toMatchObject({
    name: "1-assam.md",
    text: expect.stringContaining("price: 4"),
  });
  const chunks = await exportedRows(space, { chunks: 500 });
  expect(pairs(chunks)).toEqual(TEAS);
  expect(chunks[0].content).toBe("title: Assam\nsku: Assam\nprice: 4\nid: 4");
  expect(pairs(jsonLines(readFileSync(world.summary.journal.path, "utf8"))).sort()).toEqual(TEAS.toSorted());
  expect((await space.command(["show", "test"])).stdout).toContain("price: 7");
});

test("a search finds the words of a row's fields, in any script", async () => {
  const { day, space } = await shop({ tea: TEAS });
  await day();
  for (const search of ["sencha", "烏龍"]) {
    const found = await space.items("test", { search });
    expect(found.map(({ snippet }) => snippet.toLowerCase())).toEqual([expect.stringContaining(`**${search}**`)]);
  }
});

test("a copy of the database goes on where the original left off", async () => {
  const { day, space, spider, shelves } = await shop({ tea: [...TEAS] });
  await day();
  const copy = workspace(postgresDatabase());
  const from = space.databaseUrl ?? `sqlite:///${join(space.dataDir, "scrapai.db")}`;
  expect(await copy.command(["db", "transfer", from])).toMatchObject({ status: 0 });
  shelves.tea.splice(1, 1);
  expect((await copy.crawl(spider)).changes).toEqual({ new: 0, changed: 0, unchanged: 3, removed: 1 });
});

const record = { type: "product", price: 12, images: ["a.jpg"], provenance: { price: "page" } };
const articleWith = (metadata) => ({
  url: "u",
  title: "Kettle",
  content: "",
  author: null,
  published_date: null,
  metadata,
});

test("a record that an item gains is no change, and a new price is one", () => {
  const before = articleWith({ record });
  const edited = (more) => articleWith({ record: { ...record, ...more } });
  expect(changedFields(articleWith({}), before)).toEqual([]);
  expect(changedFields(articleWith({}), before, "all")).toEqual([]);
  expect(changedFields(before, edited({ images: ["b.jpg"], provenance: { price: "meta" } }))).toEqual([]);
  for (const watched of [[], ["record"], ["record.price"]])
    expect(changedFields(before, edited({ price: 9 }), watched)).toEqual(["record.price"]);
  expect(changedFields(before, edited({ price: 9 }), ["title"])).toEqual([]);
});

test("a table has a column for each field of a record, and leaves a spider's own field of that name alone", () => {
  expect(withRecordColumns({ id: 1, record })).toMatchObject({ id: 1, record_type: "product", record_price: 12 });
  for (const row of [{ record: { type: "vinyl" } }, { record, record_price: "own" }, { record, callback: "shop" }])
    expect(withRecordColumns(row)).toEqual(row);
});
