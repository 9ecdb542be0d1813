import type { CookieJar } from "tough-cookie";
import { PageError } from "../core/errors.ts";
import { hostOf } from "../core/urls.ts";
import { checkBeforehand, checkLiteralAddress, destinationOf } from "./addresses.ts";
import { ACCEPTED_ENCODINGS, discardBody, readBody } from "./body.ts";
import { HttpCache } from "./cache.ts";
import { Connections } from "./connections.ts";
import { networkFailure } from "./failures.ts";
import { readHeaders } from "./headers.ts";
import { cookieJarOf } from "./login.ts";
import type { NetOptions } from "./options.ts";
import { proxyFor } from "./proxy.ts";
import { contentType, isSuccess, mayBeHtml, type Reply, timedOut, tooLarge } from "./reply.ts";
import type { Throttle } from "./throttle.ts";

export interface GetOptions {
  signal?: AbortSignal | undefined;
  /** Makes it a POST with this body. */
  form?: string | undefined;
  headers?: Record<string, string> | undefined;
  /** Do not answer from the HTTP cache. */
  fresh?: boolean | undefined;
  /** A reply that has been in the HTTP cache for longer answers only if the server cannot be reached. */
  staleAfterMs?: number;
  /** Neither send cookies nor keep them. */
  withoutCookies?: boolean;
  /** The body is read for these media types too, beside those that may be a page. */
  alsoTypes?: RegExp | undefined;
  /** The body of a 4xx or 5xx is read too. */
  readsErrorPage?: boolean;
  /** Read this much of the body, whatever its type, and drop the rest. */
  firstBytes?: number;
  maxBytes?: number;
  timeoutMs?: number;
  /** Called when the request has gone out, or has failed to. */
  onSent?: (() => void) | undefined;
  /** Called instead if the HTTP cache answers. */
  onCached?: (() => void) | undefined;
  /**
   * It is for robots.txt, which other requests wait for. So it does not wait for one of them to end, and it is timed as
   * exactly as the `Crawl-delay` that it may bring needs.
   */
  isPreliminary?: boolean;
}

interface SendOptions extends GetOptions {
  /** All the headers, as the plugins have left them. */
  editedHeaders: Record<string, string> | undefined;
}

const FIRST_ERROR_STATUS = 400;

function hasPage(status: number, { readsErrorPage = false }: GetOptions): boolean {
  return isSuccess(status) || (readsErrorPage && status >= FIRST_ERROR_STATUS);
}

export function wantsBody(headers: Reply["headers"], { firstBytes, alsoTypes }: GetOptions): boolean {
  return firstBytes !== undefined || mayBeHtml(headers) || alsoTypes?.test(contentType(headers).type ?? "") === true;
}

const methodOf = ({ form }: GetOptions) => (form === undefined ? "GET" : "POST");

/** Makes single requests under a time limit, a size cap, the address policy and each host's pace. */
export class HttpClient {
  readonly #options: NetOptions;
  readonly #connections: Connections;
  readonly #cache: HttpCache | undefined;
  #cookies: CookieJar | undefined;
  #lender: HttpClient | undefined;

  constructor(options: NetOptions) {
    this.#options = options;
    this.#connections = new Connections({ policy: options.addresses, proxy: options.proxy });
    this.#cache = options.cache && new HttpCache(options.cache);
    this.#cookies = options.login && cookieJarOf(options.login);
  }

  /** @throws PageError, or the signal's reason */
  async get(address: string, options: GetOptions = {}): Promise<Reply> {
    options.signal?.throwIfAborted();
    // A reply whose body was not wanted must not answer a request that wants it.
    const key = [address, options.form, options.alsoTypes, options.firstBytes].join(" ");
    const cached = this.#cache && !options.fresh && (await this.#cache.read(key, options.staleAfterMs));
    if (cached) {
      options.onCached?.();
      return cached;
    }
    try {
      const url = new URL(address);
      const throttle = this.#options.throttles.of(url.host);
      const send = () => this.#sendInTurn(url, throttle, options);
      const reply = await (options.isPreliminary ? send() : throttle.withConnection(options.signal, send));
      await this.#cache?.write(key, reply);
      return reply;
    } catch (error) {
      const mayUseStale = options.staleAfterMs !== undefined && error instanceof PageError && error.transient;
      const stale = mayUseStale && (await this.#cache?.read(key));
      if (stale) return stale;
      throw error;
    }
  }

  /** Uses the other's open connections in the place of its own. Both must have the same address policy and proxy. */
  borrowConnections(lender: HttpClient): void {
    // A connection that stands is not checked again.
    if (lender.#options.caller !== this.#options.caller) throw new Error("connections serve one set of rights");
    this.#lender = lender;
  }

  async #sendInTurn(url: URL, throttle: Throttle, options: GetOptions): Promise<Reply> {
    const { editHeaders, addresses } = this.#options;
    checkLiteralAddress(destinationOf(url), addresses);
    // Before the turn, so that a slow plugin holds up no other request.
    const editedHeaders =
      editHeaders &&
      (await editHeaders(
        { url: url.href, method: methodOf(options), headers: this.#headersFor(url, options) },
        options.signal,
      ));
    const endTurn = await throttle.awaitTurn(options.signal);
    let isSent = false;
    const onSent = () => {
      if (isSent) return;
      isSent = true;
      endTurn();
      options.onSent?.();
    };
    // A delay that was asked for counts from when the server sees the request, so the turn lasts until a connection stands.
    if (!throttle.isStrict && !options.isPreliminary) onSent();
    return this.#send(url, { ...options, onSent, editedHeaders }).finally(onSent);
  }

  async #send(url: URL, options: SendOptions): Promise<Reply> {
    const { signal, timeoutMs = this.#options.timeoutMs } = options;
    const proxy = proxyFor(this.#options.proxy, url);
    if (proxy) await checkBeforehand(destinationOf(url), this.#options.addresses);
    signal?.throwIfAborted();
    // Not AbortSignal.any, which on Node 20 leaks a little into the long-lived signal with each call.
    const exchange = new AbortController();
    const cancel = () => exchange.abort(signal?.reason);
    const deadline = setTimeout(() => exchange.abort(timedOut(timeoutMs)), timeoutMs);
    signal?.addEventListener("abort", cancel);
    try {
      // A request does not notice an abort while it waits for a proxy's tunnel.
      return await new Promise<Reply>((resolve, reject) => {
        exchange.signal.addEventListener("abort", reject);
        this.#exchange(url, exchange.signal, options).then(resolve, reject);
      });
    } catch (error) {
      throw exchange.signal.aborted ? exchange.signal.reason : networkFailure(error, proxy?.origin);
    } finally {
      clearTimeout(deadline);
      signal?.removeEventListener("abort", cancel);
    }
  }

  /** The cookies that a request to this URL would carry. */
  cookiesFor(url: string): { name: string; value: string }[] {
    return (this.#cookies?.getCookiesSync(url) ?? []).map(({ key, value }) => ({ name: key, value }));
  }

  close(): void {
    this.#connections.close();
  }

  /** The spider's headers may hold credentials, so other hosts do not get them. */
  #headersFor(url: URL, { form, headers, withoutCookies }: GetOptions): Record<string, string> {
    const own = this.#options.isOwn(hostOf(url)) ? this.#options.headers : {};
    const jar = withoutCookies ? undefined : this.#cookies;
    const cookie = [own.cookie, jar?.getCookieStringSync(url.href)].filter(Boolean).join("; ");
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

  async #exchange(url: URL, signal: AbortSignal, options: SendOptions): Promise<Reply> {
    const { form, firstBytes, maxBytes = this.#options.maxBytes } = options;
    const sentAt = performance.now();
    const response = await (this.#lender ?? this).#connections.send(url, {
      method: methodOf(options),
      headers: options.editedHeaders ?? this.#headersFor(url, options),
      body: form,
      signal,
      onSent: options.onSent,
    });
    const latencyMs = performance.now() - sentAt;
    const { headers, cookies } = readHeaders(response.rawHeaders);
    if (!options.withoutCookies) this.#keepCookies(url.href, cookies);
    const reply = { url: url.href, status: response.statusCode ?? 0, headers, latencyMs };
    const announced = Number(headers["content-length"]);
    try {
      if (!hasPage(reply.status, options) || !wantsBody(headers, options)) return { ...reply, body: new Uint8Array() };
      if (firstBytes === undefined && announced > maxBytes) throw tooLarge(maxBytes);
      const { bytes, whole } = await readBody(response, headers, firstBytes ?? maxBytes);
      if (!whole && firstBytes === undefined) throw tooLarge(maxBytes);
      return { ...reply, body: bytes };
    } finally {
      if (!response.destroyed) discardBody(response);
    }
  }

  #keepCookies(url: string, cookies: string[]): void {
    if (!this.#options.cookies) return;
    for (const cookie of cookies) {
      this.#cookies ??= cookieJarOf(undefined);
      this.#cookies.setCookieSync(cookie, url, { ignoreError: true });
    }
  }
}
