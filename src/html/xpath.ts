import type { ParentNode } from "domhandler";
import { messageOf } from "../core/errors.ts";
import { lazyPackage } from "../core/lazy.ts";
import { suggest } from "../core/nearest.ts";
import { MAX_OPTIONAL_TBODIES, type Match, SelectorError } from "./match.ts";
import { parseHtml } from "./parse.ts";
import { classesOf, isElement } from "./tree.ts";
import { type NodeView, viewOf } from "./xpath-view.ts";

// The package's own declarations leave out `parse`, its only way to compile once and add functions.
interface Value {
  stringValue(): string;
  toUnsortedArray?(): NodeView[];
}
interface Expression {
  evaluate(options: { node: NodeView; functions: typeof functions }): Value;
}
const library = lazyPackage<{ parse(source: string): Expression; XBoolean: new () => Value; XNumber: new () => Value }>(
  "xpath",
);

/** Scrapy adds `has-class` to XPath 1.0. */
const functions = {
  "has-class": ({ contextNode }: { contextNode: NodeView }, ...names: Value[]) => {
    const classes = contextNode.element ? classesOf(contextNode.element) : [];
    return names.every((name) => classes.includes(name.stringValue()));
  },
};

const KNOWN_CALLS = `last position count id local-name namespace-uri name string concat starts-with contains
  substring-before substring-after substring string-length normalize-space translate boolean not true false lang number
  sum floor ceiling round has-class text node comment processing-instruction and or div mod`.split(/\s+/);

const STRING_LITERAL = /"[^"]*"|'[^']*'/g;

/** The package notices an unknown function only when some node reaches it, which may be in mid-crawl. */
function checkNames(source: string): void {
  const code = source.replace(STRING_LITERAL, "''").replaceAll("::", " ");
  for (const [, name = ""] of code.matchAll(/([A-Za-z][\w:-]*)\s*\(/g)) {
    if (!KNOWN_CALLS.includes(name))
      throw new SelectorError(`XPath 1.0 has no function "${name}"`, suggest(name, KNOWN_CALLS));
  }
  if (code.includes("$")) throw new SelectorError("it uses a variable", "Write the value itself.");
}

/** The tree always has the `tbody`, so `table/tr` also gets the form `table/tbody/tr`. */
function tbodyForms(source: string): string[] {
  const masked = source.replace(STRING_LITERAL, (literal) => "_".repeat(literal.length));
  const rowSteps = [...masked.matchAll(/(?<=(?<!\/|tbody)\/|[[(]\s*)tr(?![\w:(-])/g)].slice(0, MAX_OPTIONAL_TBODIES);
  return rowSteps.reduceRight(
    (forms, { index }) => forms.flatMap((form) => [form, `${form.slice(0, index)}tbody/${form.slice(index)}`]),
    [source],
  );
}

/** Scalars are spelt as Scrapy gives them, so that processors written for it see the same text. */
function scalarText(value: Value): string {
  const text = value.stringValue();
  const isNumber = value instanceof library().XNumber;
  if (value instanceof library().XBoolean) return text === "true" ? "1" : "0";
  return isNumber && /^-?\d+$/.test(text) ? `${text}.0` : text;
}

export class XPathSelector {
  readonly source: string;
  readonly #forms: Expression[];

  /** @throws SelectorError */
  constructor(source: string) {
    this.source = source;
    checkNames(source);
    try {
      this.#forms = tbodyForms(source).map((form) => library().parse(form));
      this.select(parseHtml("<p>probe</p>"));
    } catch (error) {
      throw new SelectorError(messageOf(error), "Check its brackets and quotes.");
    }
  }

  /** Relative paths start at `root`, or for a document at `<html>`, as in Scrapy. `//` always means the whole page. */
  select(root: ParentNode, limit = Number.POSITIVE_INFINITY): Match[] {
    const node = viewOf(isElement(root) ? root : (root.children.find(isElement) ?? root));
    const values = this.#forms.map((form) => form.evaluate({ node, functions }));
    if (!values[0]?.toUnsortedArray) {
      const texts = values.map(scalarText);
      return [texts.find((text) => !["", "0", "0.0", "NaN"].includes(text)) ?? texts[0] ?? ""];
    }
    return [...new Set(values.flatMap((value) => value.toUnsortedArray?.() ?? []))]
      .sort((a, b) => a.order - b.order)
      .slice(0, limit)
      .map((view) => view.element ?? view.nodeValue ?? "");
  }
}
