import { expect, test, vi } from "vitest";
import { importSpider } from "../../src/app/index.ts";
import { apiIn } from "../helpers/api.ts";
import { article, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { workspace } from "../helpers/workspace.ts";

shareThreads();

const failure = ({ status, body }) => [status, body.error?.code];

test("a page is fetched or given, and read with a spider's settings or the caller's", async () => {
  const api = await apiIn(workspace());
  const site = await serve({ "/a": article("ferries") });
  const url = `${site.url}/a`;
  const fetched = await api.post("extract", { url });
  expect(fetched.body).toMatchObject({ article: { url, title: "Report on ferries" }, record: null, warnings: [] });
  const given = await api.post("extract", { url, html: article("buses"), explain: true });
  expect(given.body.article.title).toBe("Report on buses");
  expect(given.body.marked.map(({ fate }) => fate)).toContain("kept");
  expect(site.hits("/a")).toBe(1);

  const callbacks = { parse_menu: { extract: { menu: { css: "nav a::text" } } } };
  const settings = { MIN_CONTENT_CHARS: 100_000 };
  await api.put("spiders/strict", { definition: { settings, callbacks, rules: [{ callback: "parse_menu" }] } });
  const { body: strict } = await api.post("extract", { html: article("buses"), spider: "strict" });
  expect(strict).toMatchObject({ article: null, warnings: [{ key: "callbacks" }] });
  expect(strict.attempts.map(({ reason }) => reason)).toContain("too_short");
  const eased = await api.post("extract", { url, spider: "strict", settings: { MIN_CONTENT_CHARS: 10 } });
  expect(eased.body.article.title).toBe("Report on ferries");

  expect(failure(await api.post("extract", { url: `${site.url}/gone` }))).toEqual([422, "http_status"]);
  for (const body of [{}, { url: "file:///a" }, { url, settings: { MIN_CONTENT_CHARS: "many" } }])
    expect(failure(await api.post("extract", body))).toEqual([400, "config"]);
});

test("an extraction says so if it lacks the project's settings, which the operator's crawl has", async () => {
  const space = workspace();
  space.write("data/default/project.json", { settings: { MIN_CONTENT_CHARS: 10 } });
  await space.run(importSpider, { spider: { definition: { name: "news" } } });
  const { body } = await (await apiIn(space)).post("extract", { html: article("buses"), spider: "news" });
  expect(body.warnings).toMatchObject([{ file: "project.json" }]);
});

test("past 64 extractions at once the answer is 429, until some have ended", async () => {
  const api = await apiIn(workspace());
  const site = await serve({ "/robots.txt": "", "*": () => {} });
  const leave = new AbortController();
  const calls = Array.from({ length: 65 }, () => api.post("extract", { url: site.url }, { signal: leave.signal }));
  const refused = await Promise.race(calls);
  expect([...failure(refused), refused.headers.has("retry-after")]).toEqual([429, "busy", true]);
  leave.abort();
  await Promise.allSettled(calls);
  const extracts = async () => expect((await api.post("extract", { html: "" })).status).toBe(200);
  await vi.waitFor(extracts, { timeout: 20_000 });
});
