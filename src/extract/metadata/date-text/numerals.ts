// Writes the numbers of a date in ASCII digits, whatever script they came in.

/** Every other script's numerals, and every mark of direction. Typographic punctuation lies among them, and is left out. */
export const MAY_HOLD_OTHER_NUMERALS = /[\u0590-\u200f\u202a-\uffff]/;

const DIGIT = /\p{Nd}/u;
const HAN_DIGITS = "〇一二三四五六七八九";
const HAN_NUMBER = /[〇○零一二三四五六七八九十]{1,4}(?=\s?[年月日])/g;
const HEBREW_LETTERS = "אבגדהוזחטיכלמנסעפצקרשת";
/** A day and a year in letters, around a month. The year's thousands are mostly left out. */
const HEBREW_DATE =
  /(?<![א-ת])([א-ל]['׳]?|[טיכ]["״]?[א-ט]) ([א-ת]{2,8}(?: [אב]['׳]?)?),? (?:ה['׳]?)?(תש[א-ת]?["״]?[א-ת])/g;
const HEBREW_THOUSANDS = 5000;
/** The invisible marks that right-to-left text has between a date's parts. */
const DIRECTION_MARK = /[\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]/g;
const NON_ASCII_DIGIT = /(?!\d)\p{Nd}/gu;

/**
 * Unicode keeps each script's digits in order from zero, so a digit's value is the count of digits right before it.
 * Some sets of ten follow each other with no gap, hence the remainder.
 */
function digitValue(digit: string): number {
  const code = digit.codePointAt(0) as number;
  let before = 0;
  while (DIGIT.test(String.fromCodePoint(code - before - 1))) before++;
  return before % 10;
}

/** Chinese writes years digit by digit (二〇二四), and days with a sign for ten (二十五). */
function hanValue(number: string): string {
  const digits = number.replace(/[^十]/g, (sign) => String(Math.max(0, HAN_DIGITS.indexOf(sign))));
  return digits.replace(/(\d?)十(\d?)/, (_, tens, ones) => `${tens || 1}${ones || 0}`);
}

/** Hebrew's letters count 1 to 9, then 10 to 90, then 100 to 400. */
function hebrewValue(letters: string): number {
  const places = Array.from(letters, (letter) => HEBREW_LETTERS.indexOf(letter)).filter((place) => place >= 0);
  return places.reduce((sum, place) => sum + ((place % 9) + 1) * 10 ** Math.floor(place / 9), 0);
}

export function withAsciiDigits(text: string): string {
  if (!MAY_HOLD_OTHER_NUMERALS.test(text)) return text;
  return text
    .replace(DIRECTION_MARK, "")
    .replace(NON_ASCII_DIGIT, (digit) => String(digitValue(digit)))
    .replace(HAN_NUMBER, hanValue)
    .replace(
      HEBREW_DATE,
      (_, day, month, year) => `${hebrewValue(day)} ${month} ${HEBREW_THOUSANDS + hebrewValue(year)}`,
    );
}
