import type { CookieJar } from "tough-cookie";
import { Agent, type Dispatcher, ProxyAgent } from "undici";
import { hostOf } from "../core/urls.ts";
import { checkBeforeProxy, checkLiteralAddress, guardedLookup } from "./addresses.ts";
import { ACCEPTED_ENCODINGS, readBody } from "./body.ts";
import { HttpCache } from "./cache.ts";
import { networkFailure } from "./failures.ts";
import { cookieJarOf } from "./login.ts";
import type { NetOptions } from "./options.ts";
import { contentType, isSuccess, mayBeHtml, type Reply, timedOut, tooLarge } from "./reply.ts";

const CONNECT_TIMEOUT_MS = 30_000;
/** An unwanted body this small is read, which keeps the connection open for the next request. */
const DRAINED_BYTES = 64 * 1024;

export interface GetOptions {
  signal?: AbortSignal | undefined;
  /** Makes it a POST with this body. */
  form?: string | undefined;
  headers?: Record<string, string> | undefined;
  /** Do not answer from the HTTP cache. */
  fresh?: boolean | undefined;
  /** The body is read for these media types too, beside those that may be a page. */
  alsoTypes?: RegExp | undefined;
  /** Read this much of the body, whatever its type, and drop the rest. */
  firstBytes?: number;
  maxBytes?: number;
  timeoutMs?: number;
  /** One of these is called before any waiting on the network. */
  onSent?: (() => void) | undefined;
  onCached?: (() => void) | undefined;
  /** Call `onSent` only once a connection stands, so that a delay counts from when the server sees the request. */
  isTimed?: boolean | undefined;
}

function flatten(headers: Dispatcher.ResponseData["headers"]): Reply["headers"] {
  const flat = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, [value].flat().at(-1) ?? ""]));
  // undici reads header bytes as Latin-1, while servers that leave a redirect unescaped mean UTF-8.
  if (flat.location)
    flat.location = flat.location.replace(
      /[\x80-\xff]/g,
      (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`,
    );
  return flat;
}

function agentFor({ proxy, isNamed }: NetOptions): Dispatcher {
  // One deadline of our own covers the whole exchange; undici's would restart with each byte.
  const limits = { headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: 256 * 1024 };
  if (!proxy) return new Agent({ ...limits, connect: { lookup: guardedLookup(isNamed), timeout: CONNECT_TIMEOUT_MS } });
  return new ProxyAgent({
    ...limits,
    uri: proxy.origin,
    proxyTunnel: false,
    ...(proxy.authorization && { token: proxy.authorization }),
  });
}

function noticingStart(onStart: (() => void) | undefined): Dispatcher.DispatcherComposeInterceptor {
  return (dispatch) => (request, handler) => {
    const start = handler.onRequestStart?.bind(handler);
    handler.onRequestStart = (...parts) => {
      start?.(...parts);
      // undici writes the request right after this returns.
      queueMicrotask(() => onStart?.());
    };
    return dispatch(request, handler);
  };
}

/** Makes single requests under a time limit, a size cap and the address policy. */
export class HttpClient {
  readonly #options: NetOptions;
  readonly #agent: Dispatcher;
  readonly #cache: HttpCache | undefined;
  #cookies: CookieJar | undefined;

  constructor(options: NetOptions) {
    this.#options = options;
    this.#agent = agentFor(options);
    this.#cache = options.cache && new HttpCache(options.cache);
    this.#cookies = options.login && cookieJarOf(options.login);
  }

  /** @throws PageError, or the signal's reason */
  async get(address: string, options: GetOptions = {}): Promise<Reply> {
    options.signal?.throwIfAborted();
    // A reply whose body was not wanted must not answer a request that wants it.
    const key = [address, options.form, options.alsoTypes, options.firstBytes].join(" ");
    const cached = this.#cache && !options.fresh && (await this.#cache.read(key));
    if (cached) {
      options.onCached?.();
      return cached;
    }
    let { onSent } = options;
    const noteSent = () => {
      onSent?.();
      onSent = undefined;
    };
    if (!options.isTimed) noteSent();
    const reply = await this.#send(new URL(address), { ...options, onSent: noteSent }).finally(noteSent);
    await this.#cache?.write(key, reply);
    return reply;
  }

  async #send(url: URL, options: GetOptions): Promise<Reply> {
    const { signal, timeoutMs = this.#options.timeoutMs } = options;
    checkLiteralAddress(hostOf(url), this.#options.isNamed);
    if (this.#options.proxy) await checkBeforeProxy(hostOf(url), this.#options.isNamed);
    signal?.throwIfAborted();
    // Not AbortSignal.any, which on Node 20 leaks a little into the long-lived signal with each call.
    const exchange = new AbortController();
    const cancel = () => exchange.abort(signal?.reason);
    const deadline = setTimeout(() => exchange.abort(timedOut(timeoutMs)), timeoutMs);
    signal?.addEventListener("abort", cancel);
    try {
      // undici does not notice an abort while it is still connecting.
      return await new Promise<Reply>((resolve, reject) => {
        exchange.signal.addEventListener("abort", reject);
        this.#exchange(url, exchange.signal, options).then(resolve, reject);
      });
    } catch (error) {
      throw exchange.signal.aborted ? exchange.signal.reason : networkFailure(error, this.#options.proxy?.origin);
    } finally {
      clearTimeout(deadline);
      signal?.removeEventListener("abort", cancel);
    }
  }

  /** The cookies that a request to this URL would carry. */
  cookiesFor(url: string): { name: string; value: string }[] {
    return (this.#cookies?.getCookiesSync(url) ?? []).map(({ key, value }) => ({ name: key, value }));
  }

  async close(): Promise<void> {
    await this.#agent.destroy();
  }

  /** The spider's headers may hold credentials, so other hosts do not get them. */
  #headersFor(url: URL, { form, headers }: GetOptions): Record<string, string> {
    const own = this.#options.isOwn(hostOf(url)) ? this.#options.headers : {};
    const cookie = [own.cookie, this.#cookies?.getCookieStringSync(url.href)].filter(Boolean).join("; ");
    return {
      accept: "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
      "accept-language": "en",
      ...own,
      ...headers,
      ...(form !== undefined && { "content-type": "application/x-www-form-urlencoded" }),
      ...(cookie && { cookie }),
      "accept-encoding": ACCEPTED_ENCODINGS,
      "user-agent": this.#options.userAgent,
    };
  }

  async #exchange(url: URL, signal: AbortSignal, options: GetOptions): Promise<Reply> {
    const { form, alsoTypes, firstBytes, maxBytes = this.#options.maxBytes } = options;
    const sentAt = performance.now();
    const response = await (options.isTimed ? this.#agent.compose(noticingStart(options.onSent)) : this.#agent).request(
      {
        method: form === undefined ? "GET" : "POST",
        origin: url.origin,
        path: url.pathname + url.search,
        headers: this.#headersFor(url, options),
        body: form ?? null,
        signal,
      },
    );
    const latencyMs = performance.now() - sentAt;
    this.#keepCookies(url.href, response.headers["set-cookie"]);
    const headers = flatten(response.headers);
    const reply = { url: url.href, status: response.statusCode, headers, latencyMs };
    // Cutting a body short emits an error that nobody is left to read.
    response.body.on("error", () => {});
    const announced = Number(headers["content-length"]);
    const isWanted = firstBytes !== undefined || mayBeHtml(headers) || alsoTypes?.test(contentType(headers).type ?? "");
    try {
      if (!isSuccess(reply.status) || !isWanted) return { ...reply, body: new Uint8Array() };
      if (firstBytes === undefined && announced > maxBytes) throw tooLarge(maxBytes);
      const { bytes, whole } = await readBody(
        response.body,
        announced === 0 ? "" : headers["content-encoding"],
        firstBytes ?? maxBytes,
      );
      if (!whole && firstBytes === undefined) throw tooLarge(maxBytes);
      return { ...reply, body: bytes };
    } finally {
      if (!response.body.destroyed) this.#discard(response.body);
    }
  }

  /** In the background and briefly, so that an error page that never ends holds nothing up. */
  #discard(body: Dispatcher.ResponseData["body"]): void {
    body.dump({ limit: DRAINED_BYTES, signal: AbortSignal.timeout(1000) }).catch(() => {});
  }

  #keepCookies(url: string, header: string | string[] | undefined): void {
    if (!this.#options.cookies || header === undefined) return;
    this.#cookies ??= cookieJarOf(undefined);
    for (const cookie of [header].flat()) this.#cookies.setCookieSync(cookie, url, { ignoreError: true });
  }
}
