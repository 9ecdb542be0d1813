import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect } from "vitest";
import { submitCrawl } from "../../src/app/index.ts";
import { SHORT_LIVED } from "./node-flags.ts";
import { html, links } from "./server.ts";
import { CLI, spiderFor } from "./workspace.ts";

export const eventually = (read) => expect.poll(read, { timeout: 100_000, interval: 50 });

/** A worker process. The caller stops it. */
export async function startWorker(databaseUrl, name, ...args) {
  const cwd = mkdtempSync(join(tmpdir(), "scrapai-worker-"));
  const child = spawn(process.execPath, [...SHORT_LIVED, CLI, "worker", "--name", name, ...args], {
    cwd,
    env: { ...process.env, DATABASE_URL: databaseUrl },
  });
  const ended = once(child, "exit").finally(() => rmSync(cwd, { recursive: true, force: true }));
  let text = "";
  await new Promise((resolve, reject) => {
    child.stderr.setEncoding("utf8").on("data", (more) => {
      text += more;
      if (text.includes('"Ready."')) resolve();
    });
    ended.then(() => reject(new Error(text)));
  });
  return {
    name,
    cwd,
    child,
    ended,
    log: () =>
      text
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
  };
}

/** `count` pages that link to one another as a tree, each answering after `latencyMs`. */
export function treeSite(count, latencyMs = 0) {
  const load = { now: 0, most: 0 };
  const page = (request, response) => {
    const number = Number(request.url.slice(3) || 0);
    const children = Array.from({ length: 10 }, (_, at) => number * 10 + at + 1).filter((child) => child <= count);
    load.most = Math.max(load.most, ++load.now);
    setTimeout(() => {
      load.now--;
      html(`<h1>Page ${number}</h1>${links(...children.map((child) => `/a/${child}`))}`)(request, response);
    }, latencyMs);
  };
  return { load, routes: { "/robots.txt": "", "*": page } };
}

export function treeSpider(site, name, settings = {}) {
  const rules = [{ allow: ["/a/"], callback: "page" }];
  return spiderFor(
    site,
    { EXTRACTOR_ORDER: [], ...settings },
    { name, rules, callbacks: { page: { extract: { heading: { css: "h1::text" } } } } },
  );
}

export const submitTo = (space, spider, options) =>
  space.run(submitCrawl, { spider: space.write(`${spider.name}.json`, spider), ...options });
