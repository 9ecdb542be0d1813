// Writes a field's selector where it takes effect, and so that the other fields go on as they did.
import { DEFAULT_ORDER } from "../../core/extractor-names.ts";
import type { Page } from "../../html/page.ts";
import { compileSelector, looksLikeXPath } from "../../html/selector.ts";
import { callbackNamed } from "../../spider/callbacks.ts";
import { givesValue, makesArticles } from "../../spider/checks.ts";
import type { Settings } from "../../spider/settings.ts";
import type { Spider } from "../../spider/spider.ts";
import type { DefinitionEdit } from "./definition-edit.ts";
import { articleFieldPath, customKeyOf, extractPath, fieldOfCustomKey, type SelectorInUse } from "./in-use.ts";
import { refusal } from "./pick.ts";

export interface Placing {
  edit: DefinitionEdit;
  /** As it was before the edit. */
  spider: Spider;
  callback: string;
  /** The page of the pick, cleaned. */
  page: Page;
}

const GIVES_ADDRESS = /(?:::attr\((?:href|src)\)|\/@(?:href|src))\s*$/;

const selectorKeyOf = (selector: string) => (looksLikeXPath(selector) ? "xpath" : "css");

function newDirective(selector: string): Record<string, unknown> {
  const form = GIVES_ADDRESS.test(selector) ? { processors: ["absolute_url"] } : { to_text: true };
  return { [selectorKeyOf(selector)]: selector, ...form };
}

/** A directive that has a selector keeps its other keys, such as its processors. */
function directiveWith(selector: string, edit: DefinitionEdit, before: SelectorInUse | undefined) {
  if (!before?.directive) return newDirective(selector);
  const { css, xpath, ...others } = edit.get(before.path) as Record<string, unknown>;
  if (before.directive.kind !== "value") return { ...others, selector };
  // An element alone would give its HTML.
  const wouldGiveHtml =
    before.directive.gives === "first" && !before.selector.givesElements && compileSelector(selector).givesElements;
  return { [selectorKeyOf(selector)]: selector, ...others, ...(wouldGiveHtml && { to_text: true }) };
}

const extractorsOf = ({ EXTRACTOR_ORDER }: Settings) => EXTRACTOR_ORDER.filter((name) => name !== "playwright");

/** A first directive in `FIELDS` would then make an item even of a page on which `custom` fails. */
const onlyCustomReads = (settings: Settings) =>
  extractorsOf(settings).join() === "custom" &&
  settings.CUSTOM_SELECTORS.content !== undefined &&
  !Object.values(settings.FIELDS).some(givesValue);

function matchesOnPage({ spider, page }: Placing, key: string): boolean {
  return (spider.settings.CUSTOM_SELECTORS[key]?.select(page.document, 1).length ?? 0) > 0;
}

/** `custom` comes before the other extractors, both for the page as it was fetched and for its rendering. */
function orderWithCustom({ EXTRACTOR_ORDER }: Settings): string[] {
  const others = EXTRACTOR_ORDER.filter((name) => name !== "custom");
  const order = others.flatMap((name) => (name === "playwright" ? [name, "custom"] : name));
  // Last in the order, `playwright` extracts as `trafilatura` does.
  const fallback = EXTRACTOR_ORDER.at(-1) === "playwright" ? ["trafilatura"] : [];
  return [...(others[0] === "playwright" ? [] : ["custom"]), ...order, ...fallback];
}

/** In `FIELDS` a selector counts whichever extractor reads the page, and one that misses harms no other field. */
function moveToFields({ edit, spider }: Placing, key: string): void {
  const { CUSTOM_SELECTORS, FIELDS } = spider.settings;
  const name = fieldOfCustomKey(key);
  const source = CUSTOM_SELECTORS[key]?.source;
  edit.delete([...edit.setting("CUSTOM_SELECTORS"), key]);
  if (source && !Object.hasOwn(FIELDS, name)) edit.set(articleFieldPath(spider, name), newDirective(source));
}

function placeBody(placing: Placing, selector: string): void {
  const { edit, spider } = placing;
  const { settings } = spider;
  const customPath = edit.setting("CUSTOM_SELECTORS");
  if (!settings.CUSTOM_SELECTORS.content) edit.set(edit.setting("CUSTOM_PARAGRAPHS"), true);
  edit.set([...customPath, "content"], selector);
  if (extractorsOf(settings)[0] !== "custom") edit.set(edit.setting("EXTRACTOR_ORDER"), orderWithCustom(settings));
  // Any other directive would overwrite the body. One that copies the extractor's Markdown takes it from the body.
  if (settings.FIELDS.content?.from === undefined) edit.delete(articleFieldPath(spider, "content"));
  // `custom` gives up on a page where the title's selector fails.
  if (!settings.CUSTOM_SELECTORS.title || matchesOnPage(placing, "title")) return;
  if (onlyCustomReads(settings)) edit.delete([...customPath, "title"]);
  else moveToFields(placing, "title");
}

/** Whether a field other than the body goes into `CUSTOM_SELECTORS`, and not `FIELDS`. */
function belongsToCustom(placing: Placing, name: string, before: SelectorInUse | undefined): boolean {
  const { settings } = placing.spider;
  // There, "date" names the article's own date.
  if (name === "date" || Object.hasOwn(settings.FIELDS, name)) return false;
  const titleHolds = name === "title" || !settings.CUSTOM_SELECTORS.title || matchesOnPage(placing, "title");
  const isReadByCustom = extractorsOf(settings)[0] === "custom" && matchesOnPage(placing, "content") && titleHolds;
  return onlyCustomReads(settings) || (before !== undefined && isReadByCustom);
}

function addToFields({ edit, spider }: Placing, name: string, selector: string, before: SelectorInUse | undefined) {
  const { settings } = spider;
  if (before) edit.delete(before.path);
  edit.set(articleFieldPath(spider, name), newDirective(selector));
  if (!makesArticles(settings))
    edit.set(edit.setting("EXTRACTOR_ORDER"), [...settings.EXTRACTOR_ORDER, ...DEFAULT_ORDER]);
}

/** An article loses every field that its project does not name. */
function checkProjectHas(name: string, { projectFields }: Spider): void {
  const names = projectFields?.map((field) => field.name);
  if (names && !names.includes(name))
    throw refusal(`this project's articles have no field "${name}"`, `Choose one of ${names.join(", ")}.`);
}

/** `before` is the selector that the field has. */
export function placeField(placing: Placing, name: string, selector: string, before: SelectorInUse | undefined): void {
  const { edit, spider, callback } = placing;
  const isOfArticle = !callbackNamed(callback, spider);
  if (isOfArticle) checkProjectHas(name, spider);
  if (!isOfArticle || before?.directive)
    edit.set(before?.path ?? [...extractPath(spider, callback), name], directiveWith(selector, edit, before));
  else if (name === "content") placeBody(placing, selector);
  else if (belongsToCustom(placing, name, before))
    edit.set([...edit.setting("CUSTOM_SELECTORS"), customKeyOf(name)], selector);
  else addToFields(placing, name, selector, before);
}

/** `custom` cannot do without a body, so the other extractors take over, and its other selectors move. */
function dropBody(placing: Placing): void {
  const { edit, spider } = placing;
  const { CUSTOM_SELECTORS, EXTRACTOR_ORDER } = spider.settings;
  for (const key of Object.keys(CUSTOM_SELECTORS)) if (key !== "content") moveToFields(placing, key);
  edit.delete(edit.setting("CUSTOM_SELECTORS"));
  edit.delete(edit.setting("CUSTOM_PARAGRAPHS"));
  const left = EXTRACTOR_ORDER.filter((name) => name !== "custom");
  const order = left.every((name) => name === "playwright") ? [...left, ...DEFAULT_ORDER] : left;
  edit.setList(edit.setting("EXTRACTOR_ORDER"), order.join() === DEFAULT_ORDER.join() ? [] : order);
}

export function dropField(placing: Placing, { name, path, directive }: SelectorInUse): void {
  const { edit, spider } = placing;
  const callback = callbackNamed(placing.callback, spider);
  const isLastField = callback && Object.keys(callback.extract).length === 1 && (callback.rows || !callback.iterate);
  if (isLastField) throw refusal(`"${name}" is the only field, and an item needs one`, "Pick another field first.");
  if (!directive && name === "content") dropBody(placing);
  else edit.delete(path);
  // What is left of a key may not tell the rows apart, and rows that share a key are lost.
  if (callback?.rows?.key.includes(name)) edit.delete(["callbacks", placing.callback, "rows", "key"]);
}
