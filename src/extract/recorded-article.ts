// Puts a page's record into the article that an item is made of. A page with a record and too little text is an item too.
import type { Article, Attempt } from "../core/article.ts";
import { RECORD_SOURCE } from "../core/extractor-names.ts";
import type { Reason } from "../core/outcomes.ts";
import type { PageRecord } from "../core/records.ts";
import type { Page } from "../html/page.ts";
import { without } from "../html/without.ts";
import { fieldsMakeItem } from "../spider/checks.ts";
import { type Settings, settingsSchema } from "../spider/settings.ts";
import { finishArticle } from "./article.ts";
import { articleBlocks, type ChainResult } from "./chain.ts";
import { readingOfRecord } from "./records/reading.ts";

const MINIMUMS = ["MIN_CONTENT_CHARS", "MIN_TITLE_CHARS"] as const;
const LACK_OF_TEXT: readonly (Reason["code"] | null)[] = ["too_short", "no_content", "app_shell"];

/** A failure, or a selector that no longer matches, must show as such. So must a minimum that the spider has raised. */
function lacksOnlyText(attempts: readonly Attempt[], settings: Settings): boolean {
  const refusals = attempts.filter(({ outcome }) => outcome === "rejected" || outcome === "failed");
  const asksForMore = MINIMUMS.some((name) => settings[name] > settingsSchema.shape[name].parse(undefined));
  return !asksForMore && refusals.length > 0 && refusals.every(({ reason }) => LACK_OF_TEXT.includes(reason));
}

function nameOf(record: PageRecord) {
  if (record.type === "thread") return {};
  const [title, origin] =
    record.type === "job" ? [record.title, record.provenance.title] : [record.name, record.provenance.name];
  return title !== null && origin !== null ? { title, origin } : {};
}

/** It has whatever text the page has, which may be none. */
function articleAround(record: PageRecord, page: Page, settings: Settings): Article | undefined {
  const blocks = articleBlocks(page, { ...settings, MIN_CONTENT_CHARS: 1, MIN_TITLE_CHARS: 0 }) ?? [];
  const draft = { blocks, isRecord: true, ...nameOf(record) };
  const options = { source: RECORD_SOURCE, settings, withCleanHtml: false };
  const article = finishArticle(without(page, settings.REMOVE_SELECTORS), draft, options);
  return "code" in article ? undefined : article;
}

function resultOfRecord(record: PageRecord, { attempts }: ChainResult, page: Page, settings: Settings): ChainResult {
  const article = lacksOnlyText(attempts, settings) ? articleAround(record, page, settings) : undefined;
  const message = `the page has a ${record.type} record, which a callback with "record:" fields would store`;
  const attempt: Attempt = article
    ? { extractor: RECORD_SOURCE, outcome: "accepted", reason: null, message: null }
    : { extractor: RECORD_SOURCE, outcome: "skipped", reason: null, message };
  return { article: article ?? null, attempts: [...attempts, attempt] };
}

/** `result` is the chain's on `page`, and `later` are the pages on which it goes on. */
export function withRecord(result: ChainResult, page: Page, later: readonly Page[], settings: Settings): ChainResult {
  // A spider's own field of that name must not be filled with something else when its selector finds nothing.
  const hasOwnField = Object.hasOwn(settings.FIELDS, "record") || Object.hasOwn(settings.CUSTOM_SELECTORS, "record");
  if (result.need || hasOwnField || (!result.article && fieldsMakeItem(settings))) return result;
  const { record, ...fault } = readingOfRecord(page, settings, later);
  const recorded = record && !result.article ? resultOfRecord(record, result, page, settings) : result;
  const metadata = recorded.article?.metadata;
  // So may a plugin's extractor have given one.
  if (metadata && !Object.hasOwn(metadata, "record")) Object.assign(metadata, record && { record }, fault);
  return recorded;
}
