import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { parse as parseCsv } from "csv-parse/sync";
import fc from "fast-check";
import { asyncBufferFromFile, parquetMetadata, parquetReadObjects } from "hyparquet";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { exportItems, readItems, saveExport } from "../../src/app/index.ts";
import { namesIn } from "../../src/core/input.ts";
import { FILE_FORMATS } from "../../src/export/formats.ts";
import { markdownFile } from "../../src/export/markdown-folder.ts";
import { writeWholeFile } from "../../src/export/write-file.ts";
import { article, articleSite, prose, reply, serve } from "../helpers/server.ts";
import { CLI, collect, spiderFor, workspace } from "../helpers/workspace.ts";
import { storeTexts } from "../store/stored-texts.ts";

const frontMatter = (text) => parseYaml(text.slice("---\n".length, text.indexOf("\n---\n")));

async function written(format, rows) {
  const chunks = await collect(
    FILE_FORMATS[format](async function* () {
      yield* rows;
    }),
  );
  return new Uint8Array(Buffer.concat(chunks.map((chunk) => Buffer.from(chunk)))).buffer;
}

test("a shop with paged listings and AJAX reviews goes from one file to typed Parquet", async () => {
  const listing = (ids, next) =>
    `${ids.map((id) => `<div class="card"><a href="/product/${id}">Kettle</a><i>#${id}</i></div>`).join("")}${next ? `<a class="next" href="${next}">Next</a>` : ""}`;
  const product = (id) => [
    `/product/${id}`,
    `<main data-id="${id}"><h1>Kettle ${id}</h1><p class="price">£1,20${id}${id === 2 ? ".50" : ""}</p><p class="stock">${id === 3 ? "No" : "Yes"}</p><time>0${id}.02.2025</time><b>Steel</b><b>Red</b></main>`,
  ];
  const reviews = (request, response) =>
    reply(
      200,
      { "content-type": "application/json" },
      JSON.stringify(request.url.includes("id=3") ? [] : [{ stars: "4", text: "<b>Good</b>" }]),
    )(request, response);
  const site = await serve({
    "/shop": listing([1, 2], "/shop?page=2"),
    "/shop?page=2": listing([3]),
    "/reviews": reviews,
    ...Object.fromEntries([1, 2, 3].map(product)),
  });
  const space = workspace();
  space.write(
    "shop.yaml",
    `start_urls: [${site.url}/shop]
rules: [{ allow: /shop, callback: parse_listing }]
settings: { AUTOTHROTTLE_ENABLED: false }
callbacks:
  parse_listing:
    iterate: { selector: .card, follow: { url: { css: "a::attr(href)" }, callback: parse_product } }
    extract:
      rank: { css: "i::text", processors: [{ type: regex, pattern: '(\\d+)' }, { type: cast, to: int }] }
  parse_product:
    extract:
      title: { css: "h1::text" }
      price: { css: ".price::text", processors: [{ type: replace, old: ",", new: "" }, { type: regex, pattern: '([\\d.]+)' }, { type: cast, to: float }] }
      in_stock: { css: ".stock::text", processors: [{ type: cast, to: bool }] }
      published_date: { css: "time::text", processors: [{ type: parse_datetime, format: "%d.%m.%Y" }] }
      tags: { css: "b::text", get_all: true }
      reviews:
        type: ajax_nested_list
        ajax_url: /reviews?id={post_id}
        ajax_method: GET
        post_id_css: main::attr(data-id)
        response_type: json_array
        extract: { stars: { json_path: stars, processors: [{ type: cast, to: int }] }, text: { json_path: text } }
`,
  );
  await space.crawl(join(space.folder, "shop.yaml"));
  const { path } = (await space.command(["export", "shop", "-f", "parquet", "--json"])).json();
  expect(path).toMatch(/^data\/default\/shop\/exports\/export_\d{8}_\d{6}\.parquet$/);
  const rows = await parquetReadObjects({ file: await asyncBufferFromFile(join(space.folder, path)) });
  expect(rows.sort((a, b) => Number(a.rank - b.rank))).toMatchObject([
    {
      title: "Kettle 1",
      rank: 1n,
      price: 1201,
      in_stock: true,
      published_date: "2025-02-01",
      tags: ["Steel", "Red"],
      reviews: [{ stars: 4, text: "Good" }],
    },
    { rank: 2n, price: 1202.5 },
    { rank: 3n, in_stock: false, reviews: [] },
  ]);
  expect(await space.read(readItems, { spider: "shop", search: "steel good" })).toMatchObject(
    Array(2).fill({ snippet: expect.stringContaining("**Steel**") }),
  );
});

test("Markdown is a folder with a file for each item, and never replaces one that holds anything", async () => {
  const site = await serve({ ...articleSite(2), "/a/1": article("../*stars*") });
  const space = workspace();
  await space.crawl(spiderFor(site, { CONCURRENT_REQUESTS: 1 }));
  const { stdout } = await space.command(["export", "test", "-f", "markdown", "-o", "notes"]);
  expect(stdout).toBe("Exported 2 items to notes\n");
  expect(readdirSync(join(space.folder, "notes"))).toEqual(["1-report-on-item-0.md", "2-report-on-stars.md"]);
  const text = readFileSync(join(space.folder, "notes/2-report-on-stars.md"), "utf8");
  expect(frontMatter(text)).toMatchObject({
    id: 2,
    url: `${site.url}/a/1`,
    title: "Report on ../*stars*",
    source: "learned",
  });
  expect(text).toContain(`---\n\n# Report on ../\\*stars\\*\n\n${prose("../\\*stars\\*")[0]}`);
  const again = saveExport(await space.runtime(), { spider: "test", format: "markdown", output: "notes" });
  await expect(again).rejects.toMatchObject({ code: "write_failed", message: expect.stringContaining("not empty") });
  expect(await space.read(exportItems, { spider: "test", format: "markdown", limit: 1 })).toEqual([
    { kind: "start", spider: "test" },
    { kind: "file", name: "2-report-on-stars.md", text },
    { kind: "end", count: 1 },
  ]);
});

test("an export that runs out of room leaves nothing, and an older file as it was", async () => {
  const space = workspace();
  await space.crawl(
    spiderFor(
      await serve({
        ...articleSite(1),
        "/a/0": article(Array.from({ length: 9000 }, (_, index) => (index * 7919).toString(36)).join(" ")),
      }),
    ),
  );
  const command = ["sh", "-c", 'ulimit -f 100; exec "$@"', "sh", process.execPath, CLI];
  space.write("out/csv", "older");
  for (const format of ["csv", "parquet", "markdown"])
    expect((await space.cli(["export", "test", "-f", format, "-o", `out/${format}`], { command })).stderr).toContain(
      `out/${format}: cannot be written`,
    );
  expect(readdirSync(join(space.folder, "out"))).toEqual(["csv"]);
  expect(readFileSync(join(space.folder, "out/csv"), "utf8")).toBe("older");
});

test.each(["jsonl", "markdown"])("a %s export that is stopped half-way fails, and leaves nothing", async (format) => {
  const space = workspace();
  await storeTexts(
    space,
    "test",
    Array.from({ length: 1500 }, (_, index) => `text ${index}`),
  );
  const runtime = await space.runtime();
  const exporting = saveExport(runtime, { spider: "test", format, output: "out/items" }).catch((error) => error);
  const drafts = () => namesIn(join(space.folder, "out"));
  while (drafts().length === 0) await setImmediate();
  await runtime.close();
  expect(drafts()).toEqual([]);
  expect(await exporting).toMatchObject({ code: "interrupted" });
});

test("a file is written through its link and keeps its mode, and a pipe is written to", async () => {
  const space = workspace();
  const link = join(space.folder, "link");
  const target = space.write("target", "older");
  chmodSync(target, 0o600);
  symlinkSync(target, link);
  await writeWholeFile(link, ["newer"]);
  expect(readFileSync(target, "utf8")).toBe("newer");
  expect(statSync(target).mode & 0o777).toBe(0o600);

  const pipe = join(space.folder, "pipe");
  execFileSync("mkfifo", [pipe]);
  const [read] = await Promise.all([readFile(pipe, "utf8"), writeWholeFile(pipe, ["piped"])]);
  expect(read).toBe("piped");
  expect(statSync(pipe).isFIFO()).toBe(true);
});

test("any text comes back from CSV, Parquet and front matter as it went in", async () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("=1+1", "\n---\n", "yes", '"', "-5", "a\r\nb"));
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.record({ id: fc.integer(), title: text, list: fc.array(text) }), { minLength: 1 }),
      async (rows) => {
        const inParquet = await parquetReadObjects({ file: await written("parquet", rows) });
        expect(inParquet).toEqual(
          rows.map((row) => ({ ...row, id: BigInt(row.id), title: row.title.replace(/^\ufeff/, "") })),
        );
        for (const [index, { title, list }] of parseCsv(Buffer.from(await written("csv", rows)), {
          columns: true,
        }).entries()) {
          expect([rows[index].title, `'${rows[index].title}`]).toContain(title);
          expect(title).not.toMatch(/^[=@]/);
          expect(JSON.parse(list)).toEqual(rows[index].list);
        }
        expect(frontMatter(markdownFile(rows[0]).text).title).toBe(rows[0].title);
      },
    ),
    { numRuns: 50 },
  );
});

test("a large Parquet file has several row groups, and a column of mixed kinds is text", async () => {
  const rows = Array.from({ length: 90 }, (_, id) => ({
    id,
    content: String(id).repeat(50_000),
    odd: id % 2 ? id : "even",
    ...(id > 80 && { late: true }),
  }));
  const file = await written("parquet", rows);
  expect(parquetMetadata(file).row_groups.length).toBeGreaterThan(1);
  expect(await parquetReadObjects({ file })).toEqual(
    rows.map((row) => ({ late: null, ...row, id: BigInt(row.id), odd: String(row.odd) })),
  );
});
