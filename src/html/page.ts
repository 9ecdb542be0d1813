import type { Document, Element } from "domhandler";
import { webUrl } from "../core/urls.ts";
import type { Block } from "./block.ts";
import { readPageBlocks } from "./blocks.ts";
import { decodeAs, htmlEncoding } from "./decode.ts";
import { isInert } from "./inert.ts";
import { linkUrl } from "./link-url.ts";
import { parseHtml } from "./parse.ts";
import { descendants } from "./tree.ts";

/** A reply or a kept page, before it is decoded. */
export interface PageBytes {
  url: string | null;
  body: Uint8Array;
  /** The Content-Type header's. */
  charset: string | null;
}

/** One page, parsed once. Everything is built on first use and must never be changed. */
export class Page {
  readonly html: string;
  readonly url: string | null;
  /** What the page's bytes were decoded as, such as `windows-1252`. A browser writes its links' queries in it. */
  readonly encoding: string;
  readonly #derived = new Map<unknown, unknown>();

  constructor(html: string, url: string | null = null, encoding = "UTF-8") {
    this.html = html;
    this.url = url;
    this.encoding = encoding;
  }

  /** `defaultCharset` is for bytes that declare none: a spider's `DEFAULT_CHARSET`. */
  static decode({ url, body, charset }: PageBytes, defaultCharset: string): Page {
    const encoding = htmlEncoding(body, charset, defaultCharset);
    return new Page(decodeAs(body, encoding), url, encoding);
  }

  /** Computes `read(page)` once for this page. */
  derive<T>(read: (page: Page) => T): T {
    if (!this.#derived.has(read)) this.#derived.set(read, read(this));
    return this.#derived.get(read) as T;
  }

  get document(): Document {
    return this.derive(readDocument);
  }

  /** All elements, in document order. */
  get elements(): readonly Element[] {
    return this.derive(readElements);
  }

  get blocks(): readonly Block[] {
    return this.derive(readOwnBlocks);
  }

  /** What relative URLs resolve against. */
  get base(): string | null {
    return this.derive(readBase);
  }

  named(tag: string): readonly Element[] {
    return this.derive(readTagIndex).get(tag) ?? [];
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

const readDocument = (page: Page) => parseHtml(page.html);
const readElements = (page: Page) => descendants(page.document);
const readOwnBlocks = (page: Page) => readPageBlocks(page.document);

function readBase(page: Page): string | null {
  const href = page.named("base").find((base) => base.attribs.href !== undefined && !isInert(base))?.attribs.href;
  return (href === undefined ? undefined : webUrl(href, page.url)?.href) ?? page.url;
}

function readTagIndex(page: Page): Map<string, Element[]> {
  const index = new Map<string, Element[]>();
  for (const element of page.elements) {
    const same = index.get(element.name);
    if (same) same.push(element);
    else index.set(element.name, [element]);
  }
  return index;
}
