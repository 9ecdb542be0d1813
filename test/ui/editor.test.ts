import { join } from "node:path";
import { expect, test } from "vitest";
import { merged } from "../../ui/src/editor/merge.ts";
import { apiIn } from "../helpers/api.ts";
import { articleSite, serve } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { checkView, HOSTILE, webPageOf } from "../helpers/web-page.ts";
import { workspace } from "../helpers/workspace.ts";

const PATIENTLY = { timeout: 60_000 };

const textFor = (url) => `# The morning paper ${HOSTILE}
start_urls: [${url}/]
rules:
  - allow: ['/a/']
    callback: parse_article
  - follow: true
settings:
  AUTOTHROTTLE_ENABLED: false
`;

shareThreads();

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const editorOf = (page) => page.getByRole("textbox", { name: "The spider's text" });
const stored = async (api) => (await api.get("spiders/news")).body;

async function append(page, text) {
  await editorOf(page).press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
}

test("a file's spider is edited, previewed and saved, and its items are updated", async () => {
  const routes = articleSite(3);
  const note = `<i class="note">${HOSTILE.replaceAll("<", "&lt;")}</i>`;
  for (const path of ["/a/0", "/a/1"]) routes[path] = routes[path].replace("</body>", `${note}</body>`);
  routes["/a/2"] = routes["/a/2"].replaceAll("Report on item 2", "Brief");
  const site = await serve(routes);
  const space = workspace();
  const text = `# scrapai: share comments\n${textFor(site.url)}`;
  space.write("news.yaml", text);
  await space.crawl(join(space.folder, "news.yaml"));
  const api = await apiIn(space);
  const page = await webPageOf(api, "/spiders/news/edit");
  const preview = page.getByRole("region", { name: "Preview" });
  await preview.getByText("Report on item 1").waitFor();

  await append(page, "  FEILDS: { note: { css: '.note::text' } }\n");
  await page.keyboard.press("ControlOrMeta+s");
  await page.getByText("Not saved").waitFor();
  await page.reload();
  await page.getByRole("button", { name: /Line 10.*FEILDS.*FIELDS/ }).click();
  expect(await page.locator(".cm-lintRange-error").first().textContent()).toContain("FEILDS");
  await checkView(page, "editor-problem", { fitsPhone: false });
  for (const _letter of "FEI") await page.keyboard.press("Delete");
  await page.keyboard.type("FIE");
  await preview.getByText(HOSTILE).first().waitFor();
  await page.keyboard.press("Tab");
  expect(await editorOf(page).evaluate((element) => element === document.activeElement)).toBe(false);
  await checkView(page, "editor");

  await page.getByRole("link", { name: "Activity" }).click();
  await button(page.getByRole("dialog", { name: "Leave without saving?" }), "Cancel").click();
  await button(page, "Save").click();
  const question = page.getByRole("dialog", { name: "Save it with fewer rights?" });
  await question.getByText("It will no longer follow its file.").waitFor();
  await button(question, "Save anyway").click();
  await page.getByRole("link", { name: "Update the stored items…" }).click();
  expect((await stored(api)).text).toBe(`${text}  FIELDS: { note: { css: '.note::text' } }\n`);

  await page.getByText("Applying would change 3 items.").waitFor();
  await page.reload();
  await page.getByRole("list", { name: "Changed fields" }).getByText("2 filled").waitFor();
  await checkView(page, "reextract");
  expect((await api.get("jobs?kind=reextract")).body.data).toHaveLength(1);
  await button(page, "Apply to the items").click();
  await page.getByText("It changed 3 items.").waitFor();
  const { data: items } = (await api.get("spiders/news/items")).body;
  expect(items.filter(({ metadata }) => metadata.note === HOSTILE)).toHaveLength(2);
  await page.goBack();
  await page.getByRole("heading", { name: "Version 2" }).waitFor();

  await api.put("spiders/news", { text: `${textFor(site.url)}  MIN_TITLE_CHARS: 10\n`, base_version: 2 });
  await page.visit("/spiders/news/reextract");
  await page
    .getByRole("list", { name: /Lost items/ })
    .getByRole("link", { name: /\/a\/2/ })
    .waitFor();
  await button(page, "Apply to the items").click();
  await page.getByRole("dialog").getByText("The pages no longer give 1 item.").waitFor();
  await page.getByRole("dialog").getByText("2 stored values would be emptied.").waitFor();
  await button(page, "Apply anyway").click();
  await page.getByText("Applied in part").waitFor();
});

test("a conflict loses neither side, and versions are compared and rolled back", async () => {
  const api = await apiIn(workspace());
  // It is long enough for the editor to draw only a part of it.
  const notes = Array.from({ length: 60 }, (_, index) => `  # Note ${index}\n`).join("");
  const first = textFor("http://127.0.0.1:1") + notes;
  await api.put("spiders/news", { text: first });
  const page = await webPageOf(api, "/spiders/news/edit");
  await page.getByRole("heading", { name: "No pages are kept" }).waitFor();
  await append(page, "  DOWNLOAD_DELAY: 2\n");
  await api.put("spiders/news", { text: `# Theirs\n${first}`, base_version: 1 });
  await page.keyboard.press("ControlOrMeta+s");
  await page.getByText("Version 2 was saved while you were editing").waitFor();
  expect(await page.getByRole("insertion").allTextContents()).toEqual(["# Theirs\n"]);
  await checkView(page, "editor-conflict", { fitsPhone: false });
  await button(page, "Keep both").click();
  await button(page, "Save").click();
  await page.getByText("Saved as version 3").waitFor();
  const third = `# Theirs\n${first}  DOWNLOAD_DELAY: 2\n`;
  expect((await stored(api)).text).toBe(third);

  await append(page, "# Mine\n");
  await api.put("spiders/news", { text: `${third}# Theirs again\n`, base_version: 3 });
  await page.keyboard.press("ControlOrMeta+s");
  await page.getByText("The changes are too close to be joined").waitFor();
  await button(page, "Keep only mine").click();
  await button(page, "Save").click();
  await page.getByText("Only comments or layout changed").waitFor();

  await page.visit("/spiders/news/versions");
  await page.getByRole("deletion").getByText("# Theirs again").waitFor();
  await page.getByRole("link", { name: /Version 1/ }).click();
  await button(page, "Against current").click();
  await page.reload();
  await page.getByRole("deletion").getByText("DOWNLOAD_DELAY: 2").waitFor();
  await checkView(page, "versions");
  await button(page, "Roll back to this").click();
  await button(page.getByRole("dialog"), "Roll back").click();
  await page.getByText("Saved as version 6").waitFor();
  await expect.poll(async () => (await stored(api)).text, PATIENTLY).toBe(first);

  await page.visit("/spiders/news/versions?version=9");
  await page.getByRole("alert").getByText("has no version 9").waitFor();
  await page.visit("/spiders/news/reextract");
  await page.getByRole("heading", { name: "No pages are kept" }).waitFor();
});

test("a change is not merged into a place that only looks like its own", () => {
  const rule = "a\nb\nc\nd\ne\n";
  const base = `${rule}-\n${rule}`;
  expect(merged({ base, mine: base.replace("c", "mine"), theirs: base.replace("c", "theirs") })).toBeUndefined();
});
