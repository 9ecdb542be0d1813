import { expect, test } from "vitest";
import { apiIn } from "../helpers/api.ts";
import { article, articleSite, reply, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { storeItems, times } from "../helpers/stored-items.ts";
import { checkView, HOSTILE, webPageOf } from "../helpers/web-page.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

/** `LONG_LIST_ITEMS=100000` scrolls through a list of full size, which takes minutes. */
const LONG_LIST_ITEMS = Number(process.env.LONG_LIST_ITEMS ?? 700);
const MAX_NODES = 700;

shareThreads();

const poll = (read) => expect.poll(read, { timeout: 60_000 });
const link = (page, name) => page.getByRole("link", { name, exact: true });
const focusedText = (page) => page.evaluate(() => document.activeElement.textContent);
const title = (page, name) => page.getByRole("heading", { level: 1, name, exact: true });
const topOf = async (locator) => Math.round((await locator.boundingBox())?.y);

/** Gives the most DOM nodes that the page had on the way. */
function scrollToItem(page, text) {
  return page.evaluate(async (wanted) => {
    let nodes = 0;
    const find = () => [...document.querySelectorAll("[data-opens-item]")].find((one) => one.textContent === wanted);
    while (!find()) {
      scrollTo(0, document.documentElement.scrollHeight);
      await new Promise(requestAnimationFrame);
      nodes = Math.max(nodes, document.querySelectorAll("*").length);
    }
    return nodes;
  }, text);
}

test("a long list has few nodes, stays still while items arrive, and is found again", {
  timeout: 120_000 + 10 * LONG_LIST_ITEMS,
}, async () => {
  const space = workspace();
  // Every third row has no text and is lower, so that places cannot be reckoned from one height.
  await storeItems(
    space,
    "news",
    times(LONG_LIST_ITEMS, (n) => (n % 3 === 0 ? { content: null } : {})),
  );
  const page = await webPageOf(await apiIn(space), "/spiders/news");
  const arrive = (count, from) => storeItems(space, "news", times(count), { from: LONG_LIST_ITEMS + from });
  await link(page, `Item ${LONG_LIST_ITEMS - 1}`).waitFor();
  await arrive(1, 0);
  await link(page, `Item ${LONG_LIST_ITEMS}`).waitFor();

  expect(await scrollToItem(page, "Item 0")).toBeLessThan(MAX_NODES);
  await link(page, "Item 0").scrollIntoViewIfNeeded();
  await link(page, "Item 2").focus();
  await page.keyboard.press("k");
  await poll(() => focusedText(page)).toBe("Item 3");
  const top = await topOf(link(page, "Item 3"));
  const pageReads = [];
  page.on("request", (request) => request.url().includes("cursor=") && pageReads.push(request.url()));
  await arrive(2, 1);
  await page.getByRole("button", { name: "Show 2 new" }).waitFor();
  expect(await topOf(link(page, "Item 3"))).toBe(top);
  expect(new Set(pageReads).size).toBeLessThanOrEqual(2);

  // Item 0 is the only one of the last page.
  await page.keyboard.press("o");
  for (const [key, number] of [
    ["j", 3],
    ["j", 2],
    ["j", 1],
    ["k", 0],
  ]) {
    await title(page, `Item ${number}`).waitFor();
    await page.getByRole("button", { name: key === "j" ? "Next item" : "Previous item", disabled: false }).waitFor();
    await page.keyboard.press(key);
  }
  await title(page, "Item 1").waitFor();
  await page.goBack();
  await poll(() => focusedText(page)).toBe("Item 1");
  await poll(() => topOf(link(page, "Item 3"))).toBe(top);

  await page.evaluate(() => scrollBy(0, -20_000));
  const middle = page.locator("[data-opens-item]").nth(12);
  await poll(async () => Number((await middle.textContent()).slice("Item ".length))).toBeGreaterThan(100);
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
  await middle.click({ trial: true });
  const seen = link(page, await middle.textContent());
  const seenTop = await topOf(seen);
  await page.reload();
  await poll(() => topOf(seen)).toBe(seenTop);
  // A crawl's progress appears above the list like this.
  await page.evaluate(() => Object.assign(document.querySelector("h1").style, { height: "200px" }));
  await poll(() => topOf(seen)).toBe(seenTop);
  await page.getByRole("button", { name: "Show 2 new" }).click();
  await link(page, `Item ${LONG_LIST_ITEMS + 2}`).waitFor();
  await page.getByLabel("Order").selectOption("In the order found");
  await link(page, "Item 0").waitFor();
});

const RICH = `<h2>Steps</h2><ol start="3"><li>Mix <b>well:</b>now</li><li>Bake *not bold*</li></ol>
<pre>if (a &lt; b) {\n  run();\n}</pre><blockquote><p>It costs $5, or <a href="/a/1">$10 for two</a>.</p></blockquote>
<table><tr><th>Day</th><th>Boats</th></tr><tr><td>a|b</td><td>4</td></tr><tr><td>Friday</td><td>7</td></tr></table>
<p>So <math><semantics><mi>x</mi><annotation encoding="application/x-tex">\\{a*b*c\\}</annotation></semantics></math> holds.</p>
<p>BBC تقول إن العبارة ستعود إلى العمل في الصباح بعد شتاءين.</p><p><img src="/hostile" alt="The quay at dawn"></p></article>`;

test("a crawl's items are searched, read, compared with their earlier versions and seen beside their pages", async () => {
  const space = workspace();
  const site = await serve(articleSite(3));
  site.routes["/a/0"] = article("the ferry").replace("</article>", RICH);
  const settings = { EXTRACTOR_ORDER: ["custom"], CUSTOM_SELECTORS: { title: "h1", content: "article" } };
  const { name, ...definition } = spiderFor(site, settings);
  const api = await apiIn(space);
  const crawl = async (input) => api.get(`jobs/${(await api.post("spiders/test/crawls", input)).body.id}?wait=100`);
  await api.put("spiders/test", { definition });
  const page = await webPageOf(api, "/spiders/test");
  await page.getByRole("heading", { name: "No items yet" }).waitFor();
  await crawl({});
  await link(page, "Report on the ferry").waitFor();
  site.routes["/a/0"] = site.routes["/a/0"].replace("next month", "in June");
  site.routes["/a/1"] = reply(410);
  await crawl({ refresh: true });

  await link(page, "Search").click();
  await page.getByRole("list", { name: "Latest items" }).waitFor();
  await page.getByLabel("Search all items").pressSequentially("vote jkov?/");
  await page.getByRole("heading", { name: "Nothing matches" }).waitFor();
  await page.getByLabel("Search all items").fill("-vote");
  await page.getByText("It has no word to look for.").waitFor();
  await page.getByLabel("Search all items").fill("engineer");
  const marks = page.getByRole("list", { name: "Results" }).locator("mark");
  await poll(() => marks.allTextContents()).toEqual(times(3, () => "engineers"));
  await checkView(page, "search");
  await page.getByLabel("Hide removed").click();
  await poll(() => marks.count()).toBe(2);
  await page.getByLabel("Title contains").fill("FERRY");
  await poll(() => marks.count()).toBe(1);
  await page.reload();
  await poll(() => marks.count()).toBe(1);
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");

  await title(page, "Report on the ferry").waitFor();
  const text = page.getByRole("article");
  expect(await text.locator("li").evaluateAll((all) => all.map((one) => [one.value, one.innerHTML]))).toEqual([
    [3, "Mix <strong>well:</strong>now"],
    [4, "Bake *not bold*"],
  ]);
  expect(await text.locator("code").allTextContents()).toEqual(["if (a < b) {\n  run();\n}\n", "$\\{a*b*c\\}$"]);
  expect(await link(page, "$10 for two").getAttribute("href")).toBe(`${site.url}/a/1`);
  expect(await text.getByRole("cell").first().textContent()).toBe("a|b");
  expect(await text.getByText("BBC").getAttribute("dir")).toBe("rtl");
  await text.getByRole("link", { name: "The quay at dawn" }).waitFor();
  await checkView(page, "item");
  await page.evaluate(() => Object.assign(window, { open: (url) => Object.assign(window, { opened: url }) }));
  await page.keyboard.press("v");
  expect(await page.evaluate("opened")).toBe(`${site.url}/a/0`);
  await page.keyboard.press("?");
  await page.getByRole("dialog").getByText("Previous item").waitFor();
  await page.keyboard.press("Escape");
  await link(page, "Beside its page").click();
  await link(page, "Pick on this page").waitFor();
  await page.frameLocator("iframe").getByText("Site menu").waitFor();
  await checkView(page, "item-beside-page");
  await page.getByRole("button", { name: "Back to the results" }).click();
  await poll(() => marks.count()).toBe(1);

  await link(page, "Changes").click();
  const changes = page.getByRole("list", { name: "Changes" }).getByRole("listitem");
  await poll(() => changes.count()).toBe(5);
  await checkView(page, "changes");
  await page.getByRole("button", { name: "Removed" }).click();
  await poll(() => changes.allTextContents()).toEqual([expect.stringContaining("Report on item 1")]);
  await page.getByRole("button", { name: "Changed" }).click();
  await link(page, "Report on the ferry").click();
  const versions = page.getByRole("list", { name: "Versions" });
  const wordsIn = async (tag) => (await versions.locator(tag).allTextContents()).join(" ");
  await poll(async () => [await wordsIn("del"), await wordsIn("ins")]).toEqual(["next month", "in June"]);
  await checkView(page, "item-history");

  await page.visit("/spiders/test/items/999");
  await page.getByRole("alert").getByText("has no item with id 999").waitFor();
});

test("rows and records are tables, and hostile text stays text in every field", async () => {
  const space = workspace();
  const row = (n) => ({
    title: null,
    content: null,
    metadata: {
      _callback: "boat",
      name: `Boat ${n}`,
      seats: 10 * n,
      crew: [{ name: "Ann", roles: ["cook", "mate"] }],
      [HOSTILE]: n === 0 ? HOSTILE : null,
      ...Object.fromEntries(times(5, (extra) => [`extra_${extra}`, "javascript:alert(3)"])),
    },
  });
  await storeItems(space, "boats", times(3, row));
  const loss = { text: 0.5, chars: 900, code_blocks: 0, tables: 0 };
  const metadata = {
    markdown: `${HOSTILE} [run](javascript:alert(4)) ![${HOSTILE}](/hostile)`,
    record: { type: "product", name: HOSTILE, price: 19.5, availability: "InStock", provenance: {} },
    left_out: { ...loss, body: loss },
    language: HOSTILE,
    tags: [HOSTILE],
  };
  const hostile = { author: HOSTILE, published_date: HOSTILE, content: HOSTILE, source: HOSTILE, metadata };
  await storeItems(space, "shop", [{ ...hostile, title: HOSTILE + "W".repeat(200), url: "javascript:alert(5)" }]);
  const page = await webPageOf(await apiIn(space), "/spiders/boats");
  await page.getByRole("cell", { name: "name: Ann, roles: cook, mate" }).first().waitFor();
  await checkView(page, "rows");
  await page.getByRole("button", { name: "8 of 10 columns" }).click();
  await page.getByRole("checkbox", { name: "seats" }).click();
  await page.getByRole("checkbox", { name: "seats", checked: false }).waitFor();
  await page.reload();
  await page.getByRole("button", { name: "7 of 10 columns" }).waitFor();
  await page.keyboard.press("/");
  await page.keyboard.type('"Boat 0"');
  await link(page, "Boat 1").waitFor({ state: "detached" });
  await link(page, "Boat 0").click();
  await page.getByRole("listitem").getByText("mate").waitFor();
  await checkView(page, "row");

  await page.visit("/spiders/shop");
  await page.getByRole("cell", { name: "19.5" }).waitFor();
  await page.getByRole("button", { name: "List", exact: true }).click();
  await page.getByRole("listitem").getByText("May be incomplete").waitFor();
  await checkView(page, "items");
  await page.keyboard.press("j");
  await page.keyboard.press("v");
  await page.keyboard.press("o");
  await page.getByText("The article seems to lack 50% of the text.").waitFor();
  await page.getByText("In stock").waitFor();
  expect(await page.locator("[href^=javascript], article img").count()).toBe(0);
  await checkView(page, "record");
  await link(page, "Details").click();
  await page.getByText("50% of the page's text").waitFor();
  await checkView(page, "item-details");
});
