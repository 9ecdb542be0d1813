// Tests on UTF-16 codes, for loops that run over all of a page's text and are too hot for regular expressions.

export const SPACE = 0x20;
/** What to add to a capital for its small letter, in the alphabets that `isCapital` knows. */
export const CASE_OFFSET = 0x20;

export const isDigit = (code: number) => code >= 0x30 && code <= 0x39;
export const isAsciiCapital = (code: number) => code >= 0x41 && code <= 0x5a;
export const isAsciiSmall = (code: number) => code >= 0x61 && code <= 0x7a;

/** A to Z, À to Þ, and the Cyrillic А to Я. */
export const isCapital = (code: number) =>
  isAsciiCapital(code) || (code >= 0xc0 && code <= 0xde) || (code >= 0x410 && code <= 0x42f);

/** a to z, the alphabets from ß to Greek, and Korean syllables. It has some capitals too, so ask `isCapital` first. */
export const isOtherLetter = (code: number) =>
  isAsciiSmall(code) || (code >= 0xdf && code < 0x2000) || (code >= 0xac00 && code < 0xd7b0);

export const isChineseOrJapanese = (code: number) => code >= 0x3040 && code <= 0x9fff;

/** `,`, `，` and `、`. */
export const isComma = (code: number) => code === 0x2c || code === 0xff0c || code === 0x3001;

/** `.` and `。`. */
export const isFullStop = (code: number) => code === 0x2e || code === 0x3002;

/** `|`, `/`, `·` and `•`, which stand between the entries of a menu. */
export const isDivider = (code: number) => code === 0x7c || code === 0x2f || code === 0xb7 || code === 0x2022;
