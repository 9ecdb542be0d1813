import { expect, test } from "vitest";
import { apiIn } from "../helpers/api.ts";
import { article, links, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { BY_RULE, goods, PRODUCT, shop } from "../helpers/shop.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

shareThreads();

const failure = ({ status, body }) => [status, body.error?.code];
const pathOf = ({ url }) => new URL(url).pathname;

async function crawledNews() {
  const space = workspace();
  const site = await serve({
    "/": links("/a/ferries", "/a/gone", "/a/short", "/a/buses", "/private/1", "/private/2"),
    "/a/ferries": article("ferries"),
    "/a/buses": article("buses"),
    "/a/short": "<title>A short notice</title><h1>A short notice</h1><p>Closed today.</p>",
  });
  const rules = [{ allow: ["/a/"], callback: "parse_article" }];
  const definition = spiderFor(site, { EXTRACTOR_ORDER: ["trafilatura"] }, { rules });
  await space.crawl(definition);
  return { space, site, definition, api: await apiIn(space) };
}

test("runs and URLs are paged, filtered and counted, and one URL is explained", async () => {
  const { space, site, definition, api } = await crawledNews();
  async function allOf(query) {
    const urls = [];
    for (let cursor = ""; cursor !== null; ) {
      const { body } = await api.get(`spiders/test/urls?limit=2&cursor=${cursor}&${query}`);
      urls.push(...body.data);
      cursor = body.next_cursor;
    }
    return urls;
  }
  const stored = await space.query("select url, outcome, reason from urls order by id");
  expect(stored).toHaveLength(7);
  expect(await allOf("")).toMatchObject(stored);
  expect((await allOf("outcome=stored")).map(pathOf)).toEqual(["/a/ferries", "/a/buses"]);
  expect((await allOf("reason=no_rule")).map(pathOf)).toEqual(["/private/1", "/private/2"]);
  expect(await allOf("outcome=failed&reason=http_status")).toMatchObject([{ status: 404, found_on: `${site.url}/` }]);
  expect(failure(await api.get("spiders/test/urls?reason=other"))).toEqual([400, "config"]);

  const outcomes = { stored: 2, rejected: 1, failed: 1, followed: 1, skipped: 2 };
  const { body: counts } = await api.get("spiders/test/url-counts");
  expect(counts).toMatchObject({ total: 7, outcomes: { ...outcomes, queued: 0 } });
  expect(counts.reasons[0]).toMatchObject({ outcome: "skipped", reason: "no_rule", count: 2 });
  const { body: why } = await api.get(`spiders/test/why?url=${site.url}/private/1`);
  expect(why).toMatchObject({ outcome: "skipped", reason: "no_rule", advice: expect.stringContaining("/private/") });

  await space.crawl({ ...definition, source_url: site.url });
  const { body: newest } = await api.get("spiders/test/runs?limit=1");
  const { body: oldest } = await api.get(`spiders/test/runs?limit=1&cursor=${newest.next_cursor}`);
  expect(newest.data).toMatchObject([{ version: 2, state: "finished" }]);
  expect(oldest).toMatchObject({
    data: [{ version: 1, items: 2, outcomes, sources: { trafilatura: 2 } }],
    next_cursor: null,
  });
  const { changes, lost, ...run } = newest.data[0];
  expect([oldest.data[0].changes.new, changes.new]).toEqual([2, 0]);
  expect(lost).toMatchObject({ count: 1, reason: "too_short" });
  expect((await api.get("spiders")).body.data[0].last_run).toEqual(run);
});

test("a preview sets articles beside the stored ones, with no request and no change", async () => {
  const { space, site, definition, api } = await crawledNews();
  const before = { requests: site.requests.length, items: await space.items() };
  async function preview(settings, more = {}) {
    const draft = { ...definition, settings: { ...definition.settings, ...settings } };
    const { body } = await api.post("spiders/test/preview", { definition: draft, ...more });
    return Object.fromEntries(body.pages.map((page) => [pathOf(page), page]));
  }
  const same = await preview({});
  expect(same["/a/short"]).toMatchObject({ reason: expect.any(String), items: [] });
  expect(same["/a/buses"].items).toMatchObject([{ change: "unchanged", preview: { title: "Report on buses" } }]);
  expect(Object.keys(await preview({}, { limit: 2 }))).toContain("/a/short");

  const withField = await preview({ FIELDS: { author: { css: "nav a::text" } }, MIN_CONTENT_CHARS: 5 });
  expect(withField["/a/buses"].items).toMatchObject([
    { change: "changed", changed_fields: ["author"], stored: { author: null }, preview: { author: "Site menu" } },
  ]);
  expect(withField["/a/short"].items).toMatchObject([{ change: "gained", stored: null }]);
  expect(await preview({ MIN_CONTENT_CHARS: 9999 }, { urls: [`${site.url}/a/buses`] })).toMatchObject({
    "/a/buses": {
      reason: "too_short",
      counts: { lost: 1 },
      items: [{ stored: { title: "Report on buses" }, preview: null }],
    },
  });

  expect(failure(await api.post("spiders/test/preview", { urls: [`${site.url}/a/gone`] }))).toEqual([404, "not_found"]);
  expect({ requests: site.requests.length, items: await space.items() }).toEqual(before);
  expect((await api.get("spiders/test")).body.version).toBe(1);
  await api.put("spiders/fresh", { definition: {} });
  expect(failure(await api.post("spiders/fresh/preview", {}))).toEqual([422, "no_pages"]);
});

test("a preview pairs a listing's rows with the stored ones", async () => {
  const { space, spider, day } = await shop({ tools: goods("abc") }, BY_RULE);
  await day();
  const api = await apiIn(space);
  async function rowsWith(product) {
    const definition = { ...spider, callbacks: { product: { ...PRODUCT, ...product } } };
    const [page] = (await api.post("spiders/test/preview", { definition })).body.pages;
    return page.items.map(({ change, changed_fields, stored, preview }) =>
      [change, ...changed_fields, stored?.metadata.sku, preview?.metadata.sku].join(" ").trim(),
    );
  }
  expect(await rowsWith({ rows: { ...PRODUCT.rows, selector: "tr:not(:nth-child(2))" } })).toEqual([
    "lost b",
    "unchanged a a",
    "unchanged c c",
  ]);
  expect(await rowsWith({ extract: { ...PRODUCT.extract, price: { css: ".price::text" } } })).toEqual([
    "changed price a a",
    "changed price b b",
    "changed price c c",
  ]);
  expect(await rowsWith({ rows: { ...PRODUCT.rows, selector: "li" } })).toEqual(["lost a", "lost b", "lost c"]);
});
