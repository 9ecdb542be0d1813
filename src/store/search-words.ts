// What a search takes for a word, and which spellings are one. PostgreSQL's `scrapai_plain` does the same, and both
// indexes hold the result: a change here needs a migration that fills them again.

/** Soft hyphens and joiners, which sit inside a word. The non-joiner parts words in Persian, but not in India's scripts. */
const INVISIBLE = /[\u00ad\u2060\ufeff]|\u200d|\u200c(?<=[\u0900-\u0dff].)/g;

/** A raised number after a whole word or a figure is a footnote or a power. After a unit, as in km², it is part of it. */
const RAISED_NUMBER = /[\u00b2\u00b3\u00b9\u2070\u2074-\u2079](?<=(?:\p{L}{3}|\d).)/gu;

/** ASCII's own signs are left to the index. */
const SIGNS = /[^\p{L}\p{M}\p{N}\p{ASCII}]+/gu;

/** What writers may leave out. The vowel signs of India's scripts are not among them: they tell words apart. */
const OPTIONAL_MARKS = new RegExp(
  `[${[
    "\\u0300-\\u036f", // accents of Latin, Greek and Cyrillic
    "\\u0591-\\u05bd\\u05bf\\u05c1\\u05c2\\u05c4\\u05c5\\u05c7", // Hebrew points
    "\\u0610-\\u061a\\u0640\\u064b-\\u065f\\u0670\\u06d6-\\u06ed", // Arabic vowels, hamza and the stretching stroke
    "\\u0711\\u0730-\\u074a", // Syriac points
    "\\u093c", // Devanagari's nukta
    "\\ufe00-\\ufe0f", // variation selectors
  ].join("")}]`,
  "g",
);

/** Variants of a letter that Unicode does not decompose. The last three are Arabic's kaf, yeh and alef. */
const PLAIN_LETTERS: Record<string, string> = {
  ς: "σ",
  ß: "ss",
  ı: "i",
  ø: "o",
  ł: "l",
  đ: "d",
  ħ: "h",
  "\u06a9": "\u0643",
  "\u06cc": "\u064a",
  "\u0671": "\u0627",
};
const VARIANT_LETTERS = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");

/** A word of a text as it is written, with what is invisible in it. */
export const WORD = /[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}\u00ad\u2060\ufeff]|\u200d|(?<=[\u0900-\u0dff])\u200c)*/gu;

const isAscii = (text: string) => Buffer.byteLength(text) === text.length;

/** The text in the spelling that the index holds: `Ελληνικά` as `ελληνικα`, and `CO₂` as `co2`. */
export function plainSpelling(text: string): string {
  if (isAscii(text)) return text.toLowerCase();
  // Signs go before the decomposition too, which would turn ™ into letters.
  const words = text.replace(INVISIBLE, "").replace(RAISED_NUMBER, " $&").replace(SIGNS, " ");
  if (isAscii(words)) return words.toLowerCase();
  return words
    .normalize("NFKD")
    .toLowerCase()
    .replace(OPTIONAL_MARKS, "")
    .replace(VARIANT_LETTERS, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .replace(SIGNS, " ")
    .normalize("NFC");
}
