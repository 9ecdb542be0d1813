import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI, inEmptyFolder, type Verdict, withServer } from "./harness.ts";

const PAGES = 300;
const TARGET = 1.25;

/** The crawl and its browser, with memory that they share counted once. It needs Linux. */
function megabytesOf(folder: string): number {
  const kilobytes = readdirSync("/proc").map((pid) => {
    try {
      if (!readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(folder)) return 0;
      return Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1] ?? 0);
    } catch {
      return 0;
    }
  });
  return kilobytes.reduce((sum, size) => sum + size, 0) / 1024;
}

async function samplesOf(url: string, folder: string): Promise<number[]> {
  const file = join(folder, "bench.json");
  const settings = {
    EXTRACTOR_ORDER: ["playwright"],
    PLAYWRIGHT_WAIT_SELECTOR: "article",
    AUTOTHROTTLE_ENABLED: false,
  };
  writeFileSync(
    file,
    JSON.stringify({ start_urls: [`${url}/pages/0`], rules: [{ callback: "parse_article" }], settings }),
  );
  const env = { ...process.env, TMPDIR: folder, DATA_DIR: "", DATABASE_URL: "" };
  const crawl = spawn(process.execPath, [CLI, "crawl", file], { cwd: folder, env, stdio: "inherit" });
  const samples: number[] = [];
  const timer = setInterval(() => samples.push(megabytesOf(folder)), 1000);
  const [status] = await once(crawl, "exit");
  clearInterval(timer);
  if (status !== 0) throw new Error(`the rendered crawl ended with status ${status}`);
  await sleep(2000);
  if (megabytesOf(folder) > 0) throw new Error("the rendered crawl left a process behind");
  return samples;
}

/** Whether memory levels off while pages are rendered. */
export async function rendering(): Promise<Verdict[]> {
  const samples = await withServer(["generated", String(PAGES)], (url) =>
    inEmptyFolder((folder) => samplesOf(url, folder)),
  );
  const third = Math.ceil(samples.length / 3);
  const [first, last] = [Math.max(...samples.slice(0, third)), Math.max(...samples.slice(-third))];
  console.log(
    `${PAGES} rendered pages: peak ${first.toFixed(0)} MB in the first third, ${last.toFixed(0)} MB in the last`,
  );
  const ratio = last / first;
  return [
    {
      name: "peak memory while rendering, last third against first",
      ratio,
      target: `at most ${TARGET}`,
      met: ratio <= TARGET,
    },
  ];
}
