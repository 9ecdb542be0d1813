// Makes the README's picture of the web page. Invented sites on loopback are crawled for some weeks of a simulated
// clock, and a real server shows what came of it.
import { once } from "node:events";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { buildIfStale, fail, ROOT, say } from "./steps.mjs";

const PICTURE = join(ROOT, "docs/web-page.png");
const MAX_BYTES = 250_000;
const VIEWPORT = { width: 1200, height: 800 };
const SCALE = 1.5;
const DAYS = 20;
const DAY_MS = 86_400_000;
const MINUTE_MS = 60_000;

/**
 * `pace` is the most articles that a site publishes in a day, and `days` for how long it has been crawled.
 * @typedef {{ name: string, pace: number, days?: number, cron?: string, fate?: string }} Site
 * @type {Site[]}
 */
const SITES = [
  { name: "city-council", pace: 7, cron: "0 */6 * * *", fate: "redesign" },
  { name: "court-notices", pace: 9, cron: "0 7 * * *", fate: "refusals" },
  { name: "evening-courier", pace: 14, cron: "0 * * * *", fate: "crawling" },
  { name: "harbour-gazette", pace: 10, cron: "0 */4 * * *" },
  { name: "health-ministry", pace: 5, cron: "30 5 * * *" },
  { name: "river-authority", pace: 4, days: 6, fate: "unchecked" },
  { name: "science-weekly", pace: 8, days: 14, cron: "0 18 * * *" },
];

buildIfStale();
const built = (/** @type {string} */ path) => import(pathToFileURL(join(ROOT, "dist", path)).href);
const app = await built("app/index.js");
const { setClock } = await built("core/clock.js");
const { seededRandom } = await built("core/random.js");
const { STORIES } = await built("net/demo/stories.js");
const { findBrowser } = await built("render/find-browser.js");
const { startServer } = await built("server/server.js");

/** @param {number} number @param {boolean} isRedesigned */
function articlePage(number, isRedesigned) {
  const { title, author } = STORIES[number % STORIES.length];
  // Short pages that are all alike would be taken for a notice that the site is down.
  const paragraphs = [number, number + 1].flatMap((index) => STORIES[index % STORIES.length].paragraphs);
  const text = paragraphs.map((/** @type {string} */ words) => `<p>${words} (Report ${number}.)</p>`).join("");
  const byline = `<p class="${isRedesigned ? "writer" : "author"}">${author}</p>`;
  const heading = `<h1>${title}, part ${number}</h1>${byline}`;
  return `<!doctype html><html lang="en"><title>${title}</title><article>${heading}<div class="text">${text}</div></article>`;
}

/** The site meets its fate once `hasMetFate` is set. @param {Site} site */
async function openSite({ name, pace, fate }) {
  const random = seededRandom(name.length + pace);
  const state = { articles: 0, hasMetFate: false };
  const server = createServer(({ url = "" }, response) => {
    const number = Number(/^\/articles\/(\d+)$/.exec(url)?.[1]);
    const today = state.hasMetFate ? fate : undefined;
    const answer = (/** @type {string} */ html) => response.writeHead(200, { "content-type": "text/html" }).end(html);
    const link = (/** @type {unknown} */ _, /** @type {number} */ index) => `<a href="/articles/${index}">More</a>`;
    if (url === "/") answer(Array.from({ length: state.articles }, link).join(""));
    else if (Number.isNaN(number)) response.writeHead(404).end();
    else if (today === "refusals" && number % 3 === 0) response.writeHead(403).end();
    else if (today !== "crawling" || number < state.articles - 1) answer(articlePage(number, today === "redesign"));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`,
    state,
    publish() {
      state.articles += Math.ceil(pace * (0.25 + 0.75 * random()));
    },
    close: () => server.close().closeAllConnections(),
  };
}

/** Crawls the site once a day up to today, checks it and schedules it. @param {unknown} runtime @param {Site} site */
async function liveThrough(runtime, site) {
  const { name, days = DAYS, cron, fate, pace } = site;
  const opened = await openSite(site);
  const spider = {
    name,
    source_url: `https://${name}.example/`,
    start_urls: [opened.url],
    rules: [{ allow: ["/articles/"], callback: "parse_article" }],
    settings: {
      AUTOTHROTTLE_ENABLED: false,
      EXTRACTOR_ORDER: ["custom"],
      CUSTOM_SELECTORS: { title: "h1", author: ".author", content: ".text" },
    },
  };
  for (let daysAgo = days - 1; daysAgo >= 0; daysAgo--) {
    setClock(() => Date.now() - daysAgo * DAY_MS - pace * pace * 3 * MINUTE_MS);
    opened.state.hasMetFate = daysAgo === 0 && fate !== "crawling";
    opened.publish();
    await app.crawlSpider(runtime, { spider });
  }
  if (fate !== "unchecked" && fate !== "refusals") await app.checkHealth(runtime, { spider: name });
  setClock();
  if (cron) await app.scheduleSpider(runtime, { spider: name, cron });
  opened.state.hasMetFate = true;
  opened.publish();
  return opened;
}

/** @param {string} loginUrl */
async function photograph(loginUrl) {
  const executablePath = await findBrowser({ browserPath: process.env.SCRAPAI_BROWSER, env: process.env });
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage({
      viewport: VIEWPORT,
      deviceScaleFactor: SCALE,
      locale: "en-GB",
      reducedMotion: "reduce",
    });
    await page.goto(loginUrl);
    const underWay = SITES.find(({ fate }) => fate === "crawling")?.name;
    await page.request.post(new URL(`/api/v1/spiders/${underWay}/crawls`, loginUrl).href, { data: {} });
    await page.getByRole("link", { name: "Crawling" }).waitFor();
    await page
      .getByRole("row", { name: underWay })
      .getByText(/^[1-9]\d*$/)
      .waitFor();
    await page.screenshot({ path: PICTURE, fullPage: true });
  } finally {
    await browser.close();
  }
}

// No variable is handed over, so that the user's own database is never touched.
const where = { root: mkdtempSync(join(tmpdir(), "scrapai-screenshot-")), env: {} };
/** @type {{ close(): void }[]} */
const sites = [];
try {
  const runtime = await app.openRuntime({ ...where, mayBlock: true });
  for (const site of SITES) sites.push(await liveThrough(runtime, site));
  await runtime.close();
  const server = await startServer(where, { port: 0, log() {} });
  await photograph(server.loginUrl).finally(() => {
    for (const site of sites) site.close();
    return server.close();
  });
} finally {
  rmSync(where.root, { recursive: true, force: true });
}
const { size } = statSync(PICTURE);
if (size > MAX_BYTES) fail(`docs/web-page.png has ${size} bytes, and may have ${MAX_BYTES}.`);
say(`Wrote docs/web-page.png, of ${Math.round(size / 1000)} kB.`);
