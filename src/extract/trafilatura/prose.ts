// How much of a block reads as running text.
import { type Block, linkShare } from "../../html/block.ts";
import { UNSPACED_SCRIPT } from "../words.ts";

/** A word in Chinese or Japanese takes about a third of the characters. */
const UNSPACED_WEIGHT = 2.5;
/** A text's script is told from this many characters. */
const SCRIPT_SAMPLE_CHARS = 20;
/** Thai has the lowest codes of the scripts that have no spaces. */
const FIRST_UNSPACED_CODE = 0x0e00;
const MAX_PROSE_LINK_SHARE = 0.5;
const MIN_PROSE_CHARS = 60;

function isUnspaced(text: string): boolean {
  const end = Math.min(text.length, SCRIPT_SAMPLE_CHARS);
  for (let at = 0; at < end; at++)
    if (text.charCodeAt(at) >= FIRST_UNSPACED_CODE) return UNSPACED_SCRIPT.test(text.slice(0, end));
  return false;
}

export function weightedLength({ text }: Block): number {
  return isUnspaced(text) ? text.length * UNSPACED_WEIGHT : text.length;
}

export function proseChars(block: Block): number {
  if (block.text.length * UNSPACED_WEIGHT < MIN_PROSE_CHARS) return 0;
  const links = linkShare(block);
  if (links >= MAX_PROSE_LINK_SHARE) return 0;
  const chars = weightedLength(block) * (1 - links);
  return chars >= MIN_PROSE_CHARS ? chars : 0;
}
