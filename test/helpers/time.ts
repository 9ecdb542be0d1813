import { createHash } from "node:crypto";
import { onTestFinished } from "vitest";
import { setClock } from "../../src/core/clock.ts";

/** The library's clock, until the test ends. `pass` moves it on. */
export function fakeClock(start = "2025-06-01T06:00:00Z") {
  let time = Date.parse(start);
  setClock(() => ++time);
  onTestFinished(() => setClock());
  return {
    pass(hours) {
      time += hours * 3_600_000;
    },
  };
}

/** A route that answers 304 to its own ETag. */
export const tagged = (body) => (request, response) => {
  const etag = `"${createHash("sha1").update(body).digest("hex")}"`;
  if (request.headers["if-none-match"] === etag) response.writeHead(304).end();
  else response.writeHead(200, { etag, "content-type": "text/html" }).end(body);
};

/** The paths that `work` makes the site serve. */
export async function fetchedBy(site, work) {
  const before = site.pages().length;
  await work();
  return site
    .pages()
    .slice(before)
    .map(({ url }) => url)
    .sort();
}
