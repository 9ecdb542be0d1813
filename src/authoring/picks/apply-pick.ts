// Makes a new definition from a pick.
import type { Element } from "domhandler";
import { ConfigError } from "../../core/errors.ts";
import { elementNumbered } from "../../crawl/pages/numbered-elements.ts";
import { rowsOf } from "../../extract/fields/evaluate.ts";
import type { Page } from "../../html/page.ts";
import { looksLikeXPath } from "../../html/selector.ts";
import { endingOf } from "../../selectors/directive-fields.ts";
import { callbackNamed } from "../../spider/callbacks.ts";
import { problemsOf } from "../../spider/problems.ts";
import type { Spider } from "../../spider/spider.ts";
import { anySelector, elementSelector } from "../../spider/values.ts";
import { type Definition, DefinitionEdit } from "./definition-edit.ts";
import { findInUse, type SelectorInUse, selectorsInUse } from "./in-use.ts";
import { callbackOfPage, callbackWithoutRule, routePage } from "./page-route.ts";
import { type Pick, refusal } from "./pick.ts";
import { dropField, type Placing, placeField } from "./place-field.ts";
import { addRowsCallback, dropRowsCallback } from "./place-rows.ts";
import { endingFor, proposeField, proposeInRow, proposeRepeated, proposeRows } from "./propose.ts";
import { cleanedPage, numbersAfterCleaning, type Sample } from "./sample.ts";

export interface PickScene {
  spider: Spider;
  callback: string;
  own: Sample;
  others: readonly Sample[];
  /** A crawl has met a link to the page. */
  isReached: boolean;
}

export interface Picked {
  /** Null for one that was dropped. */
  selector: string | null;
  /** The element that it was made for, which for rows may lie around the one that was pointed at. */
  element: number | null;
}

const FIELD_NAME = /^\p{L}[\p{L}\p{N}_-]*$/u;
const REMOVAL_WORDS = "";

/** Some of the finders write XPath. */
function withEnding(selector: string, ending: string): string {
  if (!looksLikeXPath(selector) || ending === "") return selector + ending;
  const attribute = /\((.*)\)/.exec(ending)?.[1];
  const step = attribute ? `/@${attribute}` : `${ending.startsWith(" ") ? "//" : "/"}text()`;
  return `(${selector})${step}`;
}

function selectorForField(name: string, element: Element, page: Page, scene: PickScene, before?: SelectorInUse) {
  const { spider, callback, others } = scene;
  const { directive } = before ?? {};
  if (directive?.kind === "list") return proposeRows(element, page).selector;
  const ending = directive?.kind === "value" ? endingOf(directive) : endingFor(name, element);
  const attribute = /\((.*)\)/.exec(ending)?.[1];
  const hasOwnText = element.children.some((node) => node.type === "text" && node.data.trim() !== "");
  const stillFits = attribute ? Object.hasOwn(element.attribs, attribute) : ending !== "::text" || hasOwnText;
  const fitting = stillFits ? ending : endingFor(name, element);
  const rows = findInUse(selectorsInUse(spider, callback), "rows", undefined);
  if (rows) return withEnding(proposeInRow(element, rowsOf(page.document, rows.selector)), fitting);
  const takesAll = directive?.kind === "value" && directive.gives === "all";
  const otherPages = others.map((sample) => cleanedPage(sample, spider));
  const repeated = takesAll ? proposeRepeated(name, element, page) : undefined;
  return (repeated ?? proposeField(name, element, page, otherPages)) + fitting;
}

function propose({ purpose, name = "" }: Pick, number: number, scene: PickScene, before?: SelectorInUse) {
  const { spider, own, others } = scene;
  const pointedAt = elementNumbered(own.whole, number);
  if (!pointedAt) throw new ConfigError({ key: "pick.element", problem: `the copy has no element ${number}` });
  // Every removal is looked for in the whole page.
  if (purpose === "remove") {
    const otherPages = others.map(({ whole }) => whole);
    const repeated = proposeRepeated(REMOVAL_WORDS, pointedAt, own.whole);
    return { selector: repeated ?? proposeField(REMOVAL_WORDS, pointedAt, own.whole, otherPages), element: number };
  }
  const page = cleanedPage(own, spider);
  const numbers = numbersAfterCleaning(own, spider);
  const element = page.elements.find((each) => numbers.get(each) === number);
  if (!element) throw refusal("that part is removed before the page is read", "Stop removing it, and pick it again.");
  if (purpose === "field") return { selector: selectorForField(name, element, page, scene, before), element: number };
  const rows = proposeRows(element, page);
  return { selector: rows.selector, element: numbers.get(rows.element) ?? number };
}

/** @throws ConfigError with the words that a spider file would get */
function checkSelector({ purpose }: Pick, selector: string, before: SelectorInUse | undefined): void {
  const needsElements = purpose !== "field" || before?.directive?.kind === "list";
  const { error } = (needsElements ? elementSelector : anySelector).safeParse(selector, { reportInput: true });
  if (error) throw new ConfigError(problemsOf(error).map(({ key, ...problem }) => problem));
}

/** An undefined selector drops the one before. */
function placeRemoval({ edit, spider }: Placing, selector: string | undefined, before: SelectorInUse | undefined) {
  const sources = spider.settings.REMOVE_SELECTORS.map(({ source }) => source);
  const replaced = before
    ? sources.map((source) => (source === before.name ? selector : source))
    : [...sources, selector];
  edit.setList(edit.setting("REMOVE_SELECTORS"), [...new Set(replaced.filter(Boolean))]);
}

function startRows(placing: Placing, selector: string, { spider, own, isReached }: PickScene): void {
  const fixed = callbackWithoutRule(own, spider);
  if (fixed) throw refusal(`a listing sends this page to ${fixed}`, "Give that callback its rows in the editor.");
  routePage(placing.edit, spider, own.url, addRowsCallback(placing, selector), isReached);
}

function drop(placing: Placing, before: SelectorInUse | undefined): void {
  if (!before) throw refusal("the spider has no such selector for this page", "Choose one of those that it has.");
  if (before.purpose === "remove") placeRemoval(placing, undefined, before);
  else if (before.purpose === "rows") dropRowsCallback(placing);
  else dropField(placing, before);
}

function checkPick({ purpose, name = "" }: Pick, { spider, callback }: PickScene, before?: SelectorInUse): void {
  const { rows, iterate } = callbackNamed(callback, spider) ?? {};
  if ((rows ?? iterate)?.json && purpose !== "remove")
    throw refusal(`${callback} reads this page's rows from JSON`, "Change its paths in the editor.");
  if (purpose === "field" && !before && !FIELD_NAME.test(name))
    throw refusal(`"${name}" cannot be a field's name`, "Begin with a letter, and use letters, digits, _ and -.");
}

/** @throws ConfigError that says what to pick instead */
export function applyPick(pick: Pick, scene: PickScene): { definition: Definition; picked: Picked } {
  const { spider, callback, own, isReached } = scene;
  const { purpose, name = "" } = pick;
  const before = findInUse(selectorsInUse(spider, callback), purpose, name);
  const edit = new DefinitionEdit(spider.recipe[0]);
  const placing = { edit, spider, callback, page: cleanedPage(own, spider) };
  checkPick(pick, scene, before);
  if (pick.drop) {
    drop(placing, before);
    return { definition: edit.definition, picked: { selector: null, element: null } };
  }
  const typed = { selector: pick.selector?.trim() ?? "", element: null };
  const picked = pick.element === undefined ? typed : propose(pick, pick.element, scene, before);
  checkSelector(pick, picked.selector, before);
  if (purpose === "remove") placeRemoval(placing, picked.selector, before);
  else if (purpose === "field") placeField(placing, name, picked.selector, before);
  else if (before) edit.set(before.path, picked.selector);
  else startRows(placing, picked.selector, scene);
  if (purpose === "field" && !callbackOfPage(own, spider)) routePage(edit, spider, own.url, callback, isReached);
  return { definition: edit.definition, picked };
}
