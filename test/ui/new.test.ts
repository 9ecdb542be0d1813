import { once } from "node:events";
import { expect, test } from "vitest";
import { apiIn } from "../helpers/api.ts";
import { soon } from "../helpers/jobs.ts";
import { CELLS, listing, table, wares } from "../helpers/redesigned-shop.ts";
import { html, reply, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { DESIGNS, newsSite } from "../helpers/sites.ts";
import { checkView, HOSTILE, webPageOf } from "../helpers/web-page.ts";
import { workspace } from "../helpers/workspace.ts";

const ESCAPED = HOSTILE.replaceAll("<", "&lt;");

shareThreads();

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

async function lookAt(page, address) {
  await page.getByRole("textbox", { name: "Address" }).fill(address);
  await page.keyboard.press("Enter");
}

test("an address becomes a spider, after its progress, its samples and its plan have been shown", async () => {
  const withHostileText = (own) =>
    DESIGNS.first({ ...own, title: `${own.title} ${ESCAPED}`, paragraphs: [...own.paragraphs, own.title + ESCAPED] });
  const { routes, stories } = newsSite(6, withHostileText);
  const gate = new AbortController();
  const release = once(gate.signal, "abort");
  const { path } = stories[3];
  const held = (request, response) => release.then(() => html(routes[path])(request, response));
  const site = await serve({ ...routes, [path]: held });
  const api = await apiIn(workspace());
  const other = { start_urls: [`${site.url}/other`] };
  await api.put("spiders/127_0_0_1", { definition: other });

  const page = await webPageOf(api, `/new?url=${site.url}`);
  await checkView(page, "new");
  expect((await api.get("jobs")).body.data).toEqual([]);
  await lookAt(page, `  ${site.url.replace("http://", "")} `);
  await page.getByText(`Asked for ${site.url}`).waitFor();
  await page.reload();
  const found = page.getByText("Addresses found").locator("+ dd");
  await soon(async () => Number(await found.textContent())).toBeGreaterThan(6);
  await checkView(page, "new-sampling");
  gate.abort();

  await page.getByRole("article").getByRole("heading").getByText(HOSTILE).waitFor();
  await page.getByRole("region", { name: "Stored" }).getByRole("heading", { name: "Stored 6" }).waitFor();
  await page.getByRole("region", { name: "Skipped" }).getByRole("link", { name: "/login" }).waitFor();
  await page.getByRole("region", { name: "Followed" }).getByText("Pages that list others").waitFor();
  await press(page, "Item 2");
  const name = page.getByLabel("Name", { exact: true });
  await expect.poll(() => name.inputValue()).toBe("127_0_0_1_2");
  await name.fill("127_0_0_1");
  await page.reload();
  await page.getByRole("button", { name: "Item 2", pressed: true }).waitFor();
  await page.getByText("The spider as YAML").click();
  await press(page, "Save and crawl");
  await page.getByText("That name is taken").waitFor();
  await checkView(page, "new-articles");
  expect((await api.get("spiders")).body.data).toMatchObject([{ name: "127_0_0_1", version: 1 }]);

  await name.fill("gazette");
  await press(page, "Save and crawl");
  await page.waitForURL(/#\/spiders\/gazette$/);
  await soon(async () => (await api.get("spiders/gazette")).body.items).toBe(6);
  await page.goBack();
  await page.getByRole("heading", { name: "Where it goes" }).waitFor();
  expect((await api.get("jobs?kind=new")).body.data).toHaveLength(1);
});

test("each failure says what to do, and a page without articles is offered as rows", async () => {
  const cells = [CELLS.sku, ({ name }) => `${name} ${ESCAPED}`, CELLS.price];
  const shop = await serve({
    ...listing(wares(), table(cells)),
    "/robots.txt": reply(200, { "content-type": "text/plain" }, "User-agent: *\nDisallow: /closed"),
    "/slow": () => {},
    "/broken": (request) => request.socket.destroy(),
  });
  const empty = await serve({ "/": "<h1>Coming soon</h1>" });
  const inner = await serve({ "/": "Private" }, { host: "127.0.0.2" });
  const app = await serve({ "/": '<title>App</title><div id="root"></div><script src="/app.js"></script>' });
  const api = await apiIn(workspace(), { env: { SCRAPAI_BROWSER: "no-such-browser" } });
  const page = await webPageOf(api);
  await page.getByRole("textbox").fill(app.url);
  await page.keyboard.press("Enter");
  await page.getByText("they seem to need a browser").waitFor();
  await page.reload();
  await page.getByText("they seem to need a browser").waitFor();
  expect((await api.get("jobs")).body.data).toHaveLength(1);
  await page.visit("/new?job=none");
  await page.getByText("This proposal is no longer kept").waitFor();
  await lookAt(page, "the town's news");
  await page.getByText("That is not a web address").waitFor();
  await lookAt(page, inner.url);
  await page.getByText(`scrapai serve --allow-private ${new URL(inner.url).host}`).waitFor();
  await checkView(page, "new-failed");
  await lookAt(page, `${shop.url}/closed`);
  await page.getByText("The site's robots.txt keeps crawlers out").waitFor();
  await lookAt(page, `${shop.url}/broken`);
  await page.getByText("The site could not be reached").waitFor();
  await lookAt(page, `${shop.url}/slow`);
  await page.getByRole("button", { name: "Stop" }).click();
  await page.getByText("Nothing was saved.").waitFor();
  await lookAt(page, empty.url);
  await page.getByText("No articles were found").waitFor();
  await press(page, "Look for rows");
  await page.getByText("No rows were found").waitFor();

  await lookAt(page, shop.url);
  await page.getByRole("region", { name: "Sample rows" }).getByText(HOSTILE).first().waitFor();
  await page.getByText("Each next page, to the listing's end.").waitFor();
  await page.getByText(/Only \d+% sure of "next/).waitFor();
  await checkView(page, "new-rows");
  await page.getByLabel("First crawl").selectOption("Not now");
  await press(page, "Save");
  await page.waitForURL(/#\/spiders\/127_0_0_1$/);
  expect((await api.get("jobs?kind=crawl")).body.data).toEqual([]);
});
