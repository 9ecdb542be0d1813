// parse5 builds the tree that a browser would. This file holds the few ways in which ours differs.
import type { ChildNode, Document, Element, ParentNode } from "domhandler";
import { html, InsertionMode, Parser, Token, TokenizerMode } from "parse5";
import { adapter } from "parse5-htmlparser2-tree-adapter";
import { PageError } from "../core/errors.ts";
import { MAX_PAGE_NESTING } from "../core/limits.ts";
import { SkippingTokenizer } from "./tokenizer.ts";
import { firstText, isElement, isText } from "./tree.ts";
import { ElementMaker, type Nodes } from "./tree-adapter.ts";

const { TAG_ID } = html;

/** Like browsers, attach what lies deeper to the last level. Recursion over the tree is then always safe. */
const MAX_TREE_DEPTH = 512;

/**
 * XHTML may close these as `<iframe/>` or `<a id="top"/>`. Read as HTML, the first kind would take the rest of the page
 * as its text, and the second would be opened again around all that follows.
 */
const CLOSED_BY_SLASH = new Set("iframe noscript textarea title a b code em font i small strong u".split(" "));

const TABLE_PARTS = new Set([TAG_ID.THEAD, TAG_ID.TBODY, TAG_ID.TFOOT, TAG_ID.TR, TAG_ID.TH, TAG_ID.TD]);
const PAGE_PARTS = new Set([TAG_ID.HTML, TAG_ID.HEAD, TAG_ID.BODY]);

/** A link written as `<a href="/"/>Home</a>` is a slip, and its text follows. */
const isEmptyElement = ({ selfClosing, tagName, attrs }: Token.TagToken) =>
  selfClosing && CLOSED_BY_SLASH.has(tagName) && !attrs.some(({ name }) => name === "href");

class PageParser extends Parser<Nodes> {
  readonly #maker: ElementMaker;
  /** Whether the source may be rows without their table, as an AJAX reply often is. */
  #mayBeBareRows = true;

  constructor(maker: ElementMaker, scriptingEnabled: boolean) {
    super({ treeAdapter: maker.adapter, scriptingEnabled });
    this.#maker = maker;
    this.tokenizer = new SkippingTokenizer(this.options, this);
  }

  override onStartTag(token: Token.TagToken): void {
    if (this.#mayBeBareRows) this.#supplyTable(token);
    // A browser drops a frame that is in no frameset, but it is still a link. Any empty element's rules keep it.
    if (token.tagID === TAG_ID.FRAME && this.insertionMode !== InsertionMode.IN_FRAMESET) token.tagID = TAG_ID.PARAM;
    super.onStartTag(token);
    if (isEmptyElement(token) && !token.ackSelfClosing) this.#close(token);
  }

  #close(token: Token.TagToken): void {
    this.tokenizer.state = TokenizerMode.DATA;
    this.onEndTag({ ...token, type: Token.TokenType.END_TAG });
  }

  /** A browser drops the tags of rows and cells that are in no table. */
  #supplyTable(token: Token.TagToken): void {
    const isBare = TABLE_PARTS.has(token.tagID) && this.openElements.tmplCount === 0;
    if (isBare) super.onStartTag({ ...token, tagName: "table", tagID: TAG_ID.TABLE, attrs: [] });
    if (isBare || token.tagID === TAG_ID.TABLE || PAGE_PARTS.has(token.tagID)) this.#mayBeBareRows = false;
  }

  /** Comments are left out, so the texts on both sides of one become one. */
  override _appendCommentNode(): void {}

  override _reconstructActiveFormattingElements(): void {
    if (this.#maker.mayReopen) super._reconstructActiveFormattingElements();
  }

  override onItemPush(node: ParentNode, tagId: number, isTop: boolean): void {
    if (this.openElements.depth > MAX_PAGE_NESTING)
      throw new PageError("too_nested", `the page is nested more than ${MAX_PAGE_NESTING} deep`);
    super.onItemPush(node, tagId, isTop);
  }
}

function parse(source: string, maker: ElementMaker, scriptingEnabled: boolean): Document {
  const parser = new PageParser(maker, scriptingEnabled);
  parser.tokenizer.write(source, true);
  return parser.document;
}

function append(parent: ParentNode, node: ChildNode): void {
  node.prev = null;
  node.next = null;
  if (isText(node)) adapter.insertText(parent, node.data);
  else adapter.appendChild(parent, node);
}

/**
 * A browser that runs scripts reads a `noscript` as text, so that nothing in it can end the head or swallow the page.
 * That text is then parsed by itself, since it often holds a picture or the article.
 */
function parseNoscript(noscript: Element, maker: ElementMaker): void {
  const root = parse(`<body>${firstText(noscript)}`, maker, false).children[0] as Element;
  const body = root.children.at(-1) as Element;
  noscript.children = [];
  for (const node of body.children) append(noscript, node);
}

/** Makes children of all the elements below `parent`, in their order. Each keeps the text that it begins with. */
function flatten(parent: ParentNode): void {
  const pending = parent.children.toReversed();
  parent.children = [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    append(parent, node);
    if (!isElement(node)) continue;
    const [first] = node.children;
    const kept = first && isText(first) ? 1 : 0;
    for (const child of node.children.splice(kept).reverse()) pending.push(child);
    if (first) first.next = null;
  }
}

function limitDepth(parent: ParentNode, depth: number): void {
  if (depth >= MAX_TREE_DEPTH) flatten(parent);
  else for (const child of parent.children) if (isElement(child)) limitDepth(child, depth + 1);
}

/** The tree that a browser builds from a page, without comments. */
export function parseHtml(source: string): Document {
  const maker = new ElementMaker(source);
  const document = parse(source.includes("\r") ? source.replace(/\r\n?/g, "\n") : source, maker, true);
  for (const noscript of maker.noscripts.splice(0)) parseNoscript(noscript, maker);
  limitDepth(document, 0);
  return document;
}
