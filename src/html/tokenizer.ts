import { Tokenizer } from "htmlparser2";

/** Private to htmlparser2, whose version is pinned for that reason. */
interface Cursor {
  buffer: string;
  index: number;
  offset: number;
}

/** Most of a page's bytes are scripts, styles and attribute values. `indexOf` passes over them many times faster than a loop. */
export class SkippingTokenizer extends Tokenizer {}

Object.assign(SkippingTokenizer.prototype, {
  fastForwardTo(this: Cursor, code: number): boolean {
    const at = this.buffer.indexOf(String.fromCharCode(code), this.index - this.offset + 1);
    this.index = this.offset + (at < 0 ? this.buffer.length - 1 : at);
    return at >= 0;
  },
});
