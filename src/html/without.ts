import { render } from "dom-serializer";
import { type ChildNode, Document, Element, type ParentNode, Text } from "domhandler";
import type { Match } from "./match.ts";
import { Page } from "./page.ts";
import type { Selector } from "./selector.ts";
import { isElement, isText } from "./tree.ts";

const cleaned = new WeakMap<readonly Selector[], WeakMap<Page, Page>>();

function copyChildren<T extends ParentNode>(from: ParentNode, to: T, removed: ReadonlySet<Match>): T {
  for (const child of from.children) {
    const last = to.children.at(-1) ?? null;
    let copy: ChildNode | undefined;
    if (isElement(child) && !removed.has(child))
      copy = copyChildren(child, new Element(child.name, child.attribs), removed);
    // The parser never leaves two texts side by side, and `::text` counts on that.
    else if (isText(child) && last && isText(last)) last.data += child.data;
    else if (isText(child)) copy = new Text(child.data);
    if (!copy) continue;
    copy.parent = to;
    copy.prev = last;
    if (last) last.next = copy;
    to.children.push(copy);
  }
  return to;
}

/** A page made from a tree, which is cheaper than parsing again. Few readers want its HTML, so that waits for them. */
class TrimmedPage extends Page {
  readonly #document: Document;

  constructor(document: Document, { url, encoding }: Page) {
    super("", url, encoding);
    this.#document = document;
    Object.defineProperty(this, "html", { get: () => this.derive(writeHtml) });
  }

  override get document(): Document {
    return this.#document;
  }
}

const writeHtml = ({ document }: Page) => render(document, { encodeEntities: "utf8", emptyAttrs: true });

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
