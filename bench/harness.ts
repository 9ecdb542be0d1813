import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { bytesOf } from "./saved-pages.ts";

export const CONCURRENCY = 16;

export const beside = (file: string) => fileURLToPath(new URL(file, import.meta.url));

export const CLI = beside("../../dist/cli/main.js");

export interface Measurement {
  pages: number;
  items: number;
  /** Of the whole process, start-up included. */
  seconds: number;
  /** Of all its threads. */
  cpuSeconds: number;
  peakMb: number;
}

/** A target, as a ratio of two figures from the same run. */
export interface Verdict {
  name: string;
  ratio: number;
  target: string;
  met: boolean;
  /** It is printed as a percentage. */
  isShare?: boolean;
}

export const atLeast = (name: string, share: number, target: number): Verdict => ({
  name,
  ratio: share,
  target: `at least ${target * 100}%`,
  met: share >= target,
  isShare: true,
});
export const atMost = (name: string, share: number, target: number): Verdict => ({
  name,
  ratio: share,
  target: `at most ${target * 100}%`,
  met: share <= target,
  isShare: true,
});

/** A benchmark's size, which a variable may change. */
export function sizeFrom(variable: string, usual: number): number {
  const size = Number(process.env[variable] ?? usual);
  if (!Number.isInteger(size) || size < 1) throw new Error(`set ${variable} to a whole number, such as ${usual}.`);
  return size;
}

/** How many of the real pages a crawl gets, from the first. */
export const realPageCount = () => sizeFrom("BENCH_PAGE_COUNT", 1300);

/** A module of the built package. */
export const built = (path: string) => import(pathToFileURL(beside(`../../dist/${path}`)).href);

export async function withServer<T>(args: string[], work: (url: string) => Promise<T>): Promise<T> {
  const server = spawn(process.execPath, [beside("server.js"), ...args], { stdio: ["ignore", "pipe", "inherit"] });
  try {
    const [line] = await once(server.stdout, "data");
    return await work(String(line).trim());
  } finally {
    server.kill();
  }
}

export async function inEmptyFolder<T>(work: (folder: string) => T | Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "scrapai-bench-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The library's client, whose types only the build has. */
export type Client = Awaited<ReturnType<typeof built>>;

/** Gives `work` a client in an empty folder. It gets few variables, so that it cannot reach a developer's own data. */
export function withClient<T>(work: (scrapai: Client, root: string) => Promise<T>): Promise<T> {
  return inEmptyFolder(async (root) => {
    const { PATH, SCRAPAI_BROWSER } = process.env;
    const scrapai = await (await built("index.js")).open({ root, env: { PATH, SCRAPAI_BROWSER } });
    return work(scrapai, root).finally(() => scrapai.close());
  });
}

export function runMeasured(label: string, args: string[], folder: string) {
  const startedAt = performance.now();
  const { status, output } = spawnSync(
    process.execPath,
    ["--import", new URL("peak-memory.js", import.meta.url).href, ...args],
    {
      cwd: folder,
      env: { ...process.env, DATA_DIR: "", DATABASE_URL: "" },
      stdio: ["ignore", "pipe", "inherit", "pipe"],
      encoding: "utf8",
    },
  );
  const seconds = (performance.now() - startedAt) / 1000;
  if (status !== 0) throw new Error(`${label} ended with status ${status}`);
  const usage: NodeJS.ResourceUsage = JSON.parse(output[3] as string);
  const cpuSeconds = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return { printed: output[1] ?? "", seconds, cpuSeconds, peakMb: usage.maxRSS / 1024 };
}

/** Runs a script in an empty folder. It must print JSON with `pages` and `items`. */
export function measure(label: string, args: string[], files: Record<string, string> = {}): Promise<Measurement> {
  return inEmptyFolder((folder) => {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
    const { printed, seconds, cpuSeconds, peakMb } = runMeasured(label, args, folder);
    const { pages, items } = JSON.parse(printed);
    console.log(
      `${label}: ${pages} pages, ${items} items, ${seconds.toFixed(1)} s, ${(pages / seconds).toFixed(0)} pages/s, ${cpuSeconds.toFixed(1)} s of CPU, peak ${peakMb.toFixed(0)} MB`,
    );
    return { pages, items, seconds, cpuSeconds, peakMb };
  });
}

/** A fresh process extracts each of the saved pages once, in one thread. They are unpacked first, which is not timed. */
export function measureCold(extractor: "scrapai" | "Readability", files: string[]): Promise<Measurement> {
  return inEmptyFolder((folder) => {
    for (const [index, file] of files.entries())
      writeFileSync(join(folder, `${String(index).padStart(7, "0")}.html`), bytesOf(file));
    return measure(`a cold process, ${extractor}`, [beside("cold-pages.js"), extractor, folder]);
  });
}

/** Auto-throttle is off, as the peers have none. */
export function benchSpider({ settings, ...definition }: { settings?: object; [key: string]: unknown }): string {
  const shared = { CONCURRENT_REQUESTS: CONCURRENCY, AUTOTHROTTLE_ENABLED: false };
  return JSON.stringify({
    rules: [{ callback: "parse_article" }],
    ...definition,
    settings: { ...shared, ...settings },
  });
}

/** Unless `more` says otherwise: the default chain on every page, stored with its HTML. */
export function measureScrapai(
  label: string,
  startUrl: string,
  more: Parameters<typeof benchSpider>[0] = {},
): Promise<Measurement> {
  const spider = benchSpider({ start_urls: [startUrl], ...more });
  return measure(label, [CLI, "crawl", "bench.json", "--json", "--log-level", "critical"], { "bench.json": spider });
}

export const rateOf = ({ pages, seconds }: Measurement) => pages / seconds;

export const timesAtLeast = (name: string, ratio: number, target: number): Verdict => ({
  name,
  ratio,
  target: `at least ${target}`,
  met: ratio >= target,
});

/** Selectors alone, for the generated pages. Like the peers, it keeps no HTML. */
export const BY_SELECTORS = {
  rules: [{ callback: "page" }],
  callbacks: {
    page: { extract: { title: { css: "h1::text" }, paragraphs: { css: "article p::text", get_all: true } } },
  },
  settings: { EXTRACTOR_ORDER: [], KEEP_HTML: false },
};
