// The passage of a text that shows why a search found it.
import { plainSpelling, WORD } from "./search-words.ts";

const SNIPPET_WORDS = 24;
const WORDS_BEFORE = 8;

export interface Word {
  /** As the index spells it. */
  plain: string;
  start: number;
  end: number;
}

/** A word or a phrase that the search asked for, by the numbers of its words. */
export interface WordMatch {
  first: number;
  last: number;
}

export function wordsOf(text: string): Word[] {
  return Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    plain: plainSpelling(word),
    start: index,
    end: index + word.length,
  }));
}

/** The first word of the earliest passage with the most different matches. */
function bestStart(words: Word[], matches: WordMatch[]): number {
  let best = { start: 0, different: 0 };
  for (const [at, { first }] of matches.entries()) {
    const start = Math.max(0, Math.min(first - WORDS_BEFORE, words.length - SNIPPET_WORDS));
    const within = matches.slice(at, at + SNIPPET_WORDS).filter((match) => match.first < start + SNIPPET_WORDS);
    const different = new Set(within.map((match) => words[match.first]?.plain)).size;
    if (different > best.different) best = { start, different };
  }
  return best.start;
}

/** The passage in the text's own spelling, with `**` around each match. `matches` must be in the text's order. */
export function snippetFrom(text: string, words: Word[], matches: WordMatch[]): string | undefined {
  if (matches.length === 0) return undefined;
  const from = bestStart(words, matches);
  const to = Math.min(from + SNIPPET_WORDS, words.length) - 1;
  const startOf = (word: number) => words[Math.max(word, from)]?.start ?? 0;
  const endOf = (word: number) => words[Math.min(word, to)]?.end ?? 0;
  let passage = from > 0 ? "…" : "";
  let written = from > 0 ? startOf(from) : 0;
  for (const { first, last } of matches.filter((match) => match.last >= from && match.first <= to)) {
    passage += `${text.slice(written, startOf(first))}**${text.slice(startOf(first), endOf(last))}**`;
    written = endOf(last);
  }
  passage += to < words.length - 1 ? `${text.slice(written, endOf(to))}…` : text.slice(written);
  return passage.replace(/\s+/g, " ").trim();
}
