// Reads numbers and prices as people write them.

export interface NumberOptions {
  /** The decimal mark, for a number that reads both ways, such as `1.299`. Without it, that mark groups thousands. */
  decimal?: "." | "," | undefined;
}

const FOREIGN_DIGIT = /(?![0-9])\p{Nd}/gu;
const DIRECTION_MARK = /[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g;
const ARABIC_DECIMAL_MARK = "\u066b";
/** Spaces, apostrophes and the Arabic separator. They group thousands, and never begin a fraction. */
const GROUP_ONLY = " \u00a0\u2007\u2009\u202f'’ʼ\u066c";
const FRACTION = String.raw`(?<mark>[.,${ARABIC_DECIMAL_MARK}])(?<fraction>\d+)`;

/** `1,299,000.5`, or in pairs as in India: `12,99,000.5`. */
const GROUPED = new RegExp(
  String.raw`^(?<whole>[1-9]\d{0,2}(?<group>[.,${GROUP_ONLY}])\d{3}(?:\k<group>\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})(?!\d)(?:${FRACTION})?`,
);
const UNGROUPED = new RegExp(String.raw`^(?<whole>\d+)(?:${FRACTION})?`);
/** `12€99`, but not the two prices of `12€15€`. */
const CENTS_AFTER_EURO = /^€(\d\d)(?![.,]?\d|\s*€)/;
const EXPONENT = /^e[+-]?\d{1,3}(?![\p{L}\d])/iu;
/** What follows `1.2` in a version, a date or two prices that have run together. */
const FURTHER_PART = /^[.,]\d/;
/** The point of `$.99`, but not that of `Rs.99`. */
const LEADING_POINT = /(?:^|[\s(+\p{Sc}\p{Pd}−])\.$/u;
/** A dash that touches the number or its currency, and no word before it: `-5` and `-R$ 5`, but not `A-5` or `Tea - 5`. */
const MINUS = /(?:(?<![\p{L}\p{Pd}])\p{Pd}|[−➖]\s?)(?:[A-Z]{0,2}\p{Sc}\s?)?\.?$/u;
/** Enough for a sign and a currency. */
const PREFIX_CHARS = 8;
/** No number is longer, so a huge run of digits costs nothing. */
const MAX_NUMBER_CHARS = 400;

/** Unicode keeps each script's digits in a run of ten, from zero. Some runs touch. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0;
  let first = code;
  while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return String((code - first) % 10);
}

/** Not NFKC, which would turn `5²` into 52. */
function inAscii(text: string): string {
  return text
    .replace(DIRECTION_MARK, "")
    .replace(FOREIGN_DIGIT, asciiDigit)
    .replaceAll("．", ".")
    .replaceAll("，", ",");
}

/** Whether `match` rightly takes its marks for those of thousands. */
function isGrouped(match: RegExpExecArray, decimal: NumberOptions["decimal"]): boolean {
  const { whole = "", group = ",", mark } = match.groups ?? {};
  const readsBothWays = mark === undefined && /^\d+[.,]\d+$/.test(whole);
  return readsBothWays ? group !== decimal : group !== mark;
}

/** The number that `text` begins with, as JavaScript writes it. */
function numeralAt(text: string, isFraction: boolean, decimal: NumberOptions["decimal"]): string | undefined {
  const grouped = isFraction ? null : GROUPED.exec(text);
  const match = grouped && isGrouped(grouped, decimal) ? grouped : UNGROUPED.exec(text);
  if (!match) return undefined;
  const { whole = "", fraction } = match.groups ?? {};
  const rest = text.slice(match[0].length);
  if (FURTHER_PART.test(rest)) return undefined;
  const digits = whole.replace(/\D/g, "");
  const exponent = EXPONENT.exec(rest)?.[0] ?? "";
  if (isFraction) return fraction === undefined ? `0.${digits}${exponent}` : undefined;
  return `${digits}.${fraction ?? CENTS_AFTER_EURO.exec(rest)?.[1] ?? "0"}${exponent}`;
}

/**
 * The first number in a text: `1.299,00 €`, `$1,299.00`, `1 299,5`, `1'299.–`, `1,23,456`, `−٤٢`.
 * One mark between one to three digits and exactly three more groups thousands, unless it is `decimal` or follows a
 * zero: `1.299` is 1299, and `0.299` is not. Units and words such as "million" are not read.
 * Null if there is no number, if its marks fit no way of writing one (`1.2.3`), or if its digits cannot all be kept.
 */
export function numberIn(text: string, options: NumberOptions = {}): number | null {
  const start = text.search(/\p{Nd}/u);
  if (start < 0) return null;
  const before = inAscii(text.slice(Math.max(0, start - PREFIX_CHARS), start));
  const written = inAscii(text.slice(start, start + MAX_NUMBER_CHARS));
  const numeral = numeralAt(written, LEADING_POINT.test(before), options.decimal);
  if (numeral === undefined) return null;
  const size = Number(numeral);
  const losesDigits = Number.parseInt(numeral, 10) > Number.MAX_SAFE_INTEGER;
  if (losesDigits || !Number.isFinite(size)) return null;
  return size > 0 && MINUS.test(before) ? -size : size;
}
