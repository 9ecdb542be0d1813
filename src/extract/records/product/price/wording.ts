// What the words beside an amount, and the names of the elements around it, say that it is.
import { inSmallLetters } from "../../../words.ts";
import { anyPhrase } from "../phrases.ts";
import { type Box, boxesAround, namesOf, type ShownText, sizeOf } from "../shown/shown-text.ts";
import { type Amount, PRICE_NAME } from "./amounts.ts";

export interface Wording {
  isStruck: boolean;
  /** Shops also call a price regular when they have no other. */
  isCalledRegular: boolean;
  isCalledCurrent: boolean;
  isCalledPrice: boolean;
  /** A saving, a fee, an instalment, a price for each kilogram or one for members: no price of the product at all. */
  isOtherSum: boolean;
  isBeforeTax: boolean;
  /** The letters on its line. Only the first few after it count, since notes on tax and shipping often follow a price. */
  lineChars: number;
}

const CONTEXT_CHARS = 50;
const MAX_LABEL_CHARS = 30;
const MAX_LINE_CHARS = 300;
/** The name of a larger element describes more than one amount. */
const MAX_NAMED_CHARS = 80;

/** A pattern for phrases that stand before an amount, with at most `slack` characters in between. */
const leading = (slack: number, list: string) => new RegExp(`${anyPhrase(list)}[^.!|%]{0,${slack}}[\\s.:：(]*$`);
const trailing = (list: string) => new RegExp(`^[\\s(*]*${anyPhrase(list)}`);

const REGULAR_BEFORE = leading(
  12,
  `was, reg, regular~, list price, list, retail, rrp, msrp, m\\.?r\\.?p, original~, compare at, old price, previous~, typical,
  uvp, statt, vorher, bisher, ursprünglich~, unverb~, regulär~, au lieu de, prix (?:conseillé|initial|habituel|normal), avant,
  antes, pvpr?, anziché, listino, adviesprijs, ord\\. ?pris, førpris, původn~, běžná, redna, regularna, katalogowa,
  старая, без скидки, 定価, 通常価格, 参考価格, 原价, 原價, 정가`,
);
const CURRENT_BEFORE = leading(
  8,
  `now, sale, (?:our|your|current|special|offer|deal) price, only, jetzt, nur, maintenant, ahora, agora, por, ora, nu, teraz,
  販売価格, 现价, 판매가`,
);
const PRICE_BEFORE = leading(
  8,
  "price, ~preis, prix, precio, preço, prezzo, prijs, pris, cena, hinta, fiyat~, цена, ціна, 価格, 价格",
);
const OTHER_BEFORE = leading(
  18,
  `sav(?:e|ings?), discount, up to, coupon, voucher, cashback, rebate, earn, shipping, delivery, postage, orders?, over, above, under,
  spend, payments? of, instal+ments?, as low as, emi, deposit, subtotal, approx~, members?, subscri~, warranty, protection,
  spar(?:en|st)?, ersparnis, rabatt, versand~, lieferung, grundpreis, raten?, économi~, remise, livraison, dont, dès, ahorr~,
  descuento, envío, cuotas, poupe, desconto, frete, portes, risparmi~, sconto, spedizione, korting, bespaar, verzend~,
  oszczędz~, dostaw~, ušetří~, doprav~, prihran~, dostav~, frakt, экономия, скидка, доставк~, рассрочк~, кредит, 送料, 运费, 배송비`,
);
/** An amount after "free shipping" is not the shipping. */
const FREE_SERVICE = /(?:free|gratis|kostenlose\w?)[ -]\S+\s*$/;
/** As in `-$5`, `+ $4.99` and `3 x 33 €`. */
const OPERATOR_BEFORE = /(?:(?:^|[\s(])[-−]\t?|\+\s?|\d ?[x×] (?:de )?)$/;
const OTHER_AFTER = trailing(
  `off, discount, savings?, cashback, back, credit, (?:shipping|delivery|postage)(?! calc| incl|:), or more, a month, monthly, monatlich, mtl,
  rabatt, gespart, de (?:remise|réduction|descuento|desconto), d.achat, korting, в месяц`,
);
const PER_UNIT = new RegExp(
  `^[\\s*]*(?:/|per |pro |par |por |je |za |al? |за )\\s?(?:\\d+ ?)?${anyPhrase(
    `k?g, [mc]?l, m[²2]?, lb, (?:fl\\.? )?oz, ounce, count, lit(?:er|re|ro), kilo~, sq, serving, meal, mo, mth, month, week, wk, day,
    monat, mois, m[eê]s, mese, maand, mies~, mån~, мес~, кг, л, г, 月`,
  )}`,
);
const WITHOUT_TAX = `ex(?:cl?|cluding)?\\.? (?:vat|tax|gst|btw|moms), (?:exkl|zzgl|ohne)\\.? (?:\\d+ ?% )?(?:mwst|ust|moms), netto, ht,
  s(?:in|em|enza) iva, iva esclusa, bez (?:dph|vat|pdv), brez ddv, без ндс, 税抜`;
const WITHOUT_TAX_BEFORE = leading(2, WITHOUT_TAX);
const WITHOUT_TAX_AFTER = trailing(WITHOUT_TAX);

const STRUCK_TAGS = new Set(["del", "s", "strike"]);
const STRUCK_NAME = /strike|line-?through|crossed|barr[eé]\b/;
const REGULAR_NAME =
  /\b(?:old|was|regular|original|compare|rrp|msrp|mrp|uvp|retail|before|previous|former)(?:price|\b)|list-?price/;
const CURRENT_NAME =
  /\b(?:sales?|special|current|final|now|new|our|actual|offer|deal|main|reduced|discounted)-?price|price-(?:\w+-)?(?:sale|current|final|now|new|main)|^ins\b|to-pay/;
const OTHER_NAME =
  /\bsav(?:e|ings?)\b|shipping|delivery|instal+ment|financ|monthly|per-unit|unit-price|coupon|subtotal|warranty|klarna|afterpay|affirm/;

const isStruckBox = ({ element }: Box) =>
  STRUCK_NAME.test(namesOf(element)) || /line-through/.test(element.attribs.style ?? "");

/** The words before an amount. One that opens its line may have a label on the line above, as in a table. */
function wordsBefore(text: string, amount: Amount, previous: Amount | undefined): string {
  const from = Math.max(previous?.end ?? 0, amount.start - CONTEXT_CHARS);
  const lines = text.slice(from, amount.start).split("\n");
  const own = lines.at(-1) ?? "";
  const above = lines.length > 2 ? (lines.at(-2) ?? "") : "";
  const isLabel = above.endsWith(":") || !above.includes(" ");
  return inSmallLetters(own === "" && isLabel && above.length <= MAX_LABEL_CHARS ? above : own);
}

function wordsAfter(text: string, amount: Amount, next: Amount | undefined): string {
  const [line = ""] = text
    .slice(amount.end, Math.min(next?.start ?? text.length, amount.end + CONTEXT_CHARS))
    .split("\n");
  return inSmallLetters(line);
}

function lineCharsOf(text: string, { start, end }: Amount): number {
  const before = text
    .slice(Math.max(0, start - MAX_LINE_CHARS), start)
    .split("\n")
    .at(-1);
  const [after] = text.slice(end, end + CONTEXT_CHARS).split("\n");
  return `${before}${after}`.replace(/[\d\s.,]/g, "").length;
}

/** `box` is the innermost around the amount, and `previous` and `next` are the amounts on either side of it. */
export function wordingOf({ text }: ShownText, box: Box, amount: Amount, previous?: Amount, next?: Amount): Wording {
  const before = wordsBefore(text, amount, previous);
  const after = wordsAfter(text, amount, next);
  const near = boxesAround(box, (outer) => sizeOf(outer) <= MAX_NAMED_CHARS);
  const own = near.filter(({ start, end }) => start >= (previous?.end ?? 0) && end <= (next?.start ?? text.length));
  const isNamed = (boxes: Box[], name: RegExp) => boxes.some(({ element }) => name.test(namesOf(element)));
  const isOtherByWords =
    OTHER_BEFORE.test(before.replace(FREE_SERVICE, "")) || OTHER_AFTER.test(after) || PER_UNIT.test(after);
  const isOtherBySign = OPERATOR_BEFORE.test(before);
  return {
    isStruck: own.some(isStruckBox) || near.some(({ element }) => STRUCK_TAGS.has(element.name)),
    isCalledRegular: REGULAR_BEFORE.test(before) || isNamed(own, REGULAR_NAME),
    isCalledCurrent: CURRENT_BEFORE.test(before) || isNamed(own, CURRENT_NAME),
    isCalledPrice: PRICE_BEFORE.test(before) || isNamed(near, PRICE_NAME),
    isOtherSum: isOtherByWords || isOtherBySign || isNamed(own, OTHER_NAME),
    isBeforeTax: WITHOUT_TAX_BEFORE.test(before) || WITHOUT_TAX_AFTER.test(after),
    lineChars: lineCharsOf(text, amount),
  };
}
