// Chooses the callback for each group of content, and writes the fields of pages that are records or no articles.
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import { RECORD_TYPES, type RecordType } from "../../core/records.ts";
import { countOf, holdsForMost } from "../../selectors/counting.ts";
import { callbackFor, recordFields, SCHEMA_TYPES } from "../../selectors/records.ts";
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
/** One or two records among a site's articles may be misreadings. */
const MIN_RECORD_PAGES = 3;
/** An article has these by itself. */
const ARTICLE_COLUMNS = ["title", "content", "published_date"];

const isA = (type: RecordType, { record, pageRecord }: PageProfile) => record === type || pageRecord?.type === type;

const usualTypeOf = (pages: readonly PageProfile[]) =>
  RECORD_TYPES.find((type) => holdsForMost(pages, (page) => isA(type, page)));

/** A callback gets no article's text. So unless schema.org has the description, pages with a text stay articles. */
function callbackOf(pages: PageProfile[], hasExamples: boolean): string {
  const declared = RECORD_TYPES.find((type) => holdsForMost(pages, ({ record }) => record === type));
  if (declared) return callbackFor(declared);
  const articles = countOf(pages, ({ article }) => article);
  const fallback = articles < pages.length * MIN_ARTICLE_SHARE && hasExamples ? ITEM_CALLBACK : ARTICLE_CALLBACK;
  const type = usualTypeOf(pages);
  const needsNoText = articles === 0 || fallback === ITEM_CALLBACK;
  return type && type in SCHEMA_TYPES && needsNoText ? callbackFor(type) : fallback;
}

export function groupsByCallback({ groups, samples }: SiteSurvey, hasExamples: boolean): GroupsByCallback {
  const byCallback = new Map<string, JudgedGroup[]>();
  for (const group of groups.filter(isContent)) {
    const callback = callbackOf(contentPagesOf([group], samples), hasExamples);
    byCallback.set(callback, [...(byCallback.get(callback) ?? []), group]);
  }
  return byCallback;
}

/** A crawl joins the copies of a page by their `canonical_url`, which only articles have by themselves. */
function canonicalDirective(type: RecordType, pages: readonly PageProfile[], samples: SampledUrls): object | undefined {
  const isCopy = ({ page, record }: PageProfile) =>
    record === type && canonicalAsWritten(page) && originalOf(page.url ?? "", samples) !== undefined;
  if (!pages.some(isCopy)) return undefined;
  const name = SCHEMA_TYPES[type];
  const describesRecord = `//script[@type="application/ld+json"][contains(., "${name}")] or //*[contains(@itemtype, "${name}")]`;
  return { xpath: `//link[@rel="canonical"][${describesRecord}]/@href`, processors: [{ type: "absolute_url" }] };
}

function weighRecords(draft: SpiderDraft, choice: string, type: RecordType, pages: PageProfile[], names: string[]) {
  const agreed = countOf(pages, (page) => isA(type, page));
  const basis = `${agreed} of ${pages.length} sampled pages are ${type}s: ${names.join(", ")}`;
  draft.addChoice(choice, { agreed, checked: pages.length }, basis);
}

function draftRecordCallback(draft: SpiderDraft, type: RecordType, pages: PageProfile[], samples: SampledUrls): void {
  const callback = callbackFor(type);
  const path = ["callbacks", callback, "extract"];
  draft.set(path, {}, `From each page's ${type}, which is read without selectors and so outlasts a redesign.`);
  const fields = recordFields(type, pages);
  for (const { name, directive } of fields) draft.set([...path, name], directive);
  const canonical = canonicalDirective(type, pages, samples);
  if (canonical) {
    const comment = `Joins the addresses of one page. It matches only beside a ${SCHEMA_TYPES[type]}, so that it never makes an item alone.`;
    draft.set([...path, "canonical_url"], canonical, comment);
  }
  weighRecords(
    draft,
    callback,
    type,
    pages,
    fields.map(({ name }) => name),
  );
}

/** Where a group's articles are mostly records too, as on a forum or a recipe blog, `FIELDS` add those to the text. */
export function draftArticleRecords(draft: SpiderDraft, groups: readonly JudgedGroup[], samples: SampledUrls): void {
  for (const type of RECORD_TYPES) {
    const ofType = groups.filter((group) => usualTypeOf(contentPagesOf([group], samples)) === type);
    const pages = contentPagesOf(ofType, samples);
    const fields = recordFields(type, pages).filter(({ name }) => !ARTICLE_COLUMNS.includes(name));
    if (pages.length < MIN_RECORD_PAGES || fields.length === 0) continue;
    const comment = `From each page's ${type}, which is read without selectors.`;
    for (const [index, { name, directive }] of fields.entries())
      draft.set(["settings", "FIELDS", name], directive, index === 0 ? comment : undefined);
    weighRecords(
      draft,
      `${type} fields`,
      type,
      pages,
      fields.map(({ name }) => name),
    );
  }
}

/**
 * For any callback but the articles'. One that reads no record starts with a title, and gets the examples' fields
 * later.
 */
export function draftCallback(draft: SpiderDraft, callback: string, pages: PageProfile[], samples: SampledUrls): void {
  const type = RECORD_TYPES.find((known) => callbackFor(known) === callback);
  if (type) draftRecordCallback(draft, type, pages, samples);
  else draft.set(["callbacks", callback, "extract"], { title: { css: "h1", to_text: true } });
}
