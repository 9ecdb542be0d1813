// Requests to an HTTP proxy, and HTTPS through its tunnels.
import http, { type ClientRequest } from "node:http";
import https, { type AgentOptions, type RequestOptions } from "node:https";
import { isIP, isIPv6 } from "node:net";
import type { Duplex } from "node:stream";
import { connect } from "node:tls";
import { hostOf } from "../core/urls.ts";
import { ADDRESS_ATTEMPT_MS } from "./addresses.ts";
import { ProxyRefusal } from "./failures.ts";
import type { ProxyServer } from "./proxy.ts";

/** Starts a request to the proxy itself, on a connection of its own unless `options` has an agent. */
export function askProxy({ origin, authorization }: ProxyServer, options: RequestOptions): ClientRequest {
  const url = new URL(origin);
  const host = hostOf(url);
  const connecting = {
    // Node would check the proxy's certificate against the Host header, which names the site.
    servername: isIP(host) ? "" : host,
    autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS,
  };
  return (url.protocol === "https:" ? https : http).request(url, {
    agent: false,
    insecureHTTPParser: true,
    ...connecting,
    ...options,
    headers: { ...options.headers, ...(authorization && { "proxy-authorization": authorization }) },
  });
}

export const connectTimeout = () => Object.assign(new Error("connect timed out"), { code: "ETIMEDOUT" });

/** Keeps TLS connections that run through a proxy. The site's certificate is checked as on a direct one. */
export class TunnelAgent extends https.Agent {
  readonly #proxy: ProxyServer;
  readonly #timeoutMs: number;
  readonly #opening = new Set<ClientRequest>();

  constructor(proxy: ProxyServer, timeoutMs: number, options: AgentOptions) {
    super(options);
    this.#proxy = proxy;
    this.#timeoutMs = timeoutMs;
  }

  override createConnection(
    { host, port, servername }: RequestOptions,
    done: (error: Error | null, socket?: Duplex) => void,
  ): undefined {
    const name = host ?? "";
    const authority = `${isIPv6(name) ? `[${name}]` : name}:${port}`;
    const request = askProxy(this.#proxy, { method: "CONNECT", path: authority, headers: { host: authority } });
    const deadline = setTimeout(() => request.destroy(connectTimeout()), this.#timeoutMs);
    this.#opening.add(request);
    request.on("close", () => {
      clearTimeout(deadline);
      this.#opening.delete(request);
    });
    request.on("error", done).on("connect", ({ statusCode }, socket) => {
      if (statusCode === 200) return done(null, connect({ socket, host: name, servername }));
      // The proxy's 403 or 404 must not pass for the site's.
      socket.destroy();
      done(new ProxyRefusal(statusCode));
    });
    request.end();
  }

  override destroy(): void {
    for (const request of this.#opening) request.destroy();
    super.destroy();
  }
}
