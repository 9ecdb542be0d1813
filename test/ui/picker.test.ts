import { expect, test } from "vitest";
import { apiIn } from "../helpers/api.ts";
import { runJob, soon } from "../helpers/jobs.ts";
import { pickSite } from "../helpers/pick-site.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { checkView, HOSTILE, webPageOf } from "../helpers/web-page.ts";
import { workspace } from "../helpers/workspace.ts";

shareThreads();

function partsOf(page) {
  return {
    copy: page.frameLocator("iframe"),
    findings: page.getByRole("list", { name: "On each page" }),
    target: (name) => page.getByRole("list", { name: "What to pick" }).getByRole("button", { name }),
    box: page.getByRole("textbox", { name: /selector$/ }),
    button: (name) => page.getByRole("button", { name, exact: true }),
  };
}

test("picks by pointer and keyboard collect as a draft, which outlives a reload and a conflict", async () => {
  const extra = HOSTILE.replaceAll("<", "&lt;");
  const [api, site] = await Promise.all([apiIn(workspace()), pickSite({ extra })]);
  await api.put("spiders/paper", { definition: site.definition });
  await runJob(api, "spiders/paper/crawls");
  const page = await webPageOf(api, "/spiders/paper/pick");
  const { copy, findings, target, box, button } = partsOf(page);
  await page.getByLabel("A stored page").selectOption(`${site.url}/news/ferries`);
  await findings.getByRole("listitem").first().getByText("Report on ferries").waitFor();

  await copy.locator(".deck").hover();
  await copy.locator(".deck[data-scrapai-hovered]").click();
  await findings.getByText(`All about parks${HOSTILE}`).waitFor();
  expect(await box.inputValue()).toBe(".deck");

  await target(/^Body/).click();
  await page.getByRole("application").focus();
  const current = page.getByRole("status", { name: "Current element" });
  await copy.locator(".words p").first().click();
  await soon(() => box.inputValue()).not.toBe("");
  await page.keyboard.press("ArrowUp");
  await current.getByText("Nothing is before").waitFor();
  await page.keyboard.press("ArrowLeft");
  await current.getByText("div.words").waitFor();
  await page.keyboard.press("Enter");
  await soon(() => box.inputValue()).toBe(".words");
  await button("Wider").click();
  await soon(() => box.inputValue()).toBe("main");
  await button("Narrower").click();
  await soon(() => box.inputValue()).toBe(".words");

  await page.getByLabel("A new field's name").fill("price");
  await page.keyboard.press("Enter");
  await page.getByLabel("price selector").waitFor();
  let letGuessThrough = () => {};
  const held = new Promise((resolve) => {
    letGuessThrough = resolve;
  });
  await page.route("**/picks", (route) => held.then(() => route.continue()), { times: 1 });
  await copy.locator("dd").click();
  await box.fill("dd[");
  letGuessThrough();
  await page.getByRole("alert").getByText("CSS selector").waitFor();
  expect([await box.inputValue(), await button("Save").isDisabled()]).toEqual(["dd[", true]);
  await box.fill("//dd");
  await findings.getByText("2 matches").waitFor();
  await findings.getByText("No match").waitFor();
  await checkView(page, "picker", { fitsPhone: false });

  await target(/^Remove/).click();
  await copy.locator(".plug").first().click();
  await findings.getByText("2 removed").first().waitFor();
  await page.reload();
  await target(/^Remove \.plug/).waitFor();
  await target(/^price/).click();
  await button("Delete this selector").click();
  await target(/^price No selector/).waitFor();
  await page.getByRole("link", { name: "Back to paper" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Cancel" }).click();

  await api.put("spiders/paper", { definition: { ...site.definition, settings: { DEPTH_LIMIT: 4 } }, base_version: 1 });
  await button("Save").click();
  await page.getByText("Version 2 was saved while you picked").waitFor();
  await button("Save").click();
  await page.getByText("Saved as version 3").waitFor();
  expect(await target(/^Body \.words/).count()).toBe(1);
  expect((await api.get("spiders/paper")).body.definition.settings).toMatchObject({
    DEPTH_LIMIT: 4,
    FIELDS: { title: { css: ".deck" } },
    CUSTOM_SELECTORS: { content: ".words" },
    REMOVE_SELECTORS: [".plug"],
  });
  await page.getByRole("link", { name: "See what would change" }).click();
  await page.waitForURL(/reextract/);
});

test("a spider that was never crawled gets rows from a typed address", async () => {
  const [api, site] = await Promise.all([apiIn(workspace()), pickSite()]);
  await api.put("spiders/paper", { definition: site.definition });
  const page = await webPageOf(api, `/spiders/paper/pick?url=${site.url}/gone`);
  const { copy, findings, target, button } = partsOf(page);
  await page.getByRole("alert").getByText("404").waitFor();
  await page.getByLabel("The page's address").fill(`${site.url}/tides`);
  await page.keyboard.press("Enter");
  await target(/^Rows/).click();
  await copy.getByText("South harbour").click();
  await page.getByRole("region", { name: "4 rows" }).getByText("West harbour").waitFor();
  await target(/^sea/).click();
  await findings.getByText("3 of 4 rows").waitFor();
  await checkView(page, "picker-rows", { fitsPhone: false });
  await button("Discard").click();
  await button("Discard picks").click();
  await page.getByText("The spider stores nothing of this page").waitFor();
  await page.goBack();
  await page.getByRole("alert").getByText("404").waitFor();
});
