import type { Document, Element } from "domhandler";
import type { Block } from "../html/block.ts";
import { Page } from "../html/page.ts";

/** Shares the whole page's tree, but lists only some of its elements and blocks, in their order. */
export class PartOfPage extends Page {
  readonly whole: Page;
  /** 1 at the number of each element that this part lacks. */
  readonly #dropped: Uint8Array;
  readonly #kept = new Map<readonly Element[], readonly Element[]>();
  readonly #blocks: readonly Block[];

  constructor(whole: Page, dropped: Uint8Array, blocks: readonly Block[]) {
    super(() => whole.html, whole.url);
    this.whole = whole;
    this.#dropped = dropped;
    this.#blocks = blocks;
  }

  override get document(): Document {
    return this.whole.document;
  }

  override get elements(): readonly Element[] {
    return this.among(this.whole.elements);
  }

  override named(tag: string): readonly Element[] {
    return this.among(this.whole.named(tag));
  }

  /** Those of a list of the whole page's elements that this part has. */
  among(elements: readonly Element[]): readonly Element[] {
    const kept = this.#kept.get(elements) ?? elements.filter(({ number }) => this.#dropped[number] !== 1);
    this.#kept.set(elements, kept);
    return kept;
  }

  override get blocks(): readonly Block[] {
    return this.#blocks;
  }
}
