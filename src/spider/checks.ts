// What the schema cannot see, because it lies between keys.
import type { Problem } from "../core/errors.ts";
import { ARTICLE_CALLBACK } from "../core/extractor-names.ts";
import { suggest } from "../core/nearest.ts";
import type { ParsedSpider } from "./schema.ts";
import type { Settings } from "./settings.ts";

const RESERVED_CALLBACKS = ["parse", ARTICLE_CALLBACK, "parse_start_url", "start_requests", "from_crawler", "closed"];

export function hasSelectors(settings: Settings): boolean {
  return Object.keys(settings.CUSTOM_SELECTORS).length > 0;
}

/** Whether the order holds anything that can give an article. */
export function makesArticles(settings: Settings): boolean {
  return settings.EXTRACTOR_ORDER.some((name, index, order) => {
    if (name === "playwright") return index === order.length - 1;
    return name !== "custom" || hasSelectors(settings);
  });
}

export function* crossKeyErrors({ start_urls, rules, callbacks }: ParsedSpider): Generator<Problem> {
  if (start_urls?.length === 0)
    yield { key: "start_urls", problem: "is empty", fix: "Add a URL, or remove the key and crawl with --url." };
  for (const name of Object.keys(callbacks)) {
    const key = `callbacks.${name}`;
    if (RESERVED_CALLBACKS.includes(name))
      yield { key, problem: "this name is reserved", fix: 'Choose another, like "parse_product".' };
    if (!/^[A-Za-z_]\w*$/.test(name))
      yield { key, problem: "not a callback name", fix: "Use letters, digits and _, and do not start with a digit." };
  }
  const known = [ARTICLE_CALLBACK, ...Object.keys(callbacks)];
  for (const [index, { callback }] of rules.entries()) {
    if (callback !== undefined && !known.includes(callback)) {
      yield {
        key: `rules[${index}].callback`,
        problem: `no callback is named "${callback}"`,
        fix: suggest(callback, known),
      };
    }
  }
}

export function* crossKeyWarnings({ rules, callbacks, settings }: ParsedSpider): Generator<Problem> {
  if (settings.EXTRACTOR_ORDER.includes("readerlm") && !settings.READERLM_URL) {
    yield {
      key: "settings.READERLM_URL",
      problem: "is not set, so readerlm always fails",
      fix: 'Give your server\'s address, like "http://localhost:8080/v1".',
    };
  }
  const hasCallbacks = Object.keys(callbacks).length > 0;
  const wantsArticles =
    rules.length === 0 ? !hasCallbacks : rules.some(({ callback }) => callback === ARTICLE_CALLBACK);
  if (wantsArticles && !makesArticles(settings)) {
    yield {
      key: "settings.EXTRACTOR_ORDER",
      problem: "nothing in it can make an article",
      fix: 'Add "trafilatura", or "custom" with CUSTOM_SELECTORS.',
    };
  }
  if (rules.length > 0 && rules.every(({ callback }) => callback === undefined)) {
    yield {
      key: "rules",
      problem: "no rule has a callback, so nothing will be stored",
      fix: `Add "callback": "${ARTICLE_CALLBACK}" to one.`,
    };
  }
  if (hasCallbacks && rules.length === 0 && makesArticles(settings)) {
    yield {
      key: "callbacks",
      problem: "no page will reach them",
      fix: "Name one in a rule, or set EXTRACTOR_ORDER to [].",
    };
  }
  if (!hasSelectors(settings)) return;
  const key = "settings.CUSTOM_SELECTORS";
  if (!settings.EXTRACTOR_ORDER.includes("custom"))
    yield { key, problem: "not used", fix: 'Add "custom" to EXTRACTOR_ORDER.' };
  else if (!settings.CUSTOM_SELECTORS.content)
    yield { key, problem: 'without "content", custom always fails', fix: "Add a selector for it." };
}
