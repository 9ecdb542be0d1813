import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { WRITING } from "../../src/store/postgres/locks.ts";
import { eventually, treeSpider } from "../helpers/fleet.ts";
import { postgresDatabase } from "../helpers/postgres.ts";
import { submitted } from "../helpers/shards.ts";
import { workspace } from "../helpers/workspace.ts";

// Nothing is fetched here.
const HOST = "127.0.0.1";
const wish = (more = {}) => ({ host: HOST, now: Date.now(), count: 3, maxActive: 1000, holdMs: undefined, ...more });
const numbersIn = ({ requests }) => requests.map(({ url }) => Number(url.split("/").at(-1)));

async function crawlOf(pages) {
  const database = postgresDatabase();
  const start_urls = Array.from({ length: pages }, (_, page) => `http://${HOST}/a/${page}`);
  const definition = { ...treeSpider({ url: `http://${HOST}` }, "test"), start_urls };
  return { database, ...(await submitted(workspace(database), definition)) };
}

/** A transaction that stands where a shard's would while it records a batch. */
async function writer({ database, stored }) {
  const client = new pg.Client(database.url);
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`begin; select pg_advisory_xact_lock(${WRITING}, ${stored.id})`);
  return client;
}

test("shards claim and poll while another writes, and leave it the requests that it has locked", async () => {
  const crawl = await crawlOf(40);
  const shards = [await crawl.join(0), await crawl.join(1)];
  const writing = await writer(crawl);
  await writing.query("select from frontier where url like '%/7' for update");
  const claims = await Promise.all(shards.flatMap((shard) => Array.from({ length: 8 }, () => shard.claim(wish()))));
  expect(claims.flatMap(numbersIn).sort((one, other) => one - other)).toEqual(
    [...Array(40).keys()].filter((page) => page !== 7),
  );
  expect(await shards[0].sharing.poll()).toEqual({ hosts: [HOST], isOver: false });
  await writing.query("commit");
  expect(numbersIn(await shards[0].claim(wish()))).toEqual([7]);
  expect(await shards[1].claim(wish())).toEqual({ requests: [], nextAt: undefined });
});

test("a claim keeps to the shard's share, to holds and delays, and takes a sitemap alone", async () => {
  const { database, join } = await crawlOf(20);
  database.run(`update frontier set extra = '{"kind":"sitemap"}' where url like '%/a/2'`);
  const [one, other] = [await join(0), await join(1)];
  database.run("update fleet_shards set seen_at = seen_at + 600000");
  expect(numbersIn(await one.claim(wish()))).toEqual([0, 1]);
  expect(numbersIn(await one.claim(wish()))).toEqual([2]);
  expect(numbersIn(await one.claim(wish({ maxActive: 8 })))).toEqual([3]);
  const holding = await other.claim(wish({ count: 1, holdMs: 0 }));
  expect(numbersIn(await one.claim(wish()))).toEqual([]);
  await other.pass(holding.requests[0], HOST, 600_000);
  expect((await one.claim(wish())).nextAt).toBeGreaterThan(Date.now() + 500_000);
});

test("a shard that changes hands gives its requests back, and neither it nor an ended crawl claims more", async () => {
  const { id, store, database, join } = await crawlOf(9);
  const former = await join(0);
  const { requests } = await former.claim(wish({ count: 1, holdMs: 0 }));
  const successor = await join(0);
  await expect(former.claim(wish())).rejects.toMatchObject({ code: "lease_lost" });
  await eventually(async () => numbersIn(await successor.claim(wish({ count: 1, holdMs: 0 })))).toEqual([0]);
  await former.pass(requests[0], HOST, 0);
  expect(database.query("select hold_ms from fleet_claims")).toEqual([{ hold_ms: 0 }]);
  await store.fleet.stop(id, "cancelled");
  database.run("update fleet_hosts set next_at = 0");
  expect(numbersIn(await successor.claim(wish()))).toEqual([]);
});

test("in a crawl that an earlier release submitted, a claim waits for the spider's lock", async () => {
  const crawl = await crawlOf(3);
  crawl.database.run("update fleet_crawls set claims_in_turn = default");
  const shard = await crawl.join(0);
  const writing = await writer(crawl);
  const claiming = shard.claim(wish());
  const waiters = "select from pg_stat_activity where datname = current_database() and wait_event = 'advisory'";
  await eventually(() => crawl.database.query(waiters)).toHaveLength(1);
  await writing.query("delete from frontier where url like '%/1'; commit");
  expect(numbersIn(await claiming)).toEqual([0, 2]);
});
