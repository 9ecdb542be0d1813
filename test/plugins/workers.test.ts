import { expect, test } from "vitest";
import { runWorker, submitCrawl } from "../../src/app/index.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { articleSite, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";
import { withPlugin } from "./helpers.ts";

const SOURCE = `export default {
  extractors: { paragraphs: ({ $ }) => ({ html: $("article").html() }) },
  onItem: (item) => ({ ...item, desk: "ports" }),
}`;

async function submitTo(worker, submitter, spider) {
  const stop = new AbortController();
  const working = worker.run(runWorker, {}, { signal: stop.signal });
  try {
    return await submitter.run(submitCrawl, { spider, wait: true });
  } finally {
    stop.abort();
    await working;
  }
}

test("a worker uses its own copy of the plugin, and one that lacks it ends the crawl before any request", async () => {
  const postgres = postgresDatabase();
  const site = await serve(articleSite(2));
  const submitter = await withPlugin(SOURCE, { space: workspace(postgres) });

  expect(await submitTo(workspace(postgres), submitter, spiderFor(site))).toMatchObject({
    state: "interrupted",
    error: expect.stringContaining('it was submitted with the plugin "ports", which this process has not loaded.'),
  });
  expect(site.requests).toEqual([]);
  // A worker of a release without plugins builds the spider from the orders as they are.
  const [{ orders }] = submitter.query("select orders from fleet_crawls");
  const [definition] = (typeof orders === "string" ? JSON.parse(orders) : orders).recipe;
  expect(() => buildSpider(definition)).toThrow("needs_plugins");

  const worker = await withPlugin(SOURCE, { space: workspace(postgres), mayBlock: false });
  await submitTo(worker, submitter, spiderFor(site, { EXTRACTOR_ORDER: ["paragraphs"] }));
  const expected = { source: "paragraphs", metadata: { desk: "ports" } };
  expect(await submitter.items()).toMatchObject([expected, expected]);
});
