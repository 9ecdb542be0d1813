import { expect, test } from "vitest";
import { apiIn } from "../helpers/api.ts";
import { runJob, soon } from "../helpers/jobs.ts";
import { cards, listing, TABLE_CALLBACK, wares } from "../helpers/redesigned-shop.ts";
import { serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { DESIGNS, newsSite, newsSpider, SELECTORS } from "../helpers/sites.ts";
import { checkView, HOSTILE, webPageOf } from "../helpers/web-page.ts";
import { workspace } from "../helpers/workspace.ts";

const ESCAPED = HOSTILE.replaceAll("<", "&lt;");

shareThreads();

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const withHostileTitle = (design) => (own) => design({ ...own, title: `${own.title} ${ESCAPED}` });

test("a check finds a redesign, its repair is shown and applied, and what stays broken leads to the picker", async () => {
  const site = await serve(newsSite(8, withHostileTitle(DESIGNS.first)).routes);
  const api = await apiIn(workspace());
  await api.put("spiders/test", { definition: newsSpider(site) });
  await runJob(api, "spiders/test/crawls");
  const page = await webPageOf(api, "/spiders/test/health");
  await page.getByRole("heading", { name: "Not checked yet" }).waitFor();
  await press(page, "Check now");
  await page.getByText("The spider works").waitFor();
  await checkView(page, "health");

  const withoutSection = (own) => DESIGNS.second({ ...own, section: "" });
  Object.assign(site.routes, newsSite(10, withHostileTitle(withoutSection)).routes);
  await runJob(api, "spiders/test/crawls");
  await press(page, "Check now");
  await page.getByRole("region", { name: "Findings" }).getByText("section is empty").waitFor();
  await page.getByText("4 of 5 selectors can be repaired").waitFor();
  await page.reload();
  const title = page.getByRole("group", { name: "title" });
  await title.getByRole("cell").getByText(HOSTILE).first().waitFor();
  expect(await title.getByRole("deletion").textContent()).toBe(SELECTORS.title);
  const shown = await title.getByRole("insertion").textContent();
  await checkView(page, "health-repair");

  await press(page, "Apply the repair");
  await page.getByText("The repair is applied").waitFor();
  const { version, definition } = (await api.get("spiders/test")).body;
  expect([version, definition.settings.CUSTOM_SELECTORS]).toMatchObject([2, { title: shown, section: "a.section" }]);
  await soon(async () => (await api.get("spiders/test/overview")).body.last_check.version).toBe(2);
  await page.reload();
  await page.getByText("Not repaired: section.").waitFor();
  await page.getByRole("link", { name: "Mend stored items" }).waitFor();
  await page.getByRole("group", { name: "section" }).getByRole("link", { name: "Pick it on the page" }).click();
  await page.waitForURL(/#\/spiders\/test\/pick\?url=/);
  expect((await api.get("jobs?kind=repair")).body.data).toHaveLength(1);
  await page.visit("/activity");
  await page.getByRole("row").filter({ hasText: "Health check" }).getByText("Fault found").first().waitFor();
});

test("a listing's repair is refused after an edit, found again, and followed by a crawl", async () => {
  const site = await serve(listing());
  const api = await apiIn(workspace());
  const settings = { AUTOTHROTTLE_ENABLED: false };
  const definition = { start_urls: [`${site.url}/`], callbacks: { parse_ware: TABLE_CALLBACK }, settings };
  await api.put("spiders/shop?project=north", { definition });
  await runJob(api, "spiders/shop/crawls?project=north");
  Object.assign(site.routes, listing(wares(17), cards()));
  await runJob(api, "spiders/shop/health-checks?project=north");

  const page = await webPageOf(api, "/spiders/shop/health?project=north");
  const cells = page.getByRole("group", { name: "price" }).getByRole("row").nth(1).getByRole("cell");
  await soon(() => cells.allTextContents()).toEqual(["10.5", "nothing", "10.5"]);
  await checkView(page, "health-rows");
  const edited = { ...definition, settings: { ...settings, RETRY_TIMES: 1 } };
  await api.put("spiders/shop?project=north", { definition: edited, base_version: 1 });
  const refusal = page.getByText("The spider has changed since this search");
  // The page may notice the edit before the press, and then no longer has the button.
  await page.getByRole("button", { name: "Apply the repair" }).evaluateAll((buttons) => buttons[0]?.click());
  await refusal.waitFor();

  await press(page, "Search again");
  await press(page, "Apply the repair");
  await page.getByText("The spider works").waitFor();
  expect(await page.getByRole("link", { name: "Mend stored items" }).count()).toBe(0);
  await page.getByRole("status").getByRole("button", { name: "Crawl now" }).click();
  const spider = async () => (await api.get("spiders/shop?project=north")).body;
  await soon(spider).toMatchObject({ version: 3, items: 17, definition: { settings: edited.settings } });
});
