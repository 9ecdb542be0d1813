import type { Document, Element } from "domhandler";
import { appendTo, listOf } from "../core/lists.ts";
import { webUrl } from "../core/urls.ts";
import type { Block } from "./block.ts";
import { readPageBlocks } from "./blocks.ts";
import { decodeAs, htmlEncoding, withoutBom } from "./decode.ts";
import { isInert } from "./inert.ts";
import { linkUrl } from "./link-url.ts";
import type { NumberedTree } from "./numbering.ts";
import { parseUtf8 } from "./parse.ts";

/** A reply or a kept page, before it is decoded. */
export interface PageBytes {
  url: string | null;
  body: Uint8Array;
  /** The Content-Type header's. */
  charset: string | null;
}

/** One page, parsed once. Everything is built on first use and must never be changed. */
export class Page {
  declare readonly html: string;
  readonly url: string | null;
  /** What the page's bytes were decoded as, such as `windows-1252`. A browser writes its links' queries in it. */
  readonly encoding: string;
  #html: string | (() => string);
  /** The parser reads UTF-8, so a page that came in it is decoded only if something asks for `html`. */
  #utf8: Buffer | undefined;
  #tree: NumberedTree | undefined;
  #blocks: readonly Block[] | undefined;
  readonly #derived = new Map<unknown, unknown>();

  /** `html` is each page's own property, so that it goes along when a page is sent to a thread as plain data. */
  static readonly #HTML_PROPERTY = {
    enumerable: true,
    get(this: Page): string {
      if (typeof this.#html !== "string") this.#html = this.#html();
      return this.#html;
    },
  };

  /** `html` may be a function, which is called when the text is first needed. */
  constructor(html: string | (() => string), url: string | null = null, encoding = "UTF-8") {
    Object.defineProperty(this, "html", Page.#HTML_PROPERTY);
    this.#html = html;
    this.url = url;
    this.encoding = encoding;
  }

  /** `defaultCharset` is for bytes that declare none: a spider's `DEFAULT_CHARSET`. */
  static decode({ url, body, charset }: PageBytes, defaultCharset: string): Page {
    const encoding = htmlEncoding(body, charset, defaultCharset);
    if (encoding !== "UTF-8") return new Page(decodeAs(body, encoding), url, encoding);
    const utf8 = withoutBom(body);
    const page = new Page(() => utf8.toString(), url, encoding);
    page.#utf8 = utf8;
    return page;
  }

  /** The length of the page's source, in bytes or in characters, whichever is at hand. */
  get size(): number {
    return (this.#utf8 ?? this.html).length;
  }

  /** Computes `read(page)` once for this page. */
  derive<T>(read: (page: Page) => T): T {
    const known = this.#derived.get(read);
    if (known !== undefined || this.#derived.has(read)) return known as T;
    const value = read(this);
    this.#derived.set(read, value);
    return value;
  }

  protected readTree(): NumberedTree {
    return parseUtf8(this.#utf8 ?? Buffer.from(this.html));
  }

  get document(): Document {
    this.#tree ??= this.readTree();
    return this.#tree.document;
  }

  /** All elements, in document order. */
  get elements(): readonly Element[] {
    this.#tree ??= this.readTree();
    return this.#tree.elements;
  }

  get blocks(): readonly Block[] {
    this.#blocks ??= readPageBlocks(this.document);
    return this.#blocks;
  }

  /** What relative URLs resolve against. */
  get base(): string | null {
    return this.derive(readBase);
  }

  named(tag: string): readonly Element[] {
    return this.derive(readTagIndex).get(tag) ?? listOf();
  }

  /** An absolute http(s) URL. A relative one stays as it is when the page's own address is unknown. */
  resolve(reference: string | undefined): string | undefined {
    const trimmed = reference?.trim();
    if (!trimmed) return undefined;
    const absolute = linkUrl(trimmed, this.base, this.encoding);
    if (absolute) return absolute.href;
    return this.base === null && webUrl(trimmed, "http://relative.invalid/") ? trimmed : undefined;
  }
}

function readBase(page: Page): string | null {
  const href = page.named("base").find((base) => base.attribs.href !== undefined && !isInert(base))?.attribs.href;
  return (href === undefined ? undefined : webUrl(href, page.url)?.href) ?? page.url;
}

function readTagIndex(page: Page): Map<string, Element[]> {
  const index = new Map<string, Element[]>();
  for (const element of page.elements) appendTo(index, element.name, element);
  return index;
}
