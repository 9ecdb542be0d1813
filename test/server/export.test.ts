import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { Socket } from "node:net";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parquetMetadata, parquetReadObjects } from "hyparquet";
import { expect, onTestFinished, test, vi } from "vitest";
import { apiIn, TOKEN } from "../helpers/api.ts";
import { storeItems, times } from "../helpers/stored-items.ts";
import { workspace } from "../helpers/workspace.ts";

const headers = { authorization: `Bearer ${TOKEN}` };
const download = (api, query) => fetch(`${api.url}/api/v1/spiders/news/export?${query}`, { headers });

/** Far more than the sockets between a server and its reader hold. */
const LARGE = times(40, () => ({ content: "x".repeat(500_000) }));

/** The reply has begun, and nothing of its body is read. */
async function unreadExport(api) {
  const [reply] = await once(get(`${api.url}/api/v1/spiders/news/export`, { headers, agent: false }), "response");
  return reply;
}

test("each format is the file that the export command writes, and without items an empty one", async () => {
  const space = workspace();
  await storeItems(space, "news", [{ title: "=1+1" }, { metadata: { _callback: "row", price: 2.5 } }, ...times(3)]);
  const api = await apiIn(space);
  for (const format of ["jsonl", "json", "csv"]) {
    const { text, headers } = await api.get(`spiders/news/export?format=${format}`);
    expect(text, format).toBe((await space.command(["export", "news", "-f", format, "-o", "-"])).stdout);
    expect(headers.get("content-disposition")).toBe(`attachment; filename="news.${format}"`);
  }
  const parquetRows = async (query) =>
    parquetReadObjects({ file: await (await download(api, `format=parquet&${query}`)).arrayBuffer() });
  expect(await parquetRows("url=news/1")).toMatchObject([{ callback: "row", price: 2.5 }]);
  expect((await api.get("spiders/news/export?search=3&format=json")).body).toMatchObject([{ title: "Item 3" }]);

  const emptyAs = async (format) => (await api.get(`spiders/news/export?url=nowhere&format=${format}`)).text;
  expect([await emptyAs("jsonl"), await emptyAs("json"), await emptyAs("csv")]).toEqual(["", "[\n]\n", "id,url\r\n"]);
  expect(await parquetRows("url=nowhere")).toEqual([]);
  for (const query of ["format=markdown", "search=-word", "output=items.csv"])
    expect((await api.get(`spiders/news/export?${query}`)).status, query).toBe(400);
  expect((await api.get("spiders/nobody/export")).status).toBe(404);
});

test("a WARC file says itself how many items it lacks, and without items has only its first record", async () => {
  const space = workspace();
  await storeItems(space, "news", times(3));
  const api = await apiIn(space);
  const gzipped = await download(api, "format=warc.gz");
  expect(gzipped.headers.get("content-disposition")).toBe('attachment; filename="news.warc.gz"');
  expect(String(gunzipSync(await gzipped.arrayBuffer()))).toContain("items-without-page: 3");
  const empty = await (await download(api, "format=warc&url=nowhere")).text();
  expect(empty.match(/^WARC-Type: \w+/gm)).toEqual(["WARC-Type: warcinfo"]);
});

test("a Parquet file whose row groups a thread has encoded is the export command's, byte for byte", async () => {
  const space = workspace();
  await storeItems(
    space,
    "news",
    times(9, (n) => ({ content: `${n} `.repeat(500_000), metadata: { tags: [n], n } })),
  );
  const sent = await (await download(await apiIn(space), "format=parquet")).arrayBuffer();
  await space.command(["export", "news", "-f", "parquet", "-o", "news.parquet"]);
  expect(Buffer.from(sent).equals(readFileSync(join(space.folder, "news.parquet")))).toBe(true);
  expect(parquetMetadata(sent).row_groups).toHaveLength(3);
  const rows = await parquetReadObjects({ file: sent, columns: ["tags"] });
  expect(rows).toEqual(times(9, (n) => ({ tags: [8 - n] })));
});

test("an export waits for its reader, only a few run at once, and one whose reader has left makes room", async () => {
  const space = workspace();
  await storeItems(space, "news", LARGE);
  const api = await apiIn(space);
  const [patient, ...leaving] = await Promise.all(times(4, () => unreadExport(api)));
  expect((await api.get("spiders/news/export")).status).toBe(429);
  for (const reply of leaving) reply.destroy();
  await vi.waitFor(async () => expect((await api.get("spiders/news/export?limit=1")).status).toBe(200), 10_000);

  const store = await (await space.runtime()).store();
  await store.inspector.change("update items set title = 'Read late' where id = 1");
  const lines = Buffer.concat(await patient.toArray())
    .toString()
    .trimEnd()
    .split("\n");
  expect(lines).toHaveLength(LARGE.length);
  expect(JSON.parse(lines.at(-1)).title).toBe("Read late");
  expect(api.logs.filter(({ level }) => level === "error")).toEqual([]);
});

test("an export that fails midway resets the connection", async () => {
  const space = workspace();
  await storeItems(
    space,
    "news",
    times(250, () => ({ content: "x".repeat(2000) })),
  );
  const store = await (await space.runtime()).store();
  await store.inspector.change("update items set metadata = '{damaged' where id = 1");
  const api = await apiIn(space);
  const reset = vi.spyOn(Socket.prototype, "resetAndDestroy");
  onTestFinished(() => reset.mockRestore());
  const reply = await download(api, "format=jsonl");
  expect(reply.status).toBe(200);
  await expect(reply.text()).rejects.toThrow("terminated");
  expect(api.logs.filter(({ level }) => level === "error")).toMatchObject([
    { message: expect.stringContaining("broken off"), request_id: reply.headers.get("x-request-id") },
  ]);
  // Over HTTP/1.0 only a reset tells it from a proper end. Node's own sockets do not always report one.
  expect(reset).toHaveBeenCalledOnce();
});
