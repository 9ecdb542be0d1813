// How alike two values are, such as the one that a selector gives and the one that is wanted.
import type { Json } from "../core/article.ts";
import { bagOverlap, type Overlap } from "../eval/text-scores.ts";
import { UNSPACED_SCRIPT, wordsOf } from "../extract/words.ts";
import { isRecord } from "../spider/values.ts";
import { sumOf, tally } from "./counting.ts";

/** From this likeness on, two values count as the same. */
export const SAME = 0.9;
/** Up to this length a value must agree exactly; a longer one may have been corrected a little. */
export const SHORT_CHARS = 200;
/** About a sentence. */
export const MIN_PASSAGE_WORDS = 8;
/** A text that gains more than this for each word that it loses was edited, not cut. */
const MAX_GAIN = 0.25;
/** So much of a text's start is enough to tell its script. */
const CHARS_FOR_SCRIPT = 200;

/** Without any white space. */
export const squeezed = (text: string) => text.replace(/\s+/g, "");

/** A field without `::text` holds HTML, whose markup is what a redesign changes. */
export const withoutMarkup = (text: string) => (/^\s*</.test(text) ? text.replace(/<[^<>]*>/g, " ") : text);

/** The text's words. In a script without spaces, each character counts as one. */
export function tokensOf(text: string): string[] {
  const words = wordsOf(withoutMarkup(text));
  if (!UNSPACED_SCRIPT.test(text.slice(0, CHARS_FOR_SCRIPT))) return words;
  return words.flatMap((word) => (UNSPACED_SCRIPT.test(word) ? Array.from(word) : word));
}

/** The text without its punctuation and its layout, for comparing. */
export const plainWords = (text: string) => tokensOf(text).join(" ");

/** Each word with the one after it. */
export const pairsOf = (words: string[]) => words.slice(1).map((word, index) => `${words[index]} ${word}`);

/** By pairs of words, since two articles of one site can have much the same single words. */
export function textOverlap(given: string, wanted: string): Overlap {
  // The empty word at the start gives a pair even to a text of one word.
  const pairsIn = (text: string) => pairsOf(["", ...tokensOf(text)]);
  return bagOverlap(pairsIn(given), pairsIn(wanted));
}

/** The pairs of words that `given` lacks, if it is `wanted` less a sentence or more. Otherwise none. */
export function lostPassage(given: string, wanted: string): string[] {
  const givenWords = tokensOf(given);
  const wantedWords = tokensOf(wanted);
  const unmatched = tally(pairsOf(givenWords));
  const lost: string[] = [];
  for (const pair of pairsOf(wantedWords)) {
    const left = unmatched.get(pair) ?? 0;
    if (left > 0) unmatched.set(pair, left - 1);
    else lost.push(pair);
  }
  const isCut = wantedWords.length - givenWords.length >= lost.length * (1 - MAX_GAIN);
  return lost.length >= MIN_PASSAGE_WORDS && isCut ? lost : [];
}

function textLikeness(given: string, wanted: string): number {
  if (squeezed(given) === squeezed(wanted)) return 1;
  return wanted.trim().length > SHORT_CHARS ? textOverlap(given, wanted).f1 : 0;
}

function listLikeness(givenList: Json[], wantedList: Json[]): number {
  // The white space between elements is a text node too.
  const isFilled = (entry: Json) => typeof entry !== "string" || entry.trim() !== "";
  const given = givenList.filter(isFilled);
  const wanted = wantedList.filter(isFilled);
  if (given.length !== wanted.length) return 0;
  if (wanted.length === 0) return 1;
  return sumOf([...wanted.keys()], (index) => likeness(given[index], wanted[index])) / wanted.length;
}

/** From 0 to 1. A list is as alike as its entries on average, and an object as its least alike field. */
export function likeness(given: Json | undefined, wanted: Json | undefined): number {
  if (typeof given === "string" && typeof wanted === "string")
    return textLikeness(withoutMarkup(given), withoutMarkup(wanted));
  if (Array.isArray(given) && Array.isArray(wanted)) return listLikeness(given, wanted);
  if (isRecord(given) && isRecord(wanted))
    return Math.min(1, ...Object.keys(wanted).map((key) => likeness(given[key], wanted[key])));
  return (given ?? null) === (wanted ?? null) ? 1 : 0;
}

/** An ISO date without its time. */
export const dayOf = (date: string) => date.slice(0, "2025-01-31".length);

/** Also true for one moment in two time zones. */
export function isSameDay(first: string, second: string): boolean {
  return dayOf(first) === dayOf(second) || Date.parse(first) === Date.parse(second);
}

/** Whether two short values could be one field's at different times, as two prices or two counts are. */
export function haveSameForm(first: Json, second: Json): boolean {
  if (typeof first !== "string" || typeof second !== "string") return typeof first === typeof second;
  // Each number becomes `9` and each word `a`, so `£4.50 each` becomes `£9a`.
  const formOf = (text: string) =>
    squeezed(text)
      .replace(/\d+(?:[.,]\d+)*/g, "9")
      .replace(/\p{L}+/gu, "a");
  return /\d/.test(first) && formOf(first) === formOf(second);
}
