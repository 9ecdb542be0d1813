// `POST /v2/scrape` against a `serve` process: its pages a second beside a crawl's, and its memory over many scrapes.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import {
  atLeast,
  built,
  CONCURRENCY,
  inEmptyFolder,
  measureScrapai,
  rateOf,
  type Verdict,
  withServer,
} from "./harness.ts";
import { call, withServeIn } from "./serve-process.ts";

const MOST_PAGES = Number(process.env.BENCH_PAGE_COUNT ?? 1300);
const SOAK_SCRAPES = Number(process.env.BENCH_SCRAPES ?? 20_000);
const SOAK_HOSTS = 50;
const GENERATED_PAGES = 100_000;
/** Memory rises and falls with each collection, so a figure is the median of this many readings. */
const READINGS = 9;

const withServe = <T>(work: (api: string) => Promise<T>) => inEmptyFolder((cwd) => withServeIn(cwd, work));

async function scrapeRange(api: string, from: number, to: number, urlOf: (number: number) => string): Promise<void> {
  let next = from;
  async function scrapeInTurn(): Promise<void> {
    while (next < to) {
      const answer = await call(`${api}/v2/scrape`, { url: urlOf(next++) });
      if (!answer.includes('"statusCode":200')) throw new Error(`a scrape gave ${answer.slice(0, 500)}`);
    }
  }
  await Promise.all(Array.from({ length: CONCURRENCY }, scrapeInTurn));
}

/** Leaves out the pages that a scrape would render or be redirected by, since those would send it to the real sites. */
async function copyPlainPages(from: string, to: string): Promise<number> {
  const { readDocument } = await built("extract/document/read-document.js");
  const { settings } = (await built("spider/spider.js")).buildSpider({});
  const options = { formats: [], attributes: [], onlyMainContent: false, includeTags: [], excludeTags: [] };
  const names = readdirSync(from).filter((name) => /\.html(?:\.gz)?$/.test(name));
  const chosen = names.slice(0, MOST_PAGES);
  let count = 0;
  for (const name of chosen) {
    const bytes = readFileSync(join(from, name));
    const body = name.endsWith(".gz") ? gunzipSync(bytes) : bytes;
    const headers = { "content-type": "text/html; charset=utf-8" };
    const reply = { url: `http://127.0.0.1/pages/${count}`, status: 200, headers, body };
    const { next } = readDocument({ reply, wantsBrowser: false, options }, { ...settings, EXTRACTOR_ORDER: [] });
    if (next === "done") writeFileSync(join(to, `${count++}.html`), body);
  }
  console.log(`${count} of ${chosen.length} pages need neither a browser nor a redirect`);
  return count;
}

function withRealPages<T>(
  source: string,
  hosts: number,
  work: (sites: string[], count: number) => Promise<T>,
): Promise<T> {
  return inEmptyFolder(async (folder) => {
    const count = await copyPlainPages(source, folder);
    return withServer(["saved", folder, String(hosts)], (urls) => work(urls.split(" "), count));
  });
}

/** Both times include the start of the process. */
export function serveScrapes(): Promise<Verdict[]> {
  const source = process.env.BENCH_PAGES;
  if (!source) throw new Error("set BENCH_PAGES to a folder of .html or .html.gz files, such as a corpus's html/.");
  return withRealPages(source, 1, async ([site], count) => {
    const rules = [{ allow: ["/pages/"], callback: "parse_article", follow: false }];
    const crawl = await measureScrapai("real pages, a crawl", `${site}/`, { rules });
    const startedAt = performance.now();
    const seconds = await withServe(async (api) => {
      await scrapeRange(api, 0, count, (number) => `${site}/pages/${number}`);
      return (performance.now() - startedAt) / 1000;
    });
    console.log(
      `real pages, /v2/scrape: ${count} pages, ${seconds.toFixed(1)} s, ${(count / seconds).toFixed(0)} pages/s`,
    );
    return [atLeast("scrapes a second, against a crawl's pages", count / seconds / rateOf(crawl), 0.8)];
  });
}

async function residentMb(api: string): Promise<number> {
  return Number(/^process_resident_memory_bytes (\d+)/m.exec(await call(`${api}/metrics`))?.[1]) / 2 ** 20;
}

/** Scrapes up to `to`, and reads the memory during the last scrapes. */
async function memoryAfter(api: string, from: number, to: number, urlOf: (number: number) => string): Promise<number> {
  const step = Math.ceil(SOAK_SCRAPES / 400);
  const readings: number[] = [];
  await scrapeRange(api, from, to - READINGS * step, urlOf);
  for (let left = READINGS; left > 0; left--) {
    await scrapeRange(api, to - left * step, to - (left - 1) * step, urlOf);
    readings.push(await residentMb(api));
  }
  const median = readings.sort((a, b) => a - b)[Math.floor(READINGS / 2)] as number;
  console.log(`after ${to} scrapes: ${median.toFixed(0)} MB`);
  return median;
}

function soak(sites: string[], pageCount: number): Promise<Verdict[]> {
  const urlOf = (number: number) => `${sites[number % sites.length]}/pages/${number % pageCount}?scrape=${number}`;
  const tenth = Math.round(SOAK_SCRAPES / 10);
  return withServe(async (api) => {
    const early = await memoryAfter(api, 0, tenth, urlOf);
    const ratio = (await memoryAfter(api, tenth, SOAK_SCRAPES, urlOf)) / early;
    const name = `memory after ${SOAK_SCRAPES} scrapes, against after ${tenth}`;
    return [{ name, ratio, target: "at most 1.2", met: ratio <= 1.2 }];
  });
}

/** On the pages of `BENCH_PAGES`, or else on small generated ones. */
export function serveMemory(): Promise<Verdict[]> {
  const source = process.env.BENCH_PAGES;
  if (source) return withRealPages(source, SOAK_HOSTS, soak);
  const site = ["generated", String(GENERATED_PAGES), String(SOAK_HOSTS)];
  return withServer(site, (urls) => soak(urls.split(" "), GENERATED_PAGES));
}
