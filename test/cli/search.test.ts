import fc from "fast-check";
import { expect, test } from "vitest";
import { deleteSpider, getItem, readItems } from "../../src/app/index.ts";
import { exportedRows } from "../helpers/exported.ts";
import { links, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const filler = (seed) =>
  Array.from({ length: 120 }, (_, index) => `w${(seed * 1000 + index * 7).toString(36)}`).join(" ");
const page = (title, text) => `<h1>${title}</h1><p>${text}</p>`;
const SETTINGS = {
  EXTRACTOR_ORDER: ["custom"],
  CUSTOM_SELECTORS: { title: "h1", content: "p" },
  CONCURRENT_REQUESTS: 1,
  DELTAFETCH_ENABLED: false,
};

async function crawled(pages) {
  const paths = pages.map((_, index) => `/a/${index + 1}`);
  const site = await serve({
    "/": links(...paths),
    ...Object.fromEntries(pages.map((html, index) => [paths[index], html])),
  });
  const space = workspace();
  await space.crawl(spiderFor(site, SETTINGS));
  return {
    site,
    space,
    ids: async (options) => (await space.read(readItems, { spider: "test", ...options })).map(({ id }) => id),
  };
}

test("search ranks, stems, folds accents, gives snippets, and follows changes", async () => {
  const { site, space, ids } = await crawled([
    page("Ferry strike ends", `${filler(1)} the ferries sail again`),
    page("Harbour café", `${filler(2)} by the old ferry pier`),
    page("Market day", `${filler(3)} 東京の港で船を見た`),
  ]);
  expect((await space.command(["show", "test", "--search", "ferry"])).stdout).toMatch(
    /^1. Ferry strike ends.*the \*\*ferries\*\* sail.*2. Harbour café.*old \*\*ferry\*\* pier/s,
  );
  expect((await space.run(getItem, { spider: "test", position: 2, search: "ferry" })).id).toBe(2);
  const found = {
    CAFE: [2],
    '"old ferry"': [2],
    '"ferry old"': [],
    "ferry -pier": [1],
    "strike OR market": [3, 1],
    "harb*": [2],
    港: [3],
    1: [],
    "title:(x": [],
  };
  for (const [search, expected] of Object.entries(found))
    expect((await ids({ search })).sort(), search).toEqual(expected.sort());
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: fc.constantFrom(...'ab "*-():^{}+\0', "OR", "NOT", "NEAR") }), (search) =>
      ids({ search }).then(Array.isArray, (error) => error.name === "ConfigError"),
    ),
    { numRuns: 60 },
  );

  await expect(ids({ search: "-ferry" })).rejects.toMatchObject({ problems: [{ key: "search" }] });

  site.routes["/a/1"] = page("Bridge opens", filler(1));
  await space.crawl(spiderFor(site, SETTINGS));
  await space.crawl(spiderFor(site, SETTINGS, { name: "other" }));
  expect([await ids({ search: "ferry" }), await ids({ search: "bridge" })]).toEqual([[2], [1]]);
  expect(await space.run(deleteSpider, { spider: "other" })).toMatchObject({ deleted: true });
  const indexed = space.databaseUrl
    ? "select id from items where words @@ scrapai_phrase('bridge', false)"
    : "select rowid as id from items_search where items_search match 'bridge'";
  expect(space.query(indexed)).toEqual([{ id: 1 }]);
});

test("a text that is nearly another's is marked and can be left out, until the first one changes", async () => {
  const { site, space, ids } = await crawled([
    page("The original", filler(1)),
    page("A wire copy", `Agency: ${filler(1)} More soon.`),
    page("Half the same", `${filler(1).slice(0, 300)} ${filler(2)}`),
  ]);
  expect((await space.command(["show", "test", "--id", "2"])).stdout).toContain("duplicate of: 1");
  const exported = async (input = {}) =>
    (await exportedRows(space, input)).map(({ id, duplicate_of }) => [id, duplicate_of]);
  expect(await exported()).toEqual([
    [3, undefined],
    [2, 1],
    [1, undefined],
  ]);
  expect(await exported({ dedupe: true })).toEqual([
    [3, undefined],
    [1, undefined],
  ]);
  site.routes["/a/1"] = page("The original", filler(5));
  await space.crawl(spiderFor(site, SETTINGS));
  expect(await ids({ dedupe: true })).toEqual([3, 2, 1]);
});
