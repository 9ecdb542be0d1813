import { Tokenizer } from "htmlparser2";

/** Private to htmlparser2, whose version is pinned for that reason. */
interface Cursor {
  buffer: string;
  index: number;
  offset: number;
  cbs: { isInForeignContext(): boolean };
}

const { stateCDATASequence } = Tokenizer.prototype as unknown as {
  stateCDATASequence(this: Cursor, code: number): void;
};
const SPACE = " ".charCodeAt(0);
const CDATA_START = "C".charCodeAt(0);

/** Most of a page's bytes are scripts, styles and attribute values. `indexOf` passes over them many times faster than a loop. */
export class SkippingTokenizer extends Tokenizer {}

Object.assign(SkippingTokenizer.prototype, {
  fastForwardTo(this: Cursor, code: number): boolean {
    const at = this.buffer.indexOf(String.fromCharCode(code), this.index - this.offset + 1);
    this.index = this.offset + (at < 0 ? this.buffer.length - 1 : at);
    return at >= 0;
  },

  /** Outside SVG and MathML, a browser ends `<![CDATA[` at the first `>`, as it does `<![ ` and any other declaration. */
  stateCDATASequence(this: Cursor, code: number): void {
    const isComment = code === CDATA_START && !this.cbs.isInForeignContext();
    stateCDATASequence.call(this, isComment ? SPACE : code);
  },
});
