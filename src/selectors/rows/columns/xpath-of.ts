// Says in XPath what a part's CSS selector says, since CSS cannot look beyond a row.
import { AttributeAction, isTraversal, parse, type Selector, SelectorType } from "css-what";

const AXES: Partial<Record<SelectorType, string>> = {
  [SelectorType.Descendant]: "/descendant::",
  [SelectorType.Child]: "/",
  [SelectorType.Adjacent]: "/following-sibling::*[1]/self::",
};

/** For the two forms that `:not()` is given here: `s`, and `s *`. */
function negation([first, second]: Selector[]): string {
  const name = first?.type === SelectorType.Tag ? first.name : "*";
  return `[not(${second ? "ancestor" : "self"}::${name})]`;
}

function predicateOf(token: Selector, tag: string): string {
  if (token.type === SelectorType.Attribute) {
    if (token.action === AttributeAction.Element) return `[has-class("${token.value}")]`;
    const isPart = token.action === AttributeAction.Any;
    return isPart ? `[contains(@${token.name}, "${token.value}")]` : `[@${token.name}="${token.value}"]`;
  }
  if (token.type !== SelectorType.Pseudo) return "";
  if (Array.isArray(token.data)) return token.data.map(negation).join("");
  if (token.name === "contains") return `[contains(., "${token.data}")]`;
  return token.name === "nth-of-type" ? `[count(preceding-sibling::${tag}) = ${Number(token.data) - 1}]` : "";
}

function pathOf(tokens: Selector[]): string {
  const [first] = tokens;
  const isAtRoot = first?.type === SelectorType.Pseudo && first.name === "root";
  const steps = [{ axis: "/descendant-or-self::", tag: "*", predicates: "" }];
  for (const token of tokens) {
    const step = steps.at(-1) as (typeof steps)[number];
    if (isTraversal(token)) steps.push({ axis: AXES[token.type] ?? "/", tag: "*", predicates: "" });
    else if (token.type === SelectorType.Tag) step.tag = /^[a-z][\w-]*$/.test(token.name) ? token.name : "*";
    else step.predicates += predicateOf(token, step.tag);
  }
  return steps
    .slice(isAtRoot ? 1 : 0)
    .map(({ axis, tag, predicates }) => axis + tag + predicates)
    .join("");
}

/** `root` is the XPath of the element on which `css` would be run. It covers what `part-selectors.ts` writes, no more. */
export function xpathOf(css: string, root: string): string {
  return parse(css)
    .map((tokens) => root + pathOf(tokens))
    .join(" | ");
}
