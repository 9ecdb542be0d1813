import { type Article, type Attempt, describeAttempts } from "../core/article.ts";
import { messageOf, PageError } from "../core/errors.ts";
import { type ExtractorName, SOURCES } from "../core/extractor-names.ts";
import type { Reason } from "../core/outcomes.ts";
import type { Block } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { without } from "../html/without.ts";
import type { Settings } from "../spider/settings.ts";
import { bodyBlocks, finishArticle, selectionOf } from "./article.ts";
import type { Draft } from "./extractor.ts";
import { EXTRACTORS } from "./extractors.ts";
import { fatesOf } from "./left-out.ts";
import { type MarkedRun, markedRuns } from "./marked-page.ts";
import { type ModelAnswer, readAnswer } from "./readerlm/answer.ts";
import { promptFor } from "./readerlm/prompt.ts";
import { wallOf } from "./walls/wall.ts";

/** What the browser made of a page. After a failed wait it has both. */
export interface Rendered {
  page?: Page | undefined;
  failure?: Reason | undefined;
}

export interface ChainInput {
  fetched: Page;
  /** Absent until the page has been rendered. */
  rendered?: Rendered | undefined;
  /** The attempts of an earlier call that needed something. The chain resumes after them. */
  attempts?: readonly Attempt[] | undefined;
  /** To that call's prompt. */
  answer?: ModelAnswer | undefined;
  withCleanHtml?: boolean;
  /** Whether to give `marked`. */
  explain?: boolean;
}

/** I/O that the caller must do before calling again. */
export type Need = { kind: "rendering" } | { kind: "answer"; prompt: string };

export interface ChainResult {
  article: Article | null;
  attempts: Attempt[];
  need?: Need;
  /** The page that the article is from, with what became of each part. */
  marked?: MarkedRun[];
}

type Try = { article?: Article; marked?: MarkedRun[]; attempt: Attempt; need?: undefined } | { need: Need };

const OUTCOME_OF: Partial<Record<Reason["code"], Attempt["outcome"]>> = {
  no_selectors: "skipped",
  model_unavailable: "failed",
};

function refused(extractor: string, { code, message }: Reason, outcome = OUTCOME_OF[code] ?? "rejected"): Try {
  return { attempt: { extractor, outcome, reason: code, message } };
}

function tryExtractor(name: ExtractorName, whole: Page, input: ChainInput, settings: Settings): Try {
  const page = without(whole, settings.REMOVE_SELECTORS);
  const wall = wallOf(page, settings);
  // A shell may still carry its text as data, so it explains a failure and does not cause one.
  if (wall && wall.code !== "app_shell") return refused(name, wall);
  const { answer, withCleanHtml = false } = input;
  if (name === "readerlm" && !answer)
    return wall ? refused(name, wall) : { need: { kind: "answer", prompt: promptFor(page, settings) } };
  const draft =
    name === "readerlm" ? readAnswer(page, answer as ModelAnswer, settings) : EXTRACTORS[name](page, settings);
  const result =
    "code" in draft ? draft : finishArticle(page, draft, { source: SOURCES[name], settings, withCleanHtml });
  if ("code" in result) {
    // With BROWSER_ENABLED the order need not hold `playwright`, so no other attempt would tell of its failure.
    const unrendered = settings.BROWSER_ENABLED ? input.rendered?.failure : undefined;
    const cause = unrendered ?? (input.rendered?.page ? undefined : wall);
    return refused(name, (result.code !== "no_selectors" && cause) || result);
  }
  const attempt: Attempt = { extractor: name, outcome: "accepted", reason: null, message: null };
  if (!input.explain) return { article: result, attempt };
  const fates = fatesOf(page, selectionOf(page, draft as Draft, result.title, settings));
  return { article: result, attempt, marked: markedRuns(page, fates) };
}

/** What selectors read: the rendered page, unless there is none or its wait failed. */
export function shownPage({ fetched, rendered }: Pick<ChainInput, "fetched" | "rendered">): Page {
  return rendered?.page && !rendered.failure ? rendered.page : fetched;
}

function tryRendering({ fetched, rendered }: ChainInput, settings: Settings): Try {
  if (rendered?.failure) return refused("playwright", rendered.failure, "failed");
  if (rendered) return { attempt: { extractor: "playwright", outcome: "rendered", reason: null, message: null } };
  const wall = wallOf(fetched, settings);
  // Running a bot check's script would be an attempt to get past it.
  return wall?.code === "bot_check" ? refused("playwright", wall) : { need: { kind: "rendering" } };
}

/** Tries the extractors in order, until one gives a valid article. It does no I/O. */
export function runChain(input: ChainInput, settings: Settings): ChainResult {
  const { fetched, rendered } = input;
  const order = settings.EXTRACTOR_ORDER;
  const attempts = [...(input.attempts ?? [])];
  const renderedPage = (!rendered?.failure && rendered?.page) || fetched;
  for (const name of order.slice(attempts.length)) {
    const page =
      settings.BROWSER_ENABLED || order.slice(0, attempts.length + 1).includes("playwright") ? renderedPage : fetched;
    const extracts = name !== "playwright" || (attempts.length === order.length - 1 && rendered && !rendered.failure);
    let result: Try;
    try {
      result = extracts ? tryExtractor(name, page, input, settings) : tryRendering(input, settings);
    } catch (error) {
      result = refused(
        name,
        error instanceof PageError ? error.reason : { code: "extractor_error", message: messageOf(error) },
        "failed",
      );
    }
    if (result.need) return { article: null, attempts, need: result.need };
    attempts.push(result.attempt);
    if (!result.article) continue;
    if (page !== fetched) result.article.metadata.rendered = true;
    return { article: result.article, attempts, ...(result.marked && { marked: result.marked }) };
  }
  if (!input.explain) return { article: null, attempts };
  const fates = fatesOf(renderedPage, { kept: [], chosen: [] }).map((fate) =>
    fate === "navigation" ? fate : "dropped",
  );
  return { article: null, attempts, marked: markedRuns(renderedPage, fates) };
}

/** One reason for a chain that gave nothing, whose sentence holds each extractor's. */
export function whyNoArticle(attempts: readonly Attempt[]): Reason {
  // What the later extractors made of a page that could not be rendered is beside the point.
  const decisive =
    attempts.find(({ extractor, outcome }) => extractor === "playwright" && outcome === "failed") ??
    attempts.findLast(({ outcome }) => outcome === "rejected" || outcome === "failed");
  return {
    code: decisive?.reason ?? "no_extractor",
    message: describeAttempts(attempts) || "EXTRACTOR_ORDER is empty",
  };
}

/** The blocks of the page's article before any site's boilerplate is taken out, by the extractors that need no I/O. */
export function articleBlocks(whole: Page, given: Settings): readonly Block[] | undefined {
  const page = without(whole, given.REMOVE_SELECTORS);
  const settings = { ...given, SITE_BOILERPLATE: [] };
  for (const [index, name] of settings.EXTRACTOR_ORDER.entries()) {
    if (name === "readerlm" || (name === "playwright" && index < settings.EXTRACTOR_ORDER.length - 1)) continue;
    const draft = EXTRACTORS[name](page, settings);
    if ("code" in draft) continue;
    const article = finishArticle(page, draft, { source: SOURCES[name], settings, withCleanHtml: false });
    if (!("code" in article)) return bodyBlocks(page, draft, article.title, settings);
  }
  return undefined;
}
