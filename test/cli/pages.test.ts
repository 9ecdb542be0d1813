import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  analyzeSavedPage,
  compareExtractors,
  extractPage,
  extractUrl,
  inspectPage,
  listLinks,
} from "../../src/app/index.ts";
import { run, runtimeIn } from "../helpers/runtime.ts";
import { article, prose, redirect, reply, serve } from "../helpers/server.ts";
import { workspace } from "../helpers/workspace.ts";

const PAGE = `<title>Bridges | The Paper</title><nav><h2>Menu</h2><span class="date">Today</span></nav>
<div class="post css-1a2b3c"><h1 class="article-title">New <b>bridge</b> opens</h1><h2>Costs</h2>
<p class="byline"><a rel="author" href="/ann">Ann Lee</a> <time datetime="2026-01-05">5 January</time></p>
<div class="story-text"><p>${prose("bridges").join("</p><p>")}</p></div></div>`;

test("analyze --test prints the count and the first values", async () => {
  const space = workspace();
  space.write("page.html", PAGE);
  expect((await space.cli(["analyze", "page.html", "--test", "h1.article-title"])).stdout).toBe(
    "h1.article-title: 1 match\n  1. New bridge opens\n",
  );
  expect(await space.command(["analyze", "page.html", "--test", "h1["])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--test"),
  });
});

test("each selector that analyze suggests finds its element first", async () => {
  const space = workspace();
  space.write("page.html", PAGE);
  const analyze = (questions) => space.run(analyzeSavedPage, { file: "page.html", ...questions });
  const { structure } = await analyze({});
  expect(structure.content[0].selector).toBe("div.story-text");
  expect(structure.h2.map(({ selector }) => selector)).toEqual(["h2", "div.post h2"]);
  expect(structure.authors.map(({ text }) => text)).toContain("Ann Lee");
  for (const { selector, text } of Object.values(structure).flat())
    expect((await analyze({ test: selector })).test.values[0]).toContain(text);
  const found = await analyze({ find: "STORY", findText: "new bridge", test: "p" });
  expect(found).toMatchObject({
    find: [{ selector: "div.story-text" }],
    find_text: [{ selector: "h1.article-title" }],
    test: { count: 4 },
  });
  expect(found.test.values).toHaveLength(3);
});

test("inspect saves a page so that it reads the same from the file", async () => {
  const body = Buffer.from(article("M\xfcnchen"), "latin1");
  const site = await serve({
    "/old": redirect("/new"),
    "/new": reply(200, { "content-type": "text/html; charset=iso-8859-1" }, body),
  });
  const space = workspace();
  const { path, title } = (await space.cli(["inspect", `${site.url}/old`, "--json"])).json();
  expect([path, title]).toEqual(["data/default/127_0_0_1/analysis/page.html", "Report on München"]);
  expect((await space.run(analyzeSavedPage, { file: path, test: "h1" })).test.values).toEqual([title]);
  expect(await space.run(inspectPage, { url: `${site.url}/old` })).toMatchObject({ url: `${site.url}/new`, png: null });
  await expect(space.run(inspectPage, { url: `${site.url}/missing` })).rejects.toThrow("HTTP 404");
});

test("inspect --screenshot saves the rendered page and its picture", async () => {
  const site = await serve({
    "/": '<body style="height: 9000px"><script>document.body.append("made by" + " a script")</script>',
  });
  const space = workspace();
  await space.command(["inspect", site.url, "--screenshot", "--spider", "paper", "--project", "news"]);
  const read = (name) => readFileSync(join(space.dataDir, "news/paper/analysis", name));
  expect(String(read("page.html"))).toContain("made by a script");
  expect([read("page.png").readUInt32BE(16), read("page.png").readUInt32BE(20)]).toEqual([1280, 1600]);
});

test("extract reads a file, standard input and a URL", async () => {
  const site = await serve({ "/": PAGE.replace("Tuesday", '<a href="/days">Tuesday</a>') });
  const space = workspace();
  const [text, markdown, json, thin] = await Promise.all([
    space.command(["extract", space.write("page.html", PAGE)]),
    space.command(["extract", site.url, "--format", "markdown"]),
    space.command(["extract", "-", "--order", "custom,newspaper", "--format", "json"], { input: PAGE }),
    space.command(["extract", "-"], { input: "<p>Thin</p>" }),
  ]);
  expect(text.stdout).toContain(prose("bridges").join("\n\n"));
  expect(markdown.stdout).toContain(`[Tuesday](${site.url}/days)`);
  expect(json.json()).toMatchObject({
    article: { source: "newspaper4k", author: "Ann Lee" },
    attempts: [{ outcome: "skipped" }, { outcome: "accepted" }],
  });
  expect(thin).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining("no article was found") });
});

test("a page gives the same in a thread, from text, from bytes and from its URL", async () => {
  const site = await serve({ "/": PAGE });
  const space = workspace();
  const threaded = await runtimeIn(space.folder, { mayBlock: false });
  const options = { url: `${site.url}/`, explain: true };
  const { article, ...others } = await space.run(extractPage, { html: PAGE, ...options });
  const expected = { article: { ...article, extracted_at: expect.any(String) }, ...others };
  expect(article.content).toContain(prose("bridges").join("\n\n"));
  expect(await run(threaded, extractPage, { html: Buffer.from(PAGE), ...options })).toEqual(expected);
  expect(await run(threaded, extractUrl, options)).toEqual(expected);
});

test("an extraction stops when its signal fires, in a thread or while it waits for the page", async () => {
  const stopping = new AbortController();
  const site = await serve({ "/": () => stopping.abort() });
  const threaded = await runtimeIn(workspace().folder, { mayBlock: false });
  const long = `<h1>A long page</h1>${"<p>One of very many paragraphs.</p>".repeat(100_000)}`;
  const results = await Promise.allSettled([
    extractPage(threaded, { html: long }, { signal: stopping.signal }),
    extractUrl(threaded, { url: site.url }, { signal: stopping.signal }),
  ]);
  expect(results.map(({ reason }) => reason?.code)).toEqual(["interrupted", "interrupted"]);
});

test("the general extractors are compared on a saved page, and its links listed", async () => {
  const space = workspace();
  const file = { label: "a page", bytes: Buffer.from(PAGE) };
  expect(await space.run(compareExtractors, { file, contentPreview: 4 })).toMatchObject({
    extractors: [{ extractor: "newspaper" }, { extractor: "trafilatura" }, { title: "New bridge opens" }],
    author: "Ann Lee",
  });
  expect(await space.run(listLinks, { file })).toEqual(["/ann"]);
});
