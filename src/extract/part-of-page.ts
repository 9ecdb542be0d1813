import type { Document, Element } from "domhandler";
import type { Block } from "../html/block.ts";
import { Page } from "../html/page.ts";

/** Shares the whole page's tree, but lists only some of its elements and blocks, in their order. */
export class PartOfPage extends Page {
  readonly whole: Page;
  readonly #elements: readonly Element[];
  readonly #blocks: readonly Block[];

  constructor(whole: Page, elements: readonly Element[], blocks: readonly Block[]) {
    super(whole.html, whole.url);
    this.whole = whole;
    this.#elements = elements;
    this.#blocks = blocks;
  }

  override get document(): Document {
    return this.whole.document;
  }

  override get elements(): readonly Element[] {
    return this.#elements;
  }

  override get blocks(): readonly Block[] {
    return this.#blocks;
  }
}
