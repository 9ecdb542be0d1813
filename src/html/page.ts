import type { Document, Element } from "domhandler";
import { webUrl } from "../core/urls.ts";
import type { Block } from "./block.ts";
import { readPageBlocks } from "./blocks.ts";
import { parseHtml } from "./parse.ts";
import { descendants } from "./tree.ts";

/** One page, parsed once. Everything is built on first use and must never be changed. */
export class Page {
  readonly html: string;
  readonly url: string | null;
  readonly #derived = new Map<unknown, unknown>();

  constructor(html: string, url: string | null = null) {
    this.html = html;
    this.url = url;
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
    const absolute = webUrl(trimmed, this.base);
    if (absolute) return absolute.href;
    return this.base === null && webUrl(trimmed, "http://relative.invalid/") ? trimmed : undefined;
  }
}

const readDocument = (page: Page) => parseHtml(page.html);
const readElements = (page: Page) => descendants(page.document);
const readOwnBlocks = (page: Page) => readPageBlocks(page.document);

function readBase(page: Page): string | null {
  const href = page.named("base").find((base) => base.attribs.href !== undefined)?.attribs.href;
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
