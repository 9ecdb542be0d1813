import { render } from "dom-serializer";
import { Document, type ParentNode } from "domhandler";
import type { Match } from "./match.ts";
import { appendChild, appendText, newElement } from "./nodes.ts";
import { type NumberedTree, numbered } from "./numbering.ts";
import { Page } from "./page.ts";
import type { Selector } from "./selector.ts";
import { isElement, isText } from "./tree.ts";

const cleaned = new WeakMap<readonly Selector[], WeakMap<Page, Page>>();

function copyChildren<T extends ParentNode>(from: ParentNode, to: T, removed: ReadonlySet<Match>): T {
  for (const child of from.children) {
    if (isText(child)) appendText(to, child.data);
    else if (isElement(child) && !removed.has(child))
      appendChild(to, copyChildren(child, newElement(child.name, child.attribs), removed));
  }
  return to;
}

/** A page made from a tree, which is cheaper than parsing again. Few readers want its HTML, so that waits for them. */
class TrimmedPage extends Page {
  readonly #tree: NumberedTree;

  constructor(document: Document, { url, encoding }: Page) {
    super(() => render(document, { encodeEntities: "utf8", emptyAttrs: true }), url, encoding);
    this.#tree = numbered(document);
  }

  protected override readTree(): NumberedTree {
    return this.#tree;
  }
}

/** The page without the elements that match. It is a page of its own, whose HTML agrees with its tree. */
export function without(page: Page, selectors: readonly Selector[]): Page {
  if (selectors.length === 0) return page;
  const results = cleaned.get(selectors) ?? new WeakMap<Page, Page>();
  cleaned.set(selectors, results);
  const known = results.get(page);
  if (known) return known;
  const removed = new Set(selectors.flatMap((selector) => selector.select(page.document)));
  const result =
    removed.size === 0 ? page : new TrimmedPage(copyChildren(page.document, new Document([]), removed), page);
  // Cleaning twice would take a second `:first-child`.
  results.set(page, result).set(result, result);
  return result;
}
