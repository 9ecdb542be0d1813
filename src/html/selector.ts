// Compiles whatever a user may write where a selector is taken.
import { CssSelector } from "./css.ts";
import { XPATH_PREFIX, XPathSelector } from "./xpath.ts";

export type Selector = CssSelector | XPathSelector;

const START_OF_PATH = /^\s*(?:\.{0,2}\/|\()/;
/** A comment is all that CSS can begin with a slash. The path `/*` is followed by a step or a predicate, or by nothing. */
const CSS_COMMENT = /^\s*\/\*(?![/[]).*\*\//s;

export function looksLikeXPath(source: string): boolean {
  return XPATH_PREFIX.test(source) || (START_OF_PATH.test(source) && !CSS_COMMENT.test(source));
}

/** @throws SelectorError */
export function compileSelector(source: string): Selector {
  return looksLikeXPath(source) ? new XPathSelector(source) : new CssSelector(source);
}
