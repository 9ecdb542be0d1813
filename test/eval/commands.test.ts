import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { draftLabels, evaluate, trainModels } from "../../src/app/index.ts";
import { extract } from "../../src/index.ts";
import { findBrowser } from "../../src/render/find-browser.ts";
import { article, articleSite, prose, serve } from "../helpers/server.ts";
import { ROOT, spiderFor, workspace } from "../helpers/workspace.ts";

const TOPICS = ["bridges", "roads", "ferries"];
const textOf = (topic) => prose(topic).join("\n\n");

function simpleFolder() {
  const space = workspace();
  for (const topic of TOPICS) {
    space.write(`pages/${topic}.html`, article(topic));
    space.write(`pages/${topic}.txt`, `\ufeff${textOf(topic).replaceAll("\n", "\r\n")}`);
  }
  return space;
}

test("chains and another tool's output are scored side by side, and each failure is named", async () => {
  const space = simpleFolder();
  space.write("vendor/bridges.txt", prose("bridges")[0]);
  space.write("vendor/roads.json", { text: `${textOf("roads")} ${"Subscribe now. ".repeat(20)}` });
  const input = { folder: "pages", order: ["custom,learned"], extractors: ["text"], predictions: ["vendor=vendor"] };
  const [chain, text, vendor] = (await space.run(evaluate, input)).results;
  const shown = await space.cli([
    "eval",
    "pages",
    "--order",
    "custom,learned",
    "--extractors",
    "text",
    "--predictions",
    "vendor=vendor",
  ]);
  expect(chain).toMatchObject({
    name: "custom,learned",
    f1: 1,
    jaccard: 1,
    shingle_f1: 1,
    rouge_l: 1,
    f1_interval: [1, 1],
    worst: [],
  });
  expect(text).toMatchObject({ recall: 1, gain: { f1: expect.closeTo(-0.03, 1) } });
  expect(vendor.worst.map(({ id, failure }) => [id, failure])).toEqual([
    ["ferries", "truncation"],
    ["bridges", "truncation"],
    ["roads", "boilerplate kept"],
  ]);
  expect(shown.stderr).toMatch(/without a prediction.*ferries/);
  expect(shown.stdout).toMatch(/custom,learned +1\.000 +1\.000 +1\.000/);
});

test("the nested layout gives snippets, fields, page types, walls and lost structure", async () => {
  const space = workspace();
  const add = (id, type, html, ground_truth) => {
    space.write(`set/html/${id}.html.gz`, gzipSync(html));
    space.write(`set/ground-truth/${id}.json`, {
      url: null,
      _internal: { page_type: { primary: type } },
      ground_truth,
    });
  };
  const table = "<table><tr><th>Span<th>Length<tr><td>North<td>forty metres</table>";
  const tableText = `${textOf("spans")}\nSpan Length\nNorth forty metres`;
  add("a", "article", article("spans").replace("</article>", `${table}</article>`), {
    main_content: tableText,
    title: "Report on spans",
    author: "Ann Lee",
    publish_date: null,
    with: ["about spans", "absent"],
    without: ["Site menu"],
  });
  add("b", "forum", readFileSync(join(ROOT, "test/fixtures/cases/bot-check-as-article.html")), {
    main_content: textOf("walls"),
  });
  space.write("flat/a.txt", tableText);
  const [ours, flat] = (await space.run(evaluate, { folder: "set", predictions: ["flat=flat"] })).results;
  expect(ours).toMatchObject({
    snippets: { precision: 1, recall: 0.5 },
    structure: { tables: 1 },
    fields: { title: { right: 1 }, author: { right: 0 }, date: { spurious: 0 } },
    by_type: { article: { f1: 1 }, forum: { f1: 0 } },
    false_walls: 1,
    worst: [{ id: "b", failure: "wall" }],
  });
  expect(flat.worst.at(-1)).toMatchObject({ id: "a", failure: "structure lost", message: "tables" });
});

test("--min-f1 is a gate, and a bad folder or label is named", async () => {
  const space = simpleFolder();
  space.write("broken/a.html", article("a"));
  space.write("broken/a.json", { ground_truth: { main_content: 5 } });
  const [passes, fails, missing, broken] = await Promise.all([
    space.command(["eval", "pages", "--min-f1", "0.99"]),
    space.command(["eval", "pages", "--min-f1", "0.99", "--order", "text"]),
    space.command(["eval", "nowhere"]),
    space.command(["eval", "broken"]),
  ]);
  expect([passes.status, fails.status, missing.status, broken.status]).toEqual([0, 1, 2, 2]);
  expect(fails.stderr).toMatch(/text has an F1 of 0\.9\d+, under --min-f1/);
  expect(broken.stderr).toMatch(/a\.json: ground_truth\.main_content: must be text/);
});

test("the report shows missed and extra text in a browser, as text, and loads nothing", async () => {
  const space = simpleFolder();
  space.write(
    "vendor/bridges.txt",
    `${prose("bridges")[0]} <img src=x onerror="document.title='run'"></pre><h1>injected`,
  );
  await space.command(["eval", "pages", "--predictions", "<b>vendor</b>=vendor", "--report", "report.html"]);
  const browser = await chromium.launch({
    executablePath: await findBrowser({ browserPath: process.env.SCRAPAI_BROWSER, env: process.env }),
  });
  onTestFinished(() => browser.close());
  const tab = await browser.newPage();
  const requests = [];
  tab.on("request", (request) => requests.push(request.url()));
  await tab.goto(pathToFileURL(join(space.folder, "report.html")).href);
  expect([requests.length, await tab.locator("svg").count(), await tab.locator("img, h1").count()]).toEqual([1, 2, 1]);
  expect((await tab.locator("ins").allTextContents()).join()).toContain("onerror=");
  expect((await tab.locator("del").allTextContents()).join()).toContain(prose("bridges")[1]);
  expect(await tab.locator("h2").last().textContent()).toBe("<b>vendor</b>");
});

test("label writes drafts that eval warns of, scores a spider's fields by them, and never overwrites one", async () => {
  const site = await serve({ ...articleSite(35), "/a/0": "<title>A thin page</title><p>Thin</p>" });
  const space = workspace();
  await space.crawl(
    spiderFor(site, { EXTRACTOR_ORDER: ["custom"], CUSTOM_SELECTORS: { content: "article", section: "nav a" } }),
  );
  const { drafts } = (await space.cli(["label", "test", "drafts", "--json"])).json();
  expect(drafts).toHaveLength(30);
  expect(drafts).toContainEqual(expect.objectContaining({ url: `${site.url}/a/0`, verdict: "no_match" }));
  const { id } = drafts.find(({ verdict }) => verdict === "custom");
  const draft = JSON.parse(readFileSync(join(space.folder, "drafts", `${id}.json`), "utf8"));
  space.write(`drafts/${id}.json`, { ...draft, reviewed: true, ground_truth: { fields: { section: "Another" } } });
  expect(await space.read(draftLabels, { spider: "test", folder: "drafts" })).toHaveLength(5);
  await space.command(["label", "test", "drafts"]);
  expect(readdirSync(join(space.folder, "drafts"))).toHaveLength(35 * 3);
  const scored = await space.command(["eval", "drafts", "--spider", "test", "--json"]);
  expect(scored.stderr).toContain("34 of 35 labels are drafts");
  expect(scored.json().results).toMatchObject([{ name: "test", f1: 1, fields: { section: { right: 33 / 34 } } }]);
});

/** Sites whose labels leave out a paragraph that any general extractor keeps. */
function quirkyFolder(space) {
  const plea = (topic) => `<p class="note"><em>${prose(`funding ${topic}`)[1]}</em></p>`;
  const pageOf = (topic) => article(topic).replace("</p>", `</p>${plea(topic)}`);
  for (let number = 0; number < 24; number++) {
    space.write(`own/${number}.html`, pageOf(`matter ${number}`));
    space.write(`own/${number}.txt`, textOf(`matter ${number}`));
  }
  return pageOf("something new");
}

test.each([false, true])(
  "train learns a site's quirk, the same way each time; from scratch: %s",
  async (fromScratch) => {
    const space = workspace();
    const unseen = quirkyFolder(space);
    const inProcess = space.cli(["train", "own", "-o", "one.json", ...(fromScratch ? ["--from-scratch"] : [])]);
    const [{ model }] = await space.read(trainModels, { folders: ["own"], fromScratch });
    await inProcess;
    const one = join(space.folder, "one.json");
    expect(readFileSync(one, "utf8") === model).toBe(true);
    expect((await extract(unseen)).article.content).toContain("funding");
    expect((await extract(unseen, { settings: { LEARNED_MODEL: one } })).article).toMatchObject({
      source: "learned",
      content: textOf("something new"),
    });
  },
);

test("a model of format 1 still drops what it was taught to drop", async () => {
  const space = workspace();
  const LEARNED_MODEL = join(space.folder, "old.json");
  writeFileSync(LEARNED_MODEL, gunzipSync(readFileSync(join(ROOT, "test/fixtures/models/format-1.json.gz"))));
  expect((await extract(quirkyFolder(space), { settings: { LEARNED_MODEL } })).article).toMatchObject({
    source: "learned",
    title: "Report on something new",
    content: textOf("something new"),
  });
});

test("train --folds and eval --folds cross-validate", async () => {
  const space = workspace();
  quirkyFolder(space);
  expect((await space.command(["train", "own", "-o", "folds", "--folds", "3", "--json"])).json().files).toHaveLength(3);
  const f1 = async (folds) => (await space.run(evaluate, { folder: "own", folds })).results[0].f1;
  expect(await f1()).toBeLessThan(0.9);
  expect(await f1("folds")).toBe(1);
});

test.each([
  ["absent.json", undefined, /no such file/],
  ["other.json", { format: 1, forests: {} }, /not a model/],
  ["newer.json", { format: 99 }, /a newer scrapai/],
])("a crawl with the model %s is refused before any request", async (name, content, message) => {
  const site = await serve(articleSite(1));
  const space = workspace();
  const LEARNED_MODEL = content ? space.write(name, content) : join(space.folder, name);
  await expect(space.crawl(spiderFor(site, { LEARNED_MODEL }))).rejects.toThrow(message);
  expect(site.requests).toEqual([]);
});
