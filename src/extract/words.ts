import { lazyPackage } from "../core/lazy.ts";
import { appendTo } from "../core/lists.ts";

const stopwordLists = lazyPackage<Record<string, string[]>>("stopwords-iso");

/** Scripts that put no spaces between words. V8 is slow to look a script up, so the ranges around them are tested first. */
export const UNSPACED_SCRIPT =
  /(?=[\u0e00-\u0e7f\u2e80-\u{10ffff}])[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;

export const PRICE = /[$€£¥₹] ?\d|\d ?[€£]/;
/** The end of a text that was cut short, perhaps with a "read more" after it. */
export const ELLIPSIS = /(?:\.\.\.|…)\]?(?: \S+){0,3}$/;

/** Anything but ASCII, the no-break space and typographic punctuation. Text without it can do with far quicker patterns. */
export const BEYOND_ASCII_WORDS = /[\x80-\x9f\xa1-\u1fff\u2070-\uffff]/;

const ASCII_WORD = /[a-z\d][a-z\d'’]*/g;
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}'’]*/gu;
/** `Intl.Segmenter` slows down more than linearly on long strings. */
const SEGMENTED_CHARS = /.{1,200}/gsu;

let segmenter: Intl.Segmenter | undefined;

export function wordsOf(text: string): string[] {
  if (!BEYOND_ASCII_WORDS.test(text)) return text.toLowerCase().match(ASCII_WORD) ?? [];
  const runs = text.toLowerCase().match(WORD) ?? [];
  if (!UNSPACED_SCRIPT.test(text)) return runs;
  segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
  const split = (piece: string) => Array.from(segmenter?.segment(piece) ?? [], ({ segment }) => segment);
  return runs.flatMap((run) => (UNSPACED_SCRIPT.test(run) ? (run.match(SEGMENTED_CHARS) ?? []).flatMap(split) : [run]));
}

/** A word, or one sign of a script that is written without spaces. */
export const PIECE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]|(?:(?![\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}])[\p{L}\p{M}\p{N}_])+/gu;

export function piecesOf(text: string): string[] {
  return text.toLowerCase().match(BEYOND_ASCII_WORDS.test(text) ? PIECE : /\w+/g) ?? [];
}

let languagesOfWord: Map<string, string[]> | undefined;

/** For each language that has a list, how many of these words are its stop words. */
export function stopwordHits(words: readonly string[]): Map<string, number> {
  if (!languagesOfWord) {
    const index = new Map<string, string[]>();
    for (const [language, list] of Object.entries(stopwordLists())) {
      for (const word of list) appendTo(index, word, language);
    }
    languagesOfWord = index;
  }
  const hits = new Map(Object.keys(stopwordLists()).map((language) => [language, 0]));
  for (const word of words)
    for (const language of languagesOfWord.get(word) ?? []) hits.set(language, (hits.get(language) ?? 0) + 1);
  return hits;
}

const stopwordSets = new Map<string, Set<string>>();

const SAMPLED_WORDS = 400;
/** Some lists are much longer than others, so another language must clearly beat the declared one. */
const DECLARED_LANGUAGE_BONUS = 1.5;

/** The stop words of the language that these words seem to be in. */
export function stopwordsFor(words: readonly string[], declaredLanguage: string | undefined): ReadonlySet<string> {
  const step = Math.ceil(words.length / SAMPLED_WORDS);
  let best = "";
  let bestScore = 0;
  for (const [language, hits] of stopwordHits(words.filter((_, index) => index % step === 0))) {
    const score = declaredLanguage?.split("-")[0] === language ? hits * DECLARED_LANGUAGE_BONUS : hits;
    if (score <= bestScore) continue;
    best = language;
    bestScore = score;
  }
  if (!stopwordSets.has(best)) stopwordSets.set(best, new Set(stopwordLists()[best]));
  return stopwordSets.get(best) as Set<string>;
}

/** Text reduced to its letters and digits, for asking whether two strings say the same. */
export function essence(text: string): string {
  return text.toLowerCase().replace(BEYOND_ASCII_WORDS.test(text) ? /[^\p{L}\p{N}]+/gu : /[^a-z\d]+/g, "");
}

/** Small letters, at the same offsets as in `text`. Turkish İ would otherwise become two characters. */
export function inSmallLetters(text: string): string {
  return (text.includes("İ") ? text.replaceAll("İ", "i") : text).toLowerCase();
}
