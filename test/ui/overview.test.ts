import { expect, test } from "vitest";
import { apiIn } from "../helpers/api.ts";
import { heldSite, runJob, soon, startJob } from "../helpers/jobs.ts";
import { articleSite, reply, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { checkView, HOSTILE, webPageOf } from "../helpers/web-page.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

shareThreads();

const LONG_NAME = "long".repeat(20);
const rowOf = (page, text) => page.getByRole("row").filter({ hasText: text });

test("an empty installation takes an address, or runs the demo without --allow-private", async () => {
  const api = await apiIn(workspace(), { allowPrivate: [] });
  const page = await webPageOf(api);
  await page.getByLabel("The site's address").fill("http://harbour-gazette.example/");
  await checkView(page, "welcome");
  await page.getByRole("button", { name: "Make a spider" }).click();
  await page.waitForURL(/#\/new\?.*harbour-gazette/);
  await page.visit("/");
  await page.getByRole("button", { name: "Run the demo" }).click();
  await page.getByText("The morning ferry returns after two winters").first().waitFor();
  await page.getByRole("link", { name: "Spiders", exact: true }).first().click();
  await rowOf(page, "harbour-gazette").getByText("Not checked").waitFor();
});

test("the overview puts faults first, stays live, and keeps its search and filter in the address", async () => {
  const space = workspace();
  const store = await (await space.runtime()).store();
  const site = await serve(articleSite(3));
  const lossy = await serve({ ...articleSite(3), "/a/1": reply(403) });
  await space.crawl(spiderFor(lossy, {}, { name: "weekly" }));
  await space.crawl(spiderFor(site, {}, { name: "zine" }));
  const verdict = { kind: "site", version: 1, checkedAt: new Date().toISOString(), diagnosis: "redesign" };
  await store.overview.recordCheck(await store.findSpider("default", "zine"), { ...verdict, finding: HOSTILE }, {});
  await store.saveSpider("default", LONG_NAME, { source_url: HOSTILE + LONG_NAME }, null);
  for (let number = 100; number < 160; number++) await store.saveSpider("default", `s${number}`, spiderFor(site), null);
  const held = await heldSite(space, { name: "daily", count: 2 });
  const api = await apiIn(space);
  await api.put("spiders/daily/schedules/crawl", { cron: "0 6 1 1 *" });

  const page = await webPageOf(api);
  const names = () => page.getByRole("rowheader").getByRole("link").allTextContents();
  await page.getByText("The first 50 of 64 spiders.").waitFor();
  expect((await names()).slice(0, 4)).toEqual(["zine", "weekly", "daily", LONG_NAME]);
  await rowOf(page, "zine").getByText(`The site has changed: ${HOSTILE}`).waitFor();
  await rowOf(page, "weekly")
    .getByRole("img", { name: /oldest first: 2\. 1 lost pages/ })
    .waitFor();
  await page.getByRole("button", { name: "Show more" }).click();
  await soon(names).toHaveLength(64);

  await startJob(api, "spiders/daily/crawls");
  await page.getByLabel("Find a spider").fill("N");
  await soon(names).toEqual(["zine", LONG_NAME]);
  await checkView(page, "overview");
  await page.getByLabel("Find a spider").fill(HOSTILE);
  await page.getByRole("link", { name: "Show all spiders" }).click();
  await page.getByRole("button", { name: "Running 1" }).click();
  await soon(names).toEqual(["daily"]);
  await rowOf(page, "daily").getByRole("link", { name: "Crawling" }).waitFor();
  held.allow();
  await page.getByRole("heading", { name: "No spider matches" }).waitFor();

  await page.getByRole("button", { name: "Needs attention 2" }).click();
  await page.reload();
  await soon(names).toEqual(["zine", "weekly"]);
  await rowOf(page, "weekly").getByRole("link", { name: "See the URLs" }).click();
  await page.waitForURL(/#\/spiders\/weekly\/urls\?reason=http_status/);
  await page.goBack();
  await soon(names).toEqual(["zine", "weekly"]);
});

test("activity shows what each job waits for, stops one, and leads to a job's log and result", async () => {
  const space = workspace();
  const site = await heldSite(space, { name: "daily", count: 2 });
  const api = await apiIn(space);
  const page = await webPageOf(api, "/activity");
  await page.getByRole("heading", { name: "No jobs yet" }).waitFor();

  const running = await startJob(api, "spiders/daily/crawls");
  await startJob(api, "spiders/daily/crawls");
  const { jobs } = await (await space.runtime()).store();
  const terms = { lane: "none", locksSpider: false, isListed: true, keepMs: 3_600_000, waitingFor: null };
  const origin = { project: "default", spider: LONG_NAME, caller: null, idempotencyKey: null };
  const old = await jobs.add({ id: "old", kind: "later_kind", input: { url: HOSTILE }, ...terms, ...origin }, 10);
  const lines = Array.from({ length: 30 }, (_, index) => ({
    at: old.createdAt,
    level: "info",
    message: `Line ${index}: ${HOSTILE}`,
  }));
  await jobs.update(old, { state: "failed", error: { code: "internal", message: HOSTILE }, lines });
  await rowOf(page, "the job before it").waitFor();
  await rowOf(page, LONG_NAME).getByText(HOSTILE).waitFor();
  await checkView(page, "activity");

  await rowOf(page, "the job before it").getByRole("button", { name: "Stop" }).click();
  await page.getByRole("button", { name: "Stop the job" }).click();
  await rowOf(page, "Stopped").waitFor();
  await page.getByRole("button", { name: "Failed or incomplete" }).click();
  await page.reload();
  await soon(() => page.getByRole("rowheader").count()).toBe(1);
  await page.getByRole("link", { name: LONG_NAME }).click();
  await page.getByText(`Line 0: ${HOSTILE}`).waitFor();
  await checkView(page, "job");

  await page.visit(`/activity/${running.id}`);
  await page.getByRole("button", { name: "Stop" }).waitFor();
  site.allow();
  await page.getByText("Done", { exact: true }).waitFor();
  await page.getByRole("link", { name: "See the items" }).click();
  await page.waitForURL(/#\/spiders\/daily\/?$/);

  await page.visit(`/activity/${(await runJob(api, "spiders/daily/exports", { format: "csv" })).id}`);
  const file = await page.request.get(
    api.url + (await page.getByRole("link", { name: "Download" }).getAttribute("href")),
  );
  expect(await file.text()).toContain("Report on item 1");
  await page.visit("/activity/gone");
  await page.getByRole("heading", { name: "There is no such job" }).waitFor();
});
