import { expect, test } from "vitest";
import { apiIn } from "../helpers/api.ts";
import { runJob, storeSpider } from "../helpers/jobs.ts";
import { serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { DESIGNS, newsSite, newsSpider, story } from "../helpers/sites.ts";
import { workspace } from "../helpers/workspace.ts";

shareThreads();

test("applying a repair saves what its job showed, once, and keeps the operator's rights", async () => {
  const space = workspace();
  const site = await serve(newsSite(8).routes);
  await storeSpider(space, newsSpider(site, { DEFAULT_REQUEST_HEADERS: { "X-Key": "a secret" } }));
  const api = await apiIn(space);
  const crawl = await runJob(api, "spiders/test/crawls");
  Object.assign(site.routes, newsSite(8, DESIGNS.second).routes);
  const { id, result } = await runJob(api, "spiders/test/repairs");
  expect(result).toMatchObject({ version: 1, mends_kept_pages: false, saved: null });
  const section = result.fields.find(({ field }) => field === "section");
  expect(section).toMatchObject({ state: "repaired", selector: "a.section", changes: [{ before: "a.section" }] });
  expect(section.samples).toHaveLength(3);
  for (const { url, ...values } of section.samples) {
    const stored = story(Number(/(\d+)\/$/.exec(url)[1])).section;
    expect(values).toEqual({ stored, before: null, after: stored, by_fallback: false });
  }
  const [text] = result.fields.find(({ field }) => field === "content").samples;
  expect(text).toMatchObject({ after: text.stored, stored: expect.stringMatching(/ \[\d+ more characters\] /) });
  expect(text.by_fallback).toBe(true);

  // A second search would now find nothing to repair.
  Object.assign(site.routes, newsSite(8).routes);
  const applied = { spider: "test", project: "default", version: 2 };
  expect((await api.post(`jobs/${id}/apply`)).body).toEqual(applied);
  expect((await api.post(`jobs/${id}/apply`)).body).toEqual(applied);
  const [latest] = (await api.get("spiders/test/versions")).body.data;
  expect(latest).toMatchObject({ version: 2, saved_by: "operator", changes: result.changes });

  await storeSpider(space, newsSpider(site));
  expect(await api.post(`jobs/${id}/apply`)).toMatchObject({ status: 409, body: { error: { code: "conflict" } } });
  expect((await api.post(`jobs/${crawl.id}/apply`)).body.error.code).toBe("no_changes");
  expect((await api.post("jobs/none/apply")).status).toBe(404);
});
