// Selectors that compile, but will not give what their writer most likely meant.
import type { Problem } from "../core/errors.ts";
import type { Selector } from "../html/selector.ts";
import { XPathSelector } from "../html/xpath.ts";
import type { Directive } from "./directives.ts";

/** A `//` that begins a path outside any predicate: at the start, or after a bracket, a comma or a bar. */
const FROM_TOP_OF_PAGE = /(?<=^|[(,|]\s*)\/\//;
const LITERAL = /"[^"]*"|'[^']*'/g;
const INNERMOST_PREDICATE = /\[[^[\]]*\]/g;

/** `td/a` and `td[2]`. CSS takes them for an element or an attribute of that odd name. */
const XPATH_AS_CSS = /^\s*[\w-]+(?:\/(?!\*)|\[\d+\])/;

const STEPS_FOR_TEXT = ["number", "absolute_url", "json", "split"];

/** The same length, so that places in it are places in the expression. */
function withoutPredicates(expression: string): string {
  const blank = (part: string) => "_".repeat(part.length);
  let code = expression.replace(LITERAL, blank);
  while (code.search(INNERMOST_PREDICATE) >= 0) code = code.replace(INNERMOST_PREDICATE, blank);
  return code;
}

function leavesRow(selector: Selector | undefined): Omit<Problem, "key"> | undefined {
  if (!(selector instanceof XPathSelector)) return undefined;
  const { expression } = selector;
  const at = withoutPredicates(expression).search(FROM_TOP_OF_PAGE);
  if (at < 0) return undefined;
  const startingAt = (start: string) => `${expression.slice(0, at)}${start}${expression.slice(at)}`;
  return {
    problem: '"//" searches the whole page, so every row gets the same value',
    fix: `Write ${startingAt(".")} to search the row, or ${startingAt("/html")} if you mean the page.`,
  };
}

function lacksPrefix(selector: Selector | undefined): Omit<Problem, "key"> | undefined {
  if (!selector || selector instanceof XPathSelector || !XPATH_AS_CSS.test(selector.source)) return undefined;
  return { problem: "it is read as CSS, and so matches nothing", fix: `Write ./${selector.source.trim()} for XPath.` };
}

/** `number` would give the 2 of `<h2>`. */
function readsMarkup(directive: Directive): Omit<Problem, "key"> | undefined {
  if (directive.kind !== "value" || !directive.selector?.givesElements) return undefined;
  const [first] = directive.processors;
  const givesHtml = directive.gives === "first" || directive.gives === "all";
  if (!givesHtml || !first?.isBuiltIn || !STEPS_FOR_TEXT.includes(first.type)) return undefined;
  const endings = directive.selector instanceof XPathSelector ? '"/text()" or "/@name"' : '"::text" or "::attr(name)"';
  return { problem: `${first.type} gets the element's HTML, not its text`, fix: `End the selector with ${endings}.` };
}

/** `isInRow` says that the directive is read in each row of a callback or a list. */
export function* selectorTraps(key: string, directive: Directive, isInRow: boolean): Generator<Problem> {
  // An AJAX list's selector is read in its reply.
  const isReadInRow = isInRow && directive.kind !== "ajax";
  const { selector } = directive;
  const trap = (isReadInRow ? leavesRow(selector) : undefined) ?? lacksPrefix(selector) ?? readsMarkup(directive);
  if (trap) yield { key, ...trap };
}
