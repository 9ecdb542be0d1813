/** Scripts in which a word may begin or end anywhere. */
const UNSPACED = /[\u0e00-\u0e7f\u3040-\ud7af]/;
/** The small letters of Latin, Greek and Cyrillic. The class of all letters takes far longer to compile. */
const LETTER = "[a-zß-öø-ɏά-ԯ]";

/**
 * The source of a pattern that finds any of these phrases as whole words, in text that is in small letters.
 * Commas part the phrases, each of which is a pattern. A `~` stands for the rest of a word.
 */
export function anyPhrase(list: string): string {
  const phrases = list.split(/,\s+/).map((phrase) => phrase.trim().replaceAll("~", `${LETTER}*`));
  const spaced = phrases.filter((phrase) => !UNSPACED.test(phrase));
  const unspaced = phrases.filter((phrase) => UNSPACED.test(phrase));
  return `(?:${[`(?<!${LETTER})(?:${spaced.join("|")})(?!${LETTER})`, ...unspaced].join("|")})`;
}

export const phrasePattern = (list: string) => new RegExp(anyPhrase(list));
