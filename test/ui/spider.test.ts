import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { cronOf, rhythmOf } from "../../ui/src/spider/settings/rhythm.ts";
import { apiIn } from "../helpers/api.ts";
import { runJob } from "../helpers/jobs.ts";
import { addItems, eventually, receiver } from "../helpers/receiver.ts";
import { article, articleSite, html, links, reply, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { checkView, HOSTILE, webPageOf } from "../helpers/web-page.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

shareThreads();

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const confirm = (page, name) => press(page.getByRole("dialog"), name);
const openTab = (page, name) => page.getByRole("link", { name, exact: true }).click();

test("a crawl is started, stopped and finished, and each URL's outcome is explained", async () => {
  const hostilePath = `/other/${encodeURIComponent(HOSTILE)}`;
  const site = await serve({
    "/": links("/a/1", "/a/2", "/a/slow", "/a/broken", "/a/short", hostilePath),
    "/a/1": article("the bridge"),
    "/a/2": article("the ferry"),
    "/a/slow": () => {},
    "/a/broken": reply(500),
    "/a/short": "<title>A short note</title><p>Soon.",
  });
  const api = await apiIn(workspace());
  const rules = [{ allow: ["/a/"], callback: "parse_article" }];
  await api.put("spiders/test", { definition: spiderFor(site, { RETRY_ENABLED: false }, { rules }) });
  const page = await webPageOf(api, "/spiders/test/runs");
  await page.getByRole("heading", { name: "No runs yet" }).waitFor();

  await press(page, "Crawl now");
  await eventually(() => expect(site.hits("/a/slow")).toBe(1));
  await page.reload();
  await page.getByText("Crawling", { exact: true }).waitFor();
  await checkView(page, "spider-crawling");
  await press(page, "Stop Crawl of test");
  await confirm(page, "Stop the job");
  await page.getByRole("row").getByText("Stopped", { exact: true }).waitFor();

  site.routes["/a/slow"] = html(article("the tunnel"));
  await press(page, "Crawl with options");
  await page.getByLabel("Stop after this many items").fill("50");
  await checkView(page, "spider-crawl-options");
  await press(page, "Start the crawl");
  await page.getByRole("row").getByText("Incomplete").waitFor();
  await page.getByText("3 items").first().waitFor();
  expect((await api.get("jobs")).body.data.map(({ state }) => state)).toEqual([expect.any(String), "cancelled"]);
  expect((await api.get("spiders/test/runs")).body.data).toMatchObject([
    { changes: { new: 3, changed: 0, removed: 0 } },
  ]);
  await checkView(page, "spider-runs");

  await page.getByRole("link", { name: "See the URLs" }).click();
  await page.getByRole("button", { name: "Failed 1" }).click();
  const listed = () => page.getByRole("list", { name: "URLs" }).getByRole("link").allTextContents();
  await expect.poll(listed, { timeout: 60_000 }).toEqual([`127.0.0.1:${site.port}/a/broken`]);
  await page.getByRole("button", { name: /^All URLs/ }).click();
  await page.getByRole("link", { name: /\/other\// }).waitFor();
  await checkView(page, "spider-urls");
  await page.getByRole("link", { name: /\/other\// }).click();
  await page.reload();
  await page.getByRole("dialog").getByText("put this rule first").waitFor();
  await checkView(page, "spider-why");
  await page.goBack();
  await page.getByRole("dialog").waitFor({ state: "detached" });

  await page.getByLabel("An address to explain").fill(` 127.0.0.1:${site.port}/a/never `);
  await page.keyboard.press("Enter");
  await page.getByText("No crawl has met it.").waitFor();
  await page.visit(`/spiders/test/urls?url=${encodeURIComponent(HOSTILE)}`);
  await page.getByRole("dialog").getByRole("alert").waitFor();
  await page.visit(`/spiders/${encodeURIComponent(HOSTILE)}`);
  await page.getByRole("heading", { name: "There is no such spider" }).waitFor();
  await checkView(page, "spider-unknown");
});

test("the items are exported, and shared by a feed and a webhook", async () => {
  const space = workspace();
  const api = await apiIn(space);
  await addItems(space, 3);
  const page = await webPageOf(api, "/spiders/test/share");

  await page.getByLabel("Only items with these words").fill("zeppelin");
  await press(page, "Make the file");
  await page.getByText("No item fits these choices").waitFor();
  await page.getByLabel("Only items with these words").fill("");
  await page.getByLabel("Format").selectOption("jsonl");
  await press(page, "Make the file");
  const [download] = await Promise.all([page.waitForEvent("download"), openTab(page, "Download")]);
  expect(readFileSync(await download.path(), "utf8").match(/"A title"/g)).toHaveLength(3);

  await page.getByLabel("Format").selectOption("warc.gz");
  await press(page, "Make the file");
  await page.getByText("It lacks 3 items whose page was not kept.").waitFor();

  await press(page, "Make a feed");
  const address = () => page.getByLabel("The feed's address").inputValue();
  const first = await address();
  expect(await (await fetch(first)).text()).toContain("A title");
  await press(page, "Change the address");
  await confirm(page, "Change the address");
  await expect.poll(address, { timeout: 60_000 }).not.toBe(first);
  expect((await fetch(first)).ok).toBe(false);

  const hook = await receiver();
  await press(page, "Add a webhook");
  await page.getByLabel("Post messages to").fill("ftp://127.0.0.1/");
  await press(page, "Add the webhook");
  await page.getByRole("dialog").getByRole("alert").waitFor();
  await page.getByLabel("Post messages to").fill(hook.url);
  await press(page, "Add the webhook");
  expect(await page.getByLabel("Secret", { exact: true }).inputValue()).toMatch(/^whsec_/);
  await press(page, "Done");
  await press(page, "Send a test");
  await page.getByText("The receiver took the test message.").waitFor();
  hook.answer = () => 500;
  await addItems(space, 1);
  await page.getByText("Failing", { exact: true }).waitFor();
  await press(page, "Send a test");
  await page.getByText("The test message did not arrive").waitFor();
  await api.post("feeds", { spider: "test", title: HOSTILE });
  await press(page, "Pause");
  await page.getByRole("heading", { name: HOSTILE }).waitFor();
  await checkView(page, "spider-share");
  expect((await api.get("webhooks")).body.data).toMatchObject([{ spider: "test", state: "paused" }]);
  await press(page, "Delete the webhook");
  await confirm(page, "Delete the webhook");
  await eventually(async () => expect((await api.get("webhooks")).body.data).toEqual([]));
});

test("a schedule is set, guarded and removed, and a spider is deleted only after asking", async () => {
  const api = await apiIn(workspace());
  await api.put("spiders/test", { definition: spiderFor(await serve({})) });
  const schedules = async () => (await api.get("schedules")).body.data;
  const page = await webPageOf(api, "/spiders/test/settings");
  const form = page.getByRole("region", { name: "Crawl schedule" });

  await form.getByLabel("How often").selectOption("By cron");
  await form.getByLabel("Cron expression").fill(HOSTILE);
  await press(form, "Save the schedule");
  await form.getByRole("alert").waitFor();
  await openTab(page, "Runs");
  await confirm(page, "Cancel");
  await form.getByLabel("How often").selectOption("Every week");
  await form.getByRole("combobox", { name: "On", exact: true }).selectOption("Friday");
  await form.getByRole("textbox", { name: "At" }).fill("07:30");
  await form.getByLabel("Time zone").selectOption("Europe/Berlin");
  await press(form, "Save the schedule");
  await page.getByText("Next crawl").waitFor();
  expect(await schedules()).toMatchObject([{ kind: "crawl", cron: "30 7 * * 5", timezone: "Europe/Berlin" }]);
  await checkView(page, "spider-settings");
  await form.getByLabel("How often").selectOption("Never");
  await press(form, "Save the schedule");
  await eventually(async () => expect(await schedules()).toEqual([]));

  await page.getByRole("checkbox", { name: "Active" }).click();
  await page.getByText("Inactive", { exact: true }).waitFor();
  await press(page, "Delete the spider");
  await page.keyboard.press("Enter");
  expect((await api.get("spiders/test")).body.active).toBe(false);
  await press(page, "Delete the spider");
  await confirm(page, "Delete the spider");
  await page.getByText("test is deleted.").waitFor();
  expect((await api.get("spiders/test")).status).toBe(404);
});

test("a schedule's form gives back the cron expression that it was filled from", () => {
  const field = (most) => fc.oneof(fc.nat(most).map(String), fc.constantFrom("*", "*/2", "1-3", "1,5"));
  const rarely = (other) => fc.constantFrom("*", "*", "*", other);
  const cron = fc.tuple(field(59), field(23), rarely("1"), rarely("6"), field(7)).map((fields) => fields.join(" "));
  fc.assert(fc.property(cron, (given) => cronOf(rhythmOf(given)) === given));
  expect(rhythmOf("5 7 * * *")).toMatchObject({ every: "day", time: "07:05" });
});

test("items that a limit has cut short do not pass for the whole site", async () => {
  const api = await apiIn(workspace());
  await api.put("spiders/test", { definition: spiderFor(await serve(articleSite(4))) });
  await runJob(api, "spiders/test/crawls", { limit: 2 });
  const page = await webPageOf(api, "/spiders/test");
  const notice = page.getByText("The last crawl stopped at its limit");
  await notice.waitFor();
  await press(page, "Crawl now");
  await page.getByText("4 items").waitFor();
  expect(await notice.count()).toBe(0);
});
