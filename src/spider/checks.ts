// What the schema cannot see, because it lies between keys. The spiders here have their sections expanded.
import { ARTICLE_FIELDS } from "../core/changed-fields.ts";
import type { Problem } from "../core/errors.ts";
import { ARTICLE_CALLBACK } from "../core/extractor-names.ts";
import { suggest } from "../core/nearest.ts";
import type { Directive, Directives, ValueDirective } from "./directives.ts";
import { NO_EVASION } from "./other-settings.ts";
import { CAST_TYPES } from "./processors.ts";
import type { ParsedSpider } from "./schema.ts";
import type { Settings } from "./settings.ts";

const RESERVED_CALLBACKS = ["parse", ARTICLE_CALLBACK, "parse_start_url", "start_requests", "from_crawler", "closed"];
export const MAX_LIST_DEPTH = 3;

export function hasSelectors(settings: Settings): boolean {
  return Object.keys(settings.CUSTOM_SELECTORS).length > 0;
}

/** A directive that only clears its field gives none. */
export const givesValue = ({ selector, schema, from, processors }: ValueDirective) =>
  (selector ?? schema ?? from ?? processors[0]) !== undefined;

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

function* callbackUses({
  rules,
  callbacks,
  settings,
}: ParsedSpider): Generator<[key: string, name: string | undefined]> {
  for (const [index, { callback }] of rules.entries()) yield [`rules[${index}].callback`, callback];
  for (const [name, { iterate }] of Object.entries(callbacks))
    yield [`callbacks.${name}.iterate.follow.callback`, iterate?.follow.callback];
  for (const [index, { callback }] of settings.GENERATED_URLS.entries())
    yield [`settings.GENERATED_URLS[${index}].callback`, callback];
}

function* walk(
  fields: Directives,
  path: string,
  owner?: Directive,
  depth = 0,
): Generator<{ key: string; directive: Directive; owner: Directive | undefined; depth: number }> {
  for (const [name, directive] of Object.entries(fields)) {
    yield { key: `${path}.${name}`, directive, owner, depth };
    if (directive.kind !== "value") yield* walk(directive.fields, `${path}.${name}.extract`, directive, depth + 1);
  }
}

function* everyDirective({ callbacks, settings }: ParsedSpider): ReturnType<typeof walk> {
  yield* walk(settings.FIELDS, "settings.FIELDS");
  for (const [name, { extract, iterate }] of Object.entries(callbacks)) {
    const section = /^parse_section_(\d+)$/.exec(name)?.[1];
    yield* walk(extract, section ? `sections[${Number(section) - 1}].extract` : `callbacks.${name}.extract`);
    if (iterate) yield* walk({ url: iterate.follow.url }, `callbacks.${name}.iterate.follow`);
  }
}

export function* crossKeyErrors(parsed: ParsedSpider): Generator<Problem> {
  const { start_urls, callbacks, settings } = parsed;
  if (start_urls?.length === 0 && settings.GENERATED_URLS.length + settings.PAGINATED_LISTINGS.length === 0) {
    yield { key: "start_urls", problem: "is empty", fix: "Add a URL, or remove the key and crawl with --url." };
  }
  for (const name of Object.keys(callbacks)) {
    const key = `callbacks.${name}`;
    if (RESERVED_CALLBACKS.includes(name))
      yield { key, problem: "this name is reserved", fix: 'Choose another, like "parse_product".' };
    if (!/^[A-Za-z_]\w*$/.test(name))
      yield { key, problem: "not a callback name", fix: "Use letters, digits and _, and do not start with a digit." };
  }
  const known = [ARTICLE_CALLBACK, ...Object.keys(callbacks)];
  for (const [key, name] of callbackUses(parsed)) {
    if (name !== undefined && !known.includes(name))
      yield { key, problem: `no callback is named "${name}"`, fix: suggest(name, known) };
  }
  for (const { key, directive, owner } of everyDirective(parsed)) {
    const isInJson = owner?.kind === "ajax" && owner.replyType !== "json_html";
    if (isInJson && (directive.kind !== "value" || directive.jsonPath === undefined))
      yield { key, problem: "a JSON row has no HTML to select from", fix: 'Give it a "json_path".' };
    if (
      !isInJson &&
      directive.kind === "value" &&
      !directive.selector &&
      !directive.schema &&
      !directive.clears &&
      directive.from === undefined
    ) {
      yield {
        key,
        problem: '"json_path" works only in a json_array or json_object reply',
        fix: 'Add "css" or "xpath".',
      };
    }
  }
}

function* directiveWarnings(parsed: ParsedSpider): Generator<Problem> {
  for (const { key, directive, depth } of everyDirective(parsed)) {
    if (directive.kind === "list" && depth === MAX_LIST_DEPTH)
      yield { key, problem: `lists nest ${MAX_LIST_DEPTH} deep at most, so this one is always empty` };
    for (const [index, step] of directive.processors.entries()) {
      const [stepKey, effect] = [`${key}.processors[${index}]`, "so it changes nothing"];
      if (step.type === "regex" && step.pattern instanceof Error)
        yield { key: stepKey, problem: `its pattern is not a Python regex (${step.pattern.message}), ${effect}` };
      if (step.type === "cast" && !CAST_TYPES.includes(step.to))
        yield { key: stepKey, problem: `"${step.to}" is not a type, ${effect}`, fix: suggest(step.to, CAST_TYPES) };
    }
  }
}

/** A misspelt name would hide that field's changes for good. */
function* watchWarnings({ callbacks, settings }: ParsedSpider): Generator<Problem> {
  const hasUnnamedFields = settings.READERLM_SCHEMA || Object.values(callbacks).some(({ iterate }) => iterate);
  if (hasUnnamedFields) return;
  const selected = Object.keys(settings.CUSTOM_SELECTORS).filter((name) => name !== "date");
  const extracted = Object.values(callbacks).flatMap(({ extract }) => Object.keys(extract));
  const known = [...ARTICLE_FIELDS, ...selected, ...Object.keys(settings.FIELDS), ...extracted];
  for (const name of settings.WATCH_FIELDS.filter((watched) => !known.includes(watched))) {
    const fix = name === "date" ? 'Write "published_date".' : suggest(name, known);
    yield { key: "settings.WATCH_FIELDS", problem: `no item has a field "${name}"`, fix };
  }
}

export function* crossKeyWarnings(parsed: ParsedSpider): Generator<Problem> {
  const { rules, callbacks, settings } = parsed;
  const { EXTRACTOR_ORDER, PROXY_TYPE } = settings;
  yield* directiveWarnings(parsed);
  yield* watchWarnings(parsed);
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
  const hasCallbacks = Object.keys(callbacks).length > 0;
  const used = [...callbackUses(parsed)].flatMap(([, name]) => name ?? []);
  const hasOtherSources =
    settings.USE_SITEMAP || settings.GENERATED_URLS.length + settings.PAGINATED_LISTINGS.length > 0;
  if ((used.includes(ARTICLE_CALLBACK) || (rules.length === 0 && !hasCallbacks)) && !makesArticles(settings)) {
    yield {
      key: "settings.EXTRACTOR_ORDER",
      problem: "nothing in it can make an article",
      fix: 'Add "learned", or "custom" with CUSTOM_SELECTORS.',
    };
  }
  if (rules.length > 0 && used.length === 0 && !hasOtherSources) {
    yield {
      key: "rules",
      problem: "no rule has a callback, so nothing will be stored",
      fix: `Add "callback": "${ARTICLE_CALLBACK}" to one.`,
    };
  }
  if (hasCallbacks && rules.length === 0 && makesArticles(settings) && !hasOtherSources) {
    yield {
      key: "callbacks",
      problem: "no page will reach them",
      fix: "Name one in a rule, or set EXTRACTOR_ORDER to [].",
    };
  }
  if (!hasSelectors(settings)) return;
  const key = "settings.CUSTOM_SELECTORS";
  if (!EXTRACTOR_ORDER.includes("custom")) yield { key, problem: "not used", fix: 'Add "custom" to EXTRACTOR_ORDER.' };
  else if (!settings.CUSTOM_SELECTORS.content)
    yield { key, problem: 'without "content", custom always fails', fix: "Add a selector for it." };
}
