import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { explainUrl } from "../../src/app/index.ts";
import { article, html, links, reply, serve } from "../helpers/server.ts";
import { pathsOf, spiderFor, workspace } from "../helpers/workspace.ts";

/** A crawl that is caught stops here, and fails its test. */
const BOUNDED = { CLOSESPIDER_PAGECOUNT: 400 };
const STORES_ALL = { rules: [{ callback: "parse_article" }] };

/** `draw` gives a page's HTML from its path and query. What is under /a/ is an article. */
function siteOf(home, draw) {
  const page = (request, response) => {
    const body = draw(request.url) ?? (request.url.startsWith("/a/") ? article(request.url.slice(3)) : undefined);
    const etag = `"${body?.length}"`;
    if (request.headers["if-none-match"] === etag) reply(304)(request, response);
    else reply(body === undefined ? 404 : 200, { "content-type": "text/html", etag }, body)(request, response);
  };
  return serve({ "/": html(home), "/robots.txt": "", "*": page });
}

const anchors = (...hrefs) => hrefs.map((href) => `<a href="${href}">More</a>`).join(" ");
const trapOf = ({ reasons }) => reasons.find(({ reason }) => reason === "trap");

/** Crawls to the end, and shows that a second crawl asks for no address that the first did not. */
async function escapeTwice(site, spider, space = workspace()) {
  const first = await space.crawl(spider);
  expect(first.state).toBe("finished");
  expect(trapOf(first)).toBeDefined();
  const asked = () => new Set(site.pages().map(({ url }) => url)).size;
  const before = asked();
  await space.crawl(spider);
  await space.crawl(spider, { resetDeltafetch: true });
  expect(asked()).toBe(before);
  return { first, space };
}

const PILES = {
  "a relative link": () => anchors("more/", "/a/1"),
  "three relative links": (url) => `<h1>${url.split("/").at(-2)}</h1>${anchors("news/", "about/", "shop/", "/a/1")}`,
  "a relative link on a page that shows its address": (url) => `<h1>${url}</h1>${anchors("more/", "/a/1")}`,
  "a parameter that repeats": (url) => anchors(`${url}${url.includes("?") ? "&" : "?"}lang=en`, "/a/1"),
  "a parameter that holds the page's own URL": (url) =>
    anchors(`/login?return=${encodeURIComponent(url)}`, `/join?return=${encodeURIComponent(url)}`, "/a/1"),
  "the same, on a page that shows it": (url) => links(`/login?return=${encodeURIComponent(url)}`, "/a/1"),
};

test.each(Object.keys(PILES))("a pile ends: %s", async (name) => {
  const site = await siteOf(anchors("/news/"), (url) => (url.startsWith("/a/") ? undefined : PILES[name](url)));
  const { space } = await escapeTwice(site, spiderFor(site, BOUNDED));
  expect(pathsOf(await space.items())).toEqual(["/a/1"]);
});

test.each(["sid", "PHPSESSID"])("a pile ends although each link has a fresh %s", async (name) => {
  const withIds = (...paths) => anchors(...paths.map((path) => `${path}?${name}=${randomUUID()}`));
  const site = await siteOf(anchors("/news/"), (url) =>
    url.startsWith("/a/") ? article("the plan") : withIds("more/", "/news/", "/a/1"),
  );
  const space = workspace();
  expect(await space.crawl(spiderFor(site, BOUNDED))).toMatchObject({ state: "finished" });
  expect(pathsOf(await space.items())).toEqual(["/a/1"]);
});

test("a query that piles up is followed while it gives stories, although their ids look like a session's", async () => {
  const site = await siteOf(anchors("/list?sort=new"), (url) => {
    if (url.startsWith("/a/")) return article(`plan ${url.at(-1)}`);
    const page = url.split("sort").length - 1;
    return anchors(`/a/story?sid=2026010100000000${page}`, page < 8 ? `${url}&sort=new` : "/");
  });
  expect((await workspace().crawl(spiderFor(site, BOUNDED))).items).toBe(8);
});

test("the summary and why name a trap and say how to overrule it, and a pile's copies are no items", async () => {
  const site = await siteOf(anchors("/news/"), () => article("the news", { after: anchors("more/") }));
  const { first, space } = await escapeTwice(site, spiderFor(site, BOUNDED, STORES_ALL));
  expect(pathsOf(await space.items())).toEqual(["/news/"]);
  expect(first.hints.join()).toContain("set ESCAPE_TRAPS to false");
  expect(await space.run(explainUrl, { spider: "test", url: trapOf(first).url })).toMatchObject({
    reason: "trap",
    message: expect.stringContaining(`only repeats ${site.url}/news/`),
    advice: expect.stringContaining("ESCAPE_TRAPS"),
  });
  const overruled = spiderFor(site, { ESCAPE_TRAPS: false, DEPTH_LIMIT: 9 }, STORES_ALL);
  await space.crawl(overruled, { resetDeltafetch: true });
  expect(site.hits(`/news/${"more/".repeat(8)}`)).toBe(1);
});

test("paths and parameters that only look like piles are followed", async () => {
  const site = await siteOf(anchors("/docs/", "/find?tag=a", "/list?sort=new", "/v/", "/v/2/", "/v/2/en/"), (url) => {
    const count = (word) => url.split(word).length - 1;
    const onward = (word, deeper, last) => (count(word) < 7 ? deeper : last);
    if (url.startsWith("/docs/")) return anchors(`/a/api-${count("api")}`, onward("api", "api/", "api.html"));
    if (url.startsWith("/find")) return links(`/a/tag-${count("tag")}`, onward("tag", `${url}&tag=b`, "/"));
    if (url.startsWith("/list")) return links(`/a/page-${count("sort")}`, onward("sort", `${url}&sort=new`, "/"));
    // One index in three folders, each with a guide of its own.
    if (url.startsWith("/v/")) return url.endsWith("guide/") ? links(`/a/guide-${count("/")}`) : anchors("guide/");
    return undefined;
  });
  const space = workspace();
  expect(trapOf(await space.crawl(spiderFor(site, BOUNDED)))).toBeUndefined();
  expect(await space.items()).toHaveLength(9 + 7 + 7 + 3);
});

const FIRST_MONTH = 2100 * 12;
const MONTHS = "january february march april may june july august september october november december".split(" ");
const CALENDARS = {
  path: (year, month) => `/cal/${year}/${String(month + 1).padStart(2, "0")}/`,
  query: (year, month) => `/events?month=${month + 1}&year=${year}`,
  names: (year, month) => `/cal/${MONTHS[month]}-${year}`,
  offset: (year, month) => `/cal?offset=${year * 12 + month - FIRST_MONTH}`,
};

/** `draw` gets a month's distance from the first, its name and the links to its neighbours. */
function calendarSite(spell, draw) {
  const pathAt = (step) => spell(Math.floor((FIRST_MONTH + step) / 12), (FIRST_MONTH + step) % 12);
  const steps = new Map(Array.from({ length: 1000 }, (_, at) => [pathAt(at - 500), at - 500]));
  return siteOf(anchors(pathAt(0)), (url) => {
    const step = steps.get(url);
    if (step === undefined) return url.startsWith("/a/") ? undefined : "<p>Nothing on this day.</p>";
    const name = `${MONTHS[(FIRST_MONTH + step) % 12]} ${Math.floor((FIRST_MONTH + step) / 12)}`;
    return draw(step, name, anchors("/", pathAt(step - 1), pathAt(step + 1)), url);
  });
}

test.each(Object.keys(CALENDARS))("a calendar (%s) ends both ways, and loses no event", async (name) => {
  const full = [-40, -2, 0, 3, 30];
  const site = await calendarSite(
    CALENDARS[name],
    (step, month, onward) => `<h1>${month}</h1>${onward}${full.includes(step) ? links(`/a/${step + 500}`) : ""}`,
  );
  const space = workspace();
  const summary = await space.crawl(spiderFor(site, BOUNDED));
  expect(summary).toMatchObject({ state: "finished", items: full.length });
  expect(trapOf(summary)).toMatchObject({ count: 2, message: expect.stringContaining("gave nothing new") });
});

test("a calendar is not walked further by a later crawl, nor by crawls that stop and go on", async () => {
  const site = await calendarSite(CALENDARS.path, (_step, month, onward) => `<h1>${month}</h1>${onward}`);
  const space = workspace();
  for (let stop = 0; stop < 3; stop++) await space.crawl(spiderFor(site, { CLOSESPIDER_PAGECOUNT: 40 }));
  await escapeTwice(site, spiderFor(site, BOUNDED), space);
  expect(new Set(site.pages().map(({ url }) => url)).size).toBeLessThan(135);
});

test("a calendar ends although its empty months are stored, and each links to a day", async () => {
  const site = await calendarSite(CALENDARS.query, (_step, month, onward, url) =>
    article(`no events in ${month}`, { after: onward + anchors(`${url}&day=1`) }),
  );
  const forwards = { rules: [{ deny: ["year=2099"], callback: "parse_article" }] };
  const summary = await workspace().crawl(spiderFor(site, BOUNDED, forwards));
  expect([summary.state, trapOf(summary)?.count]).toEqual(["finished", 2]);
});

test("months whose days have the events, and numbered pages, are followed for as long as they give any", async () => {
  const numbered = (page) => (page > 90 ? "" : links(`/a/${page + 100}`, `/page/${page + 1}`));
  function calendar(url, year, month, day) {
    if (day) return month === 6 ? links(`/a/fair-${year - 2000}`) : "<p>Nothing on this day.</p>";
    const next = month === 12 ? `/cal/${year + 1}/1` : `/cal/${year}/${month + 1}`;
    return year > 2008 ? "" : anchors(`${url}/1`, next);
  }
  const site = await siteOf(anchors("/cal/2001/1", "/page/1"), (url) => {
    const [, kind, ...parts] = url.split("/");
    if (kind === "page") return numbered(Number(parts[0]));
    return kind === "cal" ? calendar(url, ...parts.map(Number)) : undefined;
  });
  const space = workspace();
  const summary = await space.crawl(spiderFor(site));
  expect([summary.items, trapOf(summary)]).toEqual([90 + 8, undefined]);
  expect(trapOf(await space.crawl(spiderFor(site)))).toBeUndefined();
});
