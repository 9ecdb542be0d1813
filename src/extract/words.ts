import { lazyPackage } from "../core/lazy.ts";

const stopwordLists = lazyPackage<Record<string, string[]>>("stopwords-iso");

/** Scripts that put no spaces between words. */
export const UNSPACED_SCRIPT = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/u;

const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}'’]*/gu;
/** `Intl.Segmenter` slows down more than linearly on long strings. */
const SEGMENTED_CHARS = /.{1,200}/gsu;

let segmenter: Intl.Segmenter | undefined;

export function wordsOf(text: string): string[] {
  const runs = text.toLowerCase().match(WORD) ?? [];
  if (!UNSPACED_SCRIPT.test(text)) return runs;
  segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
  const split = (piece: string) => Array.from(segmenter?.segment(piece) ?? [], ({ segment }) => segment);
  return runs.flatMap((run) => (UNSPACED_SCRIPT.test(run) ? (run.match(SEGMENTED_CHARS) ?? []).flatMap(split) : [run]));
}

let stopwordSets: Map<string, Set<string>> | undefined;

const SAMPLED_WORDS = 400;
/** Some lists are much longer than others, so another language must clearly beat the declared one. */
const DECLARED_LANGUAGE_BONUS = 1.5;

/** The stop words of the language that these words seem to be in. */
export function stopwordsFor(words: readonly string[], declaredLanguage: string | undefined): ReadonlySet<string> {
  stopwordSets ??= new Map(Object.entries(stopwordLists()).map(([language, list]) => [language, new Set(list)]));
  const step = Math.ceil(words.length / SAMPLED_WORDS);
  const sample = words.filter((_, index) => index % step === 0);
  let best = new Set<string>();
  let bestScore = 0;
  for (const [language, stopwords] of stopwordSets) {
    const hits = sample.filter((word) => stopwords.has(word)).length;
    const score = declaredLanguage?.split("-")[0] === language ? hits * DECLARED_LANGUAGE_BONUS : hits;
    if (score > bestScore) [best, bestScore] = [stopwords, score];
  }
  return best;
}

/** Text reduced to its letters and digits, for asking whether two strings say the same. */
export function essence(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
}
