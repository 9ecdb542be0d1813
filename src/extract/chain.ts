// Tries the extractors of EXTRACTOR_ORDER in turn. It does no I/O: it says what it needs, and is called again with that.
import { type Article, type Attempt, describeAttempts } from "../core/article.ts";
import { messageOf, PageError } from "../core/errors.ts";
import { sourceOf } from "../core/extractor-names.ts";
import type { Reason } from "../core/outcomes.ts";
import { isPluginFailure } from "../core/plugin-calls.ts";
import type { Block } from "../html/block.ts";
import type { Page } from "../html/page.ts";
import { without } from "../html/without.ts";
import type { Settings } from "../spider/settings.ts";
import { bodyBlocks, finishArticle, selectionOf } from "./article.ts";
import type { Draft } from "./extractor.ts";
import { extractorNamed } from "./extractors.ts";
import { fatesOf } from "./left-out.ts";
import { withLinkLists } from "./link-lists.ts";
import { type MarkedRun, markedRuns } from "./marked-page.ts";
import { type ModelAnswer, readAnswer } from "./readerlm/answer.ts";
import { promptFor } from "./readerlm/prompt.ts";
import { wallOf } from "./walls/wall.ts";

/** What the browser made of a page. After a failed wait it has both. */
export interface RenderedPage {
  page?: Page | undefined;
  failure?: Reason | undefined;
}

export interface ChainInput {
  fetched: Page;
  /** Absent until the page has been rendered. */
  rendered?: RenderedPage | undefined;
  /** The attempts of an earlier call that needed something. The chain resumes after them. */
  attempts?: readonly Attempt[] | undefined;
  /** To that call's prompt. */
  answer?: ModelAnswer | undefined;
  withCleanHtml?: boolean | undefined;
  /** Whether lists of links within the text count as a part of it. */
  keepsLinkLists?: boolean | undefined;
  /** Whether to give `marked`. */
  explain?: boolean | undefined;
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

/** What came of one name in the order. */
type ChainStep = { article?: Article; marked?: MarkedRun[]; attempt: Attempt; need?: undefined } | { need: Need };

/** Any other reason counts as `rejected`. */
const OUTCOME_OF: Partial<Record<Reason["code"], Attempt["outcome"]>> = {
  no_selectors: "skipped",
  model_unavailable: "failed",
};

function refused(extractor: string, { code, message }: Reason, outcome = OUTCOME_OF[code] ?? "rejected"): ChainStep {
  return { attempt: { extractor, outcome, reason: code, message } };
}

/** What selectors read: the rendered page, unless there is none or its wait failed. */
export function shownPage({ fetched, rendered }: Pick<ChainInput, "fetched" | "rendered">): Page {
  return rendered?.page && !rendered.failure ? rendered.page : fetched;
}

/** The fault of the page that tells more than an extractor's own reason for giving nothing. */
function deeperCause(shell: Reason | undefined, { rendered }: ChainInput, settings: Settings): Reason | undefined {
  // With BROWSER_ENABLED the order need not hold `playwright`, so no other attempt would tell of its failure.
  if (settings.BROWSER_ENABLED && rendered?.failure) return rendered.failure;
  return rendered?.page ? undefined : shell;
}

function draftBy(name: string, page: Page, { answer }: ChainInput, settings: Settings): Draft | Reason {
  if (name === "readerlm" && answer) return readAnswer(page, answer, settings);
  return extractorNamed(name, settings)(page, settings);
}

function tryExtractor(name: string, whole: Page, input: ChainInput, settings: Settings): ChainStep {
  const page = without(whole, settings.REMOVE_SELECTORS);
  const wall = wallOf(page, settings);
  // A shell may still carry its text as data, so it explains a failure and does not cause one.
  if (wall && wall.code !== "app_shell") return refused(name, wall);
  if (name === "readerlm" && !input.answer)
    return wall ? refused(name, wall) : { need: { kind: "answer", prompt: promptFor(page, settings) } };

  const gaveNothing = (reason: Reason) =>
    refused(name, reason.code === "no_selectors" ? reason : (deeperCause(wall, input, settings) ?? reason));
  const chosen = draftBy(name, page, input, settings);
  if ("code" in chosen) return gaveNothing(chosen);
  const draft = input.keepsLinkLists ? withLinkLists(page, chosen) : chosen;
  const withCleanHtml = input.withCleanHtml ?? false;
  const article = finishArticle(page, draft, { source: sourceOf(name), settings, withCleanHtml });
  if ("code" in article) return gaveNothing(article);

  const attempt: Attempt = { extractor: name, outcome: "accepted", reason: null, message: null };
  if (!input.explain) return { article, attempt };
  const fates = fatesOf(page, selectionOf(page, draft, article.title, settings));
  return { article, attempt, marked: markedRuns(page, fates) };
}

function tryRendering({ fetched, rendered }: ChainInput, settings: Settings): ChainStep {
  if (rendered?.failure) return refused("playwright", rendered.failure, "failed");
  if (rendered) return { attempt: { extractor: "playwright", outcome: "rendered", reason: null, message: null } };
  const wall = wallOf(fetched, settings);
  // Running a bot check's script would be an attempt to get past it.
  return wall?.code === "bot_check" ? refused("playwright", wall) : { need: { kind: "rendering" } };
}

/** `playwright` renders the page for the extractors after it. Last in the order, it extracts from the rendering too. */
function tryStep(place: number, input: ChainInput, settings: Settings): ChainStep {
  const order = settings.EXTRACTOR_ORDER;
  const name = order[place] as string;
  const isRendered = input.rendered !== undefined && !input.rendered.failure;
  const onlyRenders = name === "playwright" && !(place === order.length - 1 && isRendered);
  const readsRendering = settings.BROWSER_ENABLED || order.slice(0, place + 1).includes("playwright");
  const page = readsRendering ? shownPage(input) : input.fetched;
  try {
    const step = onlyRenders ? tryRendering(input, settings) : tryExtractor(name, page, input, settings);
    if (!step.need && step.article && page !== input.fetched) step.article.metadata.rendered = true;
    return step;
  } catch (error) {
    const reason: Reason =
      error instanceof PageError ? error.reason : { code: "extractor_error", message: messageOf(error) };
    return refused(name, reason, "failed");
  }
}

function markedAsDropped(page: Page): MarkedRun[] {
  const fates = fatesOf(page, { kept: [], chosen: [] }).map((fate) => (fate === "navigation" ? fate : "dropped"));
  return markedRuns(page, fates);
}

/** The first valid article wins. */
export function runChain(input: ChainInput, settings: Settings): ChainResult {
  const attempts = [...(input.attempts ?? [])];
  // A plugin's failure ends the chain, or the next extractor would hide it behind an article that nobody asked for.
  while (attempts.length < settings.EXTRACTOR_ORDER.length && !pluginFailureIn(attempts)) {
    const step = tryStep(attempts.length, input, settings);
    if (step.need) return { article: null, attempts, need: step.need };
    attempts.push(step.attempt);
    if (step.article) return { article: step.article, attempts, ...(step.marked && { marked: step.marked }) };
  }
  return { article: null, attempts, ...(input.explain && { marked: markedAsDropped(shownPage(input)) }) };
}

export function pluginFailureIn(attempts: readonly Attempt[]): Reason | undefined {
  const failed = attempts.find(({ reason }) => reason === "plugin_error");
  return failed && { code: "plugin_error", message: failed.message ?? "" };
}

/** One reason for a chain that gave nothing, whose sentence holds each extractor's. */
export function whyNoArticle(attempts: readonly Attempt[]): Reason {
  const pluginFailure = pluginFailureIn(attempts);
  if (pluginFailure) return pluginFailure;
  // What the later extractors made of a page that could not be rendered is beside the point.
  const decisive =
    attempts.find(({ extractor, outcome }) => extractor === "playwright" && outcome === "failed") ??
    attempts.findLast(({ outcome }) => outcome === "rejected" || outcome === "failed");
  return {
    code: decisive?.reason ?? "no_extractor",
    message: describeAttempts(attempts) || "EXTRACTOR_ORDER is empty",
  };
}

function blocksBy(name: string, page: Page, settings: Settings): readonly Block[] | undefined {
  const draft = extractorNamed(name, settings)(page, settings);
  if ("code" in draft) return undefined;
  const article = finishArticle(page, draft, { source: sourceOf(name), settings, withCleanHtml: false });
  return "code" in article ? undefined : bodyBlocks(page, draft, article.title, settings);
}

/** The blocks of the page's article before any site's boilerplate is taken out, by the extractors that need no I/O. */
export function articleBlocks(whole: Page, given: Settings): readonly Block[] | undefined {
  const page = without(whole, given.REMOVE_SELECTORS);
  const settings = { ...given, SITE_BOILERPLATE: [] };
  const withoutIo = settings.EXTRACTOR_ORDER.filter(
    (name, place, order) => name !== "readerlm" && (name !== "playwright" || place === order.length - 1),
  );
  try {
    for (const name of withoutIo) {
      const blocks = blocksBy(name, page, settings);
      if (blocks) return blocks;
    }
  } catch (error) {
    // As in a crawl, that page then has no article.
    if (!isPluginFailure(error)) throw error;
  }
  return undefined;
}
