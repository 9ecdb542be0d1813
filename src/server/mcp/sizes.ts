// How much one answer may hold. Sizes are bytes of JSON, since a token is at least a byte in any script, and a
// character of Chinese takes three of them.

/** A long text's part, or a list's entries. A common client refuses an answer of over 25,000 tokens. */
export const MAX_PART_BYTES = 16_000;
/** A title, a snippet or a message beside it. */
export const MAX_FIELD_BYTES = 600;
export const MAX_URL_BYTES = 2000;

const CUT_MARK = "… [cut]";
const GRAPHEMES = new Intl.Segmenter("en", { granularity: "grapheme" });

export const jsonBytes = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

const isInsidePair = (text: string, at: number) => (text.codePointAt(at - 1) ?? 0) > 0xffff;

/** The length of the longest start of the text that is within both limits. It has at least one code point. */
function lengthWithin(text: string, maxChars: number, maxBytes: number): number {
  let length = 0;
  let chars = 0;
  let bytes = 0;
  for (const character of text) {
    bytes += jsonBytes(character) - '""'.length;
    if (++chars > maxChars || bytes > maxBytes) break;
    length += character.length;
  }
  return length;
}

/** An accent stays with its letter and an emoji stays whole, unless that one sign is over the limits. */
function startWithin(text: string, maxChars: number, maxBytes: number): string {
  const length = lengthWithin(text, maxChars, maxBytes);
  if (length === text.length) return text;
  const withNextCodePoint = text.slice(0, length + 2);
  return text.slice(0, GRAPHEMES.segment(withNextCodePoint).containing(length)?.index || length);
}

export interface TextPart {
  text: string;
  offset: number;
  /** Null at the end. */
  nextOffset: number | null;
}

/** Offsets count UTF-16 code units. One that falls inside a character is moved to its start. */
export function partOf(whole: string, wanted: number, maxChars = MAX_PART_BYTES): TextPart {
  const offset = isInsidePair(whole, wanted) ? wanted - 1 : wanted;
  const text = startWithin(whole.slice(offset), maxChars, MAX_PART_BYTES);
  const end = offset + text.length;
  return { text, offset, nextOffset: end < whole.length ? end : null };
}

/** For a value that is short on any ordinary page. The cut shows. */
export function clipped(text: string, maxBytes?: number): string;
export function clipped(text: string | null | undefined, maxBytes?: number): string | null;
export function clipped(text: string | null | undefined, maxBytes = MAX_FIELD_BYTES): string | null {
  if (text === null || text === undefined) return null;
  const start = startWithin(text, maxBytes, maxBytes);
  return start === text ? text : start + CUT_MARK;
}

/** How many of the first entries fit into one answer. The first always does, since its values are clipped. */
export function countThatFits(entries: readonly unknown[]): number {
  let bytes = 0;
  const firstOver = entries.findIndex((entry) => {
    bytes += jsonBytes(entry) + ",".length;
    return bytes > MAX_PART_BYTES;
  });
  return firstOver < 0 ? entries.length : Math.max(firstOver, 1);
}
