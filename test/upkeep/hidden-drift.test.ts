// Changes that leave a spider's output looking plausible.
import { expect, onTestFinished, test } from "vitest";
import { checkHealth, repairSpider } from "../../src/app/index.ts";
import { DAY_MS, setClock } from "../../src/core/clock.ts";
import { alteredPairs } from "../../src/drift/health/alteration.ts";
import { links, serve } from "../helpers/server.ts";
import { AUTHORS, DESIGNS, layout, newsSite, newsSpider, PLEA, story } from "../helpers/sites.ts";
import { spiderFor, workspace } from "../helpers/workspace.ts";

const check = async (space) => (await space.run(checkHealth, { spider: "test", limit: 3 })).spiders[0];
const mend = (space) => space.run(repairSpider, { spider: "test", pages: 6, apply: true });
const faultOf = ({ fields }, name) => fields.find(({ key }) => key.endsWith(name)).fault;

const TOWNS = ["Leeds", "York", "Bath", "Derby", "Hull"];
const job = (number) => ({ Company: AUTHORS[number % 4], Town: TOWNS[number % 5], State: "open" });
const asList = (facts) => `<dl>${facts.map(([label, value]) => `<dt>${label}</dt><dd>${value}</dd>`).join("")}</dl>`;
const swapped = ([company, town, state]) => asList([town, company, state]);
const BY_PLACE = {
  company: { css: "dd:nth-of-type(1)::text" },
  town: { css: "dd:nth-of-type(2)::text" },
  state: { css: "dd:nth-of-type(3)", to_text: true },
};

function jobSite(count, draw) {
  const paths = Array.from({ length: count }, (_, number) => `/job/${number}`);
  const pages = paths.map((path, number) => [
    path,
    layout("Job", `<h1>Job ${number}</h1>${draw(Object.entries(job(number)))}`),
  ]);
  return { "/": links(...paths), ...Object.fromEntries(pages) };
}

const jobSpider = (site, extract = BY_PLACE) =>
  spiderFor(
    site,
    { DELTAFETCH_ENABLED: false },
    { rules: [{ allow: ["/job/"], callback: "parse_job" }], callbacks: { parse_job: { extract } } },
  );

async function crawledJobs() {
  const [site, space] = [await serve(jobSite(6, asList)), workspace()];
  await space.crawl(jobSpider(site));
  return { site, space };
}

test("swapped values are found and mended although a crawl has stored them, also in new items", async () => {
  const { site, space } = await crawledJobs();
  Object.assign(site.routes, jobSite(12, swapped));
  await space.crawl("test");
  expect((await check(space)).findings.map(({ field }) => field)).toEqual(["company", "town"]);
  expect((await mend(space)).changes).toHaveLength(2);
  expect((await check(space)).diagnosis).toBe("healthy");
  await space.crawl("test");
  expect(await space.items("test", { url: "/job/6" })).toMatchObject([
    { metadata: { company: "Mei Chen", town: "York" } },
  ]);
  expect([(await check(space)).diagnosis, (await mend(space)).changes]).toEqual(["healthy", []]);
});

test("swapped values do not become the standard again because their version has more fields", async () => {
  const { site, space } = await crawledJobs();
  Object.assign(site.routes, jobSite(6, swapped));
  await space.crawl("test");
  Object.assign(
    site.routes,
    jobSite(6, (facts) => asList(facts.slice(0, 2))),
  );
  await space.crawl(
    jobSpider(site, { ...BY_PLACE, company: { css: "dd::text" }, town: { css: "dd:last-child::text" } }),
  );
  expect((await check(space)).findings.map(({ field }) => field)).toEqual(["state"]);
});

test("values that were written over are no drift if time or the spider's editor changed them, or long ago", async () => {
  const { site, space } = await crawledJobs();
  Object.assign(
    site.routes,
    jobSite(6, (facts) => asList(facts).replace("open", "closed")),
  );
  await space.crawl(jobSpider(site, { ...BY_PLACE, company: BY_PLACE.town }));
  expect((await check(space)).diagnosis).toBe("healthy");
  Object.assign(site.routes, jobSite(6, swapped));
  await space.crawl("test");
  expect((await check(space)).diagnosis).toBe("redesign");
  setClock(() => Date.now() + 61 * DAY_MS);
  onTestFinished(() => setClock());
  expect((await check(space)).diagnosis).toBe("healthy");
});

test.each([
  ["in an element", ([label, value]) => `<li><b>${label}:</b> ${value}</li>`],
  ["in the same text", ([label, value]) => `<li>${label}: ${value}</li>`],
])("repair cuts off a label that is %s", async (_, row) => {
  const { site, space } = await crawledJobs();
  Object.assign(
    site.routes,
    jobSite(7, (facts) => `<ul>${facts.map(row).join("")}</ul>`),
  );
  expect((await mend(space)).fields.map(({ state }) => state)).toEqual(["repaired", "repaired", "repaired"]);
  await space.crawl("test");
  expect(await space.items("test", { url: "/job/6" })).toMatchObject([
    { metadata: { company: "Mei Chen", town: "York", state: "open" } },
  ]);
});

test("repair does not say that a value is gone when it is only in a sentence", async () => {
  const { site, space } = await crawledJobs();
  Object.assign(
    site.routes,
    jobSite(6, ([[, company], [, town]]) => `<p>Work for ${company} in ${town} today</p>`),
  );
  const report = await mend(space);
  expect(faultOf(report, "company")).toContain("no selector gives just the stored values");
  expect(faultOf(report, "state")).toContain("none of them still shows");
});

test("a lost last paragraph is found, no wider element is taken for a split text, and pollution outlasts a crawl", async () => {
  const [site, space] = [await serve(newsSite(6).routes), workspace()];
  await space.crawl(
    newsSpider(site, {
      DELTAFETCH_ENABLED: false,
      CUSTOM_PARAGRAPHS: true,
      SITE_BOILERPLATE: [{ text: PLEA, at: "end" }],
    }),
  );
  const redesign = (edit) => Object.assign(site.routes, newsSite(6, (own) => edit(DESIGNS.first(own), own)).routes);
  redesign((html, { paragraphs }) => html.replace(`<p>${paragraphs.at(-1)}`, "</div><div>$&"));
  expect((await check(space)).findings).toMatchObject([{ field: "content" }]);
  const report = await mend(space);
  expect([report.changes, faultOf(report, "content")]).toEqual([
    [],
    expect.stringContaining("also takes in other text"),
  ]);

  const offers =
    "<p>Readers get a tenth off hotels, flights, wine, insurance, cruises, theatre tickets, magazines or gym memberships</p>";
  redesign((html) => html.replace("</div>", `${offers.repeat(3)}$&`));
  await space.crawl("test");
  expect((await check(space)).findings).toMatchObject([{ field: "content" }]);
});

test("a content selector whose element also holds the site's boilerplate needs no repair", async () => {
  const appeal = `${PLEA} We have no owner and no advertisers, so every gift, large or small, pays for another day of reporting from the courts, the council chamber, the docks and the schools.`;
  const withAppeal = (own) => DESIGNS.first(own).replace(PLEA, "").replace("</div>", `<p>${appeal}</p>$&`);
  const [site, space] = [await serve(newsSite(6, withAppeal).routes), workspace()];
  await space.crawl(newsSpider(site, { CUSTOM_PARAGRAPHS: true, SITE_BOILERPLATE: [{ text: appeal, at: "end" }] }));
  expect((await mend(space)).fields.filter(({ state }) => state !== "working")).toEqual([]);
});

test("a plea that all pages drop is no loss, unlike a paragraph of their own", () => {
  const texts = [2, 5, 8].map((number) => story(number).paragraphs);
  const altered = (before, after) =>
    alteredPairs(
      "content",
      texts.map((own) => ({ before: before(own).join("\n"), after: after(own).join("\n") })),
    ).length;
  expect(
    altered(
      (own) => [...own, PLEA],
      (own) => own,
    ),
  ).toBe(0);
  expect(
    altered(
      (own) => own,
      (own) => own.slice(0, -1),
    ),
  ).toBe(3);
});

test("one broken kind of page is found beside one that works, and its schema directives are mended", async () => {
  const products = (draw) =>
    Object.fromEntries(
      TOWNS.map((name, number) => [
        `/product/${number}`,
        layout(name, `<h1>${name}</h1><p class="cost">£1,20${number}.50</p>${draw(name, 1200.5 + number)}`),
      ]),
    );
  const marked = (key) => (name, price) =>
    `<script type="application/ld+json">${JSON.stringify({ "@type": "Product", name, sku: `K${price}`, offers: { [key]: price } })}</script>`;
  const { routes, stories } = newsSite(5);
  const before = products(marked("price"));
  const site = await serve({
    ...routes,
    ...before,
    "/": links(...stories.map(({ path }) => path), ...Object.keys(before)),
  });
  const [spider, space] = [newsSpider(site, { DELTAFETCH_ENABLED: false }), workspace()];
  const extract = {
    title: { schema: "Product.name" },
    price: { schema: "Product.offers.price", processors: [{ type: "cast", to: "float" }] },
    sku: { schema: "Product.sku" },
  };
  await space.crawl({
    ...spider,
    rules: [...spider.rules, { allow: ["/product/"], callback: "parse_product" }],
    callbacks: { parse_product: { extract } },
  });
  Object.assign(site.routes, products(marked("lowPrice")));
  expect((await mend(space)).changes).toMatchObject([{ after: "Product.offers.lowPrice" }]);

  Object.assign(
    site.routes,
    products(() => ""),
  );
  expect(await check(space)).toMatchObject({
    diagnosis: "redesign",
    findings: [{ field: "yield", message: expect.stringMatching(/^parse_product: 3 of 3/) }],
  });
  expect(faultOf(await mend(space), "sku")).toContain("finds nothing on 5 of 5");
  await space.crawl("test");
  expect(await space.items("test", { url: "/product/1" })).toMatchObject([
    { title: "York", metadata: { price: 1201.5, sku: null } },
  ]);
});

test("a notice in place of the pages is an outage, although it comes with HTTP 200", async () => {
  const { site, space } = await crawledJobs();
  const jobs = Object.keys(site.routes).filter((path) => path !== "/");
  const cases = [
    [["/"], "<h1>We will be back soon</h1>"],
    [jobs, layout("Jobs", "<h1>Sorry</h1><p>We are down for maintenance until 14:00.</p>")],
    [["/", ...jobs], "<h1>Huoltokatko</h1><p>Palaamme pian.</p>"],
  ];
  for (const [paths, notice] of cases) {
    Object.assign(site.routes, jobSite(6, asList), Object.fromEntries(paths.map((path) => [path, notice])));
    expect((await check(space)).diagnosis, notice).toBe("outage");
  }
  await expect(mend(space)).rejects.toMatchObject({ code: "outage" });
});
