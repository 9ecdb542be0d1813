import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writeSpider } from "../../src/app/index.ts";
import { open } from "../../src/index.ts";
import { cards, each, GOODS, pageWith, slugOf } from "../helpers/listings.ts";
import { QUICK } from "../helpers/new-spider.ts";
import { run, runtimeIn } from "../helpers/runtime.ts";
import { reply, serve } from "../helpers/server.ts";
import { workspace } from "../helpers/workspace.ts";

const QUICKLY = Object.entries(QUICK).flatMap(([name, value]) => ["-s", `${name}=${value}`]);
const RELEASES = `<h1>Releases</h1><table><tr><th>Date<th>Version${each([...Array(12).keys()], (n) => `<tr><td>2024-03-${n + 10}<td><a href="log/${n}.html">1.${n}.0</a>`)}</table>`;

/** Writes the spider and crawls with it. */
async function crawled(url) {
  const space = workspace();
  const written = await space.run(writeSpider, { url, name: "test", rows: true, settings: QUICK });
  await space.crawl(space.write("test.yaml", written.text));
  return { written, items: (await space.items()).toSorted((one, other) => one.id - other.id) };
}

test("two commands turn a table into a CSV file with absolute links", async () => {
  const site = await serve({ "/doc/releases.html": RELEASES });
  const space = workspace();
  const { stdout } = await space.command([
    "new",
    `${site.url}/doc/releases.html`,
    "--rows",
    "--name",
    "log",
    ...QUICKLY,
  ]);
  expect(stdout).toMatch(/^date +version +url\n\(date\) +\(text\) +\(url\)\n2024-03-10 +1\.0\.0 +http/);
  const next = /Next: scrapai (.*)/.exec(stdout)[1];
  expect(next).toBe("crawl log -o log.csv");
  await space.command(next.split(" "));
  const lines = readFileSync(join(space.folder, "log.csv"), "utf8").trim().split("\n");
  expect(lines).toHaveLength(13);
  expect(lines[12]).toContain(`${site.url}/doc/log/11.html`);
});

test("the spider reads every page of a listing, of which two were sampled", async () => {
  const pageOf = (n) =>
    pageWith(cards(GOODS.slice(n * 3 - 3, n * 3)) + (n < 3 ? `<a href="/shop?page=${n + 1}">Next</a>` : ""));
  const site = await serve({ "/shop": pageOf(1), "/shop?page=2": pageOf(2), "/shop?page=3": pageOf(3) });
  const { written, items } = await crawled(`${site.url}/shop`);
  expect(written).toMatchObject({ requests: 2, rows: { count: 6, pages: 2 } });
  expect(items.map(({ title }) => title)).toEqual(GOODS);
});

test.each([
  ["are no rows", (name) => name, GOODS],
  [
    "are rows where every name is bold",
    (name) => `<b>${name}</b>`,
    ["A", ...GOODS.slice(0, 4), "B", ...GOODS.slice(4)],
  ],
])("a table's lone bold cells %s", async (_name, marked, names) => {
  const part = (letter, goods) =>
    `<tr class="letter"><td><b>${letter}</b><td>${each(goods, (name) => `<tr><td>${marked(name)}<td>All about ${name}`)}`;
  const index = `<table><tr><th>Name<th>Notes${part("A", GOODS.slice(0, 4))}${part("B", GOODS.slice(4))}</table>`;
  const { items } = await crawled((await serve({ "/": pageWith(index) })).url);
  expect(items.map(({ metadata }) => metadata.name)).toEqual(names);
});

test.each([
  ["the next chapter is not read", "Garden tools", 4],
  ["the next letter is read", "Kitchen goods: B", 8],
])("of pages without numbers, %s", async (_name, heading, count) => {
  const pageOf = (title, goods, next = "") => `<title>Shop</title><main><h1>${title}</h1>${cards(goods)}${next}</main>`;
  const site = await serve({
    "/a.html": pageOf("Kitchen goods: A", GOODS.slice(0, 4), '<a rel="next" href="b.html">Next</a>'),
    "/b.html": pageOf(heading, GOODS.slice(4)),
  });
  const { written, items } = await crawled(`${site.url}/a.html`);
  expect(items).toHaveLength(count);
  expect(JSON.stringify(written).includes("has another subject")).toBe(count === 4);
});

test("a list that a script builds is read with a browser", async () => {
  const script = `<script>document.querySelector("#list").innerHTML = ${JSON.stringify(cards(GOODS))}</script>`;
  const site = await serve({ "/": pageWith(`<div id="list"></div>${script}`) });
  const { written, items } = await crawled(site.url);
  expect(written.text).toContain("BROWSER_ENABLED: true");
  expect(items.map(({ title }) => title)).toEqual(GOODS);
});

test("a thread finds the same rows, and --json has them", async () => {
  const site = await serve({ "/": pageWith(cards(GOODS)) });
  const space = workspace();
  const inThread = await run(await runtimeIn(space.folder, { mayBlock: false }), writeSpider, {
    url: site.url,
    rows: true,
    settings: QUICK,
  });
  const { rows } = (await space.command(["new", site.url, "--rows", "--json", ...QUICKLY])).json();
  expect(rows).toEqual(inThread.rows);
  expect(rows.columns[1]).toEqual({ name: "price", type: "price", filled: 8 });
});

test("the library writes the spider's file too", async () => {
  const site = await serve({ "/": pageWith(cards(GOODS)) });
  const space = workspace();
  const scrapai = await open({ root: space.folder, ...space.options });
  const { path, rows } = await scrapai
    .new(site.url, { rows: true, example: ["name=Oak tray"], settings: QUICK })
    .finally(() => scrapai.close());
  expect(rows.first[0].name).toBe("Copper kettle");
  expect(readFileSync(path, "utf8")).toContain("parse_row");
});

test("a page without rows is refused and no file is written, and plain new points a table to --rows", async () => {
  const site = await serve({ "/": pageWith("<p>Closed for the winter.</p>"), "/releases": RELEASES });
  const space = workspace();
  const refused = await space.command(["new", site.url, "--rows", "--name", "none", ...QUICKLY]);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("has no table or list") });
  expect(existsSync(join(space.folder, "spiders/none.yaml"))).toBe(false);
  const { stdout, stderr } = await space.command(["new", `${site.url}/releases`, "--requests", "5", ...QUICKLY]);
  expect(stdout + stderr).toContain("mostly a table of 12 rows. Ask for --rows");
});

describe("a JSON reply", () => {
  const entries = GOODS.map((name, id) => ({
    id,
    name,
    url: `/goods/${slugOf(name)}`,
    offer: { "unit.price": id + 0.5 },
  }));
  const slice = (from) => entries.slice(from, from + 3);
  const api = (answer) => (request, response) => {
    const [body, headers] = [answer(new URL(request.url, "http://api").searchParams)].flat(1);
    reply(200, { "content-type": "application/json", ...headers }, JSON.stringify(body))(request, response);
  };
  const from = (query, name) => Number(query.get(name) ?? 0);
  const after = (query, name) => (from(query, name) < 6 ? from(query, name) + 3 : null);

  test.each([
    [
      "a link",
      (query) => ({ results: slice(from(query, "at")), next: after(query, "at") && `?at=${after(query, "at")}` }),
    ],
    [
      "a cursor",
      (query) => ({
        data: { items: slice(from(query, "after")) },
        meta: { endCursor: after(query, "after")?.toString() },
      }),
    ],
    ["an offset", (query) => ({ total: 8, items: slice(from(query, "offset")) })],
    [
      "a header",
      (query) => [slice(from(query, "at")), after(query, "at") && { link: `<?at=${after(query, "at")}>; rel="next"` }],
    ],
  ])("is paged by %s", async (_, answer) => {
    const site = await serve({ "/api": api(answer) });
    const { written, items } = await crawled(`${site.url}/api`);
    expect(written.rows.key).toEqual(["id"]);
    expect(written.rows.first[1]).toEqual({
      id: 1,
      name: "Oak tray",
      url: `${site.url}/goods/oak-tray`,
      offer_unit_price: 1.5,
    });
    expect(items.map(({ metadata }) => metadata.name)).toEqual(GOODS);
  });

  test("says so if it has more rows than can be reached, or none", async () => {
    const site = await serve({
      "/stuck": api(() => ({ total: 8, items: slice(0) })),
      "/one": api(() => ({ status: "ok" })),
    });
    const write = (path) => workspace().run(writeSpider, { url: site.url + path, rows: true, settings: QUICK });
    expect((await write("/stuck")).warnings).toEqual([expect.stringContaining("total says that there is more")]);
    await expect(write("/one")).rejects.toThrow("its JSON has no list of objects");
  });
});
