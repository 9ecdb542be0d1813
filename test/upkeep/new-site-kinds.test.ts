// Sites on which the obvious reading of a page, or of an address, is wrong.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { writeSpider } from "../../src/app/new/new.ts";
import { repair } from "../../src/app/repair.ts";
import { groupUrls } from "../../src/learn/site/url-shapes.ts";
import { links, serve } from "../helpers/server.ts";
import { AUTHORS, story } from "../helpers/sites.ts";
import { pathsOf, workspace } from "../helpers/workspace.ts";

const STORIES = Array.from({ length: 8 }, (_, number) => ({
  ...story(number),
  number,
  paragraphs: story(number).paragraphs.slice(0, 2),
}));
const page = (title, body, language = "en") =>
  `<!doctype html><html lang="${language}"><meta charset="utf-8"><title>${title}</title>${body}`;
const text = (paragraphs) => paragraphs.map((paragraph) => `<p>${paragraph}</p>`).join("");
const pagesOf = (pathOf, draw, stories = STORIES) =>
  Object.fromEntries(stories.map((own) => [pathOf(own), page(own.title, draw(own))]));
const withHome = (routes) => ({ "/": links(...Object.keys(routes)), ...routes });
const newsPath = ({ number }) => `/news/${100 + number}`;
const plain = ({ title, paragraphs }) => `<main><h1>${title}</h1><div class="text">${text(paragraphs)}</div></main>`;

async function written(routes, settings = {}) {
  const [site, space] = [await serve(routes), workspace()];
  const output = join(space.folder, "test.yaml");
  const { warnings } = await writeSpider(
    site.url,
    { output, requests: 30, settings: { AUTOTHROTTLE_ENABLED: "false", ...settings } },
    () => {},
  );
  await space.crawl(output);
  return { site, space, warnings, items: await space.items(), spider: parse(readFileSync(output, "utf8")) };
}

test("a forum's threads are content, although a linked name heads each post", async () => {
  const post = (own) => (paragraph, index) =>
    `<article><h4><a href="/members/${index}/">${AUTHORS[index]}</a></h4><time datetime="${own.date}">${own.date}</time><div>${paragraph}</div></article>`;
  const threads = pagesOf(
    ({ number }) => `/threads/${number}/`,
    (own) => `<h1>${own.title}</h1>${story(own.number).paragraphs.slice(0, 4).map(post(own)).join("")}`,
    STORIES.slice(0, 4),
  );
  expect(pathsOf((await written(withHome(threads))).items)).toEqual(Object.keys(threads));
});

test("products that only a category links to are stored, and each once", async () => {
  const product = ({ title, number, paragraphs }) =>
    `<link rel="canonical" href="/products/kettle-${number}"><script type="application/ld+json">${JSON.stringify({ "@type": "Product", name: title, description: paragraphs[0] })}</script><h1>${title}</h1>${text(paragraphs)}`;
  const { items } = await written(
    withHome({
      ...pagesOf(({ number }) => `/products/kettle-${number}`, product, STORIES.slice(0, 5)),
      ...pagesOf(({ number }) => `/collections/${number < 3 ? "red" : "blue"}/products/kettle-${number}`, product),
    }),
  );
  expect(items.map(({ title }) => title).sort()).toEqual(STORIES.map(({ title }) => title).sort());
});

test("a section's index of teasers is followed and not stored", async () => {
  const pathOf = ({ number }) => `/docs/${number % 2 ? "guide" : "reference/cli"}/step-${number}`;
  const index = (parity) =>
    page(
      "Section",
      `<main><h1>Section</h1><p>The pages in this section:</p>${STORIES.filter(({ number }) => number % 2 === parity)
        .map(
          (own) =>
            `<div class="teaser"><h2><a href="${pathOf(own)}">${own.title}</a></h2><p>${own.paragraphs[0]}</p></div>`,
        )
        .join("")}</main>`,
    );
  const { items } = await written({
    ...withHome({ "/docs/guide": index(1), "/docs/reference/cli": index(0) }),
    ...pagesOf(pathOf, plain),
  });
  expect(pathsOf(items)).toEqual(STORIES.map(pathOf).sort());
});

test("AMP, print and referral addresses are left out by pattern", async () => {
  const draw = (own) =>
    `${plain(own)}<nav>${links(`${newsPath(own)}/amp`, `${newsPath(own)}/print`, `/news/${100 + ((own.number + 1) % 8)}?ref=next`)}</nav>`;
  const copies = ["", "/amp", "/print"].map((ending) => pagesOf((own) => newsPath(own) + ending, draw));
  const { site, spider, items } = await written(Object.assign({ "/": links("/news/100", "/news/101") }, ...copies));
  expect(items.map(({ url }) => url).sort()).toEqual(STORIES.map((own) => site.url + newsPath(own)));
  expect([spider.rules[0].deny, spider.settings.IGNORE_QUERY_PARAMS]).toEqual([undefined, ["ref"]]);
});

test("a copy is told by a prefix or a query too, and a manual's page about printing is none", () => {
  const copies = ["/amp/a", "/amp/b", "/a?amp=1", "/news/1/print", "/news/2/print"];
  const groups = groupUrls(
    [...copies, "/a", "/news/1?ref=x", "/cli", "/cli/print"].map((path) => `http://site.test${path}`),
    "/",
  );
  expect(groups.flatMap(({ role, urls }) => (role === "copy" ? urls : []))).toEqual(
    copies.map((path) => `http://site.test${path}`),
  );
});

test("short Japanese posts are kept, without their date and byline", async () => {
  const sentence = (number) =>
    `市議会は長い議論の末に${"一二三四五六七八"[number]}丁目の古い橋を修復したが、課題はまだ残っている。`;
  const posts = Object.fromEntries(
    STORIES.map((own) => [
      newsPath(own),
      page(
        `橋の話 その${own.number}`,
        `<div id="main"><h2 class="kiji-title">橋の話 その${own.number}</h2><p class="hizuke">2025年3月${own.number + 1}日</p><p class="hissha">文：山田太郎</p><div class="honbun"><p>${sentence(own.number)}</p></div></div>`,
        "ja",
      ),
    ]),
  );
  const { items, spider } = await written(withHome(posts), { CONCURRENT_REQUESTS: "2", USER_AGENT: "12" });
  expect(items.map(({ content }) => content).sort()).toEqual(STORIES.map(({ number }) => sentence(number)).sort());
  expect(spider.settings).toMatchObject({ AUTOTHROTTLE_ENABLED: false, CONCURRENT_REQUESTS: 2, USER_AGENT: "12" });
});

test("dates are read in the order that other pages prove, also after a repair", async () => {
  const design = (name) => (own) =>
    plain(own).replace("</h1>", `$&<div class="${name}">${own.date.split("-").reverse().join("/")}</div>`);
  const { site, space, items } = await written(withHome(pagesOf(newsPath, design("createdate"))), {
    DELTAFETCH_ENABLED: "no",
  });
  const datesOf = (stored) => stored.map(({ published_date }) => published_date).sort();
  expect(datesOf(items)).toEqual(STORIES.map(({ date }) => date));
  Object.assign(site.routes, pagesOf(newsPath, design("posted")));
  const { changes } = await repair("test", { ...space, pages: 8 }, () => {});
  expect(changes.map(({ key, after }) => [key, after])).toEqual([
    ["settings.CUSTOM_SELECTORS.date", ".posted"],
    ["settings.FIELDS.published_date.css", ".posted"],
  ]);
});
