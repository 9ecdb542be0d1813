import type { Json } from "../core/article.ts";
import { bagOverlap, type Overlap } from "../eval/text-scores.ts";
import { UNSPACED_SCRIPT, wordsOf } from "../extract/words.ts";
import { isRecord } from "../spider/values.ts";

/** From here on, two values count as the same. */
export const SAME = 0.9;
/** Up to this length a value must agree exactly; a longer one may have been corrected a little. */
export const SHORT_CHARS = 200;

export const squeezed = (text: string) => text.replace(/\s+/g, "");

/** A field without `::text` holds HTML, whose markup is what a redesign changes. */
export const withoutMarkup = (text: string) => (/^\s*</.test(text) ? text.replace(/<[^<>]*>/g, " ") : text);

export function tokensOf(text: string): string[] {
  const words = wordsOf(withoutMarkup(text));
  return UNSPACED_SCRIPT.test(text.slice(0, 200))
    ? words.flatMap((word) => (UNSPACED_SCRIPT.test(word) ? Array.from(word) : word))
    : words;
}

export const pairsOf = (words: string[]) => words.slice(1).map((word, index) => `${words[index]} ${word}`);

/** By pairs of words, since two articles of one site can have much the same single words. */
export const textOverlap = (given: string, wanted: string): Overlap =>
  bagOverlap(pairsOf(["", ...tokensOf(given)]), pairsOf(["", ...tokensOf(wanted)]));

export const MIN_PASSAGE_WORDS = 8;
/** A text that gains more than this for each word that it loses was edited, not cut. */
const MAX_GAIN = 0.25;

/** The pairs of words that `given` lacks, if it is `wanted` less a sentence or more. */
export function lostPassage(given: string, wanted: string): string[] {
  const [own, all] = [tokensOf(given), tokensOf(wanted)];
  const spare = new Map<string, number>();
  for (const pair of pairsOf(own)) spare.set(pair, (spare.get(pair) ?? 0) + 1);
  const lost = pairsOf(all).filter((pair) => (spare.set(pair, (spare.get(pair) ?? 0) - 1).get(pair) as number) < 0);
  return lost.length >= MIN_PASSAGE_WORDS && all.length - own.length >= lost.length * (1 - MAX_GAIN) ? lost : [];
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** From 0 to 1. */
export function likeness(given: Json | undefined, wanted: Json | undefined): number {
  if (typeof given === "string" && typeof wanted === "string") {
    const [first, second] = [withoutMarkup(given), withoutMarkup(wanted)];
    if (squeezed(first) === squeezed(second)) return 1;
    return second.trim().length > SHORT_CHARS ? textOverlap(first, second).f1 : 0;
  }
  if (Array.isArray(given) && Array.isArray(wanted)) {
    // The white space between elements is a text node too.
    const [first, second] = [given, wanted].map((list) =>
      list.filter((entry) => typeof entry !== "string" || entry.trim() !== ""),
    ) as [Json[], Json[]];
    return first.length !== second.length
      ? 0
      : second.length === 0
        ? 1
        : mean(second.map((entry, index) => likeness(first[index], entry)));
  }
  if (isRecord(given) && isRecord(wanted))
    return Math.min(1, ...Object.keys(wanted).map((key) => likeness(given[key], wanted[key])));
  return Number((given ?? null) === (wanted ?? null));
}

export function isSameDay(first: string, second: string): boolean {
  return first.slice(0, 10) === second.slice(0, 10) || Date.parse(first) === Date.parse(second);
}

/** Whether two short values could be one field's at different times, as two prices or two counts are. */
export function haveSameForm(first: Json, second: Json): boolean {
  if (typeof first !== "string" || typeof second !== "string") return typeof first === typeof second;
  const formOf = (text: string) =>
    squeezed(text)
      .replace(/\d+(?:[.,]\d+)*/g, "9")
      .replace(/\p{L}+/gu, "a");
  return /\d/.test(first) && formOf(first) === formOf(second);
}
