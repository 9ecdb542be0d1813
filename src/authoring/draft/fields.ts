// The parts of a new spider that decide what it takes from a page.
import { ARTICLE_CALLBACK } from "../../core/extractor-names.ts";
import type { SpiderBrief } from "../brief.ts";
import { contentPagesOf, sampledAs } from "../judge/kinds.ts";
import type { Explorer } from "../sample/explorer.ts";
import type { SiteSurvey } from "../sample/survey.ts";
import { draftArticles } from "./articles.ts";
import { draftArticleRecords, draftCallback, type GroupsByCallback } from "./callbacks.ts";
import type { SpiderDraft } from "./draft.ts";
import { draftExamples, type LocatedExample } from "./examples.ts";
import { draftExtractors } from "./extractors.ts";
import { draftNextPage } from "./next-page.ts";

export interface FieldSources {
  brief: SpiderBrief;
  survey: SiteSurvey;
  explorer: Explorer;
  byCallback: GroupsByCallback;
  examples: readonly LocatedExample[];
}

export function draftFields(draft: SpiderDraft, { brief, survey, explorer, byCallback, examples }: FieldSources): void {
  const { samples } = survey;
  const pagesByCallback = new Map([...byCallback].map(([name, groups]) => [name, contentPagesOf(groups, samples)]));
  const articles = pagesByCallback.get(ARTICLE_CALLBACK);
  const unjudged = (byCallback.get(ARTICLE_CALLBACK) ?? [])
    .flatMap((group) => sampledAs(group, undefined))
    .flatMap((url) => samples.get(url)?.profile ?? []);
  // The order is known last, and this keeps its place before the selectors in the file.
  draft.setting("EXTRACTOR_ORDER", [], "The first that gives a valid article wins.");
  const selectors = articles && draftArticles(draft, articles, unjudged);
  draftNextPage(draft, survey.pagedPosts, articles ?? []);
  draftArticleRecords(draft, byCallback.get(ARTICLE_CALLBACK) ?? [], samples);
  for (const [callback, pages] of pagesByCallback)
    if (callback !== ARTICLE_CALLBACK) draftCallback(draft, callback, pages, samples);
  draftExamples(draft, examples, pagesByCallback, brief);
  draftExtractors(draft, [...pagesByCallback.values()].flat(), selectors?.fields ?? {}, explorer);
}
