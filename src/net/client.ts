import { CookieJar } from "tough-cookie";
import { Agent, type Dispatcher } from "undici";
import { hostOf } from "../core/urls.ts";
import { checkLiteralAddress, guardedLookup } from "./addresses.ts";
import { ACCEPTED_ENCODINGS, readBody } from "./body.ts";
import { networkFailure } from "./failures.ts";
import type { NetOptions } from "./options.ts";
import { isSuccess, mayBeHtml, type Reply, timedOut, tooLarge } from "./reply.ts";

const CONNECT_TIMEOUT_MS = 30_000;
/** An unwanted body this small is read, which keeps the connection open for the next request. */
const DRAINED_BYTES = 64 * 1024;

export interface GetOptions {
  signal?: AbortSignal | undefined;
  /** Read this much of the body, whatever its type, and drop the rest. */
  firstBytes?: number;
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

/** Makes single GET requests under a time limit, a size cap and the address policy. */
export class HttpClient {
  readonly #options: NetOptions;
  readonly #agent: Agent;
  readonly #headers: Record<string, string>;
  #cookies: CookieJar | undefined;

  constructor(options: NetOptions) {
    this.#options = options;
    this.#agent = new Agent({
      connect: { lookup: guardedLookup(options.isNamed), timeout: CONNECT_TIMEOUT_MS },
      // One deadline of our own covers the whole exchange; these would restart with each byte.
      headersTimeout: 0,
      bodyTimeout: 0,
      maxHeaderSize: 256 * 1024,
    });
    this.#headers = {
      accept: "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
      "accept-language": "en",
      ...options.headers,
      "accept-encoding": ACCEPTED_ENCODINGS,
      "user-agent": options.userAgent,
    };
  }

  /** @throws PageError, or the signal's reason */
  async get(address: string, { signal, firstBytes }: GetOptions = {}): Promise<Reply> {
    signal?.throwIfAborted();
    const url = new URL(address);
    checkLiteralAddress(hostOf(url), this.#options.isNamed);
    // Not AbortSignal.any, which on Node 20 leaks a little into the long-lived signal with each call.
    const exchange = new AbortController();
    const cancel = () => exchange.abort(signal?.reason);
    const deadline = setTimeout(() => exchange.abort(timedOut(this.#options.timeoutMs)), this.#options.timeoutMs);
    signal?.addEventListener("abort", cancel);
    try {
      // undici does not notice an abort while it is still connecting.
      return await new Promise<Reply>((resolve, reject) => {
        exchange.signal.addEventListener("abort", reject);
        this.#exchange(url, exchange.signal, firstBytes).then(resolve, reject);
      });
    } catch (error) {
      throw exchange.signal.aborted ? exchange.signal.reason : networkFailure(error);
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

  async #exchange(url: URL, signal: AbortSignal, firstBytes: number | undefined): Promise<Reply> {
    const cookie = [this.#headers.cookie, this.#cookies?.getCookieStringSync(url.href)].filter(Boolean).join("; ");
    const sentAt = performance.now();
    const response = await this.#agent.request({
      method: "GET",
      origin: url.origin,
      path: url.pathname + url.search,
      headers: cookie ? { ...this.#headers, cookie } : this.#headers,
      signal,
    });
    const latencyMs = performance.now() - sentAt;
    this.#keepCookies(url.href, response.headers["set-cookie"]);
    const headers = flatten(response.headers);
    const reply = { url: url.href, status: response.statusCode, headers, latencyMs };
    // Cutting a body short emits an error that nobody is left to read.
    response.body.on("error", () => {});
    const announced = Number(headers["content-length"]);
    const { maxBytes } = this.#options;
    try {
      if (!isSuccess(reply.status) || (firstBytes === undefined && !mayBeHtml(headers)))
        return { ...reply, body: new Uint8Array() };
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
    this.#cookies ??= new CookieJar(undefined, { looseMode: true });
    for (const cookie of [header].flat()) this.#cookies.setCookieSync(cookie, url, { ignoreError: true });
  }
}
