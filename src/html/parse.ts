import { type ChildNode, Document, Element, type ParentNode, Text } from "domhandler";
import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { type Handler, Parser } from "htmlparser2";
import { PageError } from "../core/errors.ts";
import { MAX_PAGE_ELEMENTS, MAX_PAGE_NESTING } from "../core/limits.ts";
import { SkippingTokenizer } from "./tokenizer.ts";
import { isElement, isText } from "./tree.ts";

/** Like browsers, attach what lies deeper to the last level. Recursion over the tree is then always safe. */
const MAX_TREE_DEPTH = 512;

const CELL_END = { closes: ["td", "th"], within: ["tr", "table"] };
const TERM_END = { closes: ["dd", "dt"], within: ["dl", "td", "th"] };
const ROW_GROUP_END = { closes: ["thead", "tbody", "tfoot"], within: ["table"] };

/** htmlparser2 implies an end tag only when its element is the innermost one; `<li><p>a<li>b` needs more. */
const IMPLIED_ENDS = new Map([
  ["li", { closes: ["li"], within: ["ul", "ol", "menu", "td", "th", "nav", "section", "article", "aside"] }],
  ["dd", TERM_END],
  ["dt", TERM_END],
  ["td", CELL_END],
  ["th", CELL_END],
  ["tr", { closes: ["tr"], within: ["table"] }],
  ["tbody", ROW_GROUP_END],
  ["tfoot", ROW_GROUP_END],
]);

/** Entities mean nothing in these. */
const RAW_TEXT = new Set(["script", "style", "xmp", "iframe", "noembed", "noframes", "plaintext"]);

/** XHTML may close these as `<iframe/>`. Read as HTML, the element would take the rest of the page as its text. */
const SELF_CLOSED_RAW_TEXT = /<(iframe|textarea|title)(?:\s[^<>]*)?\/>/g;

const HEAD_CONTENT = new Set(["head", "title", "meta", "link", "base", "style", "script"]);

function append(parent: ParentNode, child: ChildNode): void {
  const last = parent.children.at(-1) ?? null;
  if (last) last.next = child;
  child.prev = last;
  child.next = null;
  child.parent = parent;
  parent.children.push(child);
}

function adopt<T extends ParentNode>(parent: T, children: ChildNode[]): T {
  parent.children = [];
  for (const child of children) append(parent, child);
  return parent;
}

class TreeBuilder implements Partial<Handler> {
  readonly document = new Document([]);
  hasBody = false;
  #elements = 0;
  /** The elements that new nodes go into. */
  readonly #open: Element[] = [];
  /** One entry for each element that the parser holds open: where it is in `#open`, unless it was closed early. */
  readonly #parserStack: { element: Element; depth: number }[] = [];

  onopentag(name: string, attributes: Record<string, string>): void {
    if (++this.#elements > MAX_PAGE_ELEMENTS) {
      throw new PageError("too_large", `the page has more than ${MAX_PAGE_ELEMENTS} elements`);
    }
    if (this.#parserStack.length >= MAX_PAGE_NESTING) {
      throw new PageError("too_nested", `the page is nested more than ${MAX_PAGE_NESTING} deep`);
    }
    this.#closeImplied(name);
    if (name === "tr" && this.#open.at(-1)?.name === "table") this.#enter(new Element("tbody", {}));
    if (name === "body") this.hasBody = true;
    for (const key in attributes) {
      const value = attributes[key] as string;
      if (value.includes("&")) attributes[key] = decodeHTMLAttribute(value);
    }
    const element = new Element(name, attributes);
    this.#parserStack.push({ element, depth: this.#open.length });
    this.#enter(element);
  }

  onclosetag(): void {
    const closed = this.#parserStack.pop();
    if (closed && this.#open[closed.depth] === closed.element) this.#open.length = closed.depth;
  }

  ontext(written: string): void {
    const parent = this.#open.at(-1) ?? this.document;
    const data = written.includes("&") && !RAW_TEXT.has(this.#open.at(-1)?.name ?? "") ? decodeHTML(written) : written;
    const last = parent.children.at(-1);
    if (last && isText(last)) last.data += data;
    else append(parent, new Text(data));
  }

  #enter(element: Element): void {
    if (this.#open.length > MAX_TREE_DEPTH) this.#open.pop();
    append(this.#open.at(-1) ?? this.document, element);
    this.#open.push(element);
  }

  #closeImplied(name: string): void {
    const end = IMPLIED_ENDS.get(name);
    if (!end) return;
    const at = this.#open.findLastIndex(({ name }) => end.closes.includes(name) || end.within.includes(name));
    if (end.closes.includes(this.#open[at]?.name ?? "")) this.#open.length = at;
  }
}

/** A browser ignores `</body>` and `</html>`, so that what follows them stays in the elements that are still open. */
class PageParser extends Parser {
  #source = "";

  read(source: string): void {
    this.#source = source;
    this.end(source);
  }

  override onclosetag(start: number, end: number): void {
    const endsPage = end - start === "body".length && /body|html/i.test(this.#source.slice(start, end));
    if (!endsPage) super.onclosetag(start, end);
  }
}

/** `<html>` and `<body>` are optional in the source, but selectors copied from a browser name them. */
function addBody(document: Document): void {
  const written = document.children.find((node) => isElement(node) && node.name === "html") as Element | undefined;
  const nodes = document.children.flatMap((node) => (node === written ? written.children : [node]));
  const first = nodes.findIndex((node) =>
    isElement(node) ? !HEAD_CONTENT.has(node.name) : isText(node) && node.data.trim() !== "",
  );
  const body = adopt(new Element("body", {}), first < 0 ? [] : nodes.splice(first));
  adopt(document, [adopt(written ?? new Element("html", {}), [...nodes, body])]);
}

/** The tree of a page, with the `tbody` and `body` that a browser would add, and without comments. */
export function parseHtml(html: string): Document {
  const builder = new TreeBuilder();
  // Looking for entities would have the tokenizer stop at every character.
  const parser = new PageParser(builder, { decodeEntities: false, Tokenizer: SkippingTokenizer });
  const source = html.includes("\r") ? html.replace(/\r\n?/g, "\n") : html;
  parser.read(source.replace(SELF_CLOSED_RAW_TEXT, "$&</$1>"));
  if (!builder.hasBody) addBody(builder.document);
  return builder.document;
}
