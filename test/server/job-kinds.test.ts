import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startCrawlJob } from "../../src/app/index.ts";
import { apiIn } from "../helpers/api.ts";
import { runJob, storeSpider, withoutServer } from "../helpers/jobs.ts";
import { cards, crawledShop, listing, TABLE_CALLBACK, wares } from "../helpers/redesigned-shop.ts";
import { article, articleSite, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { newsSite } from "../helpers/sites.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

shareThreads();

const settings = { AUTOTHROTTLE_ENABLED: false };

test("new proposes a spider with its samples, and saves it only if asked, never to a file", async () => {
  const space = workspace();
  const api = await apiIn(space);
  const news = await serve(newsSite(8).routes);
  const proposed = await runJob(api, "proposals", { url: news.url, name: "news", requests: 15, settings });
  expect(proposed).toMatchObject({ state: "succeeded", spider: "news", progress: { max_requests: 15 } });
  expect(proposed.result).toMatchObject({ saved: null, definition: { name: "news" }, doubts: expect.any(Array) });
  expect(proposed.result.preview[0].content).toBeTruthy();
  expect((await api.get("spiders/news")).status).toBe(404);

  const shop = await serve(listing());
  const saved = await runJob(api, "proposals", { url: shop.url, name: "shop", rows: true, save: true, settings });
  expect(saved).toMatchObject({ state: "succeeded", result: { saved: { version: 1 } } });
  expect(await runJob(api, "spiders/shop/crawls")).toMatchObject({ state: "succeeded", result: { items: 16 } });
  expect(existsSync(join(space.folder, "spiders"))).toBe(false);

  const dead = await runJob(api, "proposals", { url: `${shop.url}/gone`, settings });
  expect(dead).toMatchObject({ state: "failed", result: null, error: { code: "http_status" } });
});

test("health finds a redesign, repair mends it, and reextract reads the kept pages again", async () => {
  const shop = await crawledShop();
  const api = await apiIn(shop.space);
  const reextracted = await runJob(api, "spiders/test/reextractions");
  expect(reextracted).toMatchObject({ state: "succeeded", result: { unchanged: 16, interrupted: false } });

  shop.show(
    listing(
      wares(),
      cards(() => ""),
    ),
  );
  const checked = await runJob(api, "spiders/test/health-checks");
  expect(checked).toMatchObject({ state: "succeeded", result: { ok: false } });
  const unmended = await runJob(api, "spiders/test/repairs");
  expect(unmended).toMatchObject({ state: "incomplete", error: { code: "unrepaired" }, result: { saved: null } });

  shop.show(listing(wares(), cards()));
  const repaired = await runJob(api, "spiders/test/repairs", { apply: true });
  expect(repaired).toMatchObject({ state: "succeeded", result: { saved: { version: 2 } } });
  // The kept pages still have the old design.
  expect(await runJob(api, "spiders/test/reextractions")).toMatchObject({
    state: "incomplete",
    error: { code: "items_left" },
  });
});

test("a crawl of rows tells of a field that is always empty, and of rows that were left out", async () => {
  const shop = await crawledShop();
  const extract = { ...TABLE_CALLBACK.extract, colour: { css: ".colour::text" } };
  const callback = { ...TABLE_CALLBACK, extract, rows: { ...TABLE_CALLBACK.rows, key: ["stock"] } };
  await storeSpider(shop.space, {
    ...spiderFor(shop.site),
    name: "odd",
    rules: [],
    callbacks: { parse_ware: callback },
  });
  shop.show(listing(wares().map((ware) => ({ ...ware, stock: 1 }))));
  const job = await withoutServer(shop.space, await shop.space.run(startCrawlJob, { spider: "odd" }));
  expect(job).toMatchObject({ state: "incomplete", result: { lost: { reason: "duplicate_key" } } });
  expect(job.result.hints.join()).toContain("callbacks.parse_ware.extract.colour");
});

test("an export's file is the streamed export's, whole, from any server", async () => {
  const space = workspace();
  const long = article("größe", { after: `<!-- ${"é".repeat(700_000)} -->` });
  const site = await serve({ ...articleSite(3), "/a/1": long });
  await storeSpider(space, spiderFor(site));
  const api = await apiIn(space);
  const crawl = await runJob(api, "spiders/test/crawls");
  expect((await api.get(`jobs/${crawl.id}/file`)).status).toBe(409);

  const job = await runJob(api, "spiders/test/exports", { include_html: true });
  expect(job.result).toMatchObject({ items: 3, name: "test.jsonl" });
  expect(job.result.bytes).toBeGreaterThan(1_400_000);
  const file = await (await apiIn(space)).get(`jobs/${job.id}/file`);
  expect(file.headers.get("content-length")).toBe(String(job.result.bytes));
  expect(file.text === (await api.get("spiders/test/export?include_html=true")).text).toBe(true);

  const empty = await runJob(api, "spiders/test/exports", { format: "json", title: "nothing has this" });
  expect([empty.result.items, (await api.get(`jobs/${empty.id}/file`)).body]).toEqual([0, []]);
  expect((await api.post("spiders/test/exports", { format: "markdown" })).status).toBe(400);
  expect((await api.post("spiders/test/exports", { search: "-only" })).status).toBe(400);
});
