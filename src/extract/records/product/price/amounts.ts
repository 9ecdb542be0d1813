// Finds the amounts of money in a page's text, however they are split over elements.
import { numberIn } from "../../../../core/numbers.ts";
import { matchesOf } from "../../../matches.ts";
import { type Box, boxAt, namesOf, SEAM, type ShownText, sizeOf } from "../shown/shown-text.ts";
import { CURRENCY_SIGNS } from "./currencies.ts";

export interface Amount {
  value: number;
  /** Undefined where a style sheet or a picture shows the currency. */
  sign: string | undefined;
  start: number;
  end: number;
}

/** A number on one side of a sign. */
interface Side extends Omit<Amount, "sign"> {
  /** How far it is from the sign: the lower, the likelier it is to belong to it. */
  gap: number;
}

const MAX_AMOUNTS = 500;
const MAX_SIGNS = 5000;
const NUMBER_CHARS = 30;
const GAP_WIDTHS: Record<string, number> = { "": 0, " ": 1, [SEAM]: 1, "\n": 2 };

function signSource(sign: string): string {
  // "US $" is written with a space as often as without.
  const escaped = sign.replace(/[.$]/g, "\\$&").replace(/(?<=[A-Z]{2}|^C)\\\$/, " ?\\$");
  return escaped + (/[a-zа-яłčđ]$/i.test(sign) ? "(?![A-Za-zÀ-ɏА-я])" : "");
}

const opensWithLetter = (sign: string) => /^[a-zа-я]/i.test(sign);
const anySign = (signs: string[]) =>
  signs
    .toSorted((a, b) => b.length - a.length)
    .map(signSource)
    .join("|");

const LETTERED_SIGN = anySign(CURRENCY_SIGNS.filter(opensWithLetter));
const OTHER_SIGN = anySign(CURRENCY_SIGNS.filter((sign) => !opensWithLetter(sign)));
/** A sign of letters must open a word. One test of that for all of them passes over most of a text at once. */
const SIGN = `(?<![A-Za-zÀ-ɏА-я])(?:${LETTERED_SIGN})|${OTHER_SIGN}`;
/** Arabic, Persian and full-width digits. Each is one character long, so replacing them moves nothing. */
const FOREIGN_DIGIT = /[٠-٩۰-۹０-９]/g;
const SIGNS = new RegExp(SIGN, "g");
const LEADING_SIGN = /[$£₹¥]/;
const SIGN_FIRST = new RegExp(`^\\s?(?:${SIGN})`);

const WHOLE = String.raw`\d{1,3}(?:(?:[., '’]|,\d\d,|[ \t](?=000))\d{3})+(?!\d)|\d+`;
/** After a decimal mark, or in an element of their own, as raised cents are. A dash stands for no cents. */
const CENTS = String.raw`[.,](?<marked>\d{1,3})(?!\d)|(?:\s?[.,][\t\n]|\s[.,]\s?|, |\s)(?<apart>\d\d)(?![.,]?\d|\s?%)|\s?[.,:][-–—]+`;
const NUMBER = `(?<whole>${WHOLE})(?:${CENTS})?`;
const NUMBER_AFTER = new RegExp(String.raw`^\.?(?<gap>\s?)${NUMBER}`);
const NUMBER_BEFORE = new RegExp(String.raw`(?<![\dA-Za-z]|\d[.,])${NUMBER}(?<gap>\s?)$`);
const ONLY_NUMBER = new RegExp(String.raw`^\s?${NUMBER}\*?$`);
/** As in `19€99`. */
const CENTS_AFTER_SIGN = /^\s?[.,]?(\d\d)(?![.,]?\d|\s?[%€]| [a-z])/;
/** `$5 million` is no price, and `R5X` is a model. */
const NOT_A_PRICE = /^(?:[a-z]{1,2}\b(?<!ea|HT)| ?(?:[mb]illion|trillion|mio|mrd))/i;
const RANGE_DASH = /\s?[-–—]\s?$/;
const CENTS_NAME = /^su[pb]\b|cent(?!er)|decimal|fraction|penny/;
export const PRICE_NAME = /price|preis|prix|preci?o|prezzo|prijs|\bpris|\bcena|fiyat/;

function amountOf({ whole = "", marked, apart }: Record<string, string | undefined>): number {
  return Number(`${numberIn(whole.replaceAll(SEAM, " "))}.${apart ?? marked ?? 0}`);
}

class AmountReader {
  readonly #amounts: Amount[] = [];
  readonly #shown: ShownText;
  readonly #text: string;
  /** Where the text nodes begin. */
  readonly #starts: Set<number>;

  constructor(shown: ShownText) {
    this.#shown = shown;
    this.#text = shown.text.replace(FOREIGN_DIGIT, (digit) => String(numberIn(digit)));
    this.#starts = new Set(shown.runStarts);
  }

  signedAmounts(): Amount[] {
    for (const { 0: written, index } of matchesOf(SIGNS, this.#text, MAX_SIGNS)) {
      if (this.#amounts.length >= MAX_AMOUNTS) break;
      if (index < this.#readUpTo) continue;
      const sign = written.replace(" ", "");
      const side = this.#numberOf(sign, index, index + written.length);
      if (!side) continue;
      const lowerEnd = side.start < index ? this.#lowerEndOfRange(side) : undefined;
      for (const { value, start, end } of lowerEnd ? [lowerEnd, side] : [side])
        this.#amounts.push({ value, sign, start, end });
    }
    return this.#amounts.filter(({ value }) => Number.isFinite(value));
  }

  /** The number that is all that an element holds, if the element or its parent is called a price. */
  bareAmountIn(box: Box): Amount | undefined {
    if (sizeOf(box) === 0 || sizeOf(box) > NUMBER_CHARS) return undefined;
    const groups = ONLY_NUMBER.exec(this.#text.slice(box.start, box.end))?.groups;
    const isNamed = (named: Box | undefined) => named !== undefined && PRICE_NAME.test(namesOf(named.element));
    if (!groups || !(isNamed(box) || (isNamed(box.parent) && box.parent?.start === box.start))) return undefined;
    const value = amountOf(groups);
    return Number.isFinite(value) ? { value, sign: undefined, start: box.start, end: box.end } : undefined;
  }

  get #readUpTo(): number {
    return this.#amounts.at(-1)?.end ?? 0;
  }

  #textAfter(offset: number): string {
    return this.#text.slice(offset, offset + NUMBER_CHARS);
  }

  /** The number that the sign from `start` to `end` belongs to. */
  #numberOf(sign: string, start: number, end: number): Side | undefined {
    // The rand's sign only ever stands first, and "2 R" is a size or a direction.
    const before = sign === "R" ? undefined : this.#numberBefore(start, end);
    const withCents = sign === "€" && before ? this.#withCentsAfterSign(before) : undefined;
    if (withCents) return withCents;
    const after = this.#numberAfter(start, end);
    if (!before || !after) return before ?? after;
    if (before.gap !== after.gap) return before.gap < after.gap ? before : after;
    // In "10 € 20 €" the later number has a sign of its own. In "2 $ 20" it has none.
    const takesNumberBefore = SIGN_FIRST.test(this.#textAfter(after.end)) || Number.isInteger(after.value);
    return takesNumberBefore && !LEADING_SIGN.test(sign) ? before : after;
  }

  /** In `10,00 – 20,00 €` one sign serves both ends. They are written alike, which `Model 3 – 20,00 €` is not. */
  #lowerEndOfRange(upper: Side): Side | undefined {
    const dash = RANGE_DASH.exec(this.#text.slice(Math.max(0, upper.start - 3), upper.start))?.[0];
    const lower = dash && this.#numberBefore(upper.start - dash.length, upper.start - dash.length);
    const hasCents = ({ start, end }: Side) => /[.,]\d\d(?!\d)/.test(this.#text.slice(start, end));
    return lower && lower.value < upper.value && hasCents(lower) && hasCents(upper) ? lower : undefined;
  }

  #withCentsAfterSign(euros: Side): Side | undefined {
    const [written, cents] = CENTS_AFTER_SIGN.exec(this.#textAfter(euros.end)) ?? [];
    if (written === undefined || euros.gap === GAP_WIDTHS["\n"] || !Number.isInteger(euros.value)) return undefined;
    const end = euros.end + written.length;
    const areCents = !/^\s/.test(written) || (!written.startsWith("\n") && this.#endsOwnElement(end));
    return areCents ? { ...euros, value: Number(`${euros.value}.${cents}`), end } : undefined;
  }

  /** Whether the two digits before `end` are all that their element holds, but for a decimal mark or a currency. */
  #endsOwnElement(end: number): boolean {
    const isLast = !/^ ?[a-z]{3}/.test(this.#textAfter(end)) || this.#starts.has(end + 1);
    const markAt = this.#text.slice(end - 4, end - 2).search(/[.,]/);
    return isLast && (this.#starts.has(end - 2) || (markAt >= 0 && this.#starts.has(end - 4 + markAt)));
  }

  #numberAfter(signStart: number, signEnd: number): Side | undefined {
    const match = NUMBER_AFTER.exec(this.#textAfter(signEnd));
    if (!match?.groups) return undefined;
    const { gap = "", whole = "", apart } = match.groups;
    const matchEnd = signEnd + match[0].length;
    const isOnNextLine = /\d\n\d\d$/.test(match[0]) && !this.#isCalledCents(matchEnd);
    const hasFalseCents = apart !== undefined && (isOnNextLine || !this.#endsOwnElement(matchEnd));
    const end = hasFalseCents ? signEnd + match[0].indexOf(whole) + whole.length : matchEnd;
    const rest = this.#textAfter(end);
    if (NOT_A_PRICE.test(rest) && !SIGN_FIRST.test(rest)) return undefined;
    return {
      value: amountOf(hasFalseCents ? { whole } : match.groups),
      start: signStart,
      end,
      gap: GAP_WIDTHS[gap] ?? 0,
    };
  }

  #numberBefore(
    signStart: number,
    signEnd: number,
    from = Math.max(this.#readUpTo, signStart - NUMBER_CHARS),
  ): Side | undefined {
    const match = NUMBER_BEFORE.exec(this.#text.slice(from, signStart));
    if (!match?.groups) return undefined;
    const { gap = "", whole = "", apart } = match.groups;
    const start = from + match.index;
    const end = signStart - gap.length;
    // "Size 42" and then "15 €" are two numbers. Cents follow a decimal mark, or their element says what they are.
    const hasFalseCents = apart !== undefined && !/[.,]\s?\d\d\s?$/.test(match[0]) && !this.#isCalledCents(end);
    if (hasFalseCents) return this.#numberBefore(signStart, signEnd, end - 2);
    // So are "Phone 12" and "799 €", where the second has an element to itself.
    const secondGroup = start + whole.indexOf(" ") + 1;
    const hasFalseThousands = secondGroup > start && this.#starts.has(secondGroup) && !this.#starts.has(start);
    if (hasFalseThousands) return this.#numberBefore(signStart, signEnd, secondGroup);
    return { value: amountOf(match.groups), start, end: signEnd, gap: GAP_WIDTHS[gap] ?? 0 };
  }

  #isCalledCents(end: number): boolean {
    return this.#starts.has(end - 2) && CENTS_NAME.test(namesOf(boxAt(this.#shown, end - 1).element));
  }
}

/** In the page's order. */
export function amountsIn(shown: ShownText): Amount[] {
  const reader = new AmountReader(shown);
  const amounts = [...reader.signedAmounts()];
  const bare = shown.boxes
    .map((box) => reader.bareAmountIn(box))
    .filter((amount) => amount !== undefined)
    .slice(0, MAX_AMOUNTS);
  for (const amount of bare) {
    if (!amounts.some(({ start, end }) => start < amount.end && amount.start < end)) amounts.push(amount);
  }
  return amounts.sort((a, b) => a.start - b.start);
}
