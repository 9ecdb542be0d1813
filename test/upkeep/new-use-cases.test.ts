import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import {
  addSites,
  spiderDestination,
  writeSpider,
  writeSpidersForList,
  writeSpidersForQueue,
} from "../../src/app/index.ts";
import { QUICK } from "../helpers/new-spider.ts";
import { run, runtimeIn } from "../helpers/runtime.ts";
import { articleSite, reply, serve } from "../helpers/server.ts";
import { workspace } from "../helpers/workspace.ts";

/** A site that never answers for its articles, and a signal that fires once the first is asked for. */
async function siteThatIsAborted() {
  const controller = new AbortController();
  const abort = () => controller.abort();
  const site = await serve({ ...articleSite(3), "/a/0": abort, "/a/1": abort, "/a/2": abort });
  return { site, signal: controller.signal };
}

test("a thread writes the same spider as the main thread, with the same progress, and neither writes a file", async () => {
  const site = await serve(articleSite(7));
  const { folder } = workspace();
  const writeWith = async (mayBlock) => {
    const progress = [];
    const input = { url: site.url, requests: 8, settings: QUICK };
    const runtime = await runtimeIn(folder, { mayBlock });
    const written = await run(runtime, writeSpider, input, { onProgress: (step) => progress.push(step) });
    return { ...written, progress, preview: written.preview.map(({ content }) => content) };
  };
  const here = await writeWith(true);
  expect(await writeWith(false)).toEqual(here);
  expect(here).toMatchObject({ name: "127_0_0_1", requests: 8, text: expect.stringContaining("parse_article") });
  expect(here.progress).toMatchObject(
    [1, 2, 3, 4, 5, 6, 7, 8].map((spent) => ({ url: `${site.url}/`, spent, total: 8 })),
  );
  expect(readdirSync(folder)).toEqual([]);
});

describe.each([
  ["on the main thread", true],
  ["in a thread", false],
])("%s", (_where, mayBlock) => {
  const runtimeHere = () => runtimeIn(workspace().folder, { mayBlock });

  test("an abort ends the sample in the middle of a request, and gives no spider", async () => {
    const { site, signal } = await siteThatIsAborted();
    const writing = writeSpider(await runtimeHere(), { url: site.url, settings: QUICK }, { signal });
    await expect(writing).rejects.toMatchObject({ code: "interrupted" });
    expect(site.requests.filter(({ path }) => path.startsWith("/a/"))).toHaveLength(1);
  });

  test("errors keep their code and advice, and name inputs as a program knows them", async () => {
    const runtime = await runtimeHere();
    const site = await serve({ ...articleSite(3), "/shut": reply(403) });
    await expect(writeSpider(runtime, { url: `${site.url}/shut`, settings: QUICK })).rejects.toMatchObject({
      code: "http_status",
      message: expect.stringContaining("The site refuses the crawler."),
    });
    await expect(writeSpider(runtime, { url: site.url, example: ["price=£9"], settings: QUICK })).rejects.toMatchObject(
      {
        problems: [{ key: "example", fix: expect.stringContaining("with exampleUrl,") }],
      },
    );
  });
});

test("a destination is named after the file or the host, and is refused if it is taken or no spider's", async () => {
  const space = workspace();
  const runtime = await space.runtime();
  const url = "https://www.site.test/docs/";
  const path = join(space.folder, "spiders/site_test.yaml");
  const byHost = { name: "site_test", path, format: "yaml", next: "scrapai crawl site_test --limit 5" };
  expect(await spiderDestination(runtime, { url })).toEqual(byHost);
  expect(await spiderDestination(runtime, { url, output: "mine.json" })).toMatchObject({
    name: "mine",
    format: "json",
  });
  await expect(spiderDestination(runtime, { url, output: "mine.txt" })).rejects.toThrow("End it in .yaml or .json.");
  space.write("spiders/site_test.yaml", "name: old");
  await expect(spiderDestination(runtime, { url })).rejects.toThrow("it exists already");
  expect(await spiderDestination(runtime, { url, force: true })).toEqual(byHost);
});

test("a list gives each site's text or its fault, and asks nothing of a site whose file is taken", async () => {
  const site = await serve(articleSite(3));
  const taken = await serve(articleSite(3));
  const space = workspace();
  space.write(`spiders/127_0_0_1_${taken.port}.yaml`, "name: old");
  // The first two differ only in a query, and so would get one name.
  const from = space.write("sites.txt", [site.url, `${site.url}/?again`, taken.url].join("\n"));
  const path = join(space.folder, `spiders/127_0_0_1_${site.port}.yaml`);
  const refused = { path: null, text: null, doubt: expect.stringContaining("it exists already") };
  expect(await space.read(writeSpidersForList, { from, settings: QUICK })).toMatchObject([
    { path, text: expect.stringContaining("parse_article") },
    refused,
    refused,
  ]);
  expect([existsSync(path), taken.requests]).toEqual([false, []]);
});

test("an abort ends a list, and is not reported as a site's fault", async () => {
  const { site, signal } = await siteThatIsAborted();
  const space = workspace();
  const input = { from: space.write("sites.txt", site.url), settings: QUICK };
  await expect(space.read(writeSpidersForList, input, { signal })).rejects.toMatchObject({ code: "interrupted" });
});

test("an abort puts a queue's entry back, and the next run writes, imports and completes it", async () => {
  const { site, signal } = await siteThatIsAborted();
  const space = workspace();
  await space.run(addSites, { file: space.write("sites.txt", site.url) });
  const entries = () => space.query("select status, processing_by from crawl_queue");
  const aborted = space.read(writeSpidersForQueue, { settings: QUICK }, { signal });
  await expect(aborted).rejects.toMatchObject({ code: "interrupted" });
  expect(entries()).toEqual([{ status: "pending", processing_by: null }]);

  Object.assign(site.routes, articleSite(3));
  const [{ name, path }] = await space.read(writeSpidersForQueue, { settings: QUICK });
  expect(entries()).toMatchObject([{ status: "completed" }]);
  expect(space.query("select name from spiders")).toEqual([{ name }]);
  expect(readFileSync(path, "utf8")).toContain(`name: ${name}`);
});

test("the command's JSON has the file's path and the next command in place of its text", async () => {
  const site = await serve(articleSite(3));
  const space = workspace();
  const { json } = await space.command(["new", site.url, "-o", "a b.json", "-s", "AUTOTHROTTLE_ENABLED=0", "--json"]);
  expect(Object.keys(json())).toEqual([
    "name",
    "path",
    "requests",
    "choices",
    "preview",
    "fields",
    "lost_much",
    "warnings",
    "links",
    "next",
  ]);
  expect(json()).toMatchObject({ path: "a b.json", next: 'scrapai crawl "a b.json" --limit 5' });
  expect(JSON.parse(readFileSync(join(space.folder, "a b.json"), "utf8")).start_urls).toEqual([`${site.url}/`]);
});

test("the command reads a list from standard input, and writes its files", async () => {
  const site = await serve(articleSite(3));
  const space = workspace();
  const { status } = await space.command(["new", "--from", "-", "-s", "AUTOTHROTTLE_ENABLED=0"], { input: site.url });
  expect([status, readdirSync(join(space.folder, "spiders"))]).toEqual([0, [`127_0_0_1_${site.port}.yaml`]]);
});
