// Serves one of the benchmarks' sites on loopback. It runs in a process of its own and prints its URLs.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join, normalize } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { realPageCount } from "./harness.ts";
import { bytesOf, pageFiles } from "./saved-pages.ts";

const [kind = "", argument = "", hosts = "1", latencyMs = "0"] = process.argv.slice(2);

const WORDS =
  "harbour tide ferry market council school garden bridge winter morning report people water street season".split(" ");
const LINKS_PER_PAGE = 10;
const ROWS_PER_PAGE = 100;

function sentence(seed: number): string {
  const words = Array.from(
    { length: 14 },
    (_, index) => WORDS[(seed * 7 + index * index + (seed >> index)) % WORDS.length],
  );
  return `The ${words.join(" ")} of number ${seed}.`;
}

/** The pages form a tree, so that the frontier grows as it does on a real site. */
function generatedPage(path: string, count: number): string | undefined {
  const number = Number(/^\/pages\/(\d+)$/.exec(path)?.[1]);
  if (!(number < count)) return undefined;
  const children = Array.from({ length: LINKS_PER_PAGE }, (_, index) => number * LINKS_PER_PAGE + index + 1).filter(
    (child) => child < count,
  );
  const links = [0, Math.floor(number / 2), ...children].map(
    (target) => `<a href="/pages/${target}">Page ${target}</a>`,
  );
  const paragraphs = Array.from(
    { length: 6 },
    (_, index) => `<p>${sentence(number + index)} ${sentence(number * 3 + index)}</p>`,
  );
  const title = `Generated page ${number}`;
  return `<!doctype html><title>${title}</title><nav>${links.join(" ")}</nav><article><h1>${title}</h1>${paragraphs.join("")}</article>`;
}

/** The same page, which a script fills in from a second request. */
function renderedPage(path: string, count: number): string | undefined {
  if (path.startsWith("/data/"))
    return generatedPage(path.replace("/data/", "/pages/"), count)?.replace(/^.*?<nav>/, "<nav>");
  const script = `fetch(location.pathname.replace("/pages/", "/data/")).then((reply) => reply.text()).then((text) => { app.innerHTML = text; })`;
  return (
    generatedPage(path, count) &&
    `<!doctype html><title>Generated page</title><div id="app"></div><script>${script}</script>`
  );
}

/** One page of a shop's listing, which links to the next. */
function listingPage(path: string, count: number): string | undefined {
  const number = Number(/^\/pages\/(\d+)$/.exec(path)?.[1]);
  if (!(number < count)) return undefined;
  const rows = Array.from({ length: ROWS_PER_PAGE }, (_, index) => {
    const sku = number * ROWS_PER_PAGE + index;
    return `<tr><td class="sku">${sku}<td class="name">${sentence(sku)}<td class="price">$${sku % 90}.99`;
  });
  const next = number + 1 < count ? `<a href="/pages/${number + 1}">Next</a>` : "";
  return `<!doctype html><title>Shop</title><table>${rows.join("")}</table>${next}`;
}

/** Saved pages, under an index that links to each. They are held in memory, so that serving costs next to nothing. */
function savedPages(folder: string): (path: string) => string | Buffer | undefined {
  const pages = pageFiles(folder).slice(0, realPageCount()).map(bytesOf);
  const index = pages.map((_page, number) => `<a href="/pages/${number}">${number}</a>`).join("");
  return (path) => (path === "/" ? index : pages[Number(/^\/pages\/(\d+)$/.exec(path)?.[1])]);
}

const SITES: Record<string, () => (path: string) => string | Buffer | undefined | Promise<Buffer | undefined>> = {
  generated: () => (path) => generatedPage(path, Number(argument)),
  rendered: () => (path) => renderedPage(path, Number(argument)),
  listing: () => (path) => listingPage(path, Number(argument)),
  saved: () => savedPages(argument),
  folder: () => (path) => readFile(join(argument, normalize(path))).catch(() => undefined),
};
const pageAt = (SITES[kind] as (typeof SITES)[string])();

async function listen(): Promise<string> {
  const server = createServer(async (request, response) => {
    const [path = "/"] = (request.url ?? "/").split("?");
    const body = await pageAt(path);
    if (Number(latencyMs) > 0) await sleep(Number(latencyMs));
    const type = kind !== "folder" || path.endsWith(".html") ? "text/html; charset=utf-8" : "application/octet-stream";
    response
      .writeHead(body === undefined ? 404 : 200, {
        "content-type": type,
        "content-length": Buffer.byteLength(body ?? ""),
      })
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

console.log((await Promise.all(Array.from({ length: Number(hosts) }, listen))).join(" "));
