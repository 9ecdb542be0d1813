// A crawl or a batch as lasting work: additions, webhooks, crashes, several servers, and expiry.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { scrapeOptionsSchema } from "../../src/app/scrapes/schemas.ts";
import { DAY_MS, setClock } from "../../src/core/clock.ts";
import { apiIn, apiProcessIn } from "../helpers/api.ts";
import { firecrawlAt } from "../helpers/firecrawl.ts";
import {
  endOf,
  page,
  pathsIn,
  receiver,
  sortedPathsIn,
  start,
  statusAt,
  until,
  withLimits,
} from "../helpers/firecrawl-crawls.ts";
import { articleSite, html, redirect, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { collect, workspace } from "../helpers/workspace.ts";

shareThreads();

const SECRET = "a secret for the tests";
const env = { SCRAPAI_WEBHOOK_SECRET: SECRET };
const TABLES = ["sets", "orders", "urls", "documents", "failures", "messages"].map((name) => `scrape_${name}`);

/** Moves the clock that expiry and the webhooks' retries go by. */
function clockMover() {
  let aheadMs = 0;
  setClock(() => Date.now() + aheadMs);
  onTestFinished(() => setClock());
  return (ms) => {
    aheadMs += ms;
  };
}

/** A home page and `count` articles. It answers for `gate.left` more articles, and leaves the rest unanswered. */
async function gatedSite(count, left) {
  const gate = { left, held: 0 };
  const routes = articleSite(count);
  for (const [path, body] of Object.entries(routes).filter(([path]) => path !== "/"))
    routes[path] = (request, response) => (gate.left-- > 0 ? html(body)(request, response) : gate.held++);
  return { ...(await serve(routes)), gate };
}

test("a batch is added to while it runs and after its end, each time with that request's options", async () => {
  const api = await apiIn(workspace());
  const firecrawl = firecrawlAt(api.url);
  let answer: (() => void) | undefined;
  const first = await serve({
    "/held": (request, response) => {
      answer = () => html(page("held"))(request, response);
    },
  });
  const second = await serve(articleSite(2));
  const batch = await firecrawl.startBatchScrape([`${first.url}/held`], {
    options: { headers: { "x-key": "first's" } },
  });
  const add = (path, more) => firecrawl.startBatchScrape([second.url + path], { appendToId: batch.id, ...more });
  await until(() => expect(answer).toBeDefined());
  expect(await add("/a/0", { options: { formats: ["html"] }, idempotencyKey: "once" })).toMatchObject({ id: batch.id });
  await expect(add("/a/0", { idempotencyKey: "once" })).rejects.toMatchObject({ status: 409 });
  await expect(firecrawl.v1.asyncCrawlUrl(second.url, {}, "once")).rejects.toMatchObject({ statusCode: 409 });
  answer();
  expect(await endOf(api, batch)).toMatchObject({ status: "completed", completed: 2 });
  await add("/a/1");
  const status = await endOf(api, batch);
  expect(pathsIn(status)).toEqual(["/held", "/a/0", "/a/1"]);
  expect(status.data.map((document) => Object.keys(document)[0])).toEqual(["markdown", "html", "markdown"]);
  expect(first.pages()[0].headers["x-key"]).toBe("first's");
  expect(second.requests.filter(({ headers }) => headers["x-key"])).toEqual([]);
});

test("a webhook gets every message in order, signed and retried, and its silence holds up no crawl", async () => {
  const space = workspace();
  const api = await apiIn(space);
  const secret = () => readFileSync(join(space.dataDir, "webhook.key"), "utf8").trim();
  const flaky = await receiver(secret, (_message, tries) => (tries % 3 === 1 ? 500 : 200));
  const silent = await receiver(secret, () => undefined);
  const picky = await receiver(secret, ({ type }) => (type.endsWith("page") ? 413 : 200));
  const site = await serve({ "/": page("home", "/a", "/gone"), "/a": page("a") });
  const webhook = { url: flaky.url, headers: { Authorization: "Bearer theirs" }, metadata: { user: 7 } };
  const crawl = await start(api, "/v2/crawl", { url: site.url, maxConcurrency: 1, webhook });
  const unheard = await start(api, "/v2/crawl", { url: site.url, webhook: silent.url });
  const batch = await start(api, "/v1/batch/scrape", {
    urls: [site.url],
    webhook: { url: picky.url, events: ["page", "completed"] },
  });

  const { data } = await endOf(api, crawl);
  await until(() => expect(flaky.types()).toContain("crawl.completed"));
  const common = { success: true, id: crawl.id, webhookId: expect.any(String), data: [], metadata: { user: 7 } };
  expect(flaky.taken()).toEqual([
    { ...common, type: "crawl.started" },
    { ...common, type: "crawl.page", data: [data[0]] },
    { ...common, type: "crawl.page", data: [data[1]] },
    { ...common, type: "crawl.page", success: false, error: `${site.url}/gone: HTTP 404 Not Found` },
    { ...common, type: "crawl.completed" },
  ]);
  expect(flaky.tries[2].headers).toMatchObject({
    authorization: "Bearer theirs",
    "webhook-id": flaky.tries[1].headers["webhook-id"],
  });
  expect(await endOf(api, unheard)).toMatchObject({ status: "completed", completed: 2 });
  await until(() => expect(picky.types()).toEqual(["batch_scrape.completed"]));
  expect((await endOf(api, batch)).warning).toMatch(/^1 of its webhook's messages could not be delivered: HTTP 413/);
});

test("a crawl that is killed again and again ends with each page once, and so does its webhook", async () => {
  const space = workspace();
  const site = await gatedSite(30, 5);
  let isUp = false;
  const hook = await receiver(
    () => SECRET,
    () => (isUp ? 200 : 503),
  );
  let api = await apiProcessIn(space, { env });
  const { id } = await start(api, "/v2/crawl", { url: site.url, limit: 25, webhook: hook.url });
  let before = [];
  for (const isLast of [false, true]) {
    await until(() => expect(site.gate.held).toBeGreaterThan(0));
    before = (await statusAt(api, `/v2/crawl/${id}`)).data;
    api.child.kill("SIGKILL");
    await api.done;
    Object.assign(site.gate, { left: isLast ? 99 : 7, held: 0 });
    if (!isLast) api = await apiProcessIn(space, { env });
  }
  isUp = true;
  // A dead server's claim on the webhook runs out.
  clockMover()(60_000);
  const last = await apiIn(space, { env });
  const status = await endOf(last, { url: `/v2/crawl/${id}` });
  expect(status).toMatchObject({ status: "completed", completed: 25, errors: [] });
  expect(new Set(pathsIn(status)).size).toBe(25);
  expect(status.data.slice(0, before.length)).toEqual(before);
  expect(site.hits("/")).toBe(1);
  await until(() => expect(hook.types().at(-1)).toBe("crawl.completed"));
  expect(hook.taken().flatMap(({ data }) => data)).toEqual(status.data);
});

test("two servers on one database do nothing twice, and either answers for the other", async () => {
  const space = workspace();
  const [one, other] = [await apiIn(space, { env }), await apiIn(space, { env })];
  const site = await serve(articleSite(20));
  const hook = await receiver(() => SECRET);
  const { id } = await start(one, "/v2/crawl", { url: site.url, sitemap: "skip", webhook: hook.url });
  const status = await endOf(other, { url: `/v2/crawl/${id}` });
  expect(
    site
      .pages()
      .map(({ path }) => path)
      .sort(),
  ).toEqual(sortedPathsIn(status));
  await until(() => expect(hook.types().at(-1)).toBe("crawl.completed"));
  expect(hook.tries).toHaveLength(23);
});

test("a crawl says what it waits for, and ends with its job, however that ends", async () => {
  const api = await apiIn(workspace(), { jobs: 1, env: { ...env, SCRAPAI_JOB_HOURS: String(1.5 / 3600) } });
  const site = await gatedSite(1, 0);
  const hook = await receiver(() => SECRET);
  const asked = { url: site.url, webhook: { url: hook.url, events: ["failed"] } };
  const [slow, queued] = [await start(api, "/v2/crawl", asked), await start(api, "/v2/crawl", asked)];
  expect(await statusAt(api, queued.url)).toMatchObject({
    status: "scraping",
    total: 1,
    warning: expect.stringMatching(/free slot/),
  });
  withLimits({ maxOpen: 2 });
  expect((await api.post("/v2/crawl", asked)).status).toBe(429);
  await api.post(`jobs/${queued.id}/cancel`, {});
  expect((await endOf(api, queued)).status).toBe("cancelled");
  const { status, error } = await endOf(api, slow);
  expect([status, error]).toEqual(["failed", expect.stringMatching(/^It was cut short\. .*limit on running time/)]);
  await until(() => expect(hook.types()).toEqual(["crawl.failed", "crawl.failed"]));
  expect(hook.taken()).toContainEqual(expect.objectContaining({ success: false, id: slow.id, error }));
});

/** A batch of these URLs, as a crash before its job was stored would leave it. */
async function storeBatch(space, urls) {
  const { scrapes } = await (await space.runtime()).store();
  const id = crypto.randomUUID();
  const limits = { maxDocuments: 99, maxUrls: 99, maxConcurrency: 1 };
  const order = {
    idempotencyKey: null,
    options: scrapeOptionsSchema.parse({}),
    urls: urls.map((url) => ({ url, host: new URL(url).host, key: null, depth: 0 })),
  };
  const terms = { uuid: id, jobId: id, kind: "batch", caller: null, warnings: [], webhook: null, plan: null };
  return { scrapes, set: await scrapes.add({ ...terms, ...limits }, order, 1) };
}

test("a batch whose job was never stored gets one, and fails if no page gives a document", async () => {
  const space = workspace();
  const site = await serve({ "/robots.txt": "User-agent: *\nDisallow: /" });
  const { set } = await storeBatch(space, [`${site.url}/a`]);
  expect(await endOf(await apiIn(space), { url: `/v2/batch/scrape/${set.uuid}` })).toMatchObject({
    status: "failed",
    error: `No page gave a document. ${site.url}/a: line 2 of robots.txt disallows it.`,
    robotsBlocked: [`${site.url}/a`],
  });
});

test("the store counts a URL once, and gives any range of large documents whole", async () => {
  const sizes = [300, 1, 300, 700, 0, 200, 200, 200].map((kilobytes) => kilobytes * 1000 + 2);
  const { scrapes, set } = await storeBatch(workspace(), Array(sizes.length).fill("http://site.test/"));
  for (const [index, size] of sizes.entries()) {
    const url = await scrapes.nextUrl(set.id, "site.test", []);
    const document = { scrapeId: String(index), json: "é".repeat(size / 2) };
    await Promise.all([scrapes.recordPage(set, url, { document }), scrapes.recordPage(set, url, { document })]);
  }
  expect(await scrapes.find(set.uuid)).toMatchObject({ documents: sizes.length, waiting: 0 });
  const range = fc.record({ skip: fc.nat(9), end: fc.nat(8), maxBytes: fc.nat(2_500_000) });
  const givesWhatFits = fc.asyncProperty(range, async ({ skip, end, maxBytes }) => {
    const wanted = sizes.slice(skip, end);
    const fits = (_size, at) => at === 0 || wanted.slice(0, at + 1).reduce((sum, size) => sum + size) <= maxBytes;
    const given = await collect(scrapes.documents(set.id, { skip, end, maxBytes }));
    expect(given.map(({ scrapeId, json }) => [Number(scrapeId), json.length * 2])).toEqual(
      wanted.filter(fits).map((size, at) => [skip + at, size]),
    );
  });
  await fc.assert(givesWhatFits, { numRuns: 30 });
});

test("a crawl is in none of the user's lists, and is deleted a day after its end", async () => {
  const space = workspace();
  const moveClock = clockMover();
  const api = await apiIn(space, { env });
  const site = await serve({
    ...articleSite(55),
    "/a/3": undefined,
    "/a/4": redirect("/a/50"),
    "/a/5": redirect("/new"),
    "/new": page("new"),
  });
  const hook = await receiver(
    () => SECRET,
    () => 500,
  );
  const crawl = await start(api, "/v2/crawl", { url: site.url, webhook: hook.url });
  expect(await endOf(api, crawl)).toMatchObject({ completed: 54, errors: [expect.any(Object)] });
  await until(async () => expect((await statusAt(api, crawl.url)).warning).toMatch(/Its webhook is failing.*HTTP 500/));
  for (const list of ["spiders", "jobs", "changes", "webhooks"])
    expect((await api.get(list)).body.data, list).toEqual([]);
  expect(await space.query("select name from spiders")).toEqual([]);

  moveClock(DAY_MS - 120_000);
  expect((await statusAt(api, crawl.url)).data).toHaveLength(54);
  moveClock(120_000);
  expect((await api.get(crawl.url)).status).toBe(404);
  await until(async () => {
    for (const table of [...TABLES, "jobs"]) expect(await space.query(`select 1 from ${table}`), table).toEqual([]);
  });
});
