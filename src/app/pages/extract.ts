import type { Article, Attempt } from "../../core/article.ts";
import { ConfigError, PageError, type Problem } from "../../core/errors.ts";
import type { ExtractorName, Focus } from "../../core/extractor-names.ts";
import { MAX_PAGE_BYTES } from "../../core/limits.ts";
import { type Log, silent } from "../../core/log.ts";
import { withinPageTime } from "../../core/time-limit.ts";
import { webUrl } from "../../core/urls.ts";
import { wellFormed } from "../../core/well-formed.ts";
import type { Fetcher } from "../../crawl/fetcher.ts";
import { type ChainInput, type ChainResult, runChain } from "../../extract/chain.ts";
import { withSpiderFields } from "../../extract/fields/fielded-article.ts";
import type { MarkedRun } from "../../extract/marked-page.ts";
import { Page } from "../../html/page.ts";
import type { Reply } from "../../net/reply.ts";
import type { Rendering } from "../../render/tab.ts";
import type { SpiderSettings } from "../../spider/definition.ts";
import { Scope } from "../../spider/scope.ts";
import { settingsSchema } from "../../spider/settings.ts";
import { buildSpider, type Spider } from "../../spider/spider.ts";
import { httpUrl } from "../../spider/values.ts";
import { checked } from "../runtime/check.ts";
import { checkModel } from "../runtime/check-model.ts";
import type { Runtime } from "../runtime/runtime.ts";

export interface ExtractOptions {
  /** The page's address, for absolute links and as a source of metadata. */
  url?: string | null | undefined;
  /** As `EXTRACTOR_ORDER`. */
  order?: readonly ExtractorName[] | undefined;
  /** As `EXTRACTION_FOCUS`. */
  focus?: Focus | undefined;
  /** Any other settings of a spider, such as `CUSTOM_SELECTORS`. */
  settings?: SpiderSettings | undefined;
  /** Whether to give `marked`. */
  explain?: boolean | undefined;
}

export interface Extraction {
  /** `null` when no extractor gave a valid result. */
  article: Article | null;
  attempts: Attempt[];
  /** With `explain`: the page's text in reading order, with what became of each part. */
  marked?: MarkedRun[];
}

/** Where the browser is told that a page without an address comes from. The name never resolves. */
const NO_ADDRESS = "http://page.invalid/";

let defaultSpider: Spider | undefined;

/** The settings for one page. A browser may reach `startUrls`' hosts even if they are private. */
export function spiderForPage(
  { plugins }: Runtime,
  { order, focus, settings }: ExtractOptions,
  startUrls: string[] = [],
): Spider {
  if (order == null && focus == null && settings == null && startUrls.length + plugins.length === 0) {
    defaultSpider ??= buildSpider({});
    return defaultSpider;
  }
  const chosen = {
    ...(order != null && { EXTRACTOR_ORDER: checked(settingsSchema.shape.EXTRACTOR_ORDER, order, "order") }),
    ...(focus != null && { EXTRACTION_FOCUS: checked(settingsSchema.shape.EXTRACTION_FOCUS, focus, "focus") }),
  };
  return checkModel(buildSpider({ settings }, { settings: chosen, startUrls, plugins }));
}

function allFailed({ settings }: Spider, { code, message }: PageError["reason"]): ChainResult {
  const attempts = settings.EXTRACTOR_ORDER.map(
    (extractor): Attempt => ({ extractor, outcome: "failed", reason: code, message }),
  );
  return { article: null, attempts };
}

function runWithFields(input: ChainInput, spider: Spider): ChainResult {
  const result = runChain(input, spider.settings);
  if (result.need) return result;
  const { fetched, rendered } = input;
  // Selectors read the rendered page, unless its wait failed.
  const page = (!rendered?.failure && rendered?.page) || fetched;
  return { ...result, article: withSpiderFields(result.article, page, spider) };
}

function runLimited(input: ChainInput, spider: Spider): ChainResult {
  try {
    return withinPageTime(() => runWithFields(input, spider));
  } catch (error) {
    if (!(error instanceof PageError)) throw error;
    return allFailed(spider, error.reason);
  }
}

/** Does the I/O that the chain may need. */
export type WithFetcher = <T>(work: (fetcher: Fetcher) => Promise<T>) => Promise<T>;

interface Known {
  reply?: Reply;
  rendering?: Rendering | undefined;
  withCleanHtml?: boolean;
  explain?: boolean | undefined;
}

async function render(fetcher: Fetcher, page: Page, fetched: Reply | undefined): Promise<Rendering> {
  const url = webUrl(page.url ?? "")?.href ?? NO_ADDRESS;
  const reply = fetched ?? {
    url,
    status: 200,
    headers: { "content-type": "text/html; charset=utf-8" },
    body: Buffer.from(page.html),
    latencyMs: 0,
  };
  try {
    const { rendering } = await fetcher.render(reply, { needsSelector: true });
    return rendering ?? { failure: { code: "render_failed", message: "the page's script goes to another address" } };
  } catch (error) {
    if (error instanceof PageError) return { failure: error.reason };
    throw error;
  }
}

/** Runs the chain on one page to its end. */
export async function extractPage(
  fetched: Page,
  spider: Spider,
  io: WithFetcher,
  known: Known = {},
): Promise<Extraction> {
  const viewOf = ({ html, failure }: Rendering) => ({
    failure,
    page: html === undefined ? undefined : new Page(html, fetched.url, fetched.encoding),
  });
  const input: ChainInput = {
    fetched,
    rendered: known.rendering && viewOf(known.rendering),
    withCleanHtml: known.withCleanHtml ?? true,
    explain: known.explain ?? false,
  };
  for (;;) {
    const { need, ...extraction } = runLimited(input, spider);
    if (!need) return wellFormed(extraction);
    input.attempts = extraction.attempts;
    if (need.kind === "answer") input.answer = await io((fetcher) => fetcher.ask(need.prompt));
    else input.rendered = viewOf(await io((fetcher) => render(fetcher, fetched, known.reply)));
  }
}

/** Starts a fetcher only if one is needed. It may reach the page's own host, even a private one. */
export function ioFor(runtime: Runtime, page: Page, spider: Spider): WithFetcher {
  return async (work) => {
    const { withFetcher } = await import("../runtime/fetch-page.ts");
    return withFetcher(
      runtime,
      { ...spider, scope: new Scope([webUrl(page.url ?? "")?.href ?? NO_ADDRESS], []) },
      silent,
      work,
    );
  };
}

/** `warn` is told of settings that have no effect. @throws ConfigError for a bad option */
export async function extract(
  runtime: Runtime,
  html: string | Uint8Array,
  options: ExtractOptions = {},
  warn?: (problem: Problem) => void,
): Promise<Extraction> {
  if (typeof html !== "string" && !(html instanceof Uint8Array)) {
    throw new ConfigError({ key: "html", problem: "must be a string or bytes", fix: "Read the page first." });
  }
  const spider = spiderForPage(runtime, options);
  for (const warning of spider.warnings) warn?.(warning);
  const maxBytes = spider.settings.DOWNLOAD_MAXSIZE || Number.POSITIVE_INFINITY;
  if (html.length > maxBytes) {
    const limit = maxBytes === MAX_PAGE_BYTES ? `${maxBytes / 2 ** 20} MiB` : `${maxBytes} bytes`;
    const { article, attempts } = allFailed(spider, {
      code: "too_large",
      message: `the page is over ${limit} (DOWNLOAD_MAXSIZE)`,
    });
    return { article, attempts };
  }
  const url = options.url ? String(options.url) : null;
  const page =
    typeof html === "string"
      ? new Page(html, url)
      : Page.decode({ url, body: html, charset: null }, spider.settings.DEFAULT_CHARSET);
  return extractPage(page, spider, ioFor(runtime, page, spider), { explain: options.explain });
}

/** Fetches the page first. @throws PageError if it cannot be had */
export async function extractUrl(
  runtime: Runtime,
  address: string,
  options: ExtractOptions,
  log: Log,
): Promise<Extraction> {
  const url = checked(httpUrl, address, "URL");
  const spider = spiderForPage(runtime, options, [url]);
  const { withFetcher, fetchPage } = await import("../runtime/fetch-page.ts");
  return withFetcher(runtime, spider, log, async (fetcher) => {
    const { page, reply, rendering } = await fetchPage(fetcher, spider, url);
    return extractPage(page, spider, (work) => work(fetcher), { reply, rendering, explain: options.explain });
  });
}
