import { expect, test } from "vitest";
import { apiIn } from "../helpers/api.ts";
import { links, prose, reply, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { checkView, HOSTILE, webPageOf } from "../helpers/web-page.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

shareThreads();

const soon = (read) => expect.poll(read, { timeout: 60_000 });
const styleOf = (locator, name) => locator.evaluate((element, name) => getComputedStyle(element)[name], name);
const SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" onload="alert(3)"><circle r="20"/></svg>';

function story(sheet, elsewhere) {
  return `<!doctype html><title>Report on tides</title><link rel="stylesheet" href="${sheet}">
<link rel="preconnect" href="${elsewhere}"><link rel="prefetch" href="${elsewhere}"><meta http-equiv="refresh" content="600">
<nav><a href="${elsewhere}">Home</a> <a href="/api/v1/spiders">Sport</a></nav>
<article><h1>Report on tides</h1><img src="/logo.svg" alt="Logo"><p>${prose("tides").join("<p>")}</article>
<aside><p>Our newsletter comes on Fridays.</p></aside><nav><a href="/">Top</a></nav>
<footer><p class="folded">All rights reserved.</p>${HOSTILE}<iframe src="${elsewhere}"></iframe>
<form action="${elsewhere}"><button>Send</button></form></footer>`;
}

test("an item's page looks like the site, does nothing, and shows what was left out, hidden text too", async () => {
  const elsewhere = await serve({});
  const site = await serve({
    "/": links("/a/1", "/a/2"),
    "/a/1": story("/site.css", elsewhere.url),
    "/site.css": reply(200, { "content-type": "text/css" }, "@import 'dark.css'; .folded { display: none }"),
    "/dark.css": reply(200, { "content-type": "text/css" }, "body { background: #123; color: #fff !important }"),
    "/logo.svg": reply(200, { "content-type": "image/svg+xml" }, SVG),
    "/a/2": story("/none.css", elsewhere.url),
  });
  const space = workspace();
  await space.crawl(spiderFor(site));
  elsewhere.requests.length = 0;
  const items = await space.items();
  const addressOf = (path) => `/spiders/test/items/${items.find(({ url }) => url.endsWith(path)).id}?view=page`;
  const page = await webPageOf(await apiIn(space), addressOf("/a/1"));
  const copy = page.frameLocator("iframe");
  await page.getByText("The site hides text in 1 marked passage").waitFor();
  expect(await styleOf(copy.locator("body"), "backgroundColor")).toBe("rgb(17, 34, 51)");
  expect(await copy.getByAltText("Logo").evaluate((image) => image.naturalWidth)).toBe(40);
  expect(await styleOf(copy.getByText("The committee met"), "color")).toBe("rgb(28, 30, 31)");
  expect(await styleOf(copy.getByText("Our newsletter"), "textDecorationLine")).toBe("line-through");
  expect(await page.getByRole("list", { name: "Blocks of text" }).innerText()).toMatch(/Kept 4/);
  const [, frame] = page.frames();
  const shown = frame.url();
  for (const text of ["Home", "Sport", "Send"]) await copy.getByText(text, { exact: true }).click();
  await checkView(page, "marked-page");
  expect(frame.url()).toBe(shown);

  const current = copy.locator("[data-scrapai-current]");
  await page.getByRole("button", { name: "First kept" }).click();
  await soon(() => current.innerText()).toBe("Report on tides");
  await page.getByRole("button", { name: "Next left out" }).click();
  await soon(() => current.innerText()).toBe("Our newsletter comes on Fridays.");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Plain", pressed: true }).waitFor();
  await copy.getByText("All rights reserved.").waitFor();
  await page.getByRole("button", { name: "Site's styles" }).click();
  await copy.getByText("All rights reserved.").waitFor({ state: "hidden" });

  await page.visit(addressOf("/a/2"));
  await page.getByText("The page's style sheet is missing: the site answered HTTP 404").waitFor();
  await page.getByRole("button", { name: "Plain", pressed: true }).waitFor();
  expect(elsewhere.requests).toEqual([]);
});

test("a page that is not kept can be fetched, and a copy that has expired is made again", async () => {
  const site = await serve({ "/": links("/a/1"), "/a/1": story("/none.css", "/") });
  const space = workspace();
  await space.crawl(spiderFor(site, { KEEP_HTML: false }));
  const page = await webPageOf(await apiIn(space), "/spiders/test/items/1?view=page");
  await page.getByRole("heading", { name: "This item's page is not kept" }).waitFor();
  await checkView(page, "page-not-kept");
  await page.route("**/copies/*/html", (route) => route.fulfill({ status: 410, json: {} }), { times: 1 });
  await page.getByRole("button", { name: "Fetch the page now" }).click();
  await page.getByText("It has expired").waitFor();
  await page.getByRole("button", { name: "Try again" }).click();
  await page.frameLocator("iframe").getByText("The committee met").waitFor();
});
