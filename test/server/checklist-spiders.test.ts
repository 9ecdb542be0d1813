// Whose rights a stored spider has. The operator's spiders here crawl 127.0.0.2, which is closed to callers.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  checkHealth,
  checkSpiders,
  crawlAll,
  crawlSpider,
  extractPage,
  getSpider,
  importSpider,
  reextractItems,
  repairSpider,
  rollBackSpider,
  spiderVersions,
} from "../../src/app/index.ts";
import { withoutServerPaths } from "../../src/app/runtime/server-paths.ts";
import { callerIn } from "../helpers/caller.ts";
import { articleSite, serve } from "../helpers/server.ts";
import { DESIGNS, newsSite, newsSpider } from "../helpers/sites.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

async function withOperatorsSpider({ settings = {}, routes = articleSite(1), spiderOf = spiderFor } = {}) {
  const [inner, space] = [await serve(routes, { host: "127.0.0.2" }), workspace()];
  const definition = spiderOf(inner, settings);
  const file = space.write("spiders/test.json", definition);
  await space.run(importSpider, { spider: file });
  const caller = await callerIn(space);
  /** Whether that work got through to the operator's site. */
  async function reaches(who, useCase = crawlSpider, input = { spider: "test" }) {
    const before = inner.requests.length;
    await who.run(useCase, input).catch((error) => expect(error.message).toMatch(/private.address/));
    return inner.requests.length > before;
  }
  const edited = { ...definition, source_url: "https://example.com/" };
  const edit = () => caller.run(importSpider, { spider: { definition: edited }, baseVersion: 1 });
  const isFileAsWritten = () => readFileSync(file, "utf8") === JSON.stringify(definition);
  return { inner, space, caller, definition, file, reaches, edit, isFileAsWritten };
}

test("the operator's spider keeps its rights when a caller runs it, checks it or saves it as it is", async () => {
  const { space, caller, definition, file, reaches } = await withOperatorsSpider({ settings: { USER_AGENT: "ours" } });
  expect(await reaches(caller, crawlSpider, { spider: "test", limit: 5, since: "9y", refresh: true })).toBe(true);
  expect(await reaches(caller, checkHealth)).toBe(true);
  await caller.run(reextractItems, { spider: "test" });
  expect(await caller.run(checkSpiders, { spiders: ["test"] })).toMatchObject([{ problems: [] }]);
  await space.run(importSpider, { spider: space.write("spiders/test.json", { ...definition, settings: {} }) });
  const saved = await caller.run(importSpider, { spider: { definition: { ...definition, settings: {} } } });
  expect([saved.change, await reaches(caller)]).toEqual(["unchanged", true]);
  expect(await space.run(getSpider, { spider: "test" })).toMatchObject({ version: 2, file });
});

test("a caller's edit drops them, for the operator's commands too, until the operator imports the spider", async () => {
  const { space, caller, file, reaches, edit, isFileAsWritten } = await withOperatorsSpider();
  await edit();
  expect([await reaches(caller), await reaches(space), await reaches(space, checkHealth)]).not.toContain(true);
  expect(await reaches(space, crawlAll, {})).toBe(false);
  expect((await space.command(["crawl", "test"])).stderr).toMatch(/only a caller's rights.*spiders import/);
  expect([isFileAsWritten(), (await space.run(getSpider, { spider: "test" })).file]).toEqual([true, null]);
  await space.run(importSpider, { spider: file });
  expect(await reaches(caller)).toBe(true);
});

test.each([{ url: "http://127.0.0.2:PORT/a/0" }, { settings: { DEPTH_LIMIT: 1 } }])(
  "a caller's crawl with %j drops them",
  async (overrides) => {
    const { inner, space, caller, file, reaches } = await withOperatorsSpider();
    const input = JSON.parse(JSON.stringify(overrides).replace("PORT", inner.port));
    expect([await reaches(caller, crawlSpider, { spider: "test", ...input }), await reaches(space)]).toEqual([
      false,
      false,
    ]);
    // The definition is the same, so only the rights make this a change.
    expect(await space.run(importSpider, { spider: file })).toMatchObject({ change: "updated", version: 3 });
    expect(await reaches(space)).toBe(true);
  },
);

test("a check does not take up the start URLs of a caller's crawl with the operator's rights", async () => {
  const { inner, space, caller, file, reaches } = await withOperatorsSpider({ spiderOf: () => ({ name: "test" }) });
  await reaches(caller, crawlSpider, { spider: "test", url: `${inner.url}/a/0` });
  await space.run(importSpider, { spider: file });
  expect([await reaches(space, checkHealth), await reaches(caller, checkHealth)]).toEqual([false, false]);
});

test("a caller's rollback drops them, and the operator's brings back the rights that the version had", async () => {
  const { space, caller, file, reaches, edit, isFileAsWritten } = await withOperatorsSpider();
  await edit();
  await caller.run(rollBackSpider, { spider: "test", version: 1 });
  expect(await reaches(space)).toBe(false);
  await space.run(rollBackSpider, { spider: "test", version: 1 });
  expect(await reaches(space)).toBe(true);
  await space.run(importSpider, { spider: file });
  await space.run(rollBackSpider, { spider: "test", version: 2 });
  expect([await reaches(space), isFileAsWritten()]).toEqual([false, true]);
});

test("a caller's repair keeps them, and writes no file", async () => {
  const { inner, space, caller, reaches, isFileAsWritten } = await withOperatorsSpider({
    routes: newsSite(10).routes,
    spiderOf: (site) => newsSpider(site),
  });
  await space.crawl("test");
  Object.assign(inner.routes, newsSite(10, DESIGNS.second).routes);
  expect((await caller.run(repairSpider, { spider: "test", apply: true })).saved).toEqual({ version: 2, file: null });
  expect([await reaches(space), isFileAsWritten()]).toEqual([true, true]);
  expect((await space.run(getSpider, { spider: "test" })).version).toBe(2);
});

test("a server goes by its own list of hosts, and a command by the one that was stored", async () => {
  const { space, caller, definition, reaches } = await withOperatorsSpider();
  const trusted = await callerIn(space, { privateHosts: ["127.0.0.2"] });
  await trusted.run(importSpider, { spider: { definition: { ...definition, name: "callers" } } });
  const crawls = (who) => reaches(who, crawlSpider, { spider: "callers" });
  expect([await crawls(trusted), await crawls(space), await crawls(caller)]).toEqual([true, true, false]);
});

test("a caller can neither read the operator's secrets nor have them sent elsewhere", async () => {
  const headers = { Authorization: "Bearer s3cret", Accept: "text/html" };
  const settings = { default_request_headers: headers, READERLM_URL: "http://127.0.0.2/s3cret", OLD_KEY: "s3cret" };
  const { space, caller, definition } = await withOperatorsSpider({ settings });
  const elsewhere = await serve(articleSite(1));
  const shown = await caller.run(getSpider, { spider: "test" });
  expect(shown.definition.settings.default_request_headers).toEqual({ Authorization: "[hidden]", Accept: "text/html" });
  expect(JSON.stringify(shown)).not.toContain(space.folder);
  const { default_request_headers } = shown.definition.settings;
  const save = (settings) =>
    caller.run(importSpider, { spider: { definition: { ...definition, settings } }, baseVersion: 2 });
  await expect(save({ default_request_headers })).rejects.toThrow(/DEFAULT_REQUEST_HEADERS.*\[hidden\]/);

  await space.run(importSpider, {
    spider: { definition: { ...definition, settings: { DEFAULT_REQUEST_HEADERS: headers } } },
  });
  const refusal = /settings.DEFAULT_REQUEST_HEADERS.Authorization: it is the operator's/;
  await expect(caller.run(crawlSpider, { spider: "test", url: elsewhere.url })).rejects.toThrow(refusal);
  await save({});
  await expect(caller.run(rollBackSpider, { spider: "test", version: 2 })).rejects.toThrow(refusal);
  expect(JSON.stringify([shown, await caller.run(spiderVersions, { spider: "test" })])).not.toContain("s3cret");
  expect(elsewhere.requests).toEqual([]);
});

test("a caller's word reads no file, and tells of none", async () => {
  const { space, caller, definition, file } = await withOperatorsSpider();
  space.write("spiders/draft.json", { ...definition, name: "draft" });
  space.write("spiders/test.json", { ...definition, source_url: "https://example.com/" });
  for (const spider of ["draft", "drafts", "spiders/draft.json", "test.json", file, "../test"]) {
    for (const useCase of [crawlSpider, getSpider, checkHealth]) {
      const { message } = await caller.run(useCase, { spider }).catch((error) => error);
      expect(message).toMatch(/^no spider is named .* in project "default"\. (?!.*draft)/);
    }
  }
  await expect(caller.run(importSpider, { spider: file })).rejects.toThrow(/cannot name a file/);
  expect(await caller.run(checkSpiders, { spiders: ["spiders"] })).toMatchObject([{ spider: "spiders" }]);
  await caller.run(crawlSpider, { spider: "test" });
  expect(await space.run(getSpider, { spider: "test" })).toMatchObject({ version: 1, file });

  space.write("data/default/project.json", '{"settings": {"SESSION": s3cret');
  await expect(caller.run(crawlSpider, { spider: "test" })).rejects.toThrow(/^project.json: it cannot be used/);
});

test("no name of a project or a spider leads out of its folder, or onto the server's own files", async () => {
  const [site, space] = [await serve(articleSite(1)), workspace()];
  const caller = await callerIn(space);
  for (const project of ["..", "../x", "/tmp", "a\\b", "", "scrapai.db-journal", "Sessions", "token"])
    await expect(caller.run(crawlSpider, { spider: spiderFor(site), project }), project).rejects.toThrow(/^project: /);
  for (const name of ["..", "../x", "project.json"])
    await expect(caller.run(crawlSpider, { spider: spiderFor(site, {}, { name }) })).rejects.toThrow(/name: /);
  const made = readdirSync(space.folder, { recursive: true });
  expect(made.filter((path) => !/^data(?:\/scrapai\.db(?:-wal|-shm|-reserve)?)?$/.test(path))).toEqual([]);
});

test("messages name the server's folders only by what they are for", async () => {
  const { space, caller } = await withOperatorsSpider({ settings: { SESSION: "mine" } });
  space.write("data/sessions/mine.json", "{");
  await expect(caller.run(crawlSpider, { spider: "test" })).rejects.toMatchObject({
    message: expect.stringMatching(/^DATA_DIR\/sessions\/mine.json: /),
    problems: [{ file: "DATA_DIR/sessions/mine.json" }],
  });
  const withoutBrowser = await callerIn(space, { env: { SCRAPAI_BROWSER: "/opt/s3cret/chrome" } });
  const { attempts } = await withoutBrowser.run(extractPage, { html: "<p>x</p>", order: "playwright" });
  expect(attempts[0].message).toMatch(/^the server's SCRAPAI_BROWSER is not a browser/);
  const url = `https://example.com${space.folder}/x`;
  expect(withoutServerPaths(`${url} "${space.folder}/.env"`, caller.runtime)).toBe(`${url} "./.env"`);
});

test("of those who edit one version at once, one saves and the others are refused", async () => {
  const space = workspace();
  await space.run(importSpider, { spider: { definition: { name: "test" } } });
  const caller = await callerIn(space);
  // SQLite's connections take turns only between processes, so there the editors share one.
  const other = space.options.databaseUrl ? await callerIn(space) : caller;
  const save = (who, DEPTH_LIMIT, baseVersion, name = "test") =>
    who.run(importSpider, { spider: { definition: { name, settings: { DEPTH_LIMIT } } }, baseVersion }).then(
      ({ change }) => change,
      ({ code }) => code,
    );
  const endings = await Promise.all([1, 2, 3, 4].map((depth) => save(depth % 2 ? caller : other, depth, 1)));
  expect(endings.toSorted()).toEqual(["conflict", "conflict", "conflict", "updated"]);
  expect(await save(caller, endings.indexOf("updated") + 1, 1)).toBe("unchanged");
  expect([await save(caller, 9), await save(caller, 9, 0), await save(caller, 9, 2, "gone")]).toEqual(
    Array(3).fill("conflict"),
  );
  expect([await save(space, 9, 1), await save(space, 9)]).toEqual(["conflict", "updated"]);
});
