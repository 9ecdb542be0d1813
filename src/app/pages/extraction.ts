// Runs the chain on one page to its end, with the rendering or the model's answer that it asks for on the way.
import { PageError } from "../../core/errors.ts";
import type { Focus } from "../../core/extractor-names.ts";
import { silent } from "../../core/log.ts";
import { webUrl } from "../../core/urls.ts";
import { wellFormed } from "../../core/well-formed.ts";
import type { Fetcher } from "../../crawl/visit/fetcher.ts";
import { type ExtractJob, type ExtractResult, pageOf } from "../../extract/one-page.ts";
import type { Reply } from "../../net/reply.ts";
import type { Rendering } from "../../render/tab.ts";
import { knowingPlugins } from "../../spider/known-plugins.ts";
import { Scope } from "../../spider/scope.ts";
import { settingsSchema } from "../../spider/settings.ts";
import { buildSpider, type Spider } from "../../spider/spider.ts";
import { checked } from "../runtime/check.ts";
import { checkModel } from "../runtime/check-model.ts";
import { PAGE_POOL } from "../runtime/page-pool.ts";
import type { Runtime } from "../runtime/runtime.ts";

/** Where the browser is told that a page without an address comes from. The name never resolves. */
const NO_ADDRESS = "http://page.invalid/";

export interface ChainOptions {
  order?: string | readonly string[] | null | undefined;
  focus?: Focus | string | null | undefined;
  settings?: Record<string, unknown> | null | undefined;
}

/** Most calls give no option, and building a spider takes longer than reading a small page. */
let plainSpider: Spider | undefined;

/** The settings for one page. A browser may reach `startUrls`' hosts even if they are private. @throws ConfigError */
export function spiderForPage(
  runtime: Runtime,
  { order, focus, settings }: ChainOptions,
  startUrls: string[] = [],
): Spider {
  const { plugins, root, optionName, caller } = runtime;
  const isPlain = (order ?? focus ?? settings ?? startUrls[0] ?? plugins[0]) === undefined;
  if (isPlain) {
    plainSpider ??= buildSpider({});
    return plainSpider;
  }
  const { EXTRACTOR_ORDER, EXTRACTION_FOCUS } = settingsSchema.shape;
  const chosen = knowingPlugins(plugins, () => ({
    ...(order != null && { EXTRACTOR_ORDER: checked(EXTRACTOR_ORDER, order, optionName("order")) }),
    ...(focus != null && { EXTRACTION_FOCUS: checked(EXTRACTION_FOCUS, focus, optionName("focus")) }),
  }));
  return checkModel(buildSpider({ settings }, { settings: chosen, startUrls, plugins, root, caller }));
}

export interface PageRun {
  spider: Spider;
  signal: AbortSignal;
  /** For a page that was fetched just now: the fetcher that did it, and the reply. */
  fetched?: { fetcher: Fetcher; reply: Reply };
}

const addressOf = ({ page }: ExtractJob) => webUrl(page.url ?? "")?.href ?? NO_ADDRESS;

/** Starts a fetcher only if one is needed. It may reach the page's own host, even a private one. */
async function withFetcherFor<T>(
  runtime: Runtime,
  job: ExtractJob,
  { spider, fetched }: PageRun,
  work: (fetcher: Fetcher) => Promise<T>,
): Promise<T> {
  if (fetched) return work(fetched.fetcher);
  const { withFetcher } = await import("../runtime/fetch-page.ts");
  return withFetcher(runtime, { ...spider, scope: new Scope([addressOf(job)], []) }, silent, work);
}

/** What a server would have answered, for a page that was given as text or bytes. */
function replyFor(job: ExtractJob, spider: Spider): Reply {
  const headers = { "content-type": "text/html; charset=utf-8" };
  return { url: addressOf(job), status: 200, headers, body: Buffer.from(pageOf(job.page, spider).html), latencyMs: 0 };
}

async function render(fetcher: Fetcher, reply: Reply, signal: AbortSignal): Promise<Rendering> {
  try {
    const { rendering } = await fetcher.render(reply, { needsSelector: true, signal });
    return rendering ?? { failure: { code: "render_failed", message: "the page's script goes to another address" } };
  } catch (error) {
    if (error instanceof PageError) return { failure: error.reason };
    throw error;
  }
}

export async function runToEnd(
  runtime: Runtime,
  first: ExtractJob,
  run: PageRun,
): Promise<Omit<ExtractResult, "need">> {
  const { spider, signal, fetched } = run;
  const job = { ...first };
  for (;;) {
    const { need, ...extraction } = await runtime.use(PAGE_POOL).extract(job, spider, signal);
    if (!need) return wellFormed(extraction as ExtractResult);
    job.attempts = extraction.attempts;
    await withFetcherFor(runtime, job, run, async (fetcher) => {
      if (need.kind === "answer") job.answer = await fetcher.ask(need.prompt, signal);
      else job.rendering = await render(fetcher, fetched?.reply ?? replyFor(job, spider), signal);
    });
  }
}
