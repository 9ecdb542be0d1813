// One run of the chain on a page that is extracted on its own, as `extract` and `eval` do. The result is an article, not an item.
import type { Attempt } from "../core/article.ts";
import { PageError } from "../core/errors.ts";
import type { Reason } from "../core/outcomes.ts";
import { withinPageTime } from "../core/time-limit.ts";
import { Page, type PageBytes } from "../html/page.ts";
import type { Spider } from "../spider/spider.ts";
import { type ChainInput, type ChainResult, runChain, shownPage } from "./chain.ts";
import { withSpiderFields } from "./fields/fielded-article.ts";
import { type RecordReading, readingOfRecord } from "./records/reading.ts";

/** A page that is decoded already. A `Page` is one. */
export interface PageText {
  html: string;
  url: string | null;
  encoding?: string | undefined;
}

/** `ChainInput` as plain data, which can be sent to a thread. */
export interface ExtractJob extends Omit<ChainInput, "fetched" | "rendered"> {
  page: PageText | PageBytes;
  rendering?: { html?: string | undefined; failure?: Reason | undefined } | undefined;
}

export interface ExtractResult extends ChainResult, RecordReading {}

export function pageOf(given: PageText | PageBytes, { settings }: Spider): Page {
  if (given instanceof Page) return given;
  if ("body" in given) return Page.decode(given, settings.DEFAULT_CHARSET);
  return new Page(given.html, given.url, given.encoding);
}

/** The result for a page that no extractor could even try. */
export function allFailed({ settings }: Spider, { code, message }: Reason): ExtractResult {
  const attempts = settings.EXTRACTOR_ORDER.map(
    (extractor): Attempt => ({ extractor, outcome: "failed", reason: code, message }),
  );
  return { article: null, record: null, attempts };
}

function runWithFields({ page, rendering, ...resumption }: ExtractJob, spider: Spider): ExtractResult {
  const fetched = pageOf(page, spider);
  const rendered = rendering && {
    failure: rendering.failure,
    page: rendering.html === undefined ? undefined : new Page(rendering.html, fetched.url, fetched.encoding),
  };
  const input = { ...resumption, fetched, rendered };
  const result = runChain(input, spider.settings);
  if (result.need) return { ...result, record: null };
  const shown = shownPage(input);
  const { article, ...others } = result;
  return { article: withSpiderFields(article, shown, spider), ...readingOfRecord(shown, spider.settings), ...others };
}

/** If the result has a `need`, meet it and call again with the result's `attempts`. */
export function extractOnce(job: ExtractJob, spider: Spider): ExtractResult {
  try {
    return withinPageTime(() => runWithFields(job, spider));
  } catch (error) {
    if (!(error instanceof PageError)) throw error;
    return allFailed(spider, error.reason);
  }
}
