import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { readChanges } from "../../src/index.ts";
import { PORT, siteServer } from "../fixtures/release-76b4af1/site.mjs";
import { apiIn } from "../helpers/api.ts";
import { collect, pathsOf } from "../helpers/workspace.ts";
import { DATABASES, releasedFile, releasedWorkspace } from "./released-data.ts";

async function serveSite() {
  const server = siteServer();
  // Another run of the tests may have the port for a moment.
  await vi.waitFor(() => once(server.listen(PORT, "127.0.0.1"), "listening"), { timeout: 60_000 });
  onTestFinished(() => once(server.close(), "close"));
  onTestFinished(() => server.closeAllConnections());
}

test.each(DATABASES)("what release 76b4af1 stored in %s opens whole, and crawls go on from it", async (database) => {
  const space = releasedWorkspace(database);
  const stored = JSON.parse(releasedFile(`${database}.json`));
  const kept = () => ({
    pauses: space.query("select host, paused_until from hosts"),
    waiting: space.query("select url, state from frontier order by id"),
    urls: space.query("select url, outcome, item_id from urls order by id"),
    pages: space.query("select id, url from snapshots order by id"),
    changes: space.query("select seq, item_id, change, previous from changes order by seq"),
  });
  const before = kept();
  expect(before).toMatchObject({ pauses: { length: 1 }, waiting: { length: 3 }, changes: { length: 8 } });

  expect(await space.items("gazette", { includeHtml: true })).toMatchObject(stored.items);
  expect(await collect(readChanges(space.options))).toMatchObject(stored.changes);
  expect(kept()).toEqual(before);
  const found = { Wednesday: "/a/lighthouse", ελληνικά: "/a/greek", ёлка: "/a/russian", किताब: "/a/hindi" };
  for (const [search, path] of Object.entries(found)) {
    expect(pathsOf(await space.items("gazette", { search }))).toEqual([path]);
  }

  await serveSite();
  const lastSeq = stored.changes.at(-1).seq;
  expect((await space.crawl("gazette")).changes).toMatchObject({ new: 0, changed: 0, removed: 0 });
  const refreshed = await space.crawl("gazette", { refresh: true });
  expect(refreshed.changes).toEqual({ new: 0, changed: 0, unchanged: 4, removed: 0 });
  expect(await collect(readChanges({ ...space.options, after: lastSeq }))).toEqual([]);

  expect((await space.crawl("letters")).changes).toMatchObject({ new: 2, changed: 0 });
  expect(pathsOf(await space.items("letters"))).toEqual(["/a/letter-1", "/a/letter-2", "/a/letter-3"]);
});

test.each(DATABASES)("its spiders in %s are the operator's, and the server lists their items", async (database) => {
  const api = await apiIn(releasedWorkspace(database), { allowPrivate: [] });
  const { items } = JSON.parse(releasedFile(`${database}.json`));
  expect((await api.get("spiders/gazette/items")).body.data).toHaveLength(items.length);
  const { text, version } = (await api.get("spiders/gazette")).body;
  expect((await api.put("spiders/gazette", { text, base_version: version })).body.change).toBe("unchanged");
  await api.put("spiders/gazette", { text: `# Ours\n${text}`, base_version: version });
  expect((await api.get("spiders/gazette")).body).toMatchObject({ text: `# Ours\n${text}`, saved_by: "operator" });

  await serveSite();
  const { id } = (await api.post("spiders/letters/crawls")).body;
  expect((await api.get(`jobs/${id}?wait=60`)).body).toMatchObject({ state: "succeeded", result: { items: 2 } });
});
