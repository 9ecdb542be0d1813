// Pages a second on one machine, against each peer and beside the floor.
import { execFileSync } from "node:child_process";
import {
  BY_SELECTORS,
  beside,
  built,
  CONCURRENCY,
  inEmptyFolder,
  type Measurement,
  measure,
  measureScrapai,
  rateOf,
  realPageCount,
  sizeFrom,
  timesAtLeast,
  type Verdict,
  withServer,
} from "./harness.ts";
import { pageFiles, pagesFolder } from "./saved-pages.ts";

const SMALL_PAGES = 20_000;
const RENDERED_PAGES = 200;
const LARGE_FRONTIER = 1_000_000;

const floor = (url: string, pages: number, ...folders: string[]) =>
  measure("the floor", [beside("floor.js"), url, String(pages), String(CONCURRENCY), "pages", ...folders]);

export function articles(): Promise<Verdict[]> {
  const pages = Math.min(realPageCount(), pageFiles().length);
  return withServer(["saved", pagesFolder()], async (url) => {
    const ours = await measureScrapai("real pages, scrapai", `${url}/`, {
      rules: [{ allow: ["/pages/"], callback: "parse_article", follow: false }],
    });
    await floor(url, pages);
    const peer = await measure("real pages, CheerioCrawler", [
      beside("peer-cheerio.js"),
      `${url}/`,
      String(CONCURRENCY),
      "start",
    ]);
    return [timesAtLeast("real pages a second, against CheerioCrawler", rateOf(ours) / rateOf(peer), 7)];
  });
}

function measureScrapy(startUrl: string): Promise<Measurement> {
  const python = process.env.BENCH_PYTHON;
  if (!python) throw new Error("set BENCH_PYTHON to a Python that has Scrapy.");
  return inEmptyFolder((cwd) => {
    const startedAt = performance.now();
    const printed = execFileSync(python, [beside("../peer_scrapy.py"), startUrl, String(CONCURRENCY)], {
      cwd,
      encoding: "utf8",
    });
    const [{ pages, items }, seconds] = [JSON.parse(printed), (performance.now() - startedAt) / 1000];
    console.log(
      `small pages, Scrapy: ${pages} pages, ${items} items, ${seconds.toFixed(1)} s, ${(pages / seconds).toFixed(0)} pages/s`,
    );
    return { pages, items, seconds, cpuSeconds: Number.NaN, peakMb: Number.NaN };
  });
}

export function selectors(): Promise<Verdict[]> {
  const pages = sizeFrom("BENCH_SMALL_PAGES", SMALL_PAGES);
  return withServer(["generated", String(pages)], async (url) => {
    const ours = await measureScrapai("small pages, scrapai", `${url}/pages/0`, BY_SELECTORS);
    await floor(url, pages);
    return [
      timesAtLeast(
        "small pages a second, against Scrapy",
        rateOf(ours) / rateOf(await measureScrapy(`${url}/pages/0`)),
        4,
      ),
    ];
  });
}

export async function rendered(): Promise<Verdict[]> {
  const browser = await (await built("render/find-browser.js")).findBrowser({
    browserPath: process.env.SCRAPAI_BROWSER,
    env: process.env,
  });
  const { MAX_TABS } = await built("render/shared-browser.js");
  return withServer(["rendered", String(RENDERED_PAGES)], async (url) => {
    const settings = { EXTRACTOR_ORDER: ["playwright", "learned"], PLAYWRIGHT_WAIT_SELECTOR: "article" };
    const ours = await measureScrapai("rendered pages, scrapai", `${url}/pages/0`, { settings });
    await floor(url, RENDERED_PAGES, "data");
    const peer = await measure("rendered pages, PlaywrightCrawler", [
      beside("peer-playwright.js"),
      `${url}/pages/0`,
      String(MAX_TABS),
      browser,
    ]);
    return [timesAtLeast("rendered pages a second, against PlaywrightCrawler", rateOf(ours) / rateOf(peer), 1.5)];
  });
}

/** Every URL is queued before the first is fetched, and then all are fetched and stored. */
function measureFrontier(size: number): Promise<Measurement> {
  return withServer(["generated", String(size)], (url) => {
    const GENERATED_URLS = [
      { template: `${url}/pages/{n}`, vars: { n: { type: "range", from: 1, to: size - 1 } }, callback: "page" },
    ];
    const spider = {
      ...BY_SELECTORS,
      rules: [{ callback: "page", follow: false }],
      settings: { ...BY_SELECTORS.settings, GENERATED_URLS },
    };
    return measureScrapai(`a frontier of ${size}`, `${url}/pages/0`, spider);
  });
}

export async function frontier(): Promise<Verdict[]> {
  const size = sizeFrom("BENCH_FRONTIER", LARGE_FRONTIER);
  const small = await measureFrontier(Math.ceil(size / 10));
  const large = await measureFrontier(size);
  const memory = large.peakMb / small.peakMb;
  return [
    timesAtLeast("rate with ten times the frontier", rateOf(large) / rateOf(small), 0.8),
    { name: "memory with ten times the frontier", ratio: memory, target: "at most 1.5", met: memory <= 1.5 },
  ];
}
