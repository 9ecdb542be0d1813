import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test, vi } from "vitest";
import { changeRows } from "../../src/app/index.ts";
import { localTime } from "../../src/app/runtime/workspace.ts";
import { JournalWriter } from "../../src/export/journal/journal-writer.ts";
import { articleSite, serve } from "../helpers/server.ts";
import { jsonLines } from "../helpers/spider-run.ts";
import { fakeClock } from "../helpers/time.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const FIRST_DAY = "crawl_01062025.jsonl";
const SECOND_DAY = "crawl_02062025.jsonl";
const idsIn = (text) =>
  jsonLines(text)
    .map(({ id }) => id)
    .sort();

async function setUp(settings = {}) {
  const clock = fakeClock("2025-06-01T12:00:00");
  const site = await serve(articleSite(2));
  const space = workspace();
  const folder = join(space.dataDir, "default/test/crawls");
  return {
    clock,
    space,
    folder,
    publish: (count) => Object.assign(site.routes, articleSite(count)),
    crawl: (options = {}) => space.crawl(spiderFor(site, settings), options),
    files: () =>
      Object.fromEntries(readdirSync(folder).map((name) => [name, idsIn(readFileSync(join(folder, name), "utf8"))])),
    /** Runs a crawl whose lines cannot be written. */
    async crawlUnwritten() {
      mkdirSync(dirname(folder), { recursive: true });
      writeFileSync(folder, "");
      await expect(this.crawl()).rejects.toMatchObject({ code: "write_failed" });
      rmSync(folder);
    },
  };
}

async function fakeBucket() {
  const bucket = { isDown: false, objects: {} };
  const server = await serve({
    "*": async (request, response) => {
      const body = await buffer(request);
      if (!bucket.isDown) bucket.objects[request.url.split("/").at(-1)] = idsIn(String(gunzipSync(body)));
      response.writeHead(bucket.isDown ? 403 : 200).end();
    },
  });
  for (const name of ["S3_BUCKET", "S3_ACCESS_KEY", "S3_SECRET_KEY"]) vi.stubEnv(name, "news");
  vi.stubEnv("S3_ENDPOINT", server.url);
  onTestFinished(() => void vi.unstubAllEnvs());
  return bucket;
}

const storeOf = async (space) => (await space.runtime()).store();

/** Leaves what a kill does: the first bytes of the owed lines in the file, and a cursor that has not moved. */
async function appendAndDie(space, path, bytes) {
  const store = await storeOf(space);
  const spider = await store.findSpider("default", "test");
  const cursor = await store.openJournal(spider, 1);
  const save = (through) => (through === undefined ? cursor.save() : Promise.reject(new Error("killed")));
  const place = { spiderFolder: dirname(dirname(path)), localTime, wantsUploads: () => false };
  await expect(new JournalWriter({ ...cursor, save }, store, spider, place).append({})).rejects.toThrow("killed");
  await cursor.close();
  writeFileSync(path, readFileSync(path).subarray(0, bytes));
}

test.each([
  ["in mid-line, on the same day", -40, 0, FIRST_DAY],
  ["after its last line, on the day before", undefined, 24, SECOND_DAY],
])("an append that was killed %s is made up for once", async (_when, bytes, hours, file) => {
  const world = await setUp();
  await world.crawlUnwritten();
  await appendAndDie(world.space, join(world.folder, FIRST_DAY), bytes);
  world.clock.pass(hours);
  expect((await world.crawl()).journal.count).toBe(2);
  expect((await world.crawl()).journal.count).toBe(0);
  expect(world.files()).toEqual({ [file]: [1, 2] });
});

test("a crawl with a limit makes up for a failed write, and leaves its own items out", async () => {
  const world = await setUp();
  await world.crawlUnwritten();
  world.publish(4);
  await world.crawl({ limit: 1 });
  expect(world.files()).toEqual({ [FIRST_DAY]: [1, 2] });
  await world.crawl();
  expect(world.files()).toEqual({ [FIRST_DAY]: [1, 2, 4] });
});

test("with DELTAFETCH_ENABLED off, each crawl writes all that it fetched, once", async () => {
  const world = await setUp({ DELTAFETCH_ENABLED: false });
  await world.crawlUnwritten();
  await world.crawl();
  world.clock.pass(24);
  await world.crawl();
  expect(world.files()).toEqual({ [FIRST_DAY]: [1, 2], [SECOND_DAY]: [1, 2] });
});

test("history from before the cursor is not written again, and a half line from then is dropped", async () => {
  const world = await setUp();
  await world.crawl();
  await world.space.run(changeRows, { sql: "delete from feed_cursors" });
  writeFileSync(join(world.folder, FIRST_DAY), '{"id":9,"url":"ht', { flag: "a" });
  world.publish(3);
  await world.crawl();
  expect(world.files()).toEqual({ [FIRST_DAY]: [1, 2, 3] });
});

test("an upload that failed is made up for on a later day", async () => {
  const world = await setUp();
  const bucket = await fakeBucket();
  bucket.isDown = true;
  await expect(world.crawl()).rejects.toMatchObject({ code: "upload_failed" });
  bucket.isDown = false;
  world.clock.pass(24);
  await world.crawl();
  expect(bucket.objects).toEqual({ [`${FIRST_DAY}.gz`]: [1, 2] });
});

test("data folders that share a database keep each other's uploads", async () => {
  const world = await setUp();
  const bucket = await fakeBucket();
  const { databaseUrl = `sqlite:///${world.space.database}`, folder } = world.space;
  const other = { databaseUrl, dataDir: join(folder, "other") };
  await world.crawl();
  world.publish(3);
  const { journal } = await world.crawl(other);
  world.publish(4);
  await world.crawl();
  expect(journal.uploaded).toMatch(/\/crawl_01062025_[\da-f]{8}\.jsonl\.gz$/);
  expect(bucket.objects).toEqual({ [`${FIRST_DAY}.gz`]: [1, 2, 4], [journal.uploaded.split("/").at(-1)]: [3] });
});
