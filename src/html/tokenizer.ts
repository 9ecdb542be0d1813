import { type Token, Tokenizer } from "parse5";

// Each pattern takes the characters that mean nothing special in one of the tokenizer's states.
const TEXT = /[^<&\0]*/y;
const WHITESPACE = /[ \t\n\f]*/y;
const RAW_TEXT = /[^<\0]*/y;
const COMMENT = /[^-<\0]*/y;
const DOUBLE_QUOTED = /[^"&\0]*/y;
const SINGLE_QUOTED = /[^'&\0]*/y;
const NAME = /[-a-z0-9]*/y;

const isWhitespace = (code: number) => code === 0x20 || code === 0x0a || code === 0x09 || code === 0x0c;
const isLowerCase = (code: number) => code >= 0x61 && code <= 0x7a;

/**
 * parse5 takes a step for each character, and makes a token of each word. This passes over ordinary characters in one
 * step. It needs the whole source at once, with no carriage returns, and keeps no line numbers.
 * parse5's version is pinned, since these are its protected methods.
 */
export class SkippingTokenizer extends Tokenizer {
  /** Moves on to the last of the following characters that `ordinary` takes, and gives the index after it. */
  #skip(ordinary: RegExp): number {
    const { preprocessor } = this;
    ordinary.lastIndex = preprocessor.pos + 1;
    ordinary.test(preprocessor.html);
    preprocessor.pos = ordinary.lastIndex - 1;
    return ordinary.lastIndex;
  }

  /** If parse5 has just added the current character to a text, a value or a comment, adds the ordinary ones after it. */
  #continueRun(ordinary: RegExp): void {
    const wasAdded = this.runEnd > this.runStart && this.runEnd === this.preprocessor.pos + 1;
    if (wasAdded) this.runEnd = this.#skip(ordinary);
  }

  #restOfName(): string {
    const start = this.preprocessor.pos + 1;
    return this.preprocessor.html.slice(start, this.#skip(NAME));
  }

  protected override _stateData(code: number): void {
    super._stateData(code);
    // Whitespace at the start of a text stays a token of its own, since tables and the head treat it differently.
    if (code !== 0) this.#continueRun(isWhitespace(code) ? WHITESPACE : TEXT);
  }

  protected override _stateRawtext(code: number): void {
    super._stateRawtext(code);
    this.#continueRun(RAW_TEXT);
  }

  protected override _stateScriptData(code: number): void {
    super._stateScriptData(code);
    this.#continueRun(RAW_TEXT);
  }

  protected override _stateScriptDataEscaped(code: number): void {
    const { state } = this;
    super._stateScriptDataEscaped(code);
    if (this.state === state) this.#continueRun(COMMENT);
  }

  protected override _stateComment(code: number): void {
    const { state } = this;
    super._stateComment(code);
    if (this.state === state) this.#continueRun(COMMENT);
  }

  protected override _stateAttributeValueDoubleQuoted(code: number): void {
    super._stateAttributeValueDoubleQuoted(code);
    this.#continueRun(DOUBLE_QUOTED);
  }

  protected override _stateAttributeValueSingleQuoted(code: number): void {
    super._stateAttributeValueSingleQuoted(code);
    this.#continueRun(SINGLE_QUOTED);
  }

  protected override _stateTagName(code: number): void {
    super._stateTagName(code);
    if (isLowerCase(code)) (this.currentToken as Token.TagToken).tagName += this.#restOfName();
  }

  protected override _stateAttributeName(code: number): void {
    super._stateAttributeName(code);
    if (isLowerCase(code)) this.currentAttr.name += this.#restOfName();
  }
}
