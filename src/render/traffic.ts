// Stands between a tab and the network, through the DevTools protocol. Playwright's own `route` misses the later
// hops of a redirect, and switches the browser's cache off.
import type { CDPSession, Page } from "playwright-core";
import { PageError } from "../core/errors.ts";
import { hostOf, webUrl, withoutFragment } from "../core/urls.ts";
import { htmlEncoding } from "../html/decode.ts";
import type { NetOptions } from "../net/options.ts";
import { contentType, isHtml, isSuccess, mayBeHtml, type Reply, timedOut, tooLarge } from "../net/reply.ts";
import type { Guard } from "./guard.ts";

const MEDIA_TYPES = ["Image", "Media", "Font"] as const;
/** A posted form, and each redirect of one, counts too. */
const MAX_RELOADS = 3;
const REDIRECTS = [301, 302, 303, 307, 308];
const READ_BYTES = 1024 * 1024;
/** These describe the bytes on the wire, or are for us to act on. */
const SPENT_HEADER = /^(?:content-(?:type|length|encoding|disposition)|transfer-encoding|set-cookie|x-robots-tag)$/;

/** A request or a reply that the browser holds back until we say what is to become of it. */
interface Paused {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: { url: string; method: string; headers: Record<string, string> };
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
  guard: Guard | undefined;
  /** A listing may post back to its own URL for each page. */
  moreReloads: number;
  signal: AbortSignal | undefined;
  onSent(): void;
}

/** Lets the tab fetch one document under the HTTP client's limits, and turns a move to another URL into a redirect, unless it posts a form. */
export class Traffic {
  /** The document, once the tab has been given it. */
  document: Reply | undefined;
  /** The document's. */
  encoding: string | undefined;
  /** Whether the tab has asked for a document that has not come yet. */
  awaitsDocument = true;
  /** Settles when there is nothing to render: with the reply that says so, or with the error. */
  readonly ended: Promise<Reply>;
  #end!: (reply: Reply) => void;
  #fail!: (error: unknown) => void;
  #deadline: NodeJS.Timeout | undefined;
  #session: CDPSession | undefined;
  #origin: string | undefined;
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
      // These calls fail when the page drops a request or the tab closes, which is for the page's loading to notice.
      this.#onPaused(session, paused, mainFrame).catch(() => {});
    });
    const requests = changesHeaders(this.#net)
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

  #onPaused(session: CDPSession, paused: Paused, mainFrame: string): Promise<unknown> {
    if (this.#isOver) return abort(session, paused);
    const isMain = paused.resourceType === "Document" && paused.frameId === mainFrame;
    if (!isMain) return this.#onResource(session, paused);
    if (paused.responseErrorReason !== undefined) return this.#onNoReply(session, paused, paused.responseErrorReason);
    if (paused.responseStatusCode !== undefined) return this.#onReply(session, paused, paused.responseStatusCode);
    return this.#onDocumentRequest(session, paused);
  }

  async #onResource(session: CDPSession, paused: Paused): Promise<unknown> {
    const isMedia = MEDIA_TYPES.some((type) => type === paused.resourceType);
    if (isMedia && !this.#options.loadsMedia) return abort(session, paused);
    if (isResponse(paused)) return proceed(session, paused);
    const isFrame = paused.resourceType === "Document";
    // An aborted frame would seem to be still on its way.
    if (isFrame && !(await this.#mayFrame(paused.request.url))) return abort(session, paused, "BlockedByClient");
    return this.#send(session, paused);
  }

  /** A frame of the document's own origin becomes a part of its text, so robots.txt must allow it. */
  async #mayFrame(url: string): Promise<boolean> {
    if (webUrl(url)?.origin !== this.#origin) return true;
    return this.#passes(this.#options.guard?.(url));
  }

  /** Any refusal but robots.txt's, such as the host's pause, fails the page, which would otherwise be stored in part. */
  async #passes(check: Promise<void> | undefined): Promise<boolean> {
    try {
      await check;
      return true;
    } catch (error) {
      if (!(error instanceof PageError && error.code === "robots")) this.#fail(error);
      return false;
    }
  }

  /**
   * Gives the headers to send instead of the browser's, if there are any. The spider's and the plugins' may hold credentials, so
   * other sites' scripts and frames do not get them. @throws PageError if a plugin fails
   */
  async #headersFor({ request, resourceType }: Paused): Promise<Record<string, string> | undefined> {
    const url = webUrl(request.url);
    if (!changesHeaders(this.#net) || !url || !this.#net.isOwn(hostOf(url))) return undefined;
    const { headers: spiders, editHeaders } = this.#net;
    const browsers = Object.fromEntries(
      Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value]),
    );
    // What a page's script asks for in its own request must stand.
    const headers = resourceType === "Document" ? { ...browsers, ...spiders } : { ...spiders, ...browsers };
    return editHeaders?.({ url: request.url, method: request.method, headers }, this.#options.signal) ?? headers;
  }

  /** Lets a request go out. `beforeSending` comes last, so that a slow plugin holds up no other request. */
  async #send(session: CDPSession, paused: Paused, beforeSending?: () => Promise<void>): Promise<unknown> {
    let headers: Record<string, string> | undefined;
    try {
      headers = await this.#headersFor(paused);
      await beforeSending?.();
    } catch (error) {
      this.#fail(error);
      return abort(session, paused);
    }
    return this.#isOver ? abort(session, paused) : proceed(session, paused, headers);
  }

  async #onDocumentRequest(session: CDPSession, paused: Paused): Promise<unknown> {
    const { url, fetched, signal, onSent } = this.#options;
    const { request } = paused;
    this.#loads++;
    const leavesPage = this.#loads > 1 && withoutFragment(request.url) !== withoutFragment(url);
    if (leavesPage && request.method !== "POST") return this.#redirect(session, paused);
    if (this.#loads > 1 + MAX_RELOADS + this.#options.moreReloads) {
      this.awaitsDocument = false;
      // A page that only reloads itself has shown what it has. One that posts on has not.
      if (leavesPage) this.#fail(new PageError("too_many_redirects", "its scripts post one form after another"));
      return abort(session, paused);
    }
    if (fetched && this.#loads === 1) return this.#show(session, paused, fetched);
    this.awaitsDocument = true;
    clearTimeout(this.#deadline);
    if (leavesPage && !(await this.#mayPost(request.url))) return this.#redirect(session, paused);
    return this.#send(session, paused, async () => {
      // The browser does not say when a request leaves, so the turn ends as it begins.
      const endTurn = await this.#net.throttles.of(new URL(request.url).host).awaitTurn(signal);
      endTurn();
      if (!leavesPage) onSent();
      this.#startDeadline();
    });
  }

  #startDeadline(): void {
    if (this.#isOver) return;
    this.#sentAt = performance.now();
    clearTimeout(this.#deadline);
    this.#deadline = setTimeout(() => this.#fail(timedOut(this.#net.timeoutMs)), this.#net.timeoutMs);
  }

  /**
   * Only the browser can send a form with its cookies and its encoding, and the reply has no address but the page's own.
   * A barred address is left to the crawl as a redirect, which it refuses for the same reason, and records.
   */
  async #mayPost(target: string): Promise<boolean> {
    const { guard } = this.#options;
    if (!guard) return true;
    return this.#net.isOwn(hostOf(new URL(target))) && this.#passes(guard(target));
  }

  #redirect(session: CDPSession, paused: Paused): Promise<unknown> {
    this.#end({
      url: this.#options.url,
      status: 302,
      headers: { location: paused.request.url },
      body: new Uint8Array(),
      latencyMs: this.document?.latencyMs ?? 0,
    });
    return abort(session, paused);
  }

  /** The first load's failure reaches its caller. After a later one, the browser's error page would pass for the site's. */
  #onNoReply(session: CDPSession, paused: Paused, cause: string): Promise<unknown> {
    this.awaitsDocument = false;
    if (this.document && cause !== "Aborted") {
      const message = `the browser could not load ${paused.request.url.slice(0, 200)} (${cause})`;
      this.#fail(new PageError("network", message, { transient: true }));
    }
    return proceed(session, paused);
  }

  async #onReply(session: CDPSession, paused: Paused, status: number): Promise<unknown> {
    const headers = headersOf(paused);
    // The browser knows whether the next hop repeats the form, and that hop comes by here as well.
    const isFormsRedirect = paused.request.method === "POST" && REDIRECTS.includes(status) && "location" in headers;
    if (isFormsRedirect) return proceed(session, paused);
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
    let size = 0;
    for (let atEnd = false; !atEnd; ) {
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
  #show(session: CDPSession, { requestId, request }: Paused, reply: Reply): Promise<unknown> {
    this.document = reply;
    this.awaitsDocument = false;
    this.#origin = new URL(request.url).origin;
    this.encoding = htmlEncoding(reply.body, contentType(reply.headers).charset, this.#options.defaultCharset);
    const kept = Object.entries(reply.headers).filter(([name]) => !SPENT_HEADER.test(name));
    const responseHeaders = [...kept, ["content-type", `text/html; charset=${this.encoding}`] as const].map(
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

/** As the HTTP client gives them: the last of each name, but every X-Robots-Tag, a line each. */
function headersOf({ responseHeaders = [] }: Paused): Reply["headers"] {
  const all = responseHeaders.map(({ name, value }) => [name.toLowerCase(), value] as const);
  const robotsTags = all.flatMap(([name, value]) => (name === "x-robots-tag" ? value : []));
  return { ...Object.fromEntries(all), ...(robotsTags.length > 0 && { "x-robots-tag": robotsTags.join("\n") }) };
}

function changesHeaders({ headers, editHeaders }: NetOptions): boolean {
  return editHeaders !== undefined || Object.keys(headers).length > 0;
}

function proceed(session: CDPSession, { requestId }: Paused, headers?: Record<string, string>): Promise<unknown> {
  const list = headers && Object.entries(headers).map(([name, value]) => ({ name, value }));
  return session.send("Fetch.continueRequest", { requestId, ...(list && { headers: list }) });
}

function isResponse({ responseStatusCode, responseErrorReason }: Paused): boolean {
  return responseStatusCode !== undefined || responseErrorReason !== undefined;
}

function abort(
  session: CDPSession,
  { requestId }: Paused,
  errorReason: "Aborted" | "BlockedByClient" = "Aborted",
): Promise<unknown> {
  return session.send("Fetch.failRequest", { requestId, errorReason });
}
