import { expect, test } from "vitest";
import { explainUrl, extractUrl, reextractItems, writeSpider } from "../../src/app/index.ts";
import { Page } from "../../src/html/page.ts";
import { extract } from "../../src/index.ts";
import { article, html, links, reply, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const LATIN = { DEFAULT_CHARSET: "latin-1" };
const latin1 = (text) => Buffer.from(text, "latin1");
const inLatin1 = (text) => html(latin1(text));
const siteOf = (pages) => serve({ "/": links(...Object.keys(pages)), ...pages });

test.each([
  ["nothing", latin1("<p>año"), null, "windows-1252"],
  ["a header", Buffer.from("<p>año"), "utf-8", "UTF-8"],
  ["a meta tag", Buffer.from('<meta charset="utf-8"><p>año'), null, "UTF-8"],
  ["a byte order mark", Buffer.from("\ufeff<p>año"), "iso-8859-1", "UTF-8"],
])("the default charset yields to a declaration: %s", (_name, body, charset, encoding) => {
  const page = Page.decode({ url: null, body, charset }, "windows-1252");
  expect([page.blocks[0].text, page.encoding]).toEqual(["año", encoding]);
});

test("the summary and why name the setting, and reextract then mends the item and its HTML", async () => {
  const site = await siteOf({ "/a/1": inLatin1(article("the café")), "/a/2": article("roads") });
  const space = workspace();
  const url = `${site.url}/a/1`;
  const summary = await space.crawl(spiderFor(site));
  expect(summary.garbled).toEqual({ count: 1, url });
  expect(summary.hints).toContainEqual(expect.stringMatching(/^1 item holds .*DEFAULT_CHARSET/));
  expect((await space.run(explainUrl, { spider: "test", url })).advice).toMatch(
    /declares no charset.*DEFAULT_CHARSET.*reextract/,
  );
  expect((await space.run(explainUrl, { spider: "test", url: `${site.url}/a/2` })).advice).toBeNull();

  const mended = space.write("test.json", spiderFor(site, LATIN));
  expect((await space.run(explainUrl, { spider: mended, url })).advice).toMatch(/as it is now.*reextract/);
  expect(await space.run(reextractItems, { spider: mended })).toMatchObject({ changed: 1, unchanged: 1 });
  const [item] = await space.items("test", { url, includeHtml: true });
  expect([item.title, item.html]).toEqual(["Report on the café", article("the café")]);
});

test("why says that the setting cannot help a page that declares the wrong charset", async () => {
  const wrong = reply(200, { "content-type": "text/html; charset=utf-8" }, latin1(article("the café")));
  const site = await siteOf({ "/a/1": wrong });
  const space = workspace();
  await space.crawl(spiderFor(site, LATIN));
  expect((await space.run(explainUrl, { spider: "test", url: `${site.url}/a/1` })).advice).toMatch(/declares UTF-8/);
});

test("a project's default charset counts for later pages and for the kept HTML", async () => {
  const first = article("the café", { after: '<a rel="next" href="/more">Next</a>' });
  const site = await siteOf({ "/a/1": inLatin1(first) });
  site.routes["/more"] = inLatin1(article("the piñata"));
  const space = workspace();
  space.write("data/default/project.json", { settings: LATIN });
  const summary = await space.crawl(spiderFor(site, { NEXT_PAGE_SELECTOR: "a[rel=next]" }));
  const [item] = await space.items("test", { includeHtml: true });
  expect(item.content).toMatch(/café.*piñata/s);
  expect([item.html, summary.garbled.count]).toEqual([first, 0]);
});

test("an AJAX reply takes the default charset, unless it is JSON", async () => {
  const site = await siteOf({ "/a/1": "<h1>Menu</h1>" });
  site.routes["/plain"] = inLatin1(JSON.stringify([{ name: "café" }]));
  site.routes["/json"] = reply(200, { "content-type": "application/json" }, JSON.stringify([{ name: "café" }]));
  const list = (path) => ({
    type: "ajax_nested_list",
    ajax_url: `${site.url}${path}`,
    ajax_method: "GET",
    response_type: "json_array",
    extract: { name: { json_path: "name" } },
  });
  const space = workspace();
  await space.crawl(
    spiderFor(site, LATIN, {
      rules: [{ allow: ["/a/"], callback: "menu" }],
      callbacks: { menu: { extract: { plain: list("/plain"), json: list("/json") } } },
    }),
  );
  const [{ metadata }] = await space.items();
  expect(metadata).toMatchObject({ plain: [{ name: "café" }], json: [{ name: "café" }] });
});

test("extract takes the default charset for bytes, for a URL and in the browser", async () => {
  const bytes = latin1(article("the café"));
  const site = await serve({ "/": html(bytes) });
  const extractions = [
    await extract(bytes, { settings: LATIN }),
    await workspace().run(extractUrl, { url: site.url, settings: LATIN }),
    await workspace().run(extractUrl, { url: site.url, settings: LATIN, order: ["playwright"] }),
  ];
  expect(extractions.map(({ article }) => article.title)).toEqual(Array(3).fill("Report on the café"));
});

test("new names the setting, and writes it when given", async () => {
  const topics = ["roads", "ferries", "bridges", "schools", "parks", "trams"];
  const site = await siteOf(
    Object.fromEntries(topics.map((topic) => [`/a/${topic}`, inLatin1(article(`the café and ${topic}`))])),
  );
  const write = (settings) =>
    workspace().run(writeSpider, {
      url: site.url,
      requests: 15,
      settings: { AUTOTHROTTLE_ENABLED: false, ...settings },
    });
  const aboutCharset = expect.stringContaining("DEFAULT_CHARSET");
  expect((await write({})).warnings).toContainEqual(aboutCharset);
  const { warnings, preview, text } = await write(LATIN);
  expect(warnings).not.toContainEqual(aboutCharset);
  expect(preview[0].title).toContain("café");
  expect(text).toContain("DEFAULT_CHARSET: latin-1");
});
