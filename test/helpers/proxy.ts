import { once } from "node:events";
import { createServer, request as send } from "node:http";
import { connect } from "node:net";
import { onTestFinished } from "vitest";

/** A forward proxy on loopback that asks for a password, and reaches only loopback. `seen` has what it passed on. */
export async function startProxy(user, password) {
  const seen = [];
  const admits = ({ headers }) =>
    headers["proxy-authorization"] === `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
  const server = createServer((request, response) => {
    if (!admits(request)) return response.writeHead(407).end();
    if (new URL(request.url).hostname !== "127.0.0.1") return response.writeHead(403).end();
    seen.push(request.url);
    const { "proxy-authorization": _, ...headers } = request.headers;
    const onward = send(request.url, {
      method: request.method,
      headers: { ...headers, via: "test-proxy" },
      agent: false,
    });
    onward
      .on("response", (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers)))
      .on("error", () => response.destroy());
    request.pipe(onward);
  });
  server.on("connect", (request, client) => {
    client.on("error", () => {});
    const [host, port] = request.url.split(":");
    if (!admits(request) || host !== "127.0.0.1") return client.end("HTTP/1.1 407 Refused\r\n\r\n");
    seen.push(request.url);
    const target = connect(port, host, () => client.write("HTTP/1.1 200 OK\r\n\r\n"));
    client.pipe(target.on("error", () => client.destroy())).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { seen, port, url: `http://${user}:${encodeURIComponent(password)}@127.0.0.1:${port}` };
}
