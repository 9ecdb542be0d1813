import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { repairSpider } from "../../src/app/index.ts";
import { groupUrls } from "../../src/authoring/urls/groups.ts";
import { newSpider, newSpiderCrawled } from "../helpers/new-spider.ts";
import { links, reply, serve } from "../helpers/server.ts";
import { AUTHORS, DESIGNS, layout, newsSite, PLEA, SHARED, shopSite, story } from "../helpers/sites.ts";
import { pathsOf, workspace } from "../helpers/workspace.ts";

test("new writes a commented spider that stores a news site's articles, whole, and nothing else", async () => {
  const { routes, stories } = newsSite(40);
  const site = await serve(routes);
  const space = workspace();
  const orphan = story(77);
  site.routes[orphan.path] = layout(orphan.title, DESIGNS.first(orphan));
  site.routes["/robots.txt"] = `User-agent: *\nDisallow: /author/Mei/\nSitemap: ${site.url}/map.xml`;
  site.routes["/map.xml"] =
    `<urlset>${[orphan.path, "/about/", "/town/"].map((path) => `<url><loc>${site.url}${path}</loc></url>`).join("")}</urlset>`;
  const { status, stdout } = await space.command(["new", site.url, "--name", "test", "-s", "AUTOTHROTTLE_ENABLED=0"]);
  expect([status, stdout]).toEqual([
    0,
    expect.stringMatching(/^1\. New .*\n3\. New .*\d+% +content: .story-body .*Next: scrapai crawl test --limit 5\n$/s),
  ]);
  expect(site.requests.length).toBeLessThanOrEqual(61);
  expect(existsSync(space.dataDir)).toBe(false);
  const file = join(space.folder, "spiders/test.yaml");
  expect(readFileSync(file, "utf8")).toMatch(/# +calendars, like \/calendar.*# Pages to store/s);
  expect(parse(readFileSync(file, "utf8")).settings).toMatchObject({
    EXTRACTOR_ORDER: ["custom", "learned", "trafilatura", "newspaper"],
    CUSTOM_SELECTORS: { title: ".headline", author: ".author", date: ".date" },
    SITE_BOILERPLATE: [{ text: PLEA, at: "end" }],
  });
  expect((await space.command(["new", site.url, "--name", "test"])).stderr).toContain("--force");

  await space.crawl(file);
  const items = await space.items();
  expect(pathsOf(items)).toEqual([...stories, orphan].map(({ path }) => path).sort());
  expect(site.requests.filter(({ url }) => /sort=|login|search|Mei/.test(url))).toEqual([]);
  expect(site.requests.filter(({ url }) => url.includes("calendar")).length).toBeLessThan(3);
  const { title, author, date, paragraphs } = story(5);
  expect(paragraphs).toContain(SHARED);
  expect(items.find((item) => item.title === title)).toMatchObject({
    author,
    published_date: date,
    content: paragraphs.join("\n\n"),
    source: "custom",
  });
});

test("a folder's URL keeps the spider in it, and an article's URL means the whole site", async () => {
  const { routes, stories } = newsSite(18);
  const site = await serve(routes);
  expect(pathsOf((await newSpiderCrawled(`${site.url}/town/`)).items)).toEqual(
    stories.flatMap(({ section, path }) => (section === "town" ? path : [])).sort(),
  );
  expect((await newSpiderCrawled(site.url + stories[3].path)).items).toHaveLength(18);
});

test("where no element holds just the text, no selectors are written", async () => {
  const design = (own) =>
    `<h1>${own.title}</h1><p>Filed by ${own.author} on ${own.date}</p>${own.paragraphs.map((text) => `<p>${text}</p>`).join("")}<ul class="tags"><li><a href="/${own.section}/">More ${own.section} from ${own.date}</a></ul>`;
  const { spider, items } = await newSpiderCrawled((await serve(newsSite(14, design).routes)).url);
  expect(spider.settings).not.toHaveProperty("CUSTOM_SELECTORS");
  expect(items).toHaveLength(14);
});

test("an example teaches a field, also on pages with too little text for an article", async () => {
  const { routes, products } = shopSite(
    12,
    ({ name, price, colours }) =>
      `<h1>${name}</h1><table><tr><th>Colour<td>${colours[0]}<tr><th>Weight<td>2 kg</table><p class="cost">Now only £${price} with tax</p>`,
  );
  const site = await serve(routes);
  const { items, choices } = await newSpiderCrawled(site.url + products[10].path, {
    example: ["price=£50", `colour=${products[10].colours[0]}`],
  });
  expect(items.map(({ title, metadata }) => [title, metadata.price, metadata.colour]).sort()).toEqual(
    products.map(({ name, price, colours }) => [name, `£${price}`, colours[0]]).sort(),
  );
  expect(choices).toContainEqual(
    expect.objectContaining({ choice: "price: .cost", basis: expect.stringContaining("11 of 11") }),
  );
  await expect(newSpiderCrawled(site.url + products[0].path, { example: ["price=£999"] })).rejects.toThrow(
    /£999|or an example from it/,
  );
});

const jsonLd = (value) => `<script type="application/ld+json">${JSON.stringify(value)}</script>`;

test.each([
  [
    "a product",
    ({ name, price }) =>
      jsonLd({
        "@type": "Product",
        name,
        brand: { name: "Acme" },
        offers: [{ price: `${price}.50`, priceCurrency: "GBP", availability: "https://schema.org/InStock" }],
      }),
    { _callback: "parse_product", price: 20.5, currency: "GBP", brand: "Acme", availability: "InStock" },
  ],
  [
    "a job",
    ({ name, price }) =>
      jsonLd({
        "@graph": [
          {
            "@type": "JobPosting",
            title: name,
            hiringOrganization: { "@id": "#us" },
            baseSalary: { currency: "EUR", value: { value: price } },
          },
          { "@id": "#us", name: "Acme" },
        ],
      }),
    { _callback: "parse_job", company: "Acme", salary: 20 },
  ],
  [
    "an event",
    ({ name }) =>
      `<div itemscope itemtype="https://schema.org/MusicEvent"><b itemprop="name">${name}</b><time itemprop="startDate" datetime="2025-05-01T19:30">May</time><p itemprop="location" itemscope><span itemprop="name">The Hall</span></p></div>`,
    { _callback: "parse_event", start_date: "2025-05-01T19:30:00", location: "The Hall" },
  ],
])("%s in schema.org gives typed fields", async (_kind, markup, metadata) => {
  const { routes, products } = shopSite(6, (own) => `<h1>${own.name}</h1>${markup(own)}`);
  const { items } = await newSpiderCrawled((await serve(routes)).url);
  expect(items).toHaveLength(6);
  expect(items.find(({ title }) => title === products[0].name)).toMatchObject({ metadata });
});

test("a site that only a browser can show, and that routes by fragment, gets a browser and a wait selector", async () => {
  const stories = Array.from({ length: 6 }, (_, number) => story(number));
  const pages = Object.fromEntries(stories.map((own, number) => [`#/guide/${number}`, DESIGNS.first(own)]));
  const menu = Object.keys(pages)
    .map((href) => `<a href="${href}">Page</a><a href="${href}?id=top">Top</a>`)
    .join("");
  const site = await serve({
    "/": `<title>Guide</title><div id="app"></div><script>setTimeout(() => { app.innerHTML = ${JSON.stringify(`<nav>${menu}</nav>`)} + (${JSON.stringify(pages)}[location.hash.split("?")[0]] ?? ""); }, 50)</script>`,
  });
  const { spider, items } = await newSpiderCrawled(site.url, { requests: 12 });
  expect(spider.settings).toMatchObject({ HASH_ROUTES: true, PLAYWRIGHT_WAIT_SELECTOR: ".story-body p" });
  expect(spider.settings.EXTRACTOR_ORDER[0]).toBe("playwright");
  expect(items.map(({ url, title }) => [url, title]).sort()).toEqual(
    stories.map(({ title }, number) => [`${site.url}/#/guide/${number}`, title]),
  );
});

test.each([
  [{ "/": reply(403) }, "HTTP 403"],
  [{ "/robots.txt": "User-agent: *\nDisallow: /" }, "robots.txt disallows"],
  [{ "/": "<h1>Coming soon</h1>" }, "no content page was found"],
])("a site like %j gives a reason", async (routes, message) => {
  await expect(newSpider((await serve(routes)).url, { requests: 9 })).rejects.toThrow(message);
});

test("a site that gives no spider leaves no file", async () => {
  const site = await serve({ "/": reply(403) });
  const space = workspace();
  const { status, stderr } = await space.command(["new", site.url, "-o", "test.yaml"]);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/HTTP 403.*The site refuses the crawler/)]);
  expect(existsSync(join(space.folder, "test.yaml"))).toBe(false);
});

// Sites on which the obvious reading of a page, or of an address, is wrong.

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

async function writtenFor(routes, settings = {}) {
  const site = await serve(routes);
  const input = { requests: 30, settings: { AUTOTHROTTLE_ENABLED: "false", ...settings } };
  return { site, ...(await newSpiderCrawled(site.url, input)) };
}

test("a forum's threads are content, although a linked name heads each post", async () => {
  const post = (own) => (paragraph, index) =>
    `<article><h4><a href="/members/${index}/">${AUTHORS[index]}</a></h4><time datetime="${own.date}">${own.date}</time><div>${paragraph}</div></article>`;
  const threads = pagesOf(
    ({ number }) => `/threads/${number}/`,
    (own) => `<h1>${own.title}</h1>${story(own.number).paragraphs.slice(0, 4).map(post(own)).join("")}`,
    STORIES.slice(0, 4),
  );
  expect(pathsOf((await writtenFor(withHome(threads))).items)).toEqual(Object.keys(threads));
});

test("products that only a category links to are stored, and each once", async () => {
  const product = ({ title, number, paragraphs }) =>
    `<link rel="canonical" href="/products/kettle-${number}"><script type="application/ld+json">${JSON.stringify({ "@type": "Product", name: title, description: paragraphs[0] })}</script><h1>${title}</h1>${text(paragraphs)}`;
  const { items } = await writtenFor(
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
  const { items } = await writtenFor({
    ...withHome({ "/docs/guide": index(1), "/docs/reference/cli": index(0) }),
    ...pagesOf(pathOf, plain),
  });
  expect(pathsOf(items)).toEqual(STORIES.map(pathOf).sort());
});

test.each(["/members", "/latest", "/popular"])(
  "a login page at %s does not hide listings of its shape",
  async (login) => {
    const paths = ["/members", "/latest", "/popular"];
    const [first, second] = paths.filter((path) => path !== login);
    const { items } = await writtenFor({
      "/": links(login, first, second),
      [login]: page("Members", '<h1>Members</h1><form><input name="user"><input type="password"></form>'),
      [first]: page("News", links(...STORIES.slice(0, 4).map(newsPath), ...paths)),
      [second]: page("More news", links(...STORIES.slice(4).map(newsPath), ...paths)),
      ...pagesOf(newsPath, plain),
    });
    expect(pathsOf(items)).toEqual(STORIES.map(newsPath));
  },
);

test("AMP, print and referral addresses are left out by pattern", async () => {
  const draw = (own) =>
    `${plain(own)}<nav>${links(`${newsPath(own)}/amp`, `${newsPath(own)}/print`, `/news/${100 + ((own.number + 1) % 8)}?ref=next`)}</nav>`;
  const copies = ["", "/amp", "/print"].map((ending) => pagesOf((own) => newsPath(own) + ending, draw));
  const { site, spider, items } = await writtenFor(Object.assign({ "/": links("/news/100", "/news/101") }, ...copies));
  expect(items.map(({ url }) => url).sort()).toEqual(STORIES.map((own) => site.url + newsPath(own)));
  expect([spider.rules[0].deny, spider.settings.IGNORE_QUERY_PARAMS]).toEqual([undefined, ["ref"]]);
});

test("a copy is told by a prefix or a query too, and a manual's page about printing is none", () => {
  const copies = ["/amp/a", "/amp/b", "/a?amp=1", "/news/1/print", "/news/2/print"];
  const groups = groupUrls(
    [...copies, "/a", "/news/1?ref=x", "/cli", "/cli/print"].map((path) => `http://site.test${path}`),
    "/",
  );
  expect(groups.flatMap(({ hint, urls }) => (hint === "copy" ? urls : []))).toEqual(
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
  const { items, spider } = await writtenFor(withHome(posts), { CONCURRENT_REQUESTS: "2", USER_AGENT: "12" });
  expect(items.map(({ content }) => content).sort()).toEqual(STORIES.map(({ number }) => sentence(number)).sort());
  expect(spider.settings).toMatchObject({ AUTOTHROTTLE_ENABLED: false, CONCURRENT_REQUESTS: 2, USER_AGENT: "12" });
});

test("dates are read in the order that other pages prove, also after a repair", async () => {
  const design = (name) => (own) =>
    plain(own).replace("</h1>", `$&<div class="${name}">${own.date.split("-").reverse().join("/")}</div>`);
  const { site, space, items } = await writtenFor(withHome(pagesOf(newsPath, design("createdate"))), {
    DELTAFETCH_ENABLED: "no",
  });
  const datesOf = (stored) => stored.map(({ published_date }) => published_date).sort();
  expect(datesOf(items)).toEqual(STORIES.map(({ date }) => date));
  Object.assign(site.routes, pagesOf(newsPath, design("posted")));
  const { changes } = await space.run(repairSpider, { spider: "test", pages: 8 });
  expect(changes.map(({ key, after }) => [key, after])).toEqual([
    ["settings.CUSTOM_SELECTORS.date", ".posted"],
    ["settings.FIELDS.published_date.css", ".posted"],
  ]);
});
