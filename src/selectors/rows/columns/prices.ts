// Tells which of a card's prices is the one to pay, and which is struck out.
import type { Element } from "domhandler";
import { numberIn } from "../../../core/numbers.ts";
import { ancestorsOf } from "../../relatives.ts";
import { CURRENCY } from "../measures.ts";
import { marksOf, wordsOfName } from "../places.ts";
import { textOf } from "./column.ts";

const SIGN = `(?:[A-Z]{0,2}(?:${CURRENCY.source}))`;
const AMOUNT = String.raw`\d[\d\s.,'’]*`;
const BARE_PRICE = new RegExp(String.raw`^(?:${SIGN}\s?${AMOUNT}(?:[A-Z]{3})?|${AMOUNT}${SIGN})$`, "u");
const PRICE = new RegExp(String.raw`${SIGN}\s?\d|\d\s?${SIGN}`, "u");
const MAX_PRICE_CHARS = 32;
/** How far above a price the name of its box may be. */
const NAMED_LEVELS = 3;
const STRUCK_TAG = /^(?:del|s|strike)$/;
const STRUCK_WORD = /\b(?:old|was|compare|original|msrp|rrp|strike\w*|line through|list price|crossed|previous)\b/;
const OTHER_AMOUNT_WORD = /\b(?:save|savings?|off|shipping|delivery|unit|coupon|installments?|badge)\b/;
const REDUCED_WORD = /\b(?:sale|special|final|current|now|reduced)\b/;

/** One amount with its currency, and no words. */
export const isBarePrice = (text: string) => BARE_PRICE.test(text);
export const isPrice = (text: string) => text.length <= MAX_PRICE_CHARS && PRICE.test(text);

export interface CardPrices {
  paid: Element | undefined;
  struck: Element | undefined;
}

/** `holders` are those of the row, without its title. */
export function pricesIn(row: Element, holders: readonly Element[]): CardPrices {
  const prices = holders
    .filter((holder) => isPrice(textOf(holder)))
    .map((holder) => {
      const text = textOf(holder);
      const boxes = [holder, ...ancestorsOf(holder, NAMED_LEVELS, row)].filter((box) => box !== row);
      // A box that has a second price too says nothing of this one.
      const own = boxes.filter(
        (box) => textOf(box).length <= MAX_PRICE_CHARS && textOf(box).split(CURRENCY).length <= 2,
      );
      const words = wordsOfName(`${textOf(own.at(-1) ?? holder)} ${own.flatMap(marksOf).join(" ")}`);
      const isStruck = boxes.some(({ name }) => STRUCK_TAG.test(name)) || STRUCK_WORD.test(words);
      return { holder, words, isStruck, amount: numberIn(text) ?? 0 };
    })
    .filter(({ words }) => !OTHER_AMOUNT_WORD.test(words));
  // `From <b>$5</b>` is two holders of one price.
  const innermost = prices.filter(
    (outer) => !prices.some(({ holder }) => ancestorsOf(holder, NAMED_LEVELS, row).includes(outer.holder)),
  );
  const struck = innermost.find(({ isStruck }) => isStruck);
  const standing = innermost.filter(({ isStruck }) => !isStruck);
  const [first] = standing;
  const reduced = standing.find(
    ({ words, amount }) => REDUCED_WORD.test(words) && amount > 0 && amount < (first?.amount ?? 0),
  );
  if (reduced) return { paid: reduced.holder, struck: (struck ?? first)?.holder };
  return { paid: first?.holder, struck: struck?.holder };
}
