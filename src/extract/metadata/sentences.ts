// Tells a sentence from a line of credits, in any language.
import { UNSPACED_SCRIPT } from "../words.ts";

/** A word without a capital. One beside a number does not count, since it may be a month or another part of a date. */
const PLAIN_WORD = /(?<=^|\s)(?<!\p{Nd}\.? )[\p{Ll}\p{Lo}][\p{L}\p{M}'’]+(?=[\s,.;!?]|$)(?![,.]? \p{Nd})/gu;
const SENTENCE_END = /[.!?。！？؟।]["”’)]?$/;
/** What a line of credits has between its names and dates. */
const CREDIT_WORD = /^(?:by|on|at|in|and|am|pm|um|von|und|de|del|le|la|par|por|et|min|mins|minutes?|read)$/;
/** A sentence has this many plain words, or fewer if it ends in a full stop. */
const MIN_WORDS = 6;
const MIN_WORDS_WITH_END = 2;
/** Scripts without capitals write their names, weekdays and months like any other word, so each word says less. */
const CASELESS_WORD_WEIGHT = 0.5;
const SAMPLED_CHARS = 400;
/** In a script without spaces: a full stop, or more signs in a row than a name has. */
const UNSPACED_SENTENCE = /[。！？]|[^\s\d|/]{50}/u;

export function isSentence(line: string): boolean {
  const text = line.slice(0, SAMPLED_CHARS);
  if (UNSPACED_SCRIPT.test(text) && UNSPACED_SENTENCE.test(text)) return true;
  const words = (text.match(PLAIN_WORD) ?? []).filter((word) => !CREDIT_WORD.test(word));
  const count = words.reduce((sum, word) => sum + (/^\p{Ll}/u.test(word) ? 1 : CASELESS_WORD_WEIGHT), 0);
  return count >= (SENTENCE_END.test(line) ? MIN_WORDS_WITH_END : MIN_WORDS);
}

/** The line of a block that has this text. A byline may share its block with the first paragraph. */
export function lineWith(block: string, text: string): string {
  return block.split("\n").find((line) => line.includes(text)) ?? block;
}
