// parse5 builds the tree that a browser would. This file gives it our tokens, takes the short way where the rules come
// to no more than "add it" or "close it", and holds the few ways in which our tree differs.
// parse5's version is pinned, since these are its internal methods.
import type { Document, Element, ParentNode } from "domhandler";
import { foreignContent, html, InsertionMode, Parser, parse, Token, TokenizerMode } from "parse5";
import { PageError } from "../../core/errors.ts";
import { MAX_PAGE_NESTING } from "../../core/limits.ts";
import { appendChild, appendText, NO_ATTRIBUTES, noAttributes } from "../nodes.ts";
import { HEADINGS, type Opening, openingOf } from "./openings.ts";
import type { Name, Source } from "./source.ts";
import { END_TAG, START_TAG, Tag } from "./tag.ts";
import { Tokenizer, type TokenSink } from "./tokenizer.ts";
import { type ElementMaker, type Nodes, TREE_ADAPTER, withAttributes } from "./tree-adapter.ts";

const { TAG_ID } = html;
const { SVG } = html.NS;
const { IN_BODY, IN_CELL, TEXT } = InsertionMode;
const { TokenType } = Token;

const tagIDs = (names: string) => new Set(names.split(/\s+/).map(html.getTagID));

/**
 * XHTML may close these as `<iframe/>` or `<a id="top"/>`. Read as HTML, the first kind would take the rest of the page
 * as its text, and the second would be opened again around all that follows.
 */
const CLOSED_BY_SLASH = tagIDs("iframe noscript textarea title a b code em font i small strong u");

const TABLE_PARTS = tagIDs("thead tbody tfoot tr th td");
const PAGE_PARTS = tagIDs("html head body");
const TABLE: Name = { text: "table", tagID: TAG_ID.TABLE };

const FORMATTING = tagIDs("a b big code em font i nobr s small strike strong tt u");
/** In the body, the end tag of any other element only closes it, if it is the innermost. */
const ENDED_BY_OWN_RULE = tagIDs(
  "html body form template applet marquee object table caption colgroup thead tbody tfoot tr th td",
);

/** Whitespace at the start of a text is a token of its own, since tables and the head treat it differently. */
const TEXT_TOKENS = /([\t\n\f\r ]+)|(\0+)|[^\0]+/g;
const NOT_WHITESPACE = /[^\t\n\f\r ]/;
const COMMENT: Token.CommentToken = { type: TokenType.COMMENT, data: "", location: null };

/** A link written as `<a href="/"/>Home</a>` is a slip, and its text follows. */
const isEmptyElement = ({ selfClosing, ackSelfClosing, tagID, attribs }: Tag) =>
  selfClosing && !ackSelfClosing && CLOSED_BY_SLASH.has(tagID) && attribs.href === undefined;

export class TreeBuilder extends Parser<Nodes> implements TokenSink {
  readonly #source: Source;
  readonly #maker: ElementMaker;
  /** Whether the source may be rows without their table, as an AJAX reply often is. */
  #mayBeBareRows = true;
  /** False only if no `p` is open. */
  #mayBeInParagraph = false;

  constructor(source: Source, maker: ElementMaker, scriptingEnabled: boolean) {
    super({ treeAdapter: TREE_ADAPTER, scriptingEnabled });
    this.#source = source;
    this.#maker = maker;
  }

  build(): Document {
    new Tokenizer(this.#source, this).run();
    this.onEof({ type: TokenType.EOF, location: null });
    return this.document;
  }

  /** Whether the rules for the body apply, as they do in a cell to all but a table's own tags. */
  get #isInBody(): boolean {
    return (this.insertionMode === IN_BODY || this.insertionMode === IN_CELL) && !this.currentNotInHTML;
  }

  get #current(): Element {
    return this.openElements.current as Element;
  }

  startTag(tag: Tag): void {
    if (this.#mayBeBareRows) this.#supplyTable(tag);
    this.skipNextNewLine = false;
    // Until the body has content, tags also decide whether a frameset may replace it.
    if (this.#isInBody && !this.framesetOk && this.#openInBody(tag)) return;
    if (tag.tagID === TAG_ID.UNKNOWN && this.tokenizer.inForeignNode && this.#current.namespace === SVG) {
      this.#openInSvg(tag);
      return;
    }
    // A browser drops a frame that is in no frameset, but it is still a link. Any empty element's rules keep it.
    if (tag.tagID === TAG_ID.FRAME && this.insertionMode !== InsertionMode.IN_FRAMESET) tag.tagID = TAG_ID.PARAM;
    this.onStartTag(tag);
    if (isEmptyElement(tag)) {
      this.tokenizer.state = TokenizerMode.DATA;
      this.endTag({ text: tag.tagName, tagID: tag.tagID });
    }
  }

  /** Gives false, having done nothing, if the tag needs parse5's rules. */
  #openInBody(tag: Tag): boolean {
    const opening = openingOf(tag);
    if (opening === undefined || !this.#closesNothing(opening)) return false;
    if (opening.reopensFormatting) this._reconstructActiveFormattingElements();
    const element = this.#add(tag, opening.namespace);
    if (!opening.isVoid) this.openElements.push(element, tag.tagID);
    if (opening.isFormatting) this.activeFormattingElements.pushElement(element, tag);
    return true;
  }

  #closesNothing({ closes }: Opening): boolean {
    if (closes === "nothing") return true;
    if (closes === "link") return this.activeFormattingElements.getElementEntryInScopeWithTagName("a") === null;
    if (closes === "button") return !this.openElements.hasInScope(TAG_ID.BUTTON);
    if (this.#isInParagraph()) return false;
    const { name } = this.#current;
    if (closes === "item") return name === "ul" || name === "ol";
    return closes === "paragraph" || !HEADINGS.has(name);
  }

  #isInParagraph(): boolean {
    this.#mayBeInParagraph &&= this.openElements.indexOfTopmost(TAG_ID.P) !== -1;
    return this.#mayBeInParagraph;
  }

  #openInSvg(tag: Tag): void {
    foreignContent.adjustTokenSVGTagName(tag);
    if (tag.selfClosing) this._appendElement(tag, SVG);
    else this._insertElement(tag, SVG);
  }

  /** A browser drops the tags of rows and cells that are in no table. */
  #supplyTable({ tagID }: Tag): void {
    const isBare = TABLE_PARTS.has(tagID) && this.openElements.tmplCount === 0;
    if (isBare) this.onStartTag(new Tag(START_TAG, TABLE, NO_ATTRIBUTES));
    if (isBare || tagID === TAG_ID.TABLE || PAGE_PARTS.has(tagID)) this.#mayBeBareRows = false;
  }

  endTag(name: Name): void {
    this.skipNextNewLine = false;
    if (!this.#closeInnermost(name)) this.onEndTag(new Tag(END_TAG, name, NO_ATTRIBUTES));
  }

  /** Gives false, having done nothing, if the tag needs parse5's rules. */
  #closeInnermost({ text, tagID }: Name): boolean {
    const isForeign = this.currentNotInHTML;
    if (!(isForeign || this.#isInBody) || this.#current.name !== text) return false;
    if (!isForeign && ENDED_BY_OWN_RULE.has(tagID)) return false;
    if (!isForeign && FORMATTING.has(tagID)) {
      const { newest } = this.activeFormattingElements;
      if (!newest || !("element" in newest) || newest.element !== this.#current) return false;
      this.activeFormattingElements.removeEntry(newest);
    }
    this.openElements.pop();
    return true;
  }

  text(text: string): void {
    const isPlain = !this.skipNextNewLine && !(this.#source.hasNulls && text.includes("\0"));
    if (isPlain && this.insertionMode === TEXT) {
      appendText(this.#current, text);
    } else if (isPlain && (this.#isInBody || this.tokenizer.inForeignNode)) {
      if (!this.currentNotInHTML) this._reconstructActiveFormattingElements();
      appendText(this.#current, text);
      if (this.framesetOk && NOT_WHITESPACE.test(text)) this.framesetOk = false;
    } else {
      this.#textByRules(text);
    }
  }

  #textByRules(text: string): void {
    if (!NOT_WHITESPACE.test(text)) {
      this.onWhitespaceCharacter({ type: TokenType.WHITESPACE_CHARACTER, chars: text, location: null });
      return;
    }
    for (const [chars, spaces, nulls] of text.matchAll(TEXT_TOKENS)) {
      if (spaces) this.onWhitespaceCharacter({ type: TokenType.WHITESPACE_CHARACTER, chars, location: null });
      else if (nulls) this.onNullCharacter({ type: TokenType.NULL_CHARACTER, chars, location: null });
      else this.onCharacter({ type: TokenType.CHARACTER, chars, location: null });
    }
  }

  comment(): void {
    this.onComment(COMMENT);
  }

  /** Comments are left out, so the texts on both sides of one become one. */
  override _appendCommentNode(): void {}

  /** Only one that opens the page counts. It says whether the page is in quirks mode. */
  doctype(declaration: string): void {
    if (this.insertionMode === InsertionMode.INITIAL) {
      TREE_ADAPTER.setDocumentMode(this.document, parse(declaration).mode);
      this.insertionMode = InsertionMode.BEFORE_HTML;
    } else {
      this.comment();
    }
  }

  /** Names stay in lower case and keep their prefix in SVG too (`viewbox`, `xlink:href`), as Scrapy's selectors expect. */
  #add(tag: Tag, namespace: html.NS): Element {
    const element = this.#maker.make(tag.tagName, namespace, tag.attribs, tag.attributesSize);
    if (this.fosterParentingEnabled) this._attachElementToTree(element, null, this._getInsertionLocation());
    else appendChild(this.openElements.current ?? this.document, element);
    return element;
  }

  override _appendElement(tag: Token.TagToken, namespace: html.NS): void {
    this.#add(tag as Tag, namespace);
  }

  override _insertElement(tag: Token.TagToken, namespace: html.NS): void {
    this.openElements.push(this.#add(tag as Tag, namespace), tag.tagID);
  }

  /** For the elements that parse5 makes from no tag, or copies. */
  override _createElement(name: string, namespace: html.NS, attributes: Token.Attribute[]): Element {
    const size = attributes.reduce((sum, attribute) => sum + attribute.name.length + attribute.value.length, 0);
    return this.#maker.make(name, namespace, withAttributes(noAttributes(), attributes), size);
  }

  override _reconstructActiveFormattingElements(): void {
    if (this.activeFormattingElements.newest && this.#maker.mayReopen) super._reconstructActiveFormattingElements();
  }

  override onItemPush(node: ParentNode, tagID: number, isTop: boolean): void {
    if (this.openElements.depth > MAX_PAGE_NESTING)
      throw new PageError("too_nested", `the page is nested more than ${MAX_PAGE_NESTING} deep`);
    if (tagID === TAG_ID.P) this.#mayBeInParagraph = true;
    super.onItemPush(node, tagID, isTop);
  }
}
