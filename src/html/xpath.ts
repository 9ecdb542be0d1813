import type { ParentNode } from "domhandler";
import { type Located, MAX_OPTIONAL_TBODIES, type Match, SelectorError } from "./match.ts";
import { classesOf, isElement } from "./tree.ts";
import { checkAxes, checkExpression } from "./xpath/check.ts";
import { takeOverPaths } from "./xpath/paths.ts";
import { inDocumentOrder, listOf, runOf } from "./xpath/runs.ts";
import { givesElements, isA, library, type Parsed, type Value } from "./xpath/syntax.ts";
import { type NodeView, viewOf } from "./xpath/view.ts";

/** Marks an expression that does not begin as a path does, where CSS is taken too. */
export const XPATH_PREFIX = /^\s*xpath:/;

/** Scrapy adds `has-class` to XPath 1.0. */
const functions = {
  "has-class": ({ contextNode }: { contextNode: NodeView }, ...names: Value[]) => {
    const classes = contextNode.element ? classesOf(contextNode.element) : [];
    return names.every((name) => classes.includes(name.stringValue()));
  },
};

const STRING_LITERAL = /"[^"]*"|'[^']*'/g;
const LITERAL_OR_HAS_CLASS = /"[^"]*"|'[^']*'|has-class\s*\(((?:"[^"]*"|'[^']*'|[\s,])*)\)/g;

/** Browsers lack `has-class`. */
function withoutHasClass(source: string): string {
  const hasClass = (name: string) => `contains(concat(" ", normalize-space(@class), " "), concat(" ", ${name}, " "))`;
  return source.replace(LITERAL_OR_HAS_CLASS, (literal, names: string | undefined) =>
    names === undefined ? literal : `(${names.match(STRING_LITERAL)?.map(hasClass).join(" and ")})`,
  );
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
  if (isA("XBoolean", value)) return text === "true" ? "1" : "0";
  return isA("XNumber", value) && /^-?\d+$/.test(text) ? `${text}.0` : text;
}

/** The package says only that it cannot parse an expression. */
function syntaxError(source: string): SelectorError {
  const code = source.replace(STRING_LITERAL, "_");
  const count = (mark: string) => code.split(mark).length - 1;
  if (/["']/.test(code)) return new SelectorError("a quote is not closed", "Close it.");
  if (count("[") !== count("]") || count("(") !== count(")"))
    return new SelectorError("its brackets do not pair up", "Close each one that it opens.");
  return new SelectorError("it does not follow the grammar of XPath 1.0", `Write it like //a[@class="next"]/@href.`);
}

function compile(source: string): Parsed {
  checkAxes(source.replace(STRING_LITERAL, "_"));
  let parsed: Parsed;
  try {
    parsed = library().parse(source);
  } catch {
    throw syntaxError(source);
  }
  checkExpression(parsed.expression.expression);
  takeOverPaths(parsed.expression.expression);
  return parsed;
}

/** The document, which `/` and `..` can give, stands for its `<html>`. */
const matchOf = (view: NodeView): Match => view.element ?? view.nodeValue ?? view.firstChild?.element ?? "";

/** An expression of XPath 1.0, with Scrapy's `has-class`. */
export class XPathSelector {
  readonly source: string;
  /** The source without its prefix. */
  readonly expression: string;
  readonly #forms: Parsed[];

  /** @throws SelectorError */
  constructor(source: string) {
    this.source = source;
    this.expression = source.replace(XPATH_PREFIX, "").trim();
    this.#forms = tbodyForms(this.expression).map(compile);
  }

  get givesElements(): boolean {
    return this.#forms.every(({ expression }) => givesElements(expression.expression));
  }

  /** The same selector for Playwright's `locator`. Its first part makes relative paths start at `<html>` there too. */
  get forBrowser(): string {
    const forms = tbodyForms(this.expression).map((form) => `(${withoutHasClass(form)})`);
    return `xpath=/* >> xpath=${forms.join(" | ")}`;
  }

  /** Relative paths start at `root`, or for a document at `<html>`, as in Scrapy. `//` always means the whole page. */
  select(root: ParentNode, limit = Number.POSITIVE_INFINITY): Match[] {
    const found = this.#evaluate(root, limit);
    return typeof found === "string" ? [found] : found.map(matchOf);
  }

  locate(root: ParentNode, limit = Number.POSITIVE_INFINITY): Located[] {
    const found = this.#evaluate(root, limit);
    if (typeof found === "string") return [{ match: found, node: undefined }];
    return found.map((view) => ({ match: matchOf(view), node: (view.ownerElement ?? view).source }));
  }

  /** The nodes, or the text of a value that was computed. */
  #evaluate(root: ParentNode, limit: number): NodeView[] | string {
    const node = viewOf(isElement(root) ? root : (root.children.find(isElement) ?? root));
    const values = this.#forms.map((form) => form.evaluate({ node, functions }));
    const runs = values.map(runOf).filter((run) => run !== undefined);
    if (runs.length === 0) {
      const texts = values.map(scalarText);
      return texts.find((text) => !["", "0", "0.0", "NaN"].includes(text)) ?? texts[0] ?? "";
    }
    const ofAllForms = inDocumentOrder(runs.flatMap((run) => listOf(run, limit)));
    return ofAllForms.slice(0, limit);
  }
}
