// The nodes that a spider's selectors read. It follows extract/fields/evaluate.ts, which gives their values.
import { isDeepStrictEqual } from "node:util";
import type { AnyNode, Element, ParentNode } from "domhandler";
import type { ItemValues } from "../../core/item.ts";
import { evaluate, rowsOf } from "../../extract/fields/evaluate.ts";
import type { Page } from "../../html/page.ts";
import type { Selector } from "../../html/selector.ts";
import { isElement } from "../../html/tree.ts";
import { jsonOf } from "../../spider/callbacks.ts";
import { MAX_LIST_DEPTH } from "../../spider/checks.ts";
import type { Directives, ValueDirective } from "../../spider/directives.ts";
import type { Callback } from "../../spider/schema.ts";
import { textNodesIn } from "./nodes.ts";

export class SelectorReads {
  /** Texts, and the elements of which an attribute is read or that have no text. */
  readonly nodes = new Set<AnyNode>();
  /** The fields whose values come from data, a request or a computation, and so have no place on the page. */
  readonly unplaced = new Set<string>();
  readonly #page: Page;

  constructor(page: Page) {
    this.#page = page;
  }

  addSelector(field: string, selector: Selector, root: ParentNode, limit?: number): void {
    for (const { match, node } of selector.locate(root, limit)) {
      if (!node) {
        this.unplaced.add(field);
        continue;
      }
      const texts = typeof match === "string" ? [] : textNodesIn(match);
      for (const read of texts.some(({ data }) => /\S/.test(data)) ? texts : [node]) this.nodes.add(read);
    }
  }

  addFields(fields: Directives, root: ParentNode = this.#page.document, depth = 0): void {
    for (const [name, directive] of Object.entries(fields)) {
      if (directive.kind === "value") this.#addValue(name, directive, root);
      else if (directive.kind !== "list") this.unplaced.add(name);
      else if (depth < MAX_LIST_DEPTH)
        for (const row of rowsOf(root, directive.selector)) this.addFields(directive.fields, row, depth + 1);
    }
  }

  #addValue(name: string, directive: ValueDirective, root: ParentNode): void {
    const { selector, schema, from, gives } = directive;
    const readsAll = gives === "all" || gives === "text";
    if (jsonOf(directive) || (schema && !selector)) this.unplaced.add(name);
    else if (selector && from === undefined) this.addSelector(name, selector, root, readsAll ? undefined : 1);
  }

  addCallback({ rows, iterate, extract }: Callback): void {
    const listing = rows ?? iterate;
    if (!listing) this.addFields(extract);
    else if (listing.selector)
      for (const row of rowsOf(this.#page.document, listing.selector)) this.addFields(extract, row);
    else for (const name of Object.keys(extract)) this.unplaced.add(name);
  }
}

/** The row that has most of the item's values. A date or an address is stored in another form than it is read in. */
export function rowOfItem(page: Page, { rows, extract }: Callback, item: ItemValues): Element | undefined {
  const stored: Record<string, unknown> = { ...item.metadata, ...item };
  let best: { row: Element; agreements: number } | undefined;
  for (const row of rows?.selector ? rowsOf(page.document, rows.selector).filter(isElement) : []) {
    const values = Object.entries(evaluate(page, row, extract));
    const agreements = values.filter(([name, value]) => {
      const read = name === "url" && typeof value === "string" ? page.resolve(value) : value;
      return read !== null && isDeepStrictEqual(read, stored[name]);
    }).length;
    if (agreements > (best?.agreements ?? 0)) best = { row, agreements };
  }
  return best?.row;
}
