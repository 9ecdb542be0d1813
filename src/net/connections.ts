// Every HTTP request that is not the browser's goes out here. It uses node:http, whose parser has a lenient mode.
import http, { type ClientRequest, type IncomingMessage } from "node:http";
import https from "node:https";
import { pipeline, type Readable } from "node:stream";
import { urlToHttpOptions } from "node:url";
import {
  ADDRESS_ATTEMPT_MS,
  type AddressPolicy,
  checkLiteralAddress,
  destinationOf,
  guardedLookup,
} from "./addresses.ts";
import { readBody } from "./body.ts";
import { demoSiteAddress, isDemoSite } from "./demo/host.ts";
import { ProxyRefusal } from "./failures.ts";
import { type ProxyServer, proxyFor } from "./proxy.ts";
import { askProxy, connectTimeout, TunnelAgent } from "./tunnel.ts";

const CONNECT_TIMEOUT_MS = 30_000;
const MAX_HEADER_BYTES = 256 * 1024;
const PROXY_AUTHENTICATION_REQUIRED = 407;
/** An idle connection is closed after 4 s, before the 5 s at which many servers close it under a new request. */
const POOLING = { keepAlive: true, timeout: 4000, autoSelectFamilyAttemptTimeout: ADDRESS_ATTEMPT_MS };

export interface Outgoing {
  method: "GET" | "POST" | "PUT";
  headers: Record<string, string>;
  body?: string | Readable | undefined;
  signal?: AbortSignal | undefined;
  /** Called once the request has been written to a connection that stands. */
  onSent?: (() => void) | undefined;
  /** Give up when nothing is sent or received for this long. */
  silenceMs?: number;
}

function limitConnecting(request: ClientRequest): void {
  request.once("socket", (socket) => {
    if (request.reusedSocket) return;
    const deadline = setTimeout(() => request.destroy(connectTimeout()), CONNECT_TIMEOUT_MS);
    const stop = () => clearTimeout(deadline);
    socket.once("encrypted" in socket ? "secureConnect" : "connect", stop).once("close", stop);
  });
}

function responseTo(request: ClientRequest): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    let response: IncomingMessage | undefined;
    request.on("response", (received) => {
      // Whoever reads the body gets its error. A body that nobody reads must not crash the process with one.
      response = received.on("error", () => {});
      resolve(response);
    });
    request.on("error", (error) => {
      reject(error);
      // Node would take a reset for the end of a body that has no length. Junk after a whole body does no harm.
      if (response && !response.complete) response.destroy(error);
    });
    // A reply that switches protocols ends the request with neither of those events.
    request.on("close", () => response ?? reject(new Error("the server closed the connection without a reply")));
  });
}

/** Open connections, kept for the next request to the same server. */
export class Connections {
  readonly #plain = new http.Agent(POOLING);
  readonly #secure = new https.Agent(POOLING);
  readonly #policy: AddressPolicy | undefined;
  readonly #proxied: { proxy: ProxyServer; forwarding: http.Agent; tunnels: TunnelAgent } | undefined;

  /** `policy` judges the servers that are reached directly, and never the proxy. */
  constructor({ policy, proxy }: { policy?: AddressPolicy; proxy?: ProxyServer | undefined } = {}) {
    this.#policy = policy;
    this.#proxied = proxy && {
      proxy,
      forwarding: new (proxy.origin.startsWith("https:") ? https : http).Agent(POOLING),
      tunnels: new TunnelAgent(proxy, CONNECT_TIMEOUT_MS, POOLING),
    };
  }

  /** Resolves when the reply's headers have come. The caller reads its body, or destroys it. */
  async send(url: URL, { method, headers, body, signal, onSent, silenceMs }: Outgoing): Promise<IncomingMessage> {
    const options = { method, signal, timeout: silenceMs, headers: { host: url.host, ...headers } };
    const request = isDemoSite(destinationOf(url)) ? await this.#startAtDemo(url, options) : this.#start(url, options);
    // The size of the headers is capped already, and Node would drop the surplus ones without a word.
    request.maxHeadersCount = 0;
    limitConnecting(request);
    if (silenceMs) request.on("timeout", () => request.destroy(connectTimeout()));
    if (onSent) request.once("finish", onSent);
    const answered = responseTo(request);
    if (typeof body === "object") pipeline(body, request, () => {});
    else request.end(body);
    const response = await answered;
    if (response.statusCode === PROXY_AUTHENTICATION_REQUIRED && proxyFor(this.#proxied?.proxy, url)) {
      response.destroy();
      throw new ProxyRefusal(response.statusCode);
    }
    return response;
  }

  close(): void {
    for (const agent of [this.#plain, this.#secure, this.#proxied?.forwarding, this.#proxied?.tunnels])
      agent?.destroy();
  }

  async #startAtDemo(url: URL, given: http.RequestOptions): Promise<ClientRequest> {
    return http.request({
      ...given,
      ...(await demoSiteAddress()),
      path: urlToHttpOptions(url).path,
      agent: this.#plain,
    });
  }

  #start(url: URL, given: http.RequestOptions): ClientRequest {
    // Leniency is a risk for a server that passes messages on. Here it can only change what a site says to us.
    const options = { ...given, insecureHTTPParser: true, maxHeaderSize: MAX_HEADER_BYTES };
    const { hostname, port, path } = urlToHttpOptions(url);
    const proxied = proxyFor(this.#proxied?.proxy, url) && this.#proxied;
    const isSecure = url.protocol === "https:";
    if (proxied && isSecure) return https.request({ ...options, hostname, port, path, agent: proxied.tunnels });
    // Many proxies tunnel only to port 443, so plain HTTP is handed to them request by request.
    if (proxied) return askProxy(proxied.proxy, { ...options, path: url.origin + path, agent: proxied.forwarding });
    const direct = { ...options, protocol: url.protocol, hostname, port, path, lookup: this.#lookupFor(url) };
    if (isSecure) return https.request({ ...direct, agent: this.#secure });
    return http.request({ ...direct, agent: this.#plain });
  }

  /** @throws PageError for a literal address that the policy refuses */
  #lookupFor(url: URL): http.RequestOptions["lookup"] {
    if (!this.#policy) return undefined;
    const destination = destinationOf(url);
    checkLiteralAddress(destination, this.#policy);
    return guardedLookup(destination.port, this.#policy);
  }
}

/** One request to a service that the user runs or rents, such as S3. It may be private, and no proxy is used. */
export async function callService(
  url: string,
  outgoing: Outgoing,
  maxBytes: number,
): Promise<{ status: number; headers: IncomingMessage["headers"]; text: string }> {
  const connections = new Connections();
  try {
    const response = await connections.send(new URL(url), outgoing);
    const { bytes } = await readBody(response, {}, maxBytes);
    return { status: response.statusCode ?? 0, headers: response.headers, text: String(bytes) };
  } finally {
    connections.close();
  }
}
