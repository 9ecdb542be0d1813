import { expect, test } from "vitest";
import { Page } from "../../src/html/page.ts";
import { compileSelector } from "../../src/html/selector.ts";
import { apiIn } from "../helpers/api.ts";
import { runJob } from "../helpers/jobs.ts";
import { pickSite } from "../helpers/pick-site.ts";
import { links } from "../helpers/server.ts";
import { shareThreads } from "../helpers/shared-threads.ts";
import { workspace } from "../helpers/workspace.ts";

shareThreads();

const MANY_PARKS = Array.from({ length: 40 }, (_, number) => `/the-park-with-the-number-${number}`);

const field = (name) => ({ purpose: "field", name });

/** Picks on one page of a spider, each on the draft of the last. `at` is a selector for the element to point at. */
async function picker(api, site, path, definition, name = "paper") {
  if (definition) expect((await api.put(`spiders/${name}`, { definition })).status).toBe(200);
  const copy = (await api.post(`spiders/${name}/copies`, { url: site.url + path })).body.id;
  const page = new Page(site.routes[path]);
  const numberOf = (css) => page.elements.indexOf(compileSelector(css).select(page.document)[0]);
  let draft = {};
  async function send({ at, fresh, ...pick } = {}) {
    const asked = pick.purpose && { ...pick, element: at ? numberOf(at) : pick.element };
    const reply = await api.post(`spiders/${name}/picks`, { copy, ...draft, fresh, pick: asked });
    if (reply.status === 200) draft = { definition: reply.body.definition, base_version: reply.body.base_version };
    return reply;
  }
  async function pick(asked) {
    const reply = await send(asked);
    expect(reply.status, reply.text).toBe(200);
    return reply.body;
  }
  const refusalOf = async (asked) => (await send(asked)).body.error?.message;
  return { pick, refusalOf, numberOf, save: () => api.put(`spiders/${name}`, draft) };
}

const valuesOf = ({ pages }, name) => pages.map(({ items }) => items[0]?.[name] ?? null);
const selectorOf = ({ selectors }, name) => selectors.find((tried) => tried.name === name);
const warningsOf = ({ warnings }) => warnings.map(({ problem }) => problem).join("\n");

async function crawled(api, name = "paper") {
  expect((await runJob(api, `spiders/${name}/crawls`)).state).toBe("succeeded");
  return (await api.get(`spiders/${name}/items`)).body.data;
}

test("picks hold on pages that were never crawled, and a crawl then stores what they showed", async () => {
  const [api, site] = await Promise.all([apiIn(workspace()), pickSite()]);
  const { pick, refusalOf, numberOf, save } = await picker(api, site, "/news/ferries", site.definition);
  expect(await pick()).toMatchObject({ changed: false, selectors: [], callback: "parse_article" });

  expect((await pick({ ...field("title"), at: "h1" })).picked.selector).toBe("h1");
  const priced = await pick({ ...field("price"), at: "dd" });
  expect(valuesOf(priced, "price")).toEqual(["£4", "£5", "£6", null]);
  expect(selectorOf(priced, "price").findings.map(({ missed }) => missed)).toEqual([0, 0, 0, 1]);
  const typed = await pick({ ...field("price"), selector: "//dd/text()" });
  expect(selectorOf(typed, "price").findings[1]).toMatchObject({ matches: 2, repeated: 1 });
  expect(await refusalOf({ ...field("price"), selector: "dd[" })).toMatch(/CSS selector/);
  expect(await refusalOf({ purpose: "remove", selector: "p::text" })).toMatch(/selects text/);
  expect(await refusalOf({ ...field("__proto__"), at: "dd" })).toMatch(/cannot be a field's name/);
  expect(await refusalOf({ ...field("price"), element: 9999 })).toMatch(/no element 9999/);
  expect(await refusalOf(field("price"))).toMatch(/one of element, selector and drop/);

  const cleaned = await pick({ purpose: "remove", at: ".plug" });
  expect(selectorOf(cleaned, ".plug").findings[0]).toMatchObject({
    matches: 2,
    text: expect.stringMatching(/^Read our/),
  });
  expect(await refusalOf({ ...field("plug"), at: ".plug" })).toMatch(/removed before the page is read/);
  // Numbers count the removed elements too.
  const last = await pick({ ...field("ending"), at: ".words > p:last-child" });
  expect(selectorOf(last, "ending").elements).toEqual([numberOf(".words > p:last-child")]);
  await pick({ ...field("price"), at: "dd" });
  await pick({ ...field("published_date"), at: "time" });
  const trial = await pick({ ...field("content"), at: ".words" });
  expect(trial.definition.settings.EXTRACTOR_ORDER).toEqual(["custom", "learned", "trafilatura", "newspaper"]);
  expect(trial.warnings).toEqual([]);
  expect(site.hits("/news/bridges")).toBe(1);

  expect((await save()).body.version).toBe(2);
  const items = await crawled(api);
  for (const { url, items: shown } of trial.pages) {
    const { title, author, published_date, content, source, metadata } = items.find((item) => item.url === url);
    expect(shown[0]).toMatchObject({ title, author, published_date, price: metadata.price, ending: metadata.ending });
    expect([source, published_date]).toEqual(["custom", expect.stringMatching(/^2026-03/)]);
    expect(content).not.toContain("Read our");
  }

  const requests = site.requests.length;
  const kept = await picker(api, site, "/news/parks");
  const gutted = await kept.pick({ purpose: "remove", selector: "dl" });
  expect(warningsOf(gutted)).toBe('the saved spider finds "price", which is lost on 3 of these 4 pages');
  expect((await kept.pick({ purpose: "remove", name: "dl", drop: true })).changed).toBe(false);
  expect(warningsOf(await kept.pick({ ...field("content"), at: ".words p" }))).toMatch(/less than half as long/);
  await kept.pick({ ...field("content"), selector: ".words" });
  expect(site.requests.length).toBe(requests);
  site.routes["/news/bridges"] = site.routes["/news/bridges"].replace("£5", "£50");
  expect(valuesOf(await kept.pick({ fresh: true }), "price")).toContain("£50");

  await kept.pick({ ...field("deck"), at: ".deck" });
  const other = { ...trial.definition, settings: { ...trial.definition.settings, DEPTH_LIMIT: 3 } };
  await api.put("spiders/paper", { definition: other, base_version: 2 });
  expect((await kept.save()).status).toBe(409);
  const merged = await kept.pick();
  expect(merged).toMatchObject({ base_version: 3, definition: { settings: { DEPTH_LIMIT: 3, FIELDS: { deck: {} } } } });
  other.settings.FIELDS.deck = { css: "h2" };
  await api.put("spiders/paper", { definition: other, base_version: 3 });
  expect(await kept.refusalOf()).toMatch(/also changes settings.FIELDS.deck.css/);
});

test("a pick takes effect wherever the spider has its selectors, even broken ones", async () => {
  const [api, site] = await Promise.all([apiIn(workspace()), pickSite()]);
  const deck = { ...field("title"), at: ".deck" };
  const body = { ...field("content"), at: ".words" };
  const byDeck = { css: ".deck", to_text: true };
  let count = 0;
  async function after(written, ...picks) {
    const { pick } = await picker(
      api,
      site,
      "/news/ferries",
      { start_urls: [`${site.url}/news/ferries`], ...written },
      `s${count++}`,
    );
    let trial = await pick();
    for (const each of picks) trial = await pick(each);
    expect(trial.selectors.flatMap(({ findings }) => findings).filter(({ missed }) => missed)).toEqual([]);
    return trial.definition;
  }
  const broken = { EXTRACTOR_ORDER: "custom, trafilatura", CUSTOM_SELECTORS: { title: ".gone", content: ".lost" } };
  expect((await after({ settings: broken }, body, deck)).settings).toEqual({
    ...broken,
    CUSTOM_SELECTORS: { content: ".words" },
    FIELDS: { title: byDeck },
  });
  expect((await after({ settings: broken }, deck, { ...field("content"), drop: true })).settings).toEqual({
    EXTRACTOR_ORDER: ["trafilatura"],
    FIELDS: { title: byDeck },
  });
  const onlyCustom = { EXTRACTOR_ORDER: ["custom"], custom_selectors: { content: ".words" } };
  expect((await after({ settings: onlyCustom }, deck)).settings).toEqual({
    ...onlyCustom,
    custom_selectors: { content: ".words", title: ".deck" },
  });
  const late = { EXTRACTOR_ORDER: ["trafilatura", "playwright"], FIELD_EXTRACT: { all: { from: "markdown" } } };
  expect((await after({ settings: late }, body, deck)).settings).toMatchObject({
    EXTRACTOR_ORDER: ["custom", "trafilatura", "playwright", "custom", "trafilatura"],
    FIELD_EXTRACT: { all: { from: "markdown" }, title: byDeck },
  });
  const price = { xpath: "//b/text()", processors: ["number"] };
  expect(
    (await after({ sections: [{ match: "/ferries", extract: { price } }] }, { ...field("price"), at: "dd" }, deck))
      .sections,
  ).toEqual([
    {
      match: "/ferries",
      extract: { price: { css: expect.stringMatching(/dd::text$/), processors: ["number"] }, title: byDeck },
    },
  ]);
  const mixed = [{ match: "/ferries", extract: { content: "auto", title: { css: ".gone::text" } } }];
  expect((await after({ sections: mixed }, deck)).sections[0].extract.title).toEqual({ css: ".deck::text" });
});

test("rows get a callback, columns and a rule, and the other pages go on as they did", async () => {
  const [api, site] = await Promise.all([apiIn(workspace()), pickSite()]);
  const { pick, refusalOf, numberOf, save } = await picker(api, site, "/tides", site.definition);
  expect((await pick()).callback).toBeNull();
  expect(await refusalOf({ purpose: "rows", at: "h1" })).toMatch(/nothing there repeats/);
  const listed = await pick({ purpose: "rows", at: "td a" });
  expect(listed).toMatchObject({ picked: { element: numberOf("tbody tr") }, fields: ["name", "url", "height", "sea"] });
  expect(warningsOf(listed)).toMatch(/a new rule stores the rows of this page alone/);
  const trial = await pick({ ...field("mood"), at: "em" });
  expect(selectorOf(trial, "mood").findings).toEqual([{ matches: 3, missed: 1, repeated: 0, text: null }]);
  expect(await refusalOf({ ...field("heading"), at: "h1" })).toMatch(/outside the rows/);
  await save();
  const items = await crawled(api);
  expect(items.filter(({ metadata }) => metadata.mood === "calm")).toHaveLength(3);
  expect(items).toHaveLength(8);
  const { definition, ...unkeyed } = await (await picker(api, site, "/tides")).pick({ ...field("url"), drop: true });
  expect([definition.callbacks.parse_rows.rows.key, warningsOf(unkeyed)]).toEqual([
    undefined,
    expect.stringMatching(/count as new/),
  ]);

  const starts = { start_urls: [`${site.url}/tides`, `${site.url}/news/parks`] };
  const ruleless = await picker(api, site, "/tides", starts, "starts");
  await ruleless.pick({ purpose: "rows", at: "tbody tr" });
  await ruleless.save();
  expect((await crawled(api, "starts")).map(({ url }) => new URL(url).pathname).sort()).toEqual([
    "/news/parks",
    ...["East", "North", "South", "West"].map((port) => `/ports/${port}`),
  ]);
});

test("a removal goes by its element's name, however large that is, and one by position is warned of", async () => {
  const [api, site] = await Promise.all([apiIn(workspace()), pickSite()]);
  const contents = `<div class="contents">${"<p>A chapter of the report on ferries</p>".repeat(60)}</div>`;
  const edit = (path, before, after) =>
    Object.assign(site.routes, { [path]: site.routes[path].replace(before, after) });
  edit("/news/ferries", '<div class="words">', `${contents}$&`);
  edit("/news/parks", /<main.*<\/main>/s, `<main><h1>Parks</h1>${links(...MANY_PARKS)}</main>`);
  await api.put("spiders/paper", { definition: { ...site.definition, settings: { SKIP_LISTINGS: true } } });
  await crawled(api);
  const { pick } = await picker(api, site, "/news/ferries");

  const named = await pick({ purpose: "remove", at: ".contents" });
  expect([named.picked.selector, named.warnings.filter(({ problem }) => /position/.test(problem))]).toEqual([
    ".contents",
    [],
  ]);
  // The page of parks is a listing, which would count as a miss for every field.
  expect(named.pages.map(({ url }) => url.split("/").at(-1)).sort()).toEqual(["bridges", "ferries", "schools"]);
  expect(warningsOf(await pick({ purpose: "remove", selector: ".words > p:nth-of-type(2)" }))).toMatch(
    /goes by position/,
  );
});
