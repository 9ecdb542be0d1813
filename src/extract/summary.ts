// Keywords by frequency, and a summary of the sentences that carry most of them.
import { stopwordsFor, UNSPACED_SCRIPT, wordsOf } from "./words.ts";

const KEYWORDS = 10;
const MIN_KEYWORD_CHARS = 3;
const MIN_UNSPACED_KEYWORD_CHARS = 2;
const SUMMARY_SENTENCES = 5;
const TITLE_WORD_WEIGHT = 3;
const MIN_SENTENCE_WORDS = 5;
const MAX_SENTENCE_WORDS = 80;
/** A full stop after an initial or a title such as "Dr" ends no sentence. */
const SENTENCE_END =
  /(?<=[.!?]["”’)]?)(?<!\b(?:\p{Lu}|Mr|Mrs|Ms|Dr|Prof|St|vs)\.) +(?=["“‘(]?[\p{Lu}\p{Lo}\d])|(?<=[。！？])|\n+/u;

function keywordWeights(title: string, content: string, language: string | undefined): Map<string, number> {
  const words = wordsOf(content);
  const stopwords = stopwordsFor(words, language);
  const weights = new Map<string, number>();
  const add = (weight: number) => (word: string) => {
    const isLongEnough = word.length >= (UNSPACED_SCRIPT.test(word) ? MIN_UNSPACED_KEYWORD_CHARS : MIN_KEYWORD_CHARS);
    if (isLongEnough && !stopwords.has(word.replace("’", "'")) && /\p{L}/u.test(word))
      weights.set(word, (weights.get(word) ?? 0) + weight);
  };
  wordsOf(title).forEach(add(TITLE_WORD_WEIGHT));
  words.forEach(add(1));
  return new Map([...weights].sort((a, b) => b[1] - a[1]).slice(0, KEYWORDS));
}

export function summarize(
  title: string,
  content: string,
  language: string | undefined,
): { keywords: string[]; summary: string } {
  const weights = keywordWeights(title, content, language);
  const sentences = [...new Set(content.split(SENTENCE_END).map((sentence) => sentence.trim()))]
    .filter(Boolean)
    .map((text, place) => {
      const words = wordsOf(text);
      const weight = [...new Set(words)].reduce((sum, word) => sum + (weights.get(word) ?? 0), 0);
      const isSentence = words.length >= MIN_SENTENCE_WORDS && words.length <= MAX_SENTENCE_WORDS;
      // Writers put the gist first.
      return { text, place, isSentence, score: ((weight + 1) / Math.sqrt(words.length + 1)) * (1 + 1 / (place + 1)) };
    });
  const whole = sentences.filter(({ isSentence }) => isSentence);
  const count = Math.min(SUMMARY_SENTENCES, Math.ceil(sentences.length / 2));
  const chosen = (whole.length > 0 ? whole : sentences).sort((a, b) => b.score - a.score).slice(0, count);
  const summary = chosen.sort((a, b) => a.place - b.place).map(({ text }) => text);
  return { keywords: [...weights.keys()], summary: summary.join("\n") };
}
