import type { Document, Element } from "domhandler";
import { type NumberedTree, numbered } from "./numbering.ts";
import { Source } from "./parser/source.ts";
import { ElementMaker } from "./parser/tree-adapter.ts";
import { TreeBuilder } from "./parser/tree-builder.ts";
import { firstText } from "./tree.ts";

/**
 * A browser that runs scripts reads a `noscript` as text, so that nothing in it can end the head or swallow the page.
 * That text is then parsed by itself, since it often holds a picture or the article.
 */
function parseNoscript(noscript: Element, maker: ElementMaker): void {
  const source = new Source(Buffer.from(`<body>${firstText(noscript)}`));
  const root = new TreeBuilder(source, maker, false).build().children[0] as Element;
  noscript.children = (root.children.at(-1) as Element).children;
  for (const child of noscript.children) child.parent = noscript;
}

/** The tree that a browser builds from a page, without comments. `utf8` has no byte order mark. */
export function parseUtf8(utf8: Buffer): NumberedTree {
  const maker = new ElementMaker(utf8.length);
  const document = new TreeBuilder(new Source(utf8), maker, true).build();
  for (const noscript of maker.noscripts.splice(0)) parseNoscript(noscript, maker);
  return numbered(document);
}

export function parseHtml(source: string): Document {
  return parseUtf8(Buffer.from(source)).document;
}
