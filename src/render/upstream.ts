// Carries the browser's connections on through the user's HTTP proxy.
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { ProxyRefusal } from "../net/failures.ts";
import type { ProxyServer } from "../net/proxy.ts";
import { askProxy } from "../net/tunnel.ts";

/** The first byte of a TLS handshake. */
const TLS_RECORD = 0x16;

async function tunnel(client: Socket, authority: string, proxy: ProxyServer): Promise<void> {
  const opening = askProxy(proxy, { method: "CONNECT", path: authority, headers: { host: authority } }).end();
  const [{ statusCode }, server] = (await once(opening, "connect")) as [IncomingMessage, Socket];
  server.on("error", () => client.destroy());
  client.on("close", () => server.destroy());
  if (statusCode !== 200) throw new ProxyRefusal(statusCode);
  client.pipe(server).pipe(client);
}

/** Many proxies tunnel only to port 443, so plain HTTP is passed on request by request. */
function forward(client: Socket, authority: string, proxy: ProxyServer): void {
  const server = createServer((request, response) => {
    const { method, url, headers } = request;
    // `writeHead` would throw on headers that only the lenient parser lets through.
    const onward = askProxy(proxy, { method, path: `http://${authority}${url}`, headers, insecureHTTPParser: false });
    onward.on("error", () => client.destroy());
    onward.on("response", (reply) =>
      reply.on("error", () => client.destroy()).pipe(response.writeHead(reply.statusCode ?? 502, reply.rawHeaders)),
    );
    response.on("close", () => onward.destroy());
    request.pipe(onward);
  });
  server.emit("connection", client);
}

/** `client` has been told that it is connected. */
export async function carry(client: Socket, authority: string, proxy: ProxyServer): Promise<void> {
  const [first] = (await once(client, "data")) as [Buffer];
  client.pause().unshift(first);
  if (first[0] === TLS_RECORD) return tunnel(client, authority, proxy);
  forward(client, authority, proxy);
  client.resume();
}
