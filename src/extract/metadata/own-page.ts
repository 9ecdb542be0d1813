// A page without its comments, teasers and consent banners. The title, the author and the date are read from this, so
// that none of those can give a value, or sway the choice of one.
import type { Document, Element } from "domhandler";
import type { Block } from "../../html/block.ts";
import { Page } from "../../html/page.ts";
import { parentElement } from "../../html/tree.ts";
import { layoutOf } from "../trafilatura/regions.ts";
import { foreignBlocks } from "./foreign-blocks.ts";

/** It shares the whole page's tree, and only lists less of it. */
class OwnPage extends Page {
  readonly #document: Document;
  readonly #elements: readonly Element[];
  readonly #blocks: readonly Block[];

  constructor(whole: Page, elements: readonly Element[], blocks: readonly Block[]) {
    super(whole.html, whole.url);
    this.#document = whole.document;
    this.#elements = elements;
    this.#blocks = blocks;
  }

  override get document(): Document {
    return this.#document;
  }

  override get elements(): readonly Element[] {
    return this.#elements;
  }

  override get blocks(): readonly Block[] {
    return this.#blocks;
  }
}

function readOwnPage(page: Page): Page {
  const isForeign = foreignBlocks(page);
  if (!isForeign.includes(true)) return page;
  const ownBefore = [0];
  for (const [at, foreign] of isForeign.entries()) ownBefore.push((ownBefore[at] as number) + Number(!foreign));
  const hollow = layoutOf(page).regions.filter(({ start, end }) => ownBefore[start] === ownBefore[end]);
  const dropped = new Set<Element | undefined>(hollow.map(({ element }) => element));
  for (const element of page.elements) if (dropped.has(parentElement(element))) dropped.add(element);
  return new OwnPage(
    page,
    page.elements.filter((element) => !dropped.has(element)),
    page.blocks.filter((_, at) => !isForeign[at]),
  );
}

export const ownPage = (page: Page) => page.derive(readOwnPage);
