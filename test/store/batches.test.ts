// A batch of results is read in bulk, decided in memory and written in bulk.
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { setClock } from "../../src/core/clock.ts";
import { connectPostgres } from "../../src/store/postgres/connection.ts";
import { openSoleFrontier } from "../../src/store/sql/run/frontier.ts";
import { RunWriter } from "../../src/store/sql/run/run-writer.ts";
import { connectSqlite } from "../../src/store/sqlite/connection.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { workspace } from "../helpers/workspace.ts";
import { ARTICLE, HOST, itemAt, planFor, snapshotAt, stepFor, storedState, target } from "./scripted-crawl.ts";

const SITES = Number(process.env.SCRIPTED_SITES ?? 4);

async function closedAtEnd(connecting) {
  const connection = await connecting;
  onTestFinished(() => connection.close());
  return connection;
}
const onSqlite = () => closedAtEnd(connectSqlite(workspace(null).database));
const onPostgres = () => closedAtEnd(connectPostgres({ url: postgresDatabase().url, env: {}, root: "." }));

const claim = async (frontier, count) => (await frontier.claim({ host: HOST, now: 1, count })).requests;

const completing = (request, result) => ({
  request,
  step: { next: "complete", result: { outcome: "stored", reply: { status: 200 }, ...result } },
});

const asOneBatch = (frontier, batch) => frontier.record(batch);

async function oneByOne(frontier, batch) {
  const effects = [];
  for (const visited of batch) effects.push(...(await frontier.record([visited])));
  return effects;
}

/** Crawls one site three times, and gives all that came of it. */
async function crawlThrice(connection, site, record) {
  const plan = await planFor(connection, "site", { rowCallbacks: ["rows"], skipKnown: site % 2 === 1 });
  const told = [];
  for (const run of [0, 1, 2]) {
    const limits = { items: (site + run) % 4 === 0 ? 7 : 0, pages: 60 };
    const frontier = await openSoleFrontier(connection, { ...plan, limits, refresh: run === 2 });
    for (let requests = await claim(frontier, 8); requests.length > 0; requests = await claim(frontier, 8)) {
      const batch = requests.map((request) => ({ request, step: stepFor(request, `${site} ${run}`) }));
      told.push(await record(frontier, batch));
    }
    told.push(await frontier.close(null), frontier.progress);
  }
  const stored = await storedState(connection);
  const { db, tables, write } = connection;
  await write(undefined, () => db.delete(tables.spiders).where(sql`true`));
  return { told, stored };
}

test("results in one batch leave what they would leave one by one, on both databases", async () => {
  setClock(() => Date.UTC(2025, 0, 1));
  onTestFinished(() => setClock());
  const [reference, ...others] = [await onSqlite(), await onSqlite(), await onPostgres()];
  for (let site = 0; site < SITES; site++) {
    const expected = await crawlThrice(reference, site, oneByOne);
    expect(expected.stored.items.length).toBeGreaterThan(0);
    for (const connection of others) expect(await crawlThrice(connection, site, asOneBatch)).toEqual(expected);
  }
});

test("a batch takes as many statements for forty pages as for four, whether they are new, unchanged or edited", async () => {
  const connection = await onPostgres();
  const statements = vi.spyOn(connection.session, "query");
  async function statementsFor(size) {
    const pages = Array.from({ length: size }, (_, index) => ({ ...target(`/a/${index}`), route: ARTICLE }));
    const plan = await planFor(connection, `of${size}`, { starts: pages });
    const counts = {};
    for (const [change, edition] of Object.entries({ new: 0, unchanged: 0, changed: 1 })) {
      const frontier = await openSoleFrontier(connection, plan);
      const batch = (await claim(frontier, size)).map((request, index) => {
        const { url } = request;
        const links = [`/b/${index}`, `/b/${index + 1}`, "/a/0"].map((path) => ({ ...target(path), route: ARTICLE }));
        return completing(request, { item: itemAt(url, index, edition), snapshot: snapshotAt(url, change), links });
      });
      statements.mockClear();
      const effects = await frontier.record(batch);
      counts[change] = statements.mock.calls.length;
      expect(effects.map(({ item }) => item)).toEqual(Array(size).fill(change));
      await frontier.close(null);
    }
    return counts;
  }
  const forFour = await statementsFor(4);
  expect(await statementsFor(40)).toEqual(forFour);
  expect(Math.max(...Object.values(forFour))).toBeLessThan(30);
});

test("the plans that PostgreSQL makes for empty tables read no more for each page as the tables grow", async () => {
  const connection = await onPostgres();
  const plan = await planFor(connection, "site");
  const entriesRead = `select sum(pg_stat_get_xact_tuples_returned(oid)) as entries from pg_class
    where relnamespace = 'public'::regnamespace`;
  const entriesSoFar = async () => (await connection.session.all(entriesRead))[0].entries;
  const perBatch = [];
  let pages = 0;
  const linkTo = (number) => ({ ...target(`/a/${number}`), route: ARTICLE, depth: 6 });
  await connection.write(plan.spider.id, async () => {
    const { writer, progress } = await RunWriter.begin(connection, plan);
    while (pages < 300) {
      const batch = (await writer.claim(HOST, 1, 10)).requests.map((request) => {
        const links = [linkTo(++pages * 2), linkTo(pages * 2 + 1)];
        return completing(request, { item: itemAt(request.url, pages), snapshot: snapshotAt(request.url, ""), links });
      });
      const before = await entriesSoFar();
      await writer.record(batch, progress);
      perBatch.push((await entriesSoFar()) - before);
    }
  });
  expect(perBatch[6]).toBeGreaterThan(0);
  expect(perBatch.at(-1)).toBeLessThan(perBatch[6] * 1.5);
});

test("an entry may return to its sitemap after its page has lost its item to rows", async () => {
  const connection = await onSqlite();
  const sitemap = { ...target("/sitemap.xml"), route: { ...ARTICLE, callback: null, extra: { kind: "sitemap" } } };
  const plan = await planFor(connection, "site", { starts: [sitemap] });
  const entry = { ...target("/a/0"), route: ARTICLE };
  const item = itemAt(entry.url, 0);
  const asRows = { rowItems: [{ key: "row", item }] };
  const days = [
    { links: [entry], page: { item } },
    { links: [], page: asRows },
    { links: [entry], page: asRows },
  ];
  for (const { links, page } of days) {
    const frontier = await openSoleFrontier(connection, plan);
    for (const result of [{ outcome: "followed", links }, page])
      await frontier.record([completing((await claim(frontier, 1))[0], result)]);
    await frontier.close(null);
  }
  const { sitemapEntries } = await storedState(connection);
  expect(sitemapEntries.map(JSON.parse)).toMatchObject([{ urlId: [entry.key], hasLeft: false }]);
});

test("a batch that fails in the midst of its writes leaves nothing, and its own error is the one told", async () => {
  const connection = await onPostgres();
  const frontier = await openSoleFrontier(connection, await planFor(connection, "site"));
  const [request] = await claim(frontier, 1);
  await connection.inspector.change("alter table item_pages add constraint refused check (position < 0)");
  const before = await storedState(connection);
  const page = { item: itemAt(request.url, 0), links: [{ ...target("/a/0"), route: ARTICLE }] };
  await expect(frontier.record([completing(request, page)])).rejects.toThrow('check constraint "refused"');
  expect(await storedState(connection)).toEqual(before);
  await frontier.close("error");
});
