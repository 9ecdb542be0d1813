// Stands between a tab and the network, through the DevTools protocol. Playwright's own `route` misses the later
// hops of a redirect, and switches the browser's cache off.
import type { CDPSession, Page } from "playwright-core";
import { hostOf, webUrl, withoutFragment } from "../core/urls.ts";
import { htmlEncoding } from "../html/decode.ts";
import type { NetOptions } from "../net/options.ts";
import { contentType, isHtml, isSuccess, mayBeHtml, type Reply, timedOut, tooLarge } from "../net/reply.ts";

const MEDIA_TYPES = ["Image", "Media", "Font"] as const;
const MAX_RELOADS = 3;
const READ_BYTES = 1024 * 1024;
/** These describe the bytes on the wire, or have been acted on already. */
const SPENT_HEADER = /^(?:content-(?:type|length|encoding|disposition)|transfer-encoding|set-cookie)$/;

interface Paused {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: { url: string; headers: Record<string, string> };
  responseStatusCode?: number;
  responseErrorReason?: string;
  responseHeaders?: { name: string; value: string }[];
}

export interface TrafficOptions {
  url: string;
  /** Given to the tab instead of a second fetch. */
  fetched: Reply | undefined;
  /** For a document that declares none. */
  defaultCharset: string;
  loadsMedia: boolean;
  /** A listing may post back to its own URL for each page. */
  moreReloads: number;
  onSent(): void;
}

/** Lets the tab fetch one document under the HTTP client's limits, and turns any move to another URL into a redirect. */
export class Traffic {
  /** The document, once the tab has been given it. */
  document: Reply | undefined;
  /** Settles when there is nothing to render: with the reply that says so, or with the error. */
  readonly ended: Promise<Reply>;
  #end!: (reply: Reply) => void;
  #fail!: (error: unknown) => void;
  #deadline: NodeJS.Timeout | undefined;
  #session: CDPSession | undefined;
  #isOver = false;
  #loads = 0;
  #sentAt = 0;
  readonly #net: NetOptions;
  readonly #options: TrafficOptions;

  constructor(net: NetOptions, options: TrafficOptions) {
    this.#net = net;
    this.#options = options;
    this.ended = new Promise((resolve, reject) => {
      this.#end = resolve;
      this.#fail = reject;
    });
  }

  async attach(tab: Page): Promise<void> {
    const session = await tab.context().newCDPSession(tab);
    this.#session = session;
    const mainFrame = (await session.send("Page.getFrameTree")).frameTree.frame.id;
    session.on("Fetch.requestPaused", (paused) => {
      const isMain = paused.resourceType === "Document" && paused.frameId === mainFrame;
      // These calls fail when the page drops a request or the tab closes, which is for the page's loading to notice.
      (this.#isOver
        ? abort(session, paused)
        : isMain
          ? this.#onDocument(session, paused)
          : this.#onResource(session, paused)
      ).catch(() => {});
    });
    const hasHeaders = Object.keys(this.#net.headers).length > 0;
    const requests = hasHeaders
      ? [{ urlPattern: "*" }]
      : [...MEDIA_TYPES, "Document" as const].map((resourceType) => ({ resourceType }));
    await session.send("Fetch.enable", {
      patterns: [...requests, { resourceType: "Document", requestStage: "Response" }],
    });
  }

  /** Until the page has left the tab, it may load nothing more. */
  detach(tab: Page): void {
    this.#isOver = true;
    clearTimeout(this.#deadline);
    const onBlank = () => {
      if (tab.url() !== "about:blank") return;
      tab.off("framenavigated", onBlank);
      this.#session?.detach().catch(() => {});
    };
    tab.on("framenavigated", onBlank);
  }

  async #onResource(session: CDPSession, paused: Paused): Promise<unknown> {
    const isMedia = MEDIA_TYPES.some((type) => type === paused.resourceType);
    return isMedia && !this.#options.loadsMedia ? abort(session, paused) : this.#proceed(session, paused);
  }

  /** The spider's headers may hold credentials, so other sites' scripts and frames do not get them. */
  #proceed(session: CDPSession, paused: Paused): Promise<unknown> {
    const { requestId, request } = paused;
    const url = webUrl(request.url);
    const own = Object.entries(this.#net.headers);
    if (isResponse(paused) || own.length === 0 || !url || !this.#net.isOwn(hostOf(url)))
      return session.send("Fetch.continueRequest", { requestId });
    const browsers = Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value] as const);
    // What a page's script asks for in its own request must stand.
    const merged = new Map(paused.resourceType === "Document" ? [...browsers, ...own] : [...own, ...browsers]);
    return session.send("Fetch.continueRequest", {
      requestId,
      headers: Array.from(merged, ([name, value]) => ({ name, value })),
    });
  }

  async #onDocument(session: CDPSession, paused: Paused): Promise<unknown> {
    if (paused.responseErrorReason !== undefined) return this.#proceed(session, paused);
    if (paused.responseStatusCode !== undefined) return this.#onReply(session, paused, paused.responseStatusCode);
    const { url, fetched, onSent } = this.#options;
    if (this.#loads++ > 0 && withoutFragment(paused.request.url) !== withoutFragment(url)) {
      this.#end({
        url,
        status: 302,
        headers: { location: paused.request.url },
        body: new Uint8Array(),
        latencyMs: this.document?.latencyMs ?? 0,
      });
      return abort(session, paused);
    }
    if (this.#loads > 1 + MAX_RELOADS + this.#options.moreReloads) return abort(session, paused);
    if (fetched && this.#loads === 1) return this.#show(session, paused, fetched);
    this.#sentAt = performance.now();
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(() => this.#fail(timedOut(this.#net.timeoutMs)), this.#net.timeoutMs);
    onSent();
    return this.#proceed(session, paused);
  }

  async #onReply(session: CDPSession, paused: Paused, status: number): Promise<unknown> {
    const headers = Object.fromEntries(
      (paused.responseHeaders ?? []).map(({ name, value }) => [name.toLowerCase(), value]),
    );
    const reply: Reply = {
      url: this.#options.url,
      status,
      headers,
      body: new Uint8Array(),
      latencyMs: performance.now() - this.#sentAt,
    };
    try {
      if (isSuccess(status) && mayBeHtml(headers)) reply.body = await this.#readBody(session, paused);
    } catch (error) {
      return this.#fail(error);
    }
    clearTimeout(this.#deadline);
    if (isSuccess(status) && reply.body.length > 0 && isHtml(reply)) return this.#show(session, paused, reply);
    this.#end(reply);
    return abort(session, paused);
  }

  async #readBody(session: CDPSession, { requestId }: Paused): Promise<Buffer> {
    const { stream } = await session.send("Fetch.takeResponseBodyAsStream", { requestId });
    const chunks: Buffer[] = [];
    for (let size = 0, atEnd = false; !atEnd; ) {
      const { data, base64Encoded, eof } = await session.send("IO.read", { handle: stream, size: READ_BYTES });
      const chunk = Buffer.from(data, base64Encoded ? "base64" : "utf8");
      chunks.push(chunk);
      size += chunk.length;
      if (size > this.#net.maxBytes) throw tooLarge(this.#net.maxBytes);
      atEnd = eof;
    }
    await session.send("IO.close", { handle: stream });
    return Buffer.concat(chunks);
  }

  /** The charset is named, since Chromium would take undeclared bytes for windows-1252. */
  #show(session: CDPSession, { requestId }: Paused, reply: Reply): Promise<unknown> {
    this.document = reply;
    const charset = htmlEncoding(reply.body, contentType(reply.headers).charset, this.#options.defaultCharset);
    const kept = Object.entries(reply.headers).filter(([name]) => !SPENT_HEADER.test(name));
    const responseHeaders = [...kept, ["content-type", `text/html; charset=${charset}`] as const].map(
      ([name, value]) => ({ name, value }),
    );
    return session.send("Fetch.fulfillRequest", {
      requestId,
      responseCode: 200,
      responseHeaders,
      body: Buffer.from(reply.body).toString("base64"),
    });
  }
}

function isResponse({ responseStatusCode, responseErrorReason }: Paused): boolean {
  return responseStatusCode !== undefined || responseErrorReason !== undefined;
}

function abort(session: CDPSession, { requestId }: Paused): Promise<unknown> {
  return session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
}
