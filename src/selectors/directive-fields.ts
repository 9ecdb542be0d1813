// Examples for the selector of a directive, whose other keys stay as they are.
import type { Element, ParentNode } from "domhandler";
import type { Json } from "../core/article.ts";
import { isBlank } from "../core/item.ts";
import { isUnmatched, rawValue } from "../extract/fields/evaluate.ts";
import { process } from "../extract/fields/processors.ts";
import { matchText } from "../html/match.ts";
import type { Page } from "../html/page.ts";
import type { ValueDirective } from "../spider/directives.ts";
import { containersOf, menusLast, smallElements } from "./anchors.ts";
import type { SelectorExample } from "./choose.ts";
import { selectorOf } from "./custom-fields.ts";
import { likeness, SAME, SHORT_CHARS, squeezed, withoutMarkup } from "./likeness.ts";
import { tagOf } from "./steps.ts";

/** Where a directive is read. */
export interface DirectiveScope {
  page: Page;
  /** The page's document, or a row. */
  root: ParentNode;
}

/** Makes of a directive's value what is stored, such as a date from its text. */
export type Finish = (value: Json, page: Page) => Json;

const XPATH_ENDING = /(\/\/?)(?:text\(\)|@([\w:-]+))$/;
const XPATH_OF_ALL_TEXT = /^(?:normalize-space|string)\(/;
const CSS_ENDING = / ?::(?:text|attr\([^)]*\))$/;

/** All the texts within a value, at any depth. */
export function textsIn(value: Json): string[] {
  if (value === null) return [];
  return typeof value === "object" ? Object.values(value).flatMap(textsIn) : [withoutMarkup(String(value))];
}

/**
 * What a selector takes from its element, as CSS would say it: `::attr(href)`, `::text` for its own text, ` ::text` for
 * its descendants' too, or nothing for the element itself.
 */
export function endingOf({ selector }: ValueDirective): string {
  const source = selector?.source.trim() ?? "";
  const [, slashes, attribute] = XPATH_ENDING.exec(source) ?? [];
  if (attribute) return `::attr(${attribute})`;
  if (slashes === "/") return "::text";
  if (slashes === "//" || XPATH_OF_ALL_TEXT.test(source)) return " ::text";
  return CSS_ENDING.exec(source)?.[0] ?? "";
}

/** Undefined if the selector matches nothing. */
export function directiveValue(
  { page, root }: DirectiveScope,
  directive: ValueDirective,
  finish?: Finish,
): Json | undefined {
  const raw = rawValue(page, root, directive);
  if (isUnmatched(raw)) return undefined;
  const value = process(raw, directive.processors, page);
  return finish ? finish(value, page) : value;
}

/** A `default` processor's value says that nothing matched. */
function meansNoMatch(value: Json, directive: ValueDirective, page: Page): boolean {
  const unmatched = process(directive.gives === "all" ? [] : null, directive.processors, page);
  return isBlank(value) || likeness(unmatched, value) === 1;
}

/** `ending` is the one that each selector is to have. */
export function directiveExample(
  scope: DirectiveScope,
  directive: ValueDirective,
  ending: string,
  wanted: Json,
  finish?: Finish,
): SelectorExample {
  const { page, root } = scope;
  const wantedText = textsIn(wanted).join(" ");
  const isEmpty = meansNoMatch(wanted, directive, page);
  const read = (within: ParentNode, css: string) =>
    directiveValue({ page, root: within }, { ...directive, selector: selectorOf(css + ending) }, finish);

  function valueOfElement(element: Element): Json | undefined {
    if (directive.gives === "text" && ending === "") return process(matchText(element), directive.processors, page);
    // A search within an element starts at the element itself.
    return read(element, ending.startsWith("::") ? tagOf(element) : "*");
  }

  /** Whether the value may be the first of several matches that make up the wanted one. */
  function beginsWanted(value: Json): boolean {
    const joinsMatches = directive.gives === "all" || directive.gives === "text";
    const start = squeezed(textsIn(value)[0] ?? "");
    return joinsMatches && start.length > 1 && squeezed(wantedText).startsWith(start);
  }

  function holdsWanted(element: Element): boolean {
    const value = valueOfElement(element);
    if (value === undefined || isBlank(value)) return false;
    return likeness(finish ? finish(value, page) : value, wanted) >= SAME || beginsWanted(value);
  }

  function anchors(): Element[] {
    const isLongText = wantedText.length > SHORT_CHARS && !ending.includes("attr");
    const containers = isLongText ? containersOf(root, wantedText) : [];
    const holdingContainers = directive.gives === "markdown" ? containers : containers.filter(holdsWanted);
    return [...holdingContainers, ...menusLast(smallElements(root).filter(holdsWanted))];
  }

  function score(css: string): number | undefined {
    const value = read(root, css);
    if (value === undefined) return undefined;
    const alike = likeness(value, wanted);
    // A match that gives the empty value is as good as none.
    return isEmpty && alike === 1 ? undefined : alike;
  }

  return { root, isEmpty, anchors, score };
}
