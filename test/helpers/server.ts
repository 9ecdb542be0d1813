import dns from "node:dns";
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished, vi } from "vitest";

export function prose(topic) {
  return [
    `The committee met on Tuesday to talk about ${topic}, and the meeting ran long into the evening because so many people wished to speak.`,
    `Those in favour said that ${topic} had been put off for years, while those against wanted to know who would pay for it in the end.`,
    `A vote on ${topic} is expected next month, after the engineers have handed in their report and the public has had time to read it.`,
  ];
}

export const links = (...hrefs) =>
  `<ul>${hrefs.map((href) => `<li><a href="${href}">Link to ${href}</a></li>`).join("")}</ul>`;

export function article(topic, { head = "", after = "" } = {}) {
  const body = prose(topic).map((text) => `<p>${text}</p>`);
  return `<!doctype html><html><head><title>Report on ${topic}</title>${head}</head><body><nav><a href="#top">Site menu</a></nav>
<article><h1>Report on ${topic}</h1>${body.join("")}</article><footer>${after}</footer></body></html>`;
}

export const reply =
  (status, headers = {}, body = "") =>
  (_request, response) =>
    response.writeHead(status, headers).end(body);
export const redirect = (location, status = 302) => reply(status, { location });
export const html = (body) => reply(200, { "content-type": "text/html" }, body);

/** A home page that links to `count` articles. */
export function articleSite(count) {
  const paths = Array.from({ length: count }, (_, index) => `/a/${index}`);
  return { "/": links(...paths), ...Object.fromEntries(paths.map((path, index) => [path, article(`item ${index}`)])) };
}

/** Serves routes on loopback until the test ends. A route is HTML, or a handler that also gets the path's hit count. */
export async function serve(routes, { host = "127.0.0.1", create = createServer, scheme = "http" } = {}) {
  const requests = [];
  const hits = (path) => requests.filter((request) => request.path === path).length;
  const server = create((request, response) => {
    const path = request.url.split("?")[0];
    requests.push({ path, url: request.url, headers: request.headers, at: Date.now() });
    const route = routes[request.url] ?? routes[path] ?? routes["*"] ?? reply(404);
    (typeof route === "function" ? route : html(route))(request, response, hits(path));
  });
  await once(server.listen(0, host), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  const pages = () => requests.filter(({ path }) => path !== "/robots.txt" && path !== "/favicon.ico");
  return { url: `${scheme}://${host}:${port}`, port, routes, requests, hits, pages };
}

/** Every name resolves to loopback in this process, until the test ends. */
export function resolveNamesToLoopback() {
  const lookup = dns.lookup;
  const spy = vi.spyOn(dns, "lookup").mockImplementation((_name, ...rest) => lookup("127.0.0.1", ...rest));
  onTestFinished(() => spy.mockRestore());
}
