import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { open } from "../../src/index.ts";
import { article, articleSite, prose, serve } from "../helpers/server.ts";
import { collect, pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

async function openIn({ folder, databaseUrl }, options = {}) {
  const scrapai = await open({ root: folder, databaseUrl, ...options });
  onTestFinished(() => scrapai.close());
  return scrapai;
}

test("a client goes from an address to a spider, its items, their changes and its upkeep", async () => {
  const site = await serve(articleSite(8));
  const space = workspace();
  const scrapai = await openIn(space, { project: "news" });
  const { path } = await scrapai.new(site.url, { name: "paper", settings: { AUTOTHROTTLE_ENABLED: false } });
  expect(path).toBe(join(space.folder, "spiders/paper.yaml"));
  await expect(scrapai.new(site.url, { name: "paper" })).rejects.toThrow("Choose another name or output, or add force");

  const progress = [];
  const summary = await scrapai.crawl("paper", { onProgress: ({ items }) => progress.push(items) });
  expect(summary).toMatchObject({ project: "news", items: 8 });
  expect(progress.at(-1)).toBe(8);
  expect(await scrapai.crawlStatus("paper")).toMatchObject([{ state: "finished", total_items: 8 }]);

  const [newest, ...older] = await collect(scrapai.items("paper"));
  expect(older).toHaveLength(7);
  expect(await collect(scrapai.search("paper", `"${newest.title}"`))).toMatchObject([{ id: newest.id }]);
  expect(await collect(scrapai.changes({ after: 6 }))).toMatchObject([{ seq: 7 }, { seq: 8, change: "new" }]);
  expect(await scrapai.export("paper", "paper.jsonl")).toEqual({ count: 8, path: join(space.folder, "paper.jsonl") });
  expect(await scrapai.why("paper", newest.url)).toMatchObject({ outcome: "stored", item_id: newest.id });

  expect(await scrapai.health("paper")).toMatchObject({ ok: true, spiders: [{ diagnosis: "healthy" }] });
  expect(await scrapai.repair("paper")).toMatchObject({ changes: [], saved: null });
  expect(await scrapai.reextract("paper")).toMatchObject({ unchanged: 8, changed: 0 });
  expect(await scrapai.crawlAll()).toMatchObject([{ spider: "paper", summary: { items: 0 } }]);
  expect((await scrapai.extractUrl(newest.url)).article.content).toBe(newest.content);
  expect((await scrapai.extract(article("ferries"))).article.content).toBe(prose("ferries").join("\n\n"));
});

test("a client keeps spiders and their versions", async () => {
  const { spiders } = await openIn(workspace());
  const definition = { name: "paper", start_urls: ["http://paper.test/"] };
  expect(await spiders.check([{ ...definition, rules: 5 }])).toMatchObject([{ problems: [{ key: "rules" }] }]);
  await spiders.import(definition);
  expect(await spiders.import({ ...definition, start_urls: ["http://paper.test/new"] })).toMatchObject({ version: 2 });
  expect(await spiders.rollback("paper")).toMatchObject({ restored: 1, version: 3 });
  expect(await spiders.history("paper")).toHaveLength(3);
  await spiders.disable("paper");
  expect(await spiders.get("paper")).toMatchObject({ active: false, definition });
  await spiders.enable("paper");
  expect(await spiders.list()).toMatchObject([{ name: "paper", active: true }]);
  await spiders.delete("paper");
  expect(await spiders.list()).toEqual([]);
});

test("two clients with different roots work at once, each with its own spiders, variables and data", async () => {
  const here = () => [readdirSync("."), readdirSync("data"), readdirSync("spiders")];
  const before = here();
  const setUps = await Promise.all(
    [2, 3].map(async (count) => {
      const site = await serve(articleSite(count));
      const space = workspace();
      space.write("spiders/test.json", spiderFor(site));
      space.write(".env", `DATA_DIR=store-${count}\n`);
      return { count, site, space, scrapai: await openIn(space) };
    }),
  );
  const summaries = await Promise.all(setUps.map(({ scrapai }) => scrapai.crawl("test")));
  for (const [index, { count, site, space, scrapai }] of setUps.entries()) {
    const items = await collect(scrapai.items("test"));
    expect(items.filter(({ url }) => url.startsWith(`${site.url}/`))).toHaveLength(count);
    expect(items).toHaveLength(count);
    const journal = summaries[index].journal.path;
    expect(journal.startsWith(join(space.folder, `store-${count}/default/test`))).toBe(true);
    expect(readFileSync(journal, "utf8").trim().split("\n")).toHaveLength(count);
  }
  expect(here()).toEqual(before);
});

test("a client reads only the variables that it is given", async () => {
  const space = workspace();
  process.env.DATA_DIR = join(space.folder, "from-the-process");
  onTestFinished(() => delete process.env.DATA_DIR);
  const scrapai = await openIn({ folder: space.folder }, { env: { DATA_DIR: "given" } });
  await scrapai.spiders.list();
  expect(readdirSync(space.folder)).toEqual(["given"]);
});

test("closing a client stops its crawl, which the next client resumes", async () => {
  const routes = articleSite(3);
  const space = workspace();
  const first = await openIn(space);
  const site = await serve({ ...routes, "/a/2": () => first.close() });
  const spider = spiderFor(site, { CONCURRENT_REQUESTS: 1 });
  expect(await first.crawl(spider)).toMatchObject({ stop_reason: "signal" });
  await expect(first.spiders.list()).rejects.toMatchObject({ code: "closed" });
  site.routes["/a/2"] = routes["/a/2"];
  const second = await openIn(space);
  expect(await second.crawl("test")).toMatchObject({ resumed: true });
  expect(pathsOf(await collect(second.items("test")))).toEqual(["/a/0", "/a/1", "/a/2"]);
});

test("closing a client ends a reader that follows the changes", async () => {
  const scrapai = await openIn(workspace());
  await scrapai.spiders.list();
  const following = collect(scrapai.changes({ follow: true }));
  await scrapai.spiders.list();
  await scrapai.close();
  expect(await following).toEqual([]);
});

test("a bad option is refused by its own name, and before anything is made", async () => {
  const { folder, dataDir } = workspace();
  await expect(open({ root: folder, databaseURL: "" })).rejects.toThrow('Did you mean "databaseUrl"?');
  const scrapai = await openIn({ folder });
  await expect(scrapai.crawl("test", { limt: 1 })).rejects.toThrow('limt: not an option. Did you mean "limit"?');
  await expect(scrapai.crawl("test", { limit: -1 })).rejects.toMatchObject({ problems: [{ key: "limit" }] });
  expect(existsSync(dataDir)).toBe(false);
});
