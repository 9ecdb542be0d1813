// The parts of a new spider that decide what it takes from a page.
import type { Path } from "../../core/difference.ts";
import { ConfigError } from "../../core/errors.ts";
import { ARTICLE_CALLBACK, DEFAULT_ORDER } from "../../core/extractor-names.ts";
import { callbackFor, recordFields } from "../../selectors/records.ts";
import { learnExample } from "../site/examples.ts";
import type { PageFacts } from "../site/page-facts.ts";
import type { Survey } from "../site/survey.ts";
import { waitSelectorFor } from "../site/template.ts";
import { contentFacts, type JudgedGroup } from "../site/verdicts.ts";
import { draftArticles, draftNextPage } from "./articles.ts";
import { draftCanonical } from "./corrections.ts";
import type { Draft } from "./draft.ts";

export interface ShownExample {
  field: string;
  value: string;
  facts: PageFacts;
}

/** For pages with example fields and too little text to be articles. */
const ITEM_CALLBACK = "parse_item";
const MIN_ARTICLE_SHARE = 0.8;
const WAIT_SECONDS = 15;

export function callbackOfGroup(group: JudgedGroup, { samples }: Survey, examples: readonly ShownExample[]): string {
  const pages = contentFacts([group], samples);
  const record = pages.find(
    ({ record: type }) => type && pages.filter((other) => other.record === type).length * 2 > pages.length,
  )?.record;
  if (record) return callbackFor(record);
  return examples.length > 0 && pages.filter(({ article }) => article).length < pages.length * MIN_ARTICLE_SHARE
    ? ITEM_CALLBACK
    : ARTICLE_CALLBACK;
}

function draftCallback(draft: Draft, callback: string, pages: PageFacts[], survey: Survey): void {
  const type = pages.find(({ record }) => record && callbackFor(record) === callback)?.record;
  const path = ["callbacks", callback, "extract"];
  draft.set(
    path,
    type ? {} : { title: { css: "h1", to_text: true } },
    type && `From the pages' schema.org ${type}, which outlasts a redesign.`,
  );
  if (!type) return;
  const fields = recordFields(
    type,
    pages.map(({ page }) => page),
  );
  for (const { name, directive } of fields) draft.set([...path, name], directive);
  draftCanonical(draft, callback, type, pages, survey);
  const described = pages.filter(({ record }) => record === type).length;
  draft.weigh(
    callback,
    described,
    pages.length,
    `${described} of ${pages.length} sampled pages describe a ${type}: ${fields.map(({ name }) => name).join(", ")}`,
  );
}

function draftExamples(draft: Draft, examples: readonly ShownExample[], byCallback: Map<string, PageFacts[]>): void {
  for (const field of new Set(examples.map((example) => example.field))) {
    const shown = examples.filter((example) => example.field === field);
    const [callback = ARTICLE_CALLBACK, pages = []] =
      [...byCallback].find(([, own]) => own.includes(shown[0]?.facts as PageFacts)) ?? [...byCallback][0] ?? [];
    const others = pages.filter((facts) => !shown.some((example) => example.facts === facts)).map(({ page }) => page);
    const learned = learnExample(
      field,
      shown.map(({ facts, value }) => ({ page: facts.page, value })),
      others,
    );
    if (!learned)
      throw new ConfigError({
        key: "--example",
        problem: `no one selector gives the values for "${field}"`,
        fix: "Give one value, exactly as its page shows it.",
      });
    const path: Path =
      callback === ARTICLE_CALLBACK ? ["settings", "FIELDS", field] : ["callbacks", callback, "extract", field];
    const basis = `a value like "${shown[0]?.value}" on ${learned.agreed} of ${learned.checked_on} other pages`;
    draft.set(path, learned.directive, `It finds ${basis}.`);
    draft.weigh(`${field}: ${learned.directive.css}`, learned.agreed, learned.checked_on, basis);
  }
}

export function draftFields(
  draft: Draft,
  survey: Survey,
  examples: readonly ShownExample[],
  startNeedsBrowser: boolean,
): void {
  const content = survey.groups.filter(({ kind }) => kind === "content");
  const callbacks = [...new Set(content.map((group) => callbackOfGroup(group, survey, examples)))];
  const byCallback = new Map(
    callbacks.map((callback) => [
      callback,
      contentFacts(
        content.filter((group) => callbackOfGroup(group, survey, examples) === callback),
        survey.samples,
      ),
    ]),
  );
  const unjudged = content
    .filter((group) => callbackOfGroup(group, survey, examples) === ARTICLE_CALLBACK)
    .flatMap(({ kinds }) => [...kinds].flatMap(([url, kind]) => (kind ? [] : (survey.samples.get(url)?.facts ?? []))));
  // The order stands first in the file, and is known last.
  draft.set(["settings", "EXTRACTOR_ORDER"], [], "The first that gives a valid article wins.");
  const selectors = byCallback.has(ARTICLE_CALLBACK)
    ? draftArticles(draft, byCallback.get(ARTICLE_CALLBACK) ?? [], unjudged)
    : [];
  draftNextPage(draft, survey.pagedPosts, byCallback.get(ARTICLE_CALLBACK) ?? []);
  for (const [callback, pages] of byCallback)
    if (callback !== ARTICLE_CALLBACK) draftCallback(draft, callback, pages, survey);
  draftExamples(draft, examples, byCallback);

  const pages = [...byCallback.values()].flat();
  const samples = [...new Set(survey.samples.values())];
  const rendered = samples.filter(({ facts, shell }) => shell && pages.includes(facts as PageFacts));
  const extractors = [...(selectors.length > 0 ? ["custom"] : []), ...DEFAULT_ORDER];
  const rendersAll = startNeedsBrowser || rendered.length * 2 > pages.length;
  const rendersSome = samples.some(({ shell }) => shell);
  draft.set(
    ["settings", "EXTRACTOR_ORDER"],
    rendersAll ? ["playwright", ...extractors] : rendersSome ? [...extractors, "playwright", "learned"] : extractors,
  );
  const agreeing = rendersAll ? rendered.length : pages.length - rendered.length;
  draft.weigh(
    rendersAll ? "a browser" : rendersSome ? "a browser where a page is empty" : "no browser",
    agreeing,
    pages.length,
    `${rendered.length} of ${pages.length} sampled content pages were read after their scripts had run`,
  );
  const awaited = rendersAll && rendered.length === pages.length ? waitSelectorFor(rendered, selectors) : undefined;
  if (awaited === undefined) return;
  draft.set(
    ["settings", "PLAYWRIGHT_WAIT_SELECTOR"],
    awaited,
    "Every sampled page had this once its scripts had run, and none before.",
  );
  draft.set(["settings", "PLAYWRIGHT_WAIT_TIMEOUT"], WAIT_SECONDS);
}
