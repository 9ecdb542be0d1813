// Serves a folder, or a generated site of N pages, on loopback. It runs in a process of its own and prints its URL.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join, normalize } from "node:path";

const [kind, argument = ""] = process.argv.slice(2);

const WORDS =
  "harbour tide ferry market council school garden bridge winter morning report people water street season".split(" ");
const LINKS_PER_PAGE = 10;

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

const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url ?? "/", "http://localhost");
  const body =
    kind === "generated"
      ? generatedPage(pathname, Number(argument))
      : await readFile(join(argument, normalize(pathname))).catch(() => undefined);
  const type =
    kind === "generated" || pathname.endsWith(".html") ? "text/html; charset=utf-8" : "application/octet-stream";
  response.writeHead(body === undefined ? 404 : 200, { "content-type": type }).end(body);
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`));
