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
import type { Example } from "./choose.ts";
import { selectorOf } from "./custom-fields.ts";
import { likeness, SAME, SHORT_CHARS, squeezed, withoutMarkup } from "./likeness.ts";

export interface Place {
  page: Page;
  /** The page's document, or a row. */
  root: ParentNode;
}

/** Makes of a directive's value what is stored, such as a date from its text. */
export type Finish = (value: Json, page: Page) => Json;

export const textsIn = (value: Json): string[] =>
  value === null
    ? []
    : typeof value === "object"
      ? Object.values(value).flatMap(textsIn)
      : [withoutMarkup(String(value))];

/** What a selector takes from its element: `::text`, `::attr(href)`, or nothing for the element itself. */
export function endingOf({ selector }: ValueDirective): string {
  const source = selector?.source.trim() ?? "";
  const [, slashes, attribute] = /(\/\/?)(?:text\(\)|@([\w:-]+))$/.exec(source) ?? [];
  if (slashes) return attribute ? `::attr(${attribute})` : slashes === "//" ? " ::text" : "::text";
  return /^(?:normalize-space|string)\(/.test(source)
    ? " ::text"
    : (/ ?::(?:text|attr\([^)]*\))$/.exec(source)?.[0] ?? "");
}

/** Nothing if the selector matches nothing. */
export function directiveValue({ page, root }: Place, directive: ValueDirective, finish?: Finish): Json | undefined {
  const raw = rawValue(page, root, directive);
  if (isUnmatched(raw)) return undefined;
  const value = process(raw, directive.processors);
  return finish ? finish(value, page) : value;
}

export function directiveExample(
  place: Place,
  directive: ValueDirective,
  ending: string,
  wanted: Json,
  finish?: Finish,
): Example {
  const read = (root: ParentNode, css: string) =>
    directiveValue({ ...place, root }, { ...directive, selector: selectorOf(css) }, finish);
  const whole = textsIn(wanted).join(" ");
  const holds = (element: Element) => {
    // The element is the first match of `*` within itself.
    const own = ending.startsWith("::") ? `${element.name.replace(/[^\w-]/g, "\\$&")}${ending}` : `*${ending}`;
    const value =
      directive.gives === "text" && ending === ""
        ? process(matchText(element), directive.processors)
        : read(element, own);
    if (value === undefined || isBlank(value)) return false;
    if (likeness(finish ? finish(value, place.page) : value, wanted) >= SAME) return true;
    // It may be the first of several that make up the value.
    const start = squeezed(textsIn(value)[0] ?? "");
    return (
      (directive.gives === "all" || directive.gives === "text") && start.length > 1 && squeezed(whole).startsWith(start)
    );
  };
  const anchors = () => {
    const containers =
      whole.length > SHORT_CHARS && !ending.includes("attr")
        ? containersOf(place.root, whole).filter((element) => directive.gives === "markdown" || holds(element))
        : [];
    return [...containers, ...menusLast(smallElements(place.root).filter(holds))];
  };
  // A `default` processor's value says that nothing matched.
  const isEmpty =
    isBlank(wanted) || likeness(process(directive.gives === "all" ? [] : null, directive.processors), wanted) === 1;
  const score = (css: string) => {
    const value = read(place.root, css + ending);
    return value === undefined || (isEmpty && likeness(value, wanted) === 1) ? undefined : likeness(value, wanted);
  };
  return { root: place.root, isEmpty, anchors, score };
}
