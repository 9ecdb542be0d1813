// The HTML Standard's tokenizer takes a step for each character. This one has the whole source, so it finds the end of
// each text, value and comment in one search. It reports no errors and keeps no line numbers.
import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { TokenizerMode } from "parse5";
import { NO_ATTRIBUTES, noAttributes } from "../nodes.ts";
import { endOfRawText, endOfScript } from "./raw-text.ts";
import { type Name, type Source, withoutNulls } from "./source.ts";
import { START_TAG, Tag } from "./tag.ts";

export interface TokenSink {
  /** The rules of tree construction say how what follows a tag is read. */
  readonly tokenizer: { state: number; readonly inForeignNode: boolean };
  startTag(tag: Tag): void;
  endTag(name: Name): void;
  /** Never empty. */
  text(text: string): void;
  comment(): void;
  doctype(declaration: string): void;
}

const codeOf = (character: string) => character.charCodeAt(0);
const LESS_THAN = codeOf("<");
const GREATER_THAN = codeOf(">");
const SLASH = codeOf("/");
const EXCLAMATION_MARK = codeOf("!");
const QUESTION_MARK = codeOf("?");
const EQUALS = codeOf("=");
const DOUBLE_QUOTE = codeOf('"');
const SINGLE_QUOTE = codeOf("'");
const END_OF_SOURCE = -1;

/** A table with 1 for the byte of each of the characters. */
function byteSet(characters: string): Uint8Array {
  const set = new Uint8Array(256);
  for (const character of characters) set[codeOf(character)] = 1;
  return set;
}

const SPACES = "\t\n\f\r ";
const SPACE = byteSet(SPACES);
const BETWEEN_ATTRIBUTES = byteSet(`${SPACES}/`);
const ENDS_TAG_NAME = byteSet(`${SPACES}/>`);
const ENDS_ATTRIBUTE_NAME = byteSet(`${SPACES}/>=`);
const ENDS_BARE_VALUE = byteSet(`${SPACES}>`);
const LETTER = byteSet("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");

const COMMENT_END = /--!?>/g;
const DOCTYPE = /<!doctype/iy;
const CDATA_START = "<![CDATA[";
const CDATA_END = "]]>";

function skipWhile(set: Uint8Array, bytes: Buffer, from: number): number {
  let at = from;
  while (at < bytes.length && set[bytes[at] as number] === 1) at++;
  return at;
}

function skipUntil(set: Uint8Array, bytes: Buffer, from: number): number {
  let at = from;
  while (at < bytes.length && set[bytes[at] as number] === 0) at++;
  return at;
}

const byteAt = (bytes: Buffer, at: number) => (at < bytes.length ? (bytes[at] as number) : END_OF_SOURCE);
const isLetterAt = (bytes: Buffer, at: number) => at < bytes.length && LETTER[bytes[at] as number] === 1;

/** Whether the `<` at this place is more than text. */
function opensMarkup(bytes: Buffer, at: number): boolean {
  if (isLetterAt(bytes, at + 1)) return true;
  const next = byteAt(bytes, at + 1);
  return next === SLASH ? at + 2 < bytes.length : next === EXCLAMATION_MARK || next === QUESTION_MARK;
}

const withReferencesRead = (text: string) => (text.includes("&") ? decodeHTML(text) : text);

/** Each method that reads takes the place where its token begins, and gives the place after it. */
export class Tokenizer {
  readonly #source: Source;
  readonly #bytes: Buffer;
  readonly #sink: TokenSink;
  /** Those of the tag that is being read. */
  #attributes = NO_ATTRIBUTES;
  #attributesSize = 0;
  #isSelfClosing = false;

  constructor(source: Source, sink: TokenSink) {
    this.#source = source;
    this.#bytes = source.bytes;
    this.#sink = sink;
  }

  run(): void {
    const bytes = this.#bytes;
    for (let at = 0; at < bytes.length; ) {
      if (bytes[at] !== LESS_THAN || !opensMarkup(bytes, at)) at = this.#readText(at);
      else if (isLetterAt(bytes, at + 1)) at = this.#readStartTag(at);
      else if (byteAt(bytes, at + 1) === SLASH && isLetterAt(bytes, at + 2)) at = this.#readEndTag(at);
      else at = this.#readOtherMarkup(at);
    }
  }

  #readText(start: number): number {
    const source = this.#source;
    const afterSpaces = skipWhile(SPACE, this.#bytes, start);
    if (byteAt(this.#bytes, afterSpaces) === LESS_THAN && opensMarkup(this.#bytes, afterSpaces)) {
      this.#sink.text(source.repeatedText(start, afterSpaces));
      return afterSpaces;
    }
    let end = source.find("<", start + 1);
    while (end < this.#bytes.length && !opensMarkup(this.#bytes, end)) end = source.find("<", end + 1);
    this.#sink.text(withReferencesRead(source.text(start, end)));
    return end;
  }

  #readStartTag(start: number): number {
    const nameEnd = skipUntil(ENDS_TAG_NAME, this.#bytes, start + 1);
    const end = this.#readAttributes(nameEnd);
    if (end > this.#bytes.length) return end;
    const name = this.#source.name(start + 1, nameEnd);
    const tag = new Tag(START_TAG, name, this.#attributes);
    tag.selfClosing = this.#isSelfClosing;
    tag.attributesSize = this.#attributesSize;
    this.#sink.startTag(tag);
    return this.#sink.tokenizer.state === TokenizerMode.DATA ? end : this.#readRawText(end, name.text);
  }

  #readEndTag(start: number): number {
    const nameEnd = skipUntil(ENDS_TAG_NAME, this.#bytes, start + 2);
    const end = byteAt(this.#bytes, nameEnd) === GREATER_THAN ? nameEnd + 1 : this.#readAttributes(nameEnd);
    if (end <= this.#bytes.length) this.#sink.endTag(this.#source.name(start + 2, nameEnd));
    return end;
  }

  /** Reads through the tag's `>`. If the source ends first, the place is past its end, and the tag does not count. */
  #readAttributes(start: number): number {
    const bytes = this.#bytes;
    this.#attributes = NO_ATTRIBUTES;
    this.#attributesSize = 0;
    for (let at = start; ; ) {
      const next = skipWhile(BETWEEN_ATTRIBUTES, bytes, at);
      if (next >= bytes.length || bytes[next] === GREATER_THAN) {
        this.#isSelfClosing = next > at && bytes[next - 1] === SLASH;
        return next + 1;
      }
      at = this.#readAttribute(next);
    }
  }

  #readAttribute(start: number): number {
    const bytes = this.#bytes;
    // A name may begin with an equals sign.
    const nameEnd = skipUntil(ENDS_ATTRIBUTE_NAME, bytes, start + 1);
    const afterName = skipWhile(SPACE, bytes, nameEnd);
    let valueStart = afterName;
    let valueEnd = afterName;
    let end = afterName;
    if (byteAt(bytes, afterName) === EQUALS) {
      valueStart = skipWhile(SPACE, bytes, afterName + 1);
      const first = byteAt(bytes, valueStart);
      if (first === DOUBLE_QUOTE || first === SINGLE_QUOTE) {
        valueStart++;
        valueEnd = this.#source.find(first === DOUBLE_QUOTE ? '"' : "'", valueStart);
        end = valueEnd + 1;
      } else {
        valueEnd = skipUntil(ENDS_BARE_VALUE, bytes, valueStart);
        end = valueEnd;
      }
    }
    this.#addAttribute(this.#source.name(start, nameEnd).text, valueStart, valueEnd);
    return end;
  }

  #addAttribute(name: string, valueStart: number, valueEnd: number): void {
    if (this.#attributes === NO_ATTRIBUTES) this.#attributes = noAttributes();
    // The first of two with one name counts.
    else if (this.#attributes[name] !== undefined) return;
    const source = this.#source;
    let value = name === "class" ? source.repeatedText(valueStart, valueEnd) : source.text(valueStart, valueEnd);
    if (value.includes("&")) value = decodeHTMLAttribute(value);
    if (source.hasNulls) value = withoutNulls(value);
    this.#attributes[name] = value;
    this.#attributesSize += name.length + value.length;
  }

  /** The content of an element that holds no markup. */
  #readRawText(start: number, tagName: string): number {
    const source = this.#source;
    const { state } = this.#sink.tokenizer;
    this.#sink.tokenizer.state = TokenizerMode.DATA;
    let end = this.#bytes.length;
    if (state === TokenizerMode.SCRIPT_DATA) end = endOfScript(source, start);
    else if (state !== TokenizerMode.PLAINTEXT) end = endOfRawText(source, start, tagName);
    if (end === start) return end;
    const written = tagName === "script" || tagName === "style" ? source.code(start, end) : source.text(start, end);
    const text = source.hasNulls ? withoutNulls(written) : written;
    this.#sink.text(state === TokenizerMode.RCDATA ? withReferencesRead(text) : text);
    return end;
  }

  /** Markup that is no tag. What the standard does not know is a comment, up to the next `>`. */
  #readOtherMarkup(start: number): number {
    const { chars } = this.#source;
    if (chars.startsWith("<!--", start)) return this.#readComment(start);
    if (chars.startsWith(CDATA_START, start) && this.#sink.tokenizer.inForeignNode) return this.#readCdata(start);
    if (chars.startsWith("</>", start)) return start + "</>".length;
    const end = this.#source.find(">", start) + 1;
    DOCTYPE.lastIndex = start;
    if (DOCTYPE.test(chars)) this.#sink.doctype(chars.slice(start, end));
    else this.#sink.comment();
    return end;
  }

  #readComment(start: number): number {
    const { chars } = this.#source;
    this.#sink.comment();
    if (chars.startsWith("<!-->", start)) return start + "<!-->".length;
    if (chars.startsWith("<!--->", start)) return start + "<!--->".length;
    COMMENT_END.lastIndex = start + "<!--".length;
    return COMMENT_END.test(chars) ? COMMENT_END.lastIndex : chars.length;
  }

  #readCdata(start: number): number {
    const textStart = start + CDATA_START.length;
    const textEnd = this.#source.find(CDATA_END, textStart);
    if (textEnd > textStart) this.#sink.text(this.#source.text(textStart, textEnd));
    return textEnd + CDATA_END.length;
  }
}
