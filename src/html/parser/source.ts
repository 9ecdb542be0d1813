import { isAscii } from "node:buffer";
import { html } from "parse5";
import { RunCache } from "./run-cache.ts";

/** A tag's or an attribute's name, in lower case. */
export interface Name {
  readonly text: string;
  readonly tagID: html.TAG_ID;
}

/** Texts and values up to this length are mostly ones that have been seen before. */
const SHORT_BYTES = 16;

export const withoutNulls = (text: string) => text.replaceAll("\0", "\ufffd");

/** V8 keeps one copy of each property's name, and compares such strings by their addresses. */
function interned(text: string): string {
  const holder = Object.create(null);
  holder[text] = true;
  return Object.keys(holder)[0] as string;
}

const NAMES = new RunCache((written): Name => {
  const text = interned(withoutNulls(written).replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase()));
  return { text, tagID: html.getTagID(text) };
});

const withLineFeeds = (text: string) => (text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text);
const STRINGS = new RunCache(withLineFeeds);

/**
 * A page in UTF-8, which is never decoded whole: markup is ASCII, so it is found among the bytes. Each piece is decoded
 * by itself. It then takes one byte for each character if it can, and does not keep the page in memory as a slice would.
 */
export class Source {
  readonly bytes: Buffer;
  /** One character for each byte, for `indexOf` and patterns. */
  readonly chars: string;
  readonly hasNulls: boolean;
  readonly #hasCarriageReturns: boolean;

  constructor(utf8: Buffer) {
    this.bytes = utf8;
    this.chars = utf8.toString("latin1");
    this.hasNulls = this.chars.includes("\0");
    this.#hasCarriageReturns = this.chars.includes("\r");
  }

  /** Where `wanted` next begins, or the source's end. */
  find(wanted: string, from: number): number {
    const at = this.chars.indexOf(wanted, from);
    return at === -1 ? this.chars.length : at;
  }

  name(start: number, end: number): Name {
    return NAMES.get(this.bytes, start, end);
  }

  text(start: number, end: number): string {
    if (end - start <= SHORT_BYTES) return this.repeatedText(start, end);
    const text = this.bytes.toString(undefined, start, end);
    return this.#hasCarriageReturns ? withLineFeeds(text) : text;
  }

  /** Scripts and style sheets are half of a page and are not kept after it, so they are slices where they can be. */
  code(start: number, end: number): string {
    if (!isAscii(this.bytes.subarray(start, end))) return this.text(start, end);
    const code = this.chars.slice(start, end);
    return this.#hasCarriageReturns ? withLineFeeds(code) : code;
  }

  /** For a text that is likely to come again. It is then the same string, which a `Map` finds at once. */
  repeatedText(start: number, end: number): string {
    return STRINGS.get(this.bytes, start, end);
  }
}
