// Answers a crawl's requests from archives. Everything that would open a connection or start a browser is replaced here.
import { bodyOf } from "../../archive/body.ts";
import type { Capture } from "../../archive/captures.ts";
import type { Catalogue } from "../../archive/catalogue.ts";
import { PageError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Reason } from "../../core/outcomes.ts";
import type { ModelAnswer } from "../../extract/readerlm/answer.ts";
import { type GetOptions, HttpClient, wantsBody } from "../../net/client.ts";
import { HostPaces } from "../../net/host-paces.ts";
import type { NetOptions } from "../../net/options.ts";
import { isSuccess, type Reply, statusReason } from "../../net/reply.ts";
import { SharedBrowser } from "../../render/shared-browser.ts";
import type { Rendered } from "../../render/tab.ts";
import type { Spider } from "../../spider/spider.ts";
import { Fetcher, type Machine, type PastFetch } from "../visit/fetcher.ts";

const NOT_RENDERED: Reason = { code: "not_archived", message: "the archive holds no rendering of the page" };
const NOT_ASKED: Reason = { code: "model_unavailable", message: "no model is asked about an archived page" };

const NOT_FOUND = 404;
const TOO_MANY_REQUESTS = 429;
const FIRST_SERVER_ERROR = 500;
const NO_BODY = new Uint8Array();

/** It shares no host's pace with the runtime's other work, and needs no proxy and no login. */
export function offlineMachine(): Machine {
  const unused = { browserPath: undefined, env: {}, sharedBrowser: new SharedBrowser(), modelKey: undefined };
  return { ...unused, paces: new HostPaces(), takeNotice: () => undefined };
}

/** For the throttles, which read `ROBOTSTXT_OBEY` only to keep a `Crawl-delay`. */
function withoutDelays(spider: Spider): Spider {
  const atOnce = { DOWNLOAD_DELAY: 0, AUTOTHROTTLE_ENABLED: false, ROBOTSTXT_OBEY: false };
  return { ...spider, settings: { ...spider.settings, ...atOnce } };
}

class ArchiveClient extends HttpClient {
  readonly captures = new WeakMap<Reply, Pick<Capture, "fetchedAt" | "context">>();
  readonly #catalogue: Catalogue;
  readonly #maxBytes: number;
  readonly #retried: readonly number[];

  constructor(net: NetOptions, catalogue: Catalogue, { settings }: Spider) {
    super(net);
    this.#catalogue = catalogue;
    this.#maxBytes = net.maxBytes;
    this.#retried = settings.RETRY_HTTP_CODES;
  }

  override async get(url: string, options: GetOptions = {}): Promise<Reply> {
    options.signal?.throwIfAborted();
    options.onSent?.();
    const capture = await this.#catalogue.find(url, options.form);
    try {
      if (!capture) throw new PageError("not_archived", "it is not in the archive");
      return await this.#replyOf(capture, url, options);
    } catch (error) {
      const isForRobots = error instanceof PageError && options.isPreliminary;
      if (!isForRobots) throw error;
      // A site without robots.txt allows everything.
      return { url, status: NOT_FOUND, headers: {}, body: NO_BODY, latencyMs: 0 };
    }
  }

  async #replyOf(capture: Capture, url: string, options: GetOptions): Promise<Reply> {
    const { status, fetchedAt, context } = capture;
    // As a reply it would be tried again, pause its host, or be taken for an outage, although it is long past.
    const wasPassingFault =
      status === TOO_MANY_REQUESTS || status >= FIRST_SERVER_ERROR || this.#retried.includes(status);
    if (wasPassingFault) throw PageError.from(statusReason(status));
    const { "retry-after": _pause, ...headers } = capture.headers;
    const hasBody = isSuccess(status) && (context !== undefined || wantsBody(headers, options));
    const body = hasBody ? await bodyOf(capture, options.maxBytes ?? this.#maxBytes) : NO_BODY;
    const reply = { url, status, headers, body: body.subarray(0, options.firstBytes), latencyMs: 0 };
    this.captures.set(reply, { fetchedAt, context });
    return reply;
  }
}

export class ArchiveFetcher extends Fetcher {
  declare readonly client: ArchiveClient;
  override readonly usesBrowser = false;
  readonly #log: Log;
  #hasWarned = false;

  constructor(spider: Spider, catalogue: Catalogue, log: Log) {
    super(withoutDelays(spider), offlineMachine(), log, (net) => new ArchiveClient(net, catalogue, spider));
    this.#log = log;
  }

  override async start(): Promise<void> {}

  override async fetch(...asked: Parameters<Fetcher["fetch"]>): Promise<Rendered> {
    const { reply } = await super.fetch(...asked);
    const html = this.client.captures.get(reply)?.context?.renderedHtml;
    return html === undefined ? { reply } : { reply, rendering: { html } };
  }

  override async browse(): Promise<Rendered> {
    throw new PageError("not_archived", "it must be clicked through in a browser, which an archive cannot be");
  }

  override async render(reply: Reply): Promise<Rendered> {
    if (!this.#hasWarned)
      this.#log("warning", `${reply.url}: no page of an archive is rendered, so it is read without its scripts.`);
    this.#hasWarned = true;
    return { reply, rendering: { failure: NOT_RENDERED } };
  }

  override async ask(): Promise<ModelAnswer> {
    return { failure: NOT_ASKED };
  }

  override pastOf(reply: Reply): PastFetch {
    const { fetchedAt, context } = this.client.captures.get(reply) ?? {};
    return { fetchedAt, ...context?.extras };
  }
}
