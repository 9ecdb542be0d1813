import { expect, test } from "vitest";
import { reply, serve } from "../helpers/server.ts";
import { workspace } from "../helpers/workspace.ts";

const BERTHS = Array.from({ length: 7 }, (_, index) => `berth-${index + 1}`);
const PER_PAGE = 3;

const queryOf = (request) => new URL(request.url, "http://site").searchParams;
const from = (offset) => BERTHS.slice(offset, offset + PER_PAGE);
const onPage = (page) => from((page - 1) * PER_PAGE);

const listing = (names, after = "") =>
  `<title>Berths</title><main id="berths"><ul>${names.map((name) => `<li><b>${name}</b></li>`).join("")}</ul></main>${after}`;

/** `answer` gets the query, and gives HTML, JSON data, or a handler. */
const route = (answer) => (request, response) => {
  const given = answer(queryOf(request));
  if (typeof given === "function") return given(request, response);
  const [type, body] = typeof given === "string" ? ["text/html", given] : ["application/json", JSON.stringify(given)];
  return reply(200, { "content-type": type }, body)(request, response);
};

const HTML_ROWS = { rows: { selector: "li", key: "name" }, extract: { name: { css: "b::text" } } };
const JSON_ROWS = { rows: { json_path: "items", key: "name" }, extract: { name: { json_path: "$" } } };

async function crawlListing(answer, callback, { start = "/list", settings = {}, routes = {}, ...more } = {}) {
  const site = await serve({ "/list": route(answer), ...routes });
  const space = workspace();
  const spider = {
    name: "test",
    start_urls: [site.url + start],
    callbacks: { parse_berth: callback, ...more.callbacks },
    rules: more.rules,
    settings: { AUTOTHROTTLE_ENABLED: false, RETRY_TIMES: 0, ...settings },
  };
  const warnings = [];
  const log = (level, message) => level === "warning" && warnings.push(message);
  const crawl = () => space.crawl(spider, { log });
  await crawl();
  const names = (await space.items()).map(({ metadata }) => metadata.name).sort();
  const asked = () => site.pages().map(({ url }) => url);
  const fateOf = (path) => {
    const { outcome, reason, message } = space.record(site.url + path);
    return `${outcome} ${reason}: ${message}`;
  };
  return { names, asked, fateOf, warnings, crawl, space };
}

const linked = (query) => {
  const page = Number(query.get("page") ?? 1);
  const next =
    page < 3 ? `<a class="next" href="/list?page=${page + 1}"><i>on</i></a>` : '<a class="next" href="#">on</a>';
  return listing(onPage(page), `<base href="/"><nav>${next}</nav>`);
};

test.each([[{ css: "a.next::attr(href)" }], [{ css: "a.next" }], [{ css: "nav" }], [{ xpath: "//i[. = 'on']" }]])(
  "%j follows a link past DEPTH_LIMIT and REMOVE_SELECTORS",
  async (next) => {
    const settings = { DEPTH_LIMIT: 1, REMOVE_SELECTORS: ["nav"] };
    const { names, asked } = await crawlListing(linked, { ...HTML_ROWS, next }, { settings });
    expect(names).toEqual(BERTHS);
    expect(asked()).toEqual(["/list", "/list?page=2", "/list?page=3"]);
  },
);

const byOffset = (query) => {
  const offset = Number(query.get("at")?.replace("a+b/", "") ?? 0);
  const hasMore = offset + PER_PAGE < BERTHS.length;
  const at = offset + PER_PAGE;
  return { items: from(offset), link: hasMore ? `?at=${at}` : null, ...(hasMore && { cursor: `a+b/${at}` }) };
};

test.each([
  [{ json_path: "link" }, ["?q=%E9", "?at=3", "?at=6"]],
  [{ json_path: "cursor", cursor_param: "at" }, ["?q=%E9", "?q=%E9&at=a%2Bb%2F3", "?q=%E9&at=a%2Bb%2F6"]],
  [{ offset_param: "at" }, ["?q=%E9", "?q=%E9&at=3", "?q=%E9&at=6", "?q=%E9&at=7"]],
  [{ offset_param: "at", offset_step: 3 }, ["?q=%E9", "?q=%E9&at=3", "?q=%E9&at=6", "?q=%E9&at=9"]],
])("%j pages through JSON", async (next, queries) => {
  const { names, asked } = await crawlListing(byOffset, { ...JSON_ROWS, next }, { start: "/list?q=%E9" });
  expect(names).toEqual(BERTHS);
  expect(asked()).toEqual(queries.map((query) => `/list${query}`));
});

test("the Link header is followed, also where it is one of several", async () => {
  const answer = (query) => {
    const { items, link } = byOffset(query);
    const links = [link && `<${link}>; title="a, <b>"; rel="next"`, "</api>; rel=index"].filter(Boolean);
    return reply(200, { "content-type": "application/json", link: links }, JSON.stringify({ items }));
  };
  const { names } = await crawlListing(answer, { ...JSON_ROWS, next: { link_header: true } });
  expect(names).toEqual(BERTHS);
});

const COUNTED = { ...HTML_ROWS, next: { page_param: "page" } };
const endingWith = (last) => (query) => {
  const page = Number(query.get("page") ?? 1);
  return page > 3 ? last : listing(onPage(page));
};
const NOTICE = "<title>Back soon</title><div><h1>We are moving the servers</h1></div>";
const NO_RESULTS = listing([], '<p class="none">Nothing found</p>');
const withEmpty = { ...COUNTED, rows: { ...COUNTED.rows, empty: ".none" } };

test.each([
  ["an empty page of the same template", listing([]), COUNTED, "followed no_rows"],
  ["a 404", reply(404), COUNTED, "followed no_rows: the listing has ended: page 4 gives HTTP 404"],
  ["the last page again", listing(onPage(3)), COUNTED, "followed no_rows"],
  ["the first page again", listing(onPage(1)), COUNTED, "followed no_rows"],
  ["what rows.empty names", NO_RESULTS, withEmpty, "followed no_rows"],
  ["a named status", reply(400), { ...COUNTED, next: { page_param: "page", end_status: 400 } }, "followed no_rows"],
  [
    "another status",
    reply(400),
    COUNTED,
    'failed http_status: HTTP 400 Bad Request; if the listing ends there, add "end',
  ],
  ["an outage's notice", NOTICE, COUNTED, "rejected no_match: page 4 has no rows, and no sign that the listing ends"],
  ["an empty page without what rows.empty names", listing([]), withEmpty, "rejected no_match"],
])("counting pages stops at %s", async (_name, last, callback, fate) => {
  const { names, asked, fateOf } = await crawlListing(endingWith(last), callback);
  expect(names).toEqual(BERTHS);
  expect(asked()).toHaveLength(4);
  expect(fateOf("/list?page=4")).toContain(fate);
});

test("pages are counted from first_page, and by the address that was asked for", async () => {
  const routes = Object.fromEntries([1, 2, 3].map((page) => [`/p/${page}`, listing(onPage(page + 1))]));
  const answer = (query) => (query.has("p") ? reply(301, { location: `/p/${query.get("p")}` }) : listing(onPage(1)));
  const callback = { ...HTML_ROWS, next: { page_param: "p", first_page: 0 } };
  expect((await crawlListing(answer, callback, { routes })).names).toEqual(BERTHS);
});

test("a POST is paged in its form", async () => {
  const search = async (request, response) => {
    const form = new URLSearchParams(Buffer.concat(await request.toArray()).toString());
    route(() => ({ items: form.get("port") === "Hull" ? onPage(Number(form.get("page"))) : [] }))(request, response);
  };
  const site = await serve({ "/search": search });
  const space = workspace();
  const generated = { template: `${site.url}/search`, method: "POST", formdata: { port: "Hull", page: 1 } };
  await space.crawl({
    name: "test",
    callbacks: { parse_berth: { ...JSON_ROWS, next: { page_param: "page" } } },
    settings: { AUTOTHROTTLE_ENABLED: false, GENERATED_URLS: [generated] },
  });
  expect(await space.items()).toHaveLength(BERTHS.length);
});

let freshCursor = 0;
const CURSOR = { json_path: "cursor", cursor_param: "at" };

test.each([
  [
    "a parameter that the site ignores",
    () => ({ items: onPage(1) }),
    { page_param: "p" },
    2,
    'gave the rows of page 1 again; if the listing has more, check that the site knows "p"',
  ],
  [
    "new cursors that go round",
    () => ({ items: [`berth-${freshCursor % 5}`], cursor: ++freshCursor }),
    CURSOR,
    6,
    "gave the rows of page 1 again",
  ],
  [
    "cursors without rows",
    () => ({ items: [], cursor: ++freshCursor }),
    CURSOR,
    20,
    "still leads on after 20 pages without rows",
  ],
  [
    "a link that leads back",
    (query) => ({ items: [`berth-${query.size}`], link: query.size > 0 ? "/list" : "?p=2" }),
    { json_path: "link" },
    2,
    "leads from page 2 back to page 1",
  ],
  ["a cursor taken for a link", byOffset, { json_path: "items.0" }, 1, 'gave "berth-1", which is not a URL'],
  ["a list taken for a cursor", byOffset, { json_path: "items", cursor_param: "at" }, 1, "which is not a cursor"],
  [
    "a link to another site",
    () => ({ items: onPage(1), link: "http://elsewhere.invalid/" }),
    { json_path: "link" },
    1,
    "elsewhere.invalid is outside allowed_domains",
  ],
])("paging ends with bad_next at %s", async (_name, answer, next, requests, message) => {
  const { asked, fateOf } = await crawlListing(answer, { ...JSON_ROWS, next });
  expect(asked()).toHaveLength(requests);
  expect(fateOf(asked().at(-1))).toMatch(/^(stored|followed) bad_next: callbacks.parse_berth.next /);
  expect(fateOf(asked().at(-1))).toContain(message);
});

test("a selector that misses a declared next page says so", async () => {
  const answer = () => listing(onPage(1), '<a rel="next" href="?page=2">on</a>');
  const { fateOf, names } = await crawlListing(answer, { ...HTML_ROWS, next: { css: "a.next" } });
  expect(names).toEqual(onPage(1));
  expect(fateOf("/list")).toContain("stored bad_next: callbacks.parse_berth.next found nothing, although the page has");
});

test("a next that finds nothing on the first page is remarked on", async () => {
  const misspelt = await crawlListing(byOffset, { ...JSON_ROWS, next: { json_path: "lnik" } });
  expect(misspelt.warnings).toEqual([expect.stringContaining("callbacks.parse_berth.next found nothing")]);
  expect((await crawlListing(byOffset, { ...JSON_ROWS, next: { json_path: "link" } })).warnings).toEqual([]);
});

test("a cursor is followed through a page without rows", async () => {
  const answer = (query) => (query.has("at") ? byOffset(query) : { items: [], cursor: "a+b/0" });
  expect((await crawlListing(answer, { ...JSON_ROWS, next: CURSOR })).names).toEqual(BERTHS);
});

test("a long listing is no trap, even by a token that looks like a session id, and is read again whole", async () => {
  const pages = 70;
  const answer = (query) => {
    const page = Number(query.get("page_token")?.slice(-2) ?? 0);
    const token = `0123456789abcdef${String(page + 1).padStart(2, "0")}`;
    return listing([`berth-${page}`], page + 1 < pages ? `<input name="t" value="${token}">` : "");
  };
  const callback = { ...HTML_ROWS, next: { css: "input", cursor_param: "page_token" } };
  const { names, crawl, asked } = await crawlListing(answer, callback, { settings: { DEPTH_LIMIT: 2 } });
  expect(names).toHaveLength(pages);
  await crawl();
  expect(asked()).toHaveLength(2 * pages);
});

test("a rule that meets the later pages first does not cut the listing", async () => {
  const answer = (query) => `${linked(query)}<a href="/list?page=3">3</a><a href="/list?page=2">2</a>`;
  const { names } = await crawlListing(answer, { ...HTML_ROWS, next: { css: "a.next" } }, { rules: [{}] });
  expect(names).toEqual(BERTHS);
});

test("iterate pages through an API, and its rows' fields reach each page of the listings that they link to", async () => {
  const ports = (query) => ({ ports: [{ 1: "hull", 2: "leith" }[query.get("page") ?? 1]].filter(Boolean) });
  const routes = { "/ports/hull": route(byOffset), "/ports/leith": route(byOffset) };
  const url = { json_path: "$", processors: [{ type: "absolute_url", template: "/ports/{}" }] };
  const parse_port = { ...JSON_ROWS, rows: { json_path: "items", key: ["port", "name"] }, next: CURSOR };
  const { space } = await crawlListing(
    ports,
    {
      extract: { port: { json_path: "$" } },
      iterate: { json_path: "ports", follow: { url, callback: "parse_port" } },
      next: { page_param: "page" },
    },
    { routes, callbacks: { parse_port } },
  );
  const rows = (await space.items()).map(({ metadata }) => `${metadata.port} ${metadata.name}`).sort();
  expect(rows).toEqual(["hull", "leith"].flatMap((port) => BERTHS.map((name) => `${port} ${name}`)));
});
