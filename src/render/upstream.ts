// Carries the browser's connections on through the user's HTTP proxy.
import { once } from "node:events";
import { createServer, request as httpRequest, type IncomingMessage, type RequestOptions } from "node:http";
import { request as httpsRequest } from "node:https";
import { isIPv6, type Socket } from "node:net";
import { PageError } from "../core/errors.ts";
import { ADDRESS_ATTEMPT_MS } from "../net/addresses.ts";
import type { ProxyServer } from "../net/proxy.ts";

/** The first byte of a TLS handshake. */
const TLS_RECORD = 0x16;

function ask({ origin, authorization }: ProxyServer, options: RequestOptions) {
  const headers = { ...options.headers, ...(authorization && { "proxy-authorization": authorization }) };
  const hostname = new URL(origin).hostname;
  return (origin.startsWith("https:") ? httpsRequest : httpRequest)(origin, {
    ...options,
    headers,
    agent: false,
    // These reach the socket, although the types of `node:http` leave them out.
    ...{ autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS, servername: /[a-z]$/i.test(hostname) ? hostname : "" },
  });
}

async function tunnel(client: Socket, authority: string, proxy: ProxyServer): Promise<void> {
  const opening = ask(proxy, { method: "CONNECT", path: authority, headers: { host: authority } }).end();
  const [{ statusCode }, server] = (await once(opening, "connect")) as [IncomingMessage, Socket];
  server.on("error", () => client.destroy());
  client.on("close", () => server.destroy());
  if (statusCode !== 200) throw new PageError("network", `the proxy answered HTTP ${statusCode}`, { transient: true });
  client.pipe(server).pipe(client);
}

/** Many proxies tunnel only to port 443, so plain HTTP is passed on request by request. */
function forward(client: Socket, authority: string, proxy: ProxyServer): void {
  const server = createServer((request, response) => {
    const { method, url, headers } = request;
    const onward = ask(proxy, { method, path: `http://${authority}${url}`, headers }).on("error", () =>
      client.destroy(),
    );
    onward.on("response", (reply) =>
      reply.on("error", () => client.destroy()).pipe(response.writeHead(reply.statusCode ?? 502, reply.rawHeaders)),
    );
    response.on("close", () => onward.destroy());
    request.pipe(onward);
  });
  server.emit("connection", client);
}

/** `client` has been told that it is connected. */
export async function carry(client: Socket, host: string, port: number, proxy: ProxyServer): Promise<void> {
  const authority = `${isIPv6(host) ? `[${host}]` : host}:${port}`;
  const [first] = (await once(client, "data")) as [Buffer];
  client.pause().unshift(first);
  if (first[0] === TLS_RECORD) return tunnel(client, authority, proxy);
  forward(client, authority, proxy);
  client.resume();
}
