// The sites that `bench/generators` has built, and a server for them that runs in this process.
import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, normalize } from "node:path";

export interface Truth {
  kind: "news" | "docs";
  articles: Record<string, { title: string; author: string | null; date: string | null; text: string; isNew: boolean }>;
}

export interface GeneratedSite {
  name: string;
  folder: string;
  truth: Truth;
}

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".php": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".xml": "application/xml",
  ".txt": "text/plain",
  ".md": "text/markdown",
};

/** `BENCH_ONLY` is a regex for the names of the sites to use. */
export const isWanted = (name: string) => new RegExp(process.env.BENCH_ONLY ?? "").test(name);

export function sitesFolder(): string {
  if (process.env.BENCH_SITES) return process.env.BENCH_SITES;
  throw new Error(
    'build the sites with "node bench/dist/generators/main.js FOLDER", and set BENCH_SITES to that folder.',
  );
}

export function generatedSites(): GeneratedSite[] {
  const names = readdirSync(sitesFolder()).filter((name) => !name.startsWith("."));
  return names.map((name) => ({
    name,
    folder: join(sitesFolder(), name),
    truth: JSON.parse(readFileSync(join(sitesFolder(), name, "truth.json"), "utf8")),
  }));
}

export function fileFor(root: string, path: string): string | undefined {
  const named = join(root, normalize(decodeURIComponent(path)));
  return [named, join(named, "index.html")].find((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
}

/** What it serves can be changed while it runs: `root` is the folder, and `redesign` rewrites each page. */
export async function serveFolder(root: string) {
  const site = {
    root,
    redesign: (html: string) => html,
    url: "",
    requests: 0,
    stop: () => server.close().closeAllConnections(),
  };
  const server = createServer((request, response) => {
    site.requests++;
    const file = fileFor(site.root, new URL(request.url ?? "/", site.url).pathname);
    if (!file) return void response.writeHead(404).end();
    const text = readFileSync(file, "utf8").replaceAll("http://site.invalid", site.url);
    const type =
      text.startsWith("<?xml") && !text.includes("<html")
        ? "application/xml"
        : (TYPES[extname(file)] ?? "application/octet-stream");
    response.writeHead(200, { "content-type": type }).end(type.startsWith("text/html") ? site.redesign(text) : text);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  site.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return site;
}
