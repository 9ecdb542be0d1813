// Chooses the callback for each group of content, and writes the callbacks for pages that are no articles.
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import { escapeRegex } from "../../crawl/advice.ts";
import { countOf, holdsForMost } from "../../selectors/counting.ts";
import { callbackFor, type RecordType, recordFields } from "../../selectors/records.ts";
import { originalOf } from "../judge/copies.ts";
import { contentPagesOf, isContent, type JudgedGroup } from "../judge/kinds.ts";
import { canonicalAsWritten, type PageProfile, type SampledUrls } from "../pages/profile.ts";
import type { SiteSurvey } from "../sample/survey.ts";
import type { SpiderDraft } from "./draft.ts";

/** The groups of content, by the name of the callback that is to read their pages. */
export type GroupsByCallback = ReadonlyMap<string, JudgedGroup[]>;

/** For pages that have the user's example fields, and too little text to be articles. */
const ITEM_CALLBACK = "parse_item";
const MIN_ARTICLE_SHARE = 0.8;

function callbackOf(pages: PageProfile[], hasExamples: boolean): string {
  const types = pages.flatMap(({ record }) => record ?? []);
  const usualType = types.find((type) => holdsForMost(pages, ({ record }) => record === type));
  if (usualType) return callbackFor(usualType);
  const areArticles = countOf(pages, ({ article }) => article) >= pages.length * MIN_ARTICLE_SHARE;
  return areArticles || !hasExamples ? ARTICLE_CALLBACK : ITEM_CALLBACK;
}

export function groupsByCallback({ groups, samples }: SiteSurvey, hasExamples: boolean): GroupsByCallback {
  const byCallback = new Map<string, JudgedGroup[]>();
  for (const group of groups.filter(isContent)) {
    const callback = callbackOf(contentPagesOf([group], samples), hasExamples);
    byCallback.set(callback, [...(byCallback.get(callback) ?? []), group]);
  }
  return byCallback;
}

/** The processors that make a canonical link such as `/products/kettle` absolute. Undefined if it needs none. */
function absoluteUrlProcessors(written: string, pageUrl: string): object[] | undefined {
  const folder = /^\/[^/]+\//.exec(written)?.[0];
  if (!folder) return undefined;
  return [
    { type: "regex", pattern: `(${escapeRegex(folder)}.*)` },
    { type: "replace", old: folder, new: new URL(folder, pageUrl).href },
  ];
}

/** A crawl joins the copies of a page by their `canonical_url`, which only articles have by themselves. */
function canonicalDirective(type: RecordType, pages: readonly PageProfile[], samples: SampledUrls): object | undefined {
  const copy = pages.find(({ page }) => originalOf(page.url ?? "", samples) !== undefined)?.page;
  const written = copy && canonicalAsWritten(copy);
  if (!written) return undefined;
  const processors = absoluteUrlProcessors(written, copy.url ?? "");
  const describesRecord = `//script[@type="application/ld+json"][contains(., "${type}")] or //*[contains(@itemtype, "${type}")]`;
  return { xpath: `//link[@rel="canonical"][${describesRecord}]/@href`, ...(processors && { processors }) };
}

function draftRecordCallback(draft: SpiderDraft, type: RecordType, pages: PageProfile[], samples: SampledUrls): void {
  const callback = callbackFor(type);
  const path = ["callbacks", callback, "extract"];
  draft.set(path, {}, `From the pages' schema.org ${type}, which outlasts a redesign.`);
  const fields = recordFields(
    type,
    pages.map(({ page }) => page),
  );
  for (const { name, directive } of fields) draft.set([...path, name], directive);
  const canonical = canonicalDirective(type, pages, samples);
  if (canonical) {
    const comment = `Joins the addresses of one page. It matches only beside a ${type}, so that it never makes an item alone.`;
    draft.set([...path, "canonical_url"], canonical, comment);
  }
  const agreed = countOf(pages, ({ record }) => record === type);
  const names = fields.map(({ name }) => name).join(", ");
  const basis = `${agreed} of ${pages.length} sampled pages describe a ${type}: ${names}`;
  draft.addChoice(callback, { agreed, checked: pages.length }, basis);
}

/**
 * For any callback but the articles'. One that reads no record starts with a title, and gets the examples' fields
 * later.
 */
export function draftCallback(draft: SpiderDraft, callback: string, pages: PageProfile[], samples: SampledUrls): void {
  const type = pages.find(({ record }) => record && callbackFor(record) === callback)?.record;
  if (type) draftRecordCallback(draft, type, pages, samples);
  else draft.set(["callbacks", callback, "extract"], { title: { css: "h1", to_text: true } });
}
