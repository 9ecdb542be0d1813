import { expect, test } from "vitest";
import { reextractItems } from "../../src/app/index.ts";
import { extract } from "../../src/index.ts";
import { article, links, prose, reply, serve } from "../helpers/server.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const PARTS = [
  "The first part is short, too short alone.",
  "The second part says a little more about the matter.",
  "And the third one ends it all for good.",
];
const part = (number, next) =>
  `${number === 0 ? "<h1>A long story</h1>" : ""}<article><p>${PARTS[number]}</p></article>${next ? `<a rel="next" href="${next}">Next</a>` : ""}`;
const SETTINGS = {
  NEXT_PAGE_SELECTOR: "a[rel=next]",
  EXTRACTOR_ORDER: ["custom"],
  CUSTOM_SELECTORS: { title: "h1", content: "article" },
  RETRY_ENABLED: false,
};

test("an article's pages are joined in order before validation, whole or not at all, and none is an item of its own", async () => {
  const site = await serve({
    "/": links("/a/1"),
    "/a/1?page=2": part(1, "/a/1?page=3"),
    "/a/1?page=3": reply(503),
    "/a/1": part(0, "/a/1?page=2"),
  });
  const space = workspace();
  expect((await space.crawl(spiderFor(site, SETTINGS))).items).toBe(0);
  site.routes["/a/1?page=3"] = part(2, "/a/1");
  await space.crawl("test");
  expect(await space.items()).toMatchObject([
    { title: "A long story", content: PARTS.join("\n\n"), metadata: { pages: expect.objectContaining({ length: 3 }) } },
  ]);
  expect(site.requests.filter(({ url }) => url.endsWith("page=2"))).toHaveLength(2);
  expect(await space.run(reextractItems, { spider: "test" })).toMatchObject({ pages: 1, unchanged: 1 });
});

test("pages that never end stop at the cap, with a warning", async () => {
  const site = await serve({
    "/": (_request, response, hits) =>
      response.end(
        `<h1>Endless</h1><article>${prose(`page ${hits}`)[0]}</article><a rel="next" href="?page=${hits + 1}">Next</a>`,
      ),
  });
  const space = workspace();
  const warnings = [];
  await space.crawl(spiderFor(site, { ...SETTINGS, MAX_ARTICLE_PAGES: 4 }, { rules: [] }), {
    log: (level, message) => level === "warning" && warnings.push(message),
  });
  expect([site.hits("/"), warnings]).toEqual([4, [expect.stringContaining("MAX_ARTICLE_PAGES")]]);
});

test.each(["learned", "trafilatura", "newspaper", "custom", "text"])(
  "REMOVE_SELECTORS apply before %s",
  async (name) => {
    const page = article("bridges &amp; <b>tunnels</b>").replace(
      "<p>",
      `<p class="promo">${prose("our sponsor")[0]}</p><p>`,
    );
    const { article: found } = await extract(page, {
      order: [name],
      settings: { CUSTOM_SELECTORS: { content: "article" }, REMOVE_SELECTORS: ["h1 + p"] },
    });
    expect(found.content).toContain(prose("bridges & tunnels")[2]);
    expect(found.content).toContain("The committee met on Tuesday to talk about bridges");
    expect(found.content + found.markdown).not.toContain("sponsor");
  },
);

test("PLAYWRIGHT_CLICK loads more until the button goes, and leaves a fold open", async () => {
  const site = await serve({
    "/": `<ul></ul><button class="more">More</button><script>let n = 0; document.querySelector(".more").onclick = ({ target }) => { document.querySelector("ul").innerHTML += '<li><a href="/a/' + ++n + '">A story with a long name</a>'; if (n === 2) target.remove(); }</script>`,
    "*": article("folds").replace(
      /<p>A vote.*?<\/p>/,
      (last) =>
        `<button class="more" onclick="rest.innerHTML = rest.innerHTML ? '' : '${last}'">More</button><div id="rest"></div>`,
    ),
  });
  const space = workspace();
  await space.crawl(spiderFor(site, { PLAYWRIGHT_CLICK: ".more", SCROLL_DELAY: 0 }));
  expect((await space.items()).map(({ content }) => content.includes("A vote on folds"))).toEqual([true, true]);
});
