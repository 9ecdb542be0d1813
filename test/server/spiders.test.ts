import { expect, test } from "vitest";
import { apiIn } from "../helpers/api.ts";
import { articleSite, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

shareThreads();

const definition = { start_urls: ["https://news.example/"], settings: { DOWNLOAD_DELAY: 1 } };
const slower = (seconds) => ({ ...definition, settings: { DOWNLOAD_DELAY: seconds } });
const failure = ({ status, body }) => [status, body.error?.code];

test("a spider is created, read back as text, and changed only from its current version", async () => {
  const api = await apiIn(workspace());
  const created = await api.put("spiders/news", { definition });
  expect(created.body).toEqual({ name: "news", project: "default", version: 1, change: "created", warnings: [] });
  const { body: read } = await api.get("spiders/news");
  expect(read).toMatchObject({ version: 1, items: 0, last_run: null, definition: { name: "news", ...definition } });
  expect(read.text).toBe("name: news\nstart_urls:\n  - https://news.example/\nsettings:\n  DOWNLOAD_DELAY: 1\n");
  expect((await api.put("spiders/news", { text: read.text, base_version: 1 })).body.change).toBe("unchanged");
  expect(failure(await api.put("spiders/news", { definition: slower(2) }))).toEqual([409, "conflict"]);

  const saves = [2, 3, 4].map((seconds) => api.put("spiders/news", { definition: slower(seconds), base_version: 1 }));
  const statuses = (await Promise.all(saves)).map(({ status }) => status);
  expect(statuses.toSorted()).toEqual([200, 409, 409]);
  const { body: after } = await api.get("spiders/news");
  expect(after).toMatchObject({ version: 2, definition: slower(statuses.indexOf(200) + 2) });
  expect(failure(await api.put("spiders/other", { definition, base_version: 2 }))).toEqual([409, "conflict"]);
});

test("versions are paged with their changes, and a rollback is a new one", async () => {
  const api = await apiIn(workspace());
  for (const base_version of [0, 1, 2])
    await api.put("spiders/news", { definition: slower(base_version + 1), base_version });
  const change = (before, after) => [{ key: "settings.DOWNLOAD_DELAY", before, after }];
  const { body: first } = await api.get("spiders/news/versions?limit=2");
  expect(first.data).toMatchObject([
    { version: 3, current: true, saved_by: "caller", changes: change(2, 3) },
    { version: 2, current: false, changes: change(1, 2) },
  ]);
  const { body: last } = await api.get(`spiders/news/versions?limit=2&cursor=${first.next_cursor}`);
  expect(last).toMatchObject({ data: [{ version: 1, changes: [] }], next_cursor: null });
  expect((await api.get("spiders/news/versions/2")).body).toMatchObject({
    definition: slower(2),
    changes: change(1, 2),
  });

  expect(failure(await api.post("spiders/news/rollback", { version: 1, base_version: 2 }))).toEqual([409, "conflict"]);
  const back = await api.post("spiders/news/rollback", { version: 1, base_version: 3 });
  expect(back.body).toEqual({ version: 4, restored: 1, changes: change(3, 1) });
  expect(failure(await api.get("spiders/news/versions/9"))).toEqual([404, "not_found"]);
  expect(failure(await api.post("spiders/news/rollback", { version: 9 }))).toEqual([404, "not_found"]);
});

test("a faulty text gets each problem's line, from a check and from a save", async () => {
  const api = await apiIn(workspace());
  const placesIn = async (text) => {
    const { body } = await api.post("spiders/news/check", { text });
    expect(body.valid).toBe(false);
    expect((await api.put("spiders/news", { text })).body.error.problems).toEqual(body.problems);
    return body.problems.map(({ key, line, column }) => [key, line, column]).sort();
  };
  const yaml = "# News\r\nrules:\r\n  - allow: ['/a/', '(']\r\nsettings:\r\n  download_delay: soon\r\n";
  expect(await placesIn(yaml)).toEqual([
    ["rules[0].allow[1]", 3, 20],
    ["settings.DOWNLOAD_DELAY", 5, 3],
  ]);
  expect(await placesIn('{\n\t// News\n\t"start_urls": [\n\t\t"ftp://a"]\n}')).toEqual([["start_urls[0]", 4, 3]]);
  expect(await placesIn("rules: []\nname: other\n")).toEqual([["name", 2, 1]]);
  expect(await placesIn("rules: []\nrules: []\n")).toEqual([["line 2, column 1", 2, 1]]);
  expect((await api.post("spiders/news/check", { definition })).body).toEqual({
    valid: true,
    problems: [],
    warnings: [],
  });
  expect((await api.get("spiders")).body.data).toEqual([]);
});

test("a spider must be given once, and within its limit; a long one can be sent back as it was read", async () => {
  const api = await apiIn(workspace());
  for (const body of [{}, { definition, text: "{}" }])
    expect(failure(await api.post("spiders/news/check", body))).toEqual([400, "config"]);
  expect(failure(await api.put("spiders/a.b", { definition }))).toEqual([400, "config"]);
  expect(failure(await api.put("spiders/news", { text: "a: 1\n".repeat(30_000) }))).toEqual([413, "body_too_large"]);
  const start_urls = Array.from({ length: 6000 }, (_, index) => `https://news.example/${index}`);
  await api.put("spiders/news", { definition: { start_urls } });
  const { text } = (await api.get("spiders/news")).body;
  expect((await api.put("spiders/news", { text, base_version: 1 })).body.change).toBe("unchanged");
});

test("spiders are paged and filtered within their project, with every item counted", async () => {
  const space = workspace();
  const api = await apiIn(space);
  const store = await (await space.runtime()).store();
  const names = Array.from({ length: 110 }, (_, index) => `site${String(index).padStart(3, "0")}`);
  for (const name of names) await store.saveSpider("many", name, definition, null);
  const item = { title: null, content: null, author: null, published_date: null, source: "custom", metadata: {} };
  const scrapedAt = "2026-01-01T00:00:00.000Z";
  const itemAt = (url) => ({ key: url, item: { ...item, url, extracted_at: scrapedAt }, scrapedAt });
  const items = Array.from({ length: 2003 }, (_, index) => itemAt(`https://news.example/${index}`));
  await store.importItems(await store.findSpider("many", "site001"), items);
  await store.importItems(await store.findSpider("many", "site002"), items.slice(0, 7));
  await api.put("spiders/news", { definition });

  const { body: first } = await api.get("spiders?project=many&limit=100");
  const { body: last } = await api.get(`spiders?project=many&limit=100&cursor=${first.next_cursor}`);
  expect([...first.data, ...last.data].map(({ name }) => name)).toEqual(names);
  expect([first.data.slice(0, 3).map(({ items }) => items), last.next_cursor]).toEqual([[0, 2003, 7], null]);
  const namesOf = async (query) => (await api.get(`spiders?project=many&${query}`)).body.data.map(({ name }) => name);
  expect(await namesOf("name=TE10")).toEqual(names.slice(100));
  await api.patch("spiders/site005?project=many", { active: false });
  expect(await namesOf("active=false")).toEqual(["site005"]);
  expect((await api.get("projects")).body.data).toEqual([
    { name: "default", spiders: 1 },
    { name: "many", spiders: 110 },
  ]);
  expect(failure(await api.get("spiders?cursor=nonsense"))).toEqual([400, "config"]);
});

test("the CLI and the server see each other's spiders and crawls, and no reply names a path", async () => {
  const space = workspace();
  const site = await serve(articleSite(2));
  const api = await apiIn(space);
  space.write("spiders/test.json", spiderFor(site, { DEFAULT_REQUEST_HEADERS: { Authorization: "Bearer s3cret" } }));
  expect((await space.cli(["crawl", "test"])).status).toBe(0);
  const replies = await Promise.all(["", "/versions", "/versions/1"].map((rest) => api.get(`spiders/test${rest}`)));
  const lastRun = { state: "finished", version: 1, items: 2 };
  expect(replies[0].body).toMatchObject({ saved_by: "operator", items: 2, last_run: lastRun });
  for (const { text } of replies) expect(text).not.toMatch(new RegExp(`s3cret|${space.folder}`));

  const edited = await api.put("spiders/test", { definition: spiderFor(site), base_version: 1 });
  expect(edited.body.warnings).toMatchObject([{ problem: expect.stringContaining("was the operator's") }]);

  await api.put("spiders/posted", { definition: { ...spiderFor(site), name: "posted" } });
  const { body: job } = await api.post("spiders/posted/crawls", {});
  expect((await api.get(`jobs/${job.id}?wait=60`)).body.state).toBe("succeeded");
  expect((await space.command(["show", "posted", "--json"])).stdout).toContain("Report on item 1");
  space.write("edited.json", { ...spiderFor(site, { DOWNLOAD_DELAY: 1 }), name: "posted" });
  await space.command(["spiders", "import", "edited.json"]);
  expect(failure(await api.put("spiders/posted", { definition, base_version: 1 }))).toEqual([409, "conflict"]);

  const store = await (await space.runtime()).store();
  const unlock = await store.lockSpider(await store.findSpider("default", "posted"));
  expect(failure(await api.delete("spiders/posted"))).toEqual([409, "already_running"]);
  await unlock();
  expect((await api.delete("spiders/posted")).body).toMatchObject({ deleted: true, items: 2 });
  expect((await space.command(["spiders", "list", "--json"])).json()).toMatchObject([{ name: "test" }]);
});

test("every route of a spider that is not there answers 404", async () => {
  const api = await apiIn(workspace());
  const paths = ["", "/versions", "/versions/1", "/runs", "/urls", "/url-counts", "/why?url=https://news.example/"];
  const replies = await Promise.all([
    ...paths.map((path) => api.get(`spiders/none${path}`)),
    ...["preview", "rollback"].map((action) => api.post(`spiders/none/${action}`, {})),
    api.patch("spiders/none", { active: true }),
    api.delete("spiders/none"),
    api.get("spiders/no%00ne"),
    api.post("extract", { html: "", spider: "none" }),
  ]);
  expect(replies.map(failure)).toEqual(replies.map(() => [404, "not_found"]));
});
