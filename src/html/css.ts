import { compile, type Options } from "css-select";
import { isTraversal, parse, type Selector, SelectorType, stringify } from "css-what";
import type { AnyNode, Element, ParentNode } from "domhandler";
import { DomUtils } from "htmlparser2";
import { messageOf } from "../core/errors.ts";
import { nearest } from "../core/nearest.ts";
import { type Located, MAX_OPTIONAL_TBODIES, type Match, SelectorError } from "./match.ts";
import { isElement, isText } from "./tree.ts";

const PSEUDO_CLASSES =
  `first-child last-child only-child nth-child nth-last-child first-of-type last-of-type only-of-type
  nth-of-type nth-last-of-type not is has contains empty root checked disabled`.split(/\s+/);

/** A step, an attribute, an axis or a call, outside quotes. */
const SIGN_OF_XPATH =
  /^\.\.?$|^[\w-]+\(|^[^"']*(?:[/@]|\[\d+\]|(?:^|-)(?:sibling|ancestor|parent|self|following|preceding)::)/;

/** One comma-separated part of a selector. */
interface Branch {
  test(element: Element): boolean;
  /** The element, its text nodes (`::text`), or an attribute (`::attr(name)`). */
  gives: "element" | "text" | { attribute: string };
}

const CHILD: Selector = { type: SelectorType.Child };
const TBODY: Selector = { type: SelectorType.Tag, name: "tbody", namespace: null };
const ANY: Selector = { type: SelectorType.Universal, namespace: null };

/** Whether the `>` at `index` may lead from a table to one of its rows. */
function mayEnterRow(tokens: Selector[], index: number): boolean {
  const before = tokens.slice(0, index);
  const after = tokens[index + 1];
  const parent = before[before.findLastIndex(isTraversal) + 1];
  if (parent?.type === SelectorType.Tag && parent.name.toLowerCase() !== "table") return false;
  return after?.type === SelectorType.Tag ? after.name.toLowerCase() === "tr" : after?.type === SelectorType.Attribute;
}

/** The selectors within `:is()` and the like are copied into each form, so they may vary only the steps that are left. */
function formsVarying(written: Selector[], mostSteps: number): Selector[][] {
  const varied = new Set<number>();
  for (const [index, { type }] of written.entries())
    if (varied.size < mostSteps && type === SelectorType.Child && mayEnterRow(written, index)) varied.add(index);
  let forms: Selector[][] = [[]];
  for (const [index, original] of written.entries()) {
    const token =
      original.type === SelectorType.Pseudo && Array.isArray(original.data)
        ? { ...original, data: original.data.flatMap((inner) => formsVarying(inner, mostSteps - varied.size)) }
        : original;
    const extra = varied.has(index) ? forms.map((form) => [...form, CHILD, TBODY]) : [];
    forms = [...forms, ...extra].map((form) => [...form, token]);
  }
  return forms;
}

/** The tree always has the `tbody`, so `table > tr` also gets the form `table > tbody > tr`. */
const tbodyForms = (written: Selector[]) => formsVarying(written, MAX_OPTIONAL_TBODIES);

function readPseudoElement(token: Selector | undefined): Branch["gives"] {
  if (token?.type !== SelectorType.PseudoElement) return "element";
  if (token.name === "text") return "text";
  const attribute = token.data?.trim().replace(/^["']|["']$/g, "");
  if (token.name === "attr" && attribute) return { attribute: attribute.toLowerCase() };
  throw new SelectorError(`"::${token.name}" is not supported`, 'Use "::text" or "::attr(name)".');
}

function compileBranch(written: Selector[], options?: Options<AnyNode, Element>): Branch {
  const gives = readPseudoElement(written.at(-1));
  const tokens = gives === "element" ? written : written.slice(0, -1);
  const last = tokens.at(-1);
  if (gives === "element" && (!last || isTraversal(last) || isTraversal(tokens[0] ?? ANY))) {
    throw new SelectorError("it starts or ends with a combinator", "Put an element on both sides of it.");
  }
  // As in Scrapy, `p ::text` covers the element itself and all that is below it.
  const selectors =
    last?.type === SelectorType.Descendant
      ? [tokens.slice(0, -1), [...tokens, ANY]]
      : [!last || isTraversal(last) ? [...tokens, ANY] : tokens];
  // Results are cached by element, which is safe because trees never change.
  return { test: compile<AnyNode, Element>(structuredClone(selectors.flatMap(tbodyForms)), options), gives };
}

function explain(source: string, error: unknown): SelectorError {
  const message = messageOf(error).trim();
  if (SIGN_OF_XPATH.test(source.trim())) return new SelectorError(message, 'If it is XPath, put "xpath:" before it.');
  if (error instanceof SelectorError) return error;
  const guess = nearest(/pseudo-class :([\w-]+)/.exec(message)?.[1] ?? "", PSEUDO_CLASSES);
  return new SelectorError(message, guess && `Did you mean ":${guess}"?`);
}

/** Adds the element and those of its attributes that the branches select. Returns whether they select its text too. */
function addMatchesAt(element: Element, branches: Branch[], found: Match[]): boolean {
  const attributes: string[] = [];
  let givesElement = false;
  let givesText = false;
  for (const { test, gives } of branches) {
    if (!test(element)) continue;
    if (gives === "text") givesText = true;
    else if (gives === "element") givesElement = true;
    else if (!attributes.includes(gives.attribute)) attributes.push(gives.attribute);
  }
  if (givesElement) found.push(element);
  for (const name of attributes) if (Object.hasOwn(element.attribs, name)) found.push(element.attribs[name] ?? "");
  return givesText;
}

/** A CSS selector, with Scrapy's `::text` and `::attr(name)`. */
export class CssSelector {
  readonly source: string;
  readonly #branches: Branch[];
  #rowBranches: Branch[] | undefined;
  #row: ParentNode | undefined;

  /** @throws SelectorError */
  constructor(source: string) {
    this.source = source;
    try {
      this.#branches = parse(source.trim()).map((written) => compileBranch(written));
    } catch (error) {
      throw explain(source, error);
    }
    if (this.#branches.length === 0) throw new SelectorError("it is empty");
  }

  get givesElements(): boolean {
    return this.#branches.every((branch) => branch.gives === "element");
  }

  /** The same selector for Playwright's `locator`. */
  get forBrowser(): string {
    return `css=${stringify(parse(this.source.trim()).flatMap(tbodyForms))}`.replace(
      /:contains\((.*?)(?<!\\)\)/g,
      (_, text: string) => {
        return `:has-text(${JSON.stringify(text.replace(/\\(.)/g, "$1"))})`;
      },
    );
  }

  /** As in Scrapy, a selector that is run on a row sees nothing around the row. */
  #branchesWithin(row: Element): Branch[] {
    this.#row = row;
    if (this.#rowBranches) return this.#rowBranches;
    const adapter = {
      ...DomUtils,
      isTag: isElement,
      getParent: (node: AnyNode) => (node === this.#row ? null : node.parent),
    };
    this.#rowBranches = parse(this.source.trim()).map((written) =>
      compileBranch(written, { adapter, cacheResults: false }),
    );
    return this.#rowBranches;
  }

  /** Up to `limit` matches at or below `root`, in document order. */
  select(root: ParentNode, limit = Number.POSITIVE_INFINITY): Match[] {
    return this.#search(root, limit);
  }

  locate(root: ParentNode, limit = Number.POSITIVE_INFINITY): Located[] {
    const nodes: AnyNode[] = [];
    return this.#search(root, limit, nodes).map((match, at) => ({ match, node: nodes[at] }));
  }

  /** `nodes` gets the node of each match. */
  #search(root: ParentNode, limit: number, nodes?: AnyNode[]): Match[] {
    const branches = isElement(root) ? this.#branchesWithin(root) : this.#branches;
    const found: Match[] = [];
    const noteNewMatchesAt = (node: AnyNode) => {
      while (nodes && nodes.length < found.length) nodes.push(node);
    };
    const visit = (node: ParentNode) => {
      const givesText = isElement(node) && addMatchesAt(node, branches, found);
      noteNewMatchesAt(node);
      for (const child of node.children) {
        if (found.length >= limit) return;
        if (isElement(child)) visit(child);
        else if (givesText && isText(child)) {
          found.push(child.data);
          noteNewMatchesAt(child);
        }
      }
    };
    visit(root);
    return found.length > limit ? found.slice(0, limit) : found;
  }
}
