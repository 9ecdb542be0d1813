import pLimit from "p-limit";
import { PageError } from "../../core/errors.ts";
import { MAX_PAGE_BYTES, MAX_SITEMAP_BYTES } from "../../core/limits.ts";
import { type Log, silent } from "../../core/log.ts";
import type { ModelAnswer } from "../../extract/readerlm/answer.ts";
import { type GetOptions, HttpClient } from "../../net/client.ts";
import { askModel } from "../../net/language-model.ts";
import { type Access, type NetOptions, netOptions } from "../../net/options.ts";
import type { Reply } from "../../net/reply.ts";
import { findBrowser } from "../../render/find-browser.ts";
import { type BrowserAccess, Renderer } from "../../render/renderer.ts";
import type { Rendered, RenderJob } from "../../render/tab.ts";
import { isPdfUrl } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { Snapshot } from "../../store/snapshot.ts";

type BrowseOptions = Pick<
  RenderJob,
  "needsSelector" | "signal" | "onSent" | "screenshotScreens" | "viewport" | "pagination" | "login" | "guard"
>;

/** What the runtime provides for a spider's requests. */
export interface Machine extends Access, BrowserAccess {
  modelKey: string | undefined;
  /** Gives a warning about how the machine is set up, if there is one that the runtime has not given yet. */
  takeNotice(): string | undefined;
}

/** For a reply from an archive: when it was fetched, and what else its item was then made with. */
export type PastFetch = NonNullable<Snapshot["extras"]>;

/** A local server works on few prompts at once, and those that it queues would time out. */
const MODEL_REQUESTS = 2;
const ACCEPTS_JSON = "application/json, */*;q=0.1";

/** Gets a spider's pages, with the HTTP client or the browser as its settings say. Redirects are not followed. */
export class Fetcher {
  readonly net: NetOptions;
  readonly client: HttpClient;
  /** Whether the browser fetches every page, rather than rendering only those that need it. */
  readonly usesBrowser: boolean;
  readonly #settings: Spider["settings"];
  readonly #renderer: Renderer;
  readonly #machine: Machine;
  readonly #modelRequests = pLimit(MODEL_REQUESTS);
  readonly #log: Log;

  constructor(spider: Spider, machine: Machine, log: Log, clientFor = (net: NetOptions) => new HttpClient(net)) {
    this.net = netOptions(spider, machine);
    this.client = clientFor(this.net);
    this.usesBrowser = spider.settings.BROWSER_ENABLED || spider.settings.EXTRACTOR_ORDER[0] === "playwright";
    this.#settings = spider.settings;
    this.#renderer = new Renderer(this.net, machine, log);
    this.#machine = machine;
    this.#log = log;
    // A notice is given only once, so it must not go to a log that nobody reads.
    const notice = log === silent ? undefined : machine.takeNotice();
    if (notice !== undefined) log("warning", notice);
  }

  /** @throws PageError if the crawl cannot do without a browser and there is none. If only some pages may need one, it warns. */
  async start(): Promise<void> {
    if (this.usesBrowser || this.#settings.PAGINATED_LISTINGS.length > 0) return this.#renderer.start();
    if (!this.#settings.EXTRACTOR_ORDER.includes("playwright")) return;
    await findBrowser(this.#machine).catch((error: PageError) => this.#log("warning", error.message));
  }

  /** A POST and a PDF never go to the browser. @throws PageError, or the signal's reason */
  async fetch(
    url: string,
    options: BrowseOptions & Pick<GetOptions, "form" | "onCached" | "headers" | "fresh">,
  ): Promise<Rendered> {
    const readsPdfs = this.#settings.PDF_MODE === "extract";
    if (this.usesBrowser && options.form === undefined && !(readsPdfs && isPdfUrl(new URL(url))))
      return this.browse(url, options);
    return {
      reply: await this.client.get(url, { ...options, alsoTypes: readsPdfs ? /pdf|download|binary/ : undefined }),
    };
  }

  /** It never goes to the browser, and is read whatever its type, since APIs name many. @throws as `fetch` does */
  fetchJson(url: string, options: GetOptions): Promise<Reply> {
    // Some APIs answer with HTML if that is acceptable. A spider's own Accept header still wins.
    const hasOwnAccept = Object.keys(this.net.headers).some((name) => name.toLowerCase() === "accept");
    const headers = { ...(!hasOwnAccept && { accept: ACCEPTS_JSON }), ...options.headers };
    return this.client.get(url, { ...options, headers, alsoTypes: /./ });
  }

  /** The default size cap is below what the sitemap protocol allows. */
  fetchSitemap(url: string, options: Pick<GetOptions, "signal" | "headers" | "fresh">): Promise<Reply> {
    const maxBytes = this.net.maxBytes === MAX_PAGE_BYTES ? MAX_SITEMAP_BYTES : this.net.maxBytes;
    return this.client.get(url, { ...options, maxBytes, alsoTypes: /./ });
  }

  browse(url: string, options: BrowseOptions): Promise<Rendered> {
    return this.#renderer.render({ url, settings: this.#settings, ...options });
  }

  /** Renders a page that has been fetched, without asking for it again. A missing browser is the rendering's failure. */
  async render(fetched: Reply, options: BrowseOptions): Promise<Rendered> {
    const { url } = fetched;
    try {
      return await this.#renderer.render({
        url,
        fetched,
        settings: this.#settings,
        cookies: this.client.cookiesFor(url),
        ...options,
      });
    } catch (error) {
      if (error instanceof PageError && !error.transient)
        return { reply: fetched, rendering: { failure: error.reason } };
      throw error;
    }
  }

  /** @throws only the signal's reason */
  async ask(prompt: string, signal?: AbortSignal): Promise<ModelAnswer> {
    if (!this.#settings.READERLM_URL)
      return { failure: { code: "model_unavailable", message: "READERLM_URL is not set" } };
    try {
      return await this.#modelRequests(() => askModel(prompt, this.#settings, this.#machine.modelKey, signal));
    } catch (error) {
      if (error instanceof PageError) return { failure: error.reason };
      throw error;
    }
  }

  /** Nothing for a reply that has just come. */
  pastOf(_reply: Reply): PastFetch | undefined {
    return undefined;
  }

  async close(): Promise<void> {
    this.client.close();
    await this.#renderer.close();
  }
}
