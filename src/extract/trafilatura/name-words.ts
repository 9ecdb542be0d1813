// Reads the words of class names and ids in place. A word is a run of ASCII letters, and "topNav" has two.
import { CASE_OFFSET, isAsciiCapital, isAsciiSmall } from "../learned/char-codes.ts";

/** Keeps a hash among the small integers, which a Set holds without boxing them. */
const SMALL_INTEGER = 0x3fffffff;

/** The place after the word that begins at `start`, which is `start` itself if none does. */
export function endOfWord(names: string, start: number): number {
  let end = start;
  while (end < names.length && isAsciiCapital(names.charCodeAt(end))) end++;
  while (end < names.length && isAsciiSmall(names.charCodeAt(end))) end++;
  return end;
}

/** The same for capitals as for small letters. */
export function hashLetters(names: string, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++)
    hash = (Math.imul(hash, 31) + (names.charCodeAt(at) | CASE_OFFSET)) & SMALL_INTEGER;
  return hash;
}
