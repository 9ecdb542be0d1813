// What the schema cannot see, because it lies between keys. The spiders here have their sections expanded.
import { ARTICLE_FIELDS } from "../core/changed-fields.ts";
import type { Problem } from "../core/errors.ts";
import { ARTICLE_CALLBACK } from "../core/extractor-names.ts";
import { RECORD_PREFIX } from "../core/item.ts";
import { suggest } from "../core/nearest.ts";
import type { Plugins } from "../core/plugins.ts";
import { startCallbackOf } from "./callbacks.ts";
import type { ValueDirective } from "./directives.ts";
import { NO_EVASION } from "./other-settings.ts";
import { RECORD_FIELDS } from "./record-fields.ts";
import type { ParsedSpider } from "./schema.ts";
import { selectorTraps } from "./selector-warnings.ts";
import type { Settings } from "./settings.ts";
import { everyDirective, sameRowErrors, sourceErrors, sourceWarnings } from "./source-checks.ts";

const RESERVED_CALLBACKS = ["parse", ARTICLE_CALLBACK, "parse_start_url", "start_requests", "from_crawler", "closed"];
export const MAX_LIST_DEPTH = 3;

export function hasSelectors(settings: Settings): boolean {
  return Object.keys(settings.CUSTOM_SELECTORS).length > 0;
}

/** A directive that only clears its field gives none. */
export const givesValue = ({ selector, schema, json, from, processors }: ValueDirective) =>
  (selector ?? schema ?? json ?? from ?? processors[0]) !== undefined;

/** With the order `["custom"]`, `FIELDS` alone make the item. */
export function fieldsMakeItem({ EXTRACTOR_ORDER, FIELDS }: Settings): boolean {
  return (
    Object.values(FIELDS).some(givesValue) &&
    EXTRACTOR_ORDER.at(-1) === "custom" &&
    EXTRACTOR_ORDER.every((name) => name === "custom" || name === "playwright")
  );
}

/** Whether the order holds anything that can give an article. */
export function makesArticles(settings: Settings): boolean {
  const gives = settings.EXTRACTOR_ORDER.some((name, index, order) => {
    if (name === "playwright") return index === order.length - 1;
    return name !== "custom" || hasSelectors(settings);
  });
  return gives || fieldsMakeItem(settings);
}

export function usesProxy({ PROXY_FROM_START, PROXY_TYPE }: Settings): boolean {
  return PROXY_TYPE !== "none" && (PROXY_FROM_START || PROXY_TYPE === "residential");
}

function generatesStarts({ GENERATED_URLS, PAGINATED_LISTINGS }: Settings): boolean {
  return GENERATED_URLS.length + PAGINATED_LISTINGS.length > 0;
}

/** Each key that may name a callback. */
function* callbackUses(parsed: ParsedSpider): Generator<{ key: string; name: string | undefined }> {
  for (const [index, { callback }] of parsed.rules.entries()) yield { key: `rules[${index}].callback`, name: callback };
  for (const [name, { iterate }] of Object.entries(parsed.callbacks))
    yield { key: `callbacks.${name}.iterate.follow.callback`, name: iterate?.follow.callback };
  for (const [index, { callback }] of parsed.settings.GENERATED_URLS.entries())
    yield { key: `settings.GENERATED_URLS[${index}].callback`, name: callback };
}

function* callbackErrors(parsed: ParsedSpider): Generator<Problem> {
  const names = Object.keys(parsed.callbacks);
  for (const name of names) {
    const key = `callbacks.${name}`;
    if (RESERVED_CALLBACKS.includes(name))
      yield { key, problem: "this name is reserved", fix: 'Choose another, like "parse_product".' };
    if (!/^[A-Za-z_]\w*$/.test(name))
      yield { key, problem: "not a callback name", fix: "Use letters, digits and _, and do not start with a digit." };
  }
  const known = [ARTICLE_CALLBACK, ...names];
  for (const { key, name } of callbackUses(parsed)) {
    if (name !== undefined && !known.includes(name))
      yield { key, problem: `no callback is named "${name}"`, fix: suggest(name, known) };
  }
}

/** A callback's own fields, and those that come from the rows of the listings that lead to it. */
function fieldsReaching(name: string, callbacks: ParsedSpider["callbacks"]): string[] {
  const fields = new Set(Object.keys(callbacks[name]?.extract ?? {}));
  const reached = new Set([name]);
  for (const inner of reached) {
    for (const [outer, { extract, iterate }] of Object.entries(callbacks)) {
      if (iterate?.follow.callback !== inner) continue;
      reached.add(outer);
      for (const field of Object.keys({ ...extract, ...iterate.url_context })) if (field !== "url") fields.add(field);
    }
  }
  return [...fields];
}

function* rowKeyErrors({ callbacks }: ParsedSpider): Generator<Problem> {
  for (const [name, { rows }] of Object.entries(callbacks)) {
    if (!rows) continue;
    const known = fieldsReaching(name, callbacks);
    for (const field of rows.key.filter((named) => !known.includes(named))) {
      const problem = `"${field}" is not a field of its extract`;
      yield { key: `callbacks.${name}.rows.key`, problem, fix: suggest(field, known) };
    }
  }
}

export function* crossKeyErrors(parsed: ParsedSpider): Generator<Problem> {
  if (parsed.start_urls?.length === 0 && !generatesStarts(parsed.settings))
    yield { key: "start_urls", problem: "is empty", fix: "Add a URL, or remove the key and crawl with --url." };
  yield* callbackErrors(parsed);
  yield* rowKeyErrors(parsed);
  const misplaced = [...sourceErrors(parsed)];
  yield* misplaced.length > 0 ? misplaced : sameRowErrors(parsed);
}

function* directiveWarnings(parsed: ParsedSpider): Generator<Problem> {
  for (const { key, directive, depth, isInRow } of everyDirective(parsed)) {
    yield* selectorTraps(key, directive, isInRow);
    if ((directive.kind === "list" || directive.kind === "json_list") && depth === MAX_LIST_DEPTH)
      yield { key, problem: `lists nest ${MAX_LIST_DEPTH} deep at most, so this one is always empty` };
    for (const [index, { warning }] of directive.processors.entries()) {
      if (warning)
        yield { key: `${key}.processors[${index}]`, ...warning, problem: `${warning.problem}, so it changes nothing` };
    }
  }
}

/** A misspelt name would hide that field's changes for good. */
function* watchWarnings({ callbacks, settings }: ParsedSpider): Generator<Problem> {
  const hasUnnamedFields = settings.READERLM_SCHEMA || Object.values(callbacks).some(({ iterate }) => iterate);
  if (hasUnnamedFields) return;
  const selected = Object.keys(settings.CUSTOM_SELECTORS).filter((name) => name !== "date");
  const extracted = Object.values(callbacks).flatMap(({ extract }) => Object.keys(extract));
  const ofRecords = RECORD_FIELDS.map((field) => RECORD_PREFIX + field);
  const known = [...ARTICLE_FIELDS, ...ofRecords, ...selected, ...Object.keys(settings.FIELDS), ...extracted];
  for (const name of settings.WATCH_FIELDS.filter((watched) => !known.includes(watched))) {
    const fix = name === "date" ? 'Write "published_date".' : suggest(name, known);
    yield { key: "settings.WATCH_FIELDS", problem: `no item has a field "${name}"`, fix };
  }
}

function* settingWarnings(settings: Settings): Generator<Problem> {
  const { EXTRACTOR_ORDER, PROXY_TYPE } = settings;
  if (EXTRACTOR_ORDER.includes("readerlm") && !settings.READERLM_URL) {
    yield {
      key: "settings.READERLM_URL",
      problem: "is not set, so readerlm always fails",
      fix: 'Give your server\'s address, like "http://localhost:8080/v1".',
    };
  }
  if (PROXY_TYPE !== "auto" && PROXY_TYPE !== "none" && !usesProxy(settings)) {
    yield {
      key: "settings.PROXY_TYPE",
      problem: `no request will switch to this proxy after a block: ${NO_EVASION}`,
      fix: "Set PROXY_FROM_START to use it for every request.",
    };
  }
}

/** The ways in which a spider would run and store nothing. */
function* noItemWarnings(parsed: ParsedSpider): Generator<Problem> {
  const { rules, callbacks, settings } = parsed;
  const hasRules = rules.length > 0;
  const hasCallbacks = Object.keys(callbacks).length > 0;
  const used = [...callbackUses(parsed), { name: startCallbackOf(parsed) }].flatMap(({ name }) => name ?? []);
  const hasOtherSources = settings.USE_SITEMAP || generatesStarts(settings);
  const wantsArticles = used.includes(ARTICLE_CALLBACK) || (!hasRules && !hasCallbacks);
  if (wantsArticles && !makesArticles(settings)) {
    yield {
      key: "settings.EXTRACTOR_ORDER",
      problem: "nothing in it can make an article",
      fix: 'Add "learned", or "custom" with CUSTOM_SELECTORS.',
    };
  }
  if (hasRules && used.length === 0 && !hasOtherSources) {
    yield {
      key: "rules",
      problem: "no rule has a callback, so nothing will be stored",
      fix: `Add "callback": "${ARTICLE_CALLBACK}" to one.`,
    };
  }
  if (hasCallbacks && !hasRules && makesArticles(settings) && !hasOtherSources && !startCallbackOf(parsed)) {
    yield {
      key: "callbacks",
      problem: "no page will reach them",
      fix: "Name one in a rule, or set EXTRACTOR_ORDER to [].",
    };
  }
}

function* selectorWarnings(settings: Settings): Generator<Problem> {
  if (!hasSelectors(settings)) return;
  const key = "settings.CUSTOM_SELECTORS";
  if (!settings.EXTRACTOR_ORDER.includes("custom"))
    yield { key, problem: "not used", fix: 'Add "custom" to EXTRACTOR_ORDER.' };
  else if (!settings.CUSTOM_SELECTORS.content)
    yield { key, problem: 'without "content", custom always fails', fix: "Add a selector for it." };
}

export function* crossKeyWarnings(parsed: ParsedSpider, plugins: Plugins): Generator<Problem> {
  yield* directiveWarnings(parsed);
  yield* sourceWarnings(parsed);
  // An `onItem` may add any field.
  if (!plugins.some(({ onItem }) => onItem)) yield* watchWarnings(parsed);
  yield* settingWarnings(parsed.settings);
  yield* noItemWarnings(parsed);
  yield* selectorWarnings(parsed.settings);
}
