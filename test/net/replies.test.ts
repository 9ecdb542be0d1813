// What the client makes of replies that are written byte by byte, and of proxies.

import { once } from "node:events";
import { createServer as createSecureServer } from "node:https";
import { createServer } from "node:net";
import { deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { generate } from "selfsigned";
import { expect, onTestFinished, test } from "vitest";
import { HttpClient } from "../../src/net/client.ts";
import { HostPaces } from "../../src/net/host-paces.ts";
import { netOptions } from "../../src/net/options.ts";
import { buildSpider } from "../../src/spider/spider.ts";
import { startProxy } from "../helpers/proxy.ts";
import { article, reply, serve } from "../helpers/server.ts";

const PAGE = article("bridges");
const PACKED = gzipSync(PAGE);
const OK = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n";
const LENGTH = `Content-Length: ${PAGE.length}\r\n`;

const withHeader = (line) => `${OK}${line}\r\n${LENGTH}\r\n${PAGE}`;
const chunked = (text) => `Transfer-Encoding: chunked\r\n\r\n${text.length.toString(16)}\r\n${text}\r\n`;
const encoded = (name, bytes, length = bytes.length) =>
  `${OK}Content-Encoding: ${name}\r\nContent-Length: ${length}\r\n\r\n${bytes.toString("latin1")}`;

function clientFor({ url }, access = {}) {
  const client = new HttpClient(
    netOptions(buildSpider({ settings: {} }, { startUrls: [url] }), { paces: new HostPaces(), ...access }),
  );
  onTestFinished(() => client.close());
  return client;
}

/** Answers each request with these bytes and hangs up, or leaves the socket to a function. */
async function rawServer(answer) {
  const requests = [];
  const server = createServer((socket) => {
    socket.on("error", () => {});
    socket.once("data", (request) => {
      requests.push(request.toString("latin1"));
      if (typeof answer === "function") answer(socket);
      else socket.end(answer, "latin1");
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

async function get(answer) {
  const site = await rawServer(answer);
  return clientFor(site).get(site.url);
}

test.each([
  ["a folded header", withHeader("X-Note: one\r\n two")],
  ["bare line feeds", `${OK}${LENGTH}\r\n`.replaceAll("\r", "") + PAGE],
  ["a control byte in a cookie", withHeader("Set-Cookie: id=a\x01b")],
  ["both a length and chunks", `${OK}${LENGTH}${chunked(PAGE)}0\r\n\r\n`],
  ["a space after a chunk's size", `${OK}${chunked(PAGE)}0 \r\n\r\n`],
  ["junk after the body", `${withHeader("X-Note: one")}\r\njunk`],
  ["raw deflate", encoded("deflate", deflateRawSync(PAGE))],
  ["deflate in its wrapper", encoded("deflate", deflateSync(PAGE))],
  ["gzip without its trailer", encoded("gzip", PACKED.subarray(0, -8))],
  ["gzip with trailing zeros", encoded("gzip", Buffer.concat([PACKED, Buffer.alloc(3)]))],
  ["gzip in two members", encoded("gzip", Buffer.concat([gzipSync(PAGE.slice(0, 99)), gzipSync(PAGE.slice(99))]))],
  ["a header after 3,000 others", encoded("gzip", PACKED).replace(OK, OK + "X-Note: one\r\n".repeat(3000))],
])("a reply with %s is read whole", async (_name, bytes) => {
  expect(String((await get(bytes)).body)).toBe(PAGE);
});

const HALF = PACKED.subarray(0, PACKED.length / 2);

test.each([
  ["is shorter than its length", withHeader("X-Note: one").slice(0, -20), "network"],
  ["lacks its last chunk", OK + chunked(PAGE), "network"],
  ["is gzip, and shorter than its length", encoded("gzip", HALF, PACKED.length), "network"],
  ["is half a gzip, with no length", `${OK}Content-Encoding: gzip\r\n\r\n${HALF.toString("latin1")}`, "bad_encoding"],
  ["is half a raw deflate", encoded("deflate", deflateRawSync(PAGE).subarray(0, 150)), "bad_encoding"],
  ["is not the deflate that it claims", encoded("deflate", Buffer.from(PAGE)), "bad_encoding"],
  ["inflates beyond the cap", encoded("deflate", deflateRawSync(Buffer.alloc(40_000_000))), "too_large"],
  ["has two lengths that differ", withHeader("Content-Length: 5"), "network"],
  ["switches protocols", "HTTP/1.1 101 Switching\r\nConnection: upgrade\r\nUpgrade: other\r\n\r\n", "network"],
])("a reply that %s is a failure", async (_name, bytes, code) => {
  await expect(get(bytes)).rejects.toMatchObject({ code });
});

test("headers that Node cannot read are named as the fault", async () => {
  await expect(get(withHeader("no colon"))).rejects.toThrow("the reply is not valid HTTP");
});

test("control bytes in a reply do not get into the next request", async () => {
  const site = await rawServer(
    withHeader('Set-Cookie: bad=a\x7fb\r\nSet-Cookie: good=1\r\nETag: "a\x01"\r\nConnection: close'),
  );
  const client = clientFor(site);
  const { headers } = await client.get(site.url);
  await client.get(site.url, { headers: { "if-none-match": headers.etag } });
  expect(site.requests[1]).toContain("cookie: good=1\r\n");
  expect(site.requests[1]).toContain('if-none-match: "a "\r\n');
});

test("pages and small error pages share one connection", async () => {
  const ports = new Set();
  const site = await serve({
    "*": (request, response) => {
      ports.add(request.socket.remotePort);
      reply(request.url === "/gone" ? 404 : 200, {}, PAGE)(request, response);
    },
  });
  const client = clientFor(site);
  for (const path of ["/", "/gone", "/", "/"]) {
    await client.get(site.url + path);
    await new Promise(setImmediate);
  }
  expect(ports.size).toBe(1);
});

test("a certificate is checked through a proxy's tunnel", async () => {
  const { private: key, cert } = await generate([{ name: "commonName", value: "127.0.0.1" }], { algorithm: "sha256" });
  const site = await serve({}, { scheme: "https", create: (handler) => createSecureServer({ key, cert }, handler) });
  const { port, seen } = await startProxy("ada", "secret");
  const proxy = { origin: `http://127.0.0.1:${port}`, authorization: `Basic ${btoa("ada:secret")}` };
  await expect(clientFor(site, { proxy }).get(site.url)).rejects.toMatchObject({ code: "tls" });
  expect(seen).toEqual([`127.0.0.1:${site.port}`]);
});

test("a proxy's refusal to tunnel does not pass for the site's status", async () => {
  const proxy = await rawServer("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n");
  const url = proxy.url.replace("http", "https");
  await expect(clientFor({ url }, { proxy: { origin: proxy.url } }).get(url)).rejects.toThrow(
    "the proxy answered HTTP 404",
  );
});

test("a tunnel that never opens ends with an abort, and its socket with the client", async () => {
  const stop = new AbortController();
  let closed: Promise<unknown> | undefined;
  const proxy = await rawServer((socket) => {
    closed = once(socket, "close");
    stop.abort(new Error("stopped"));
  });
  const url = proxy.url.replace("http", "https");
  const client = clientFor({ url }, { proxy: { origin: proxy.url } });
  await expect(client.get(url, { signal: stop.signal })).rejects.toThrow("stopped");
  client.close();
  await expect(closed).resolves.toEqual([false]);
});
