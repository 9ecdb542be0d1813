import { type Article, type Attempt, describeAttempts } from "../core/article.ts";
import { messageOf, PageError } from "../core/errors.ts";
import { type ExtractorName, SOURCES } from "../core/extractor-names.ts";
import type { Reason } from "../core/outcomes.ts";
import type { Page } from "../html/page.ts";
import type { Settings } from "../spider/settings.ts";
import { finishArticle } from "./article.ts";
import { custom } from "./custom.ts";
import type { Extractor } from "./extractor.ts";
import { newspaper } from "./newspaper.ts";
import { trafilatura } from "./trafilatura/cascade.ts";

/** `playwright` extracts only when it is last in the order. */
const EXTRACTORS = { custom, newspaper, trafilatura, playwright: trafilatura } satisfies Record<
  ExtractorName,
  Extractor
>;

/** What the browser made of a page. After a failed wait it has both. */
export interface Rendered {
  page?: Page | undefined;
  failure?: Reason | undefined;
}

export interface ChainInput {
  fetched: Page;
  /** Absent until the page has been rendered. */
  rendered?: Rendered | undefined;
  /** The attempts of an earlier call that asked for rendering. The chain resumes after them. */
  attempts?: readonly Attempt[] | undefined;
  withCleanHtml?: boolean;
}

export interface ChainResult {
  article: Article | null;
  attempts: Attempt[];
  /** The chain has reached `playwright`: render the page and call again. */
  wantsRendering: boolean;
}

function tryExtractor(
  name: ExtractorName,
  page: Page,
  settings: Settings,
  withCleanHtml: boolean,
): { article?: Article; attempt: Attempt } {
  const refuse = (outcome: Attempt["outcome"], { code, message }: Reason) => ({
    attempt: { extractor: name, outcome, reason: code, message },
  });
  try {
    const draft = EXTRACTORS[name](page, settings);
    const result = "code" in draft ? draft : finishArticle(page, draft, SOURCES[name], withCleanHtml);
    if ("code" in result) return refuse(result.code === "no_selectors" ? "skipped" : "rejected", result);
    return { article: result, attempt: { extractor: name, outcome: "accepted", reason: null, message: null } };
  } catch (error) {
    return refuse(
      "failed",
      error instanceof PageError ? error.reason : { code: "extractor_error", message: messageOf(error) },
    );
  }
}

/** Tries the extractors in order, until one gives a valid article. It does no I/O. */
export function runChain(
  { fetched, rendered, attempts: earlier = [], withCleanHtml = false }: ChainInput,
  settings: Settings,
): ChainResult {
  const order = settings.EXTRACTOR_ORDER;
  const attempts = [...earlier];
  const renderedPage = rendered?.failure ? undefined : rendered?.page;
  let page = (settings.BROWSER_ENABLED && renderedPage) || fetched;
  for (const name of order.slice(earlier.length)) {
    if (name === "playwright") {
      if (!rendered) return { article: null, attempts, wantsRendering: true };
      const { failure } = rendered;
      page = renderedPage ?? page;
      if (failure || attempts.length < order.length - 1) {
        attempts.push({
          extractor: name,
          outcome: failure ? "failed" : "rendered",
          reason: failure?.code ?? null,
          message: failure?.message ?? null,
        });
        continue;
      }
    }
    const { article, attempt } = tryExtractor(name, page, settings, withCleanHtml);
    attempts.push(attempt);
    if (!article) continue;
    if (page !== fetched) article.metadata.rendered = true;
    return { article, attempts, wantsRendering: false };
  }
  return { article: null, attempts, wantsRendering: false };
}

/** One reason for a chain that gave nothing, whose sentence holds each extractor's. */
export function whyNoArticle(attempts: readonly Attempt[]): Reason {
  // What the later extractors made of a page that could not be rendered is beside the point.
  const decisive =
    attempts.find(({ extractor, outcome }) => extractor === "playwright" && outcome === "failed") ??
    attempts.findLast(({ outcome }) => outcome === "rejected" || outcome === "failed");
  const message = describeAttempts(attempts) || "EXTRACTOR_ORDER is empty";
  return { code: decisive?.reason ?? "no_extractor", message };
}
