// The amounts that a page shows, each with what its place, its wording and its neighbours say of it.
import type { Page } from "../../../../html/page.ts";
import { distanceOf, isOwn, type Placement, placementOf, productLayoutOf } from "../shown/layout.ts";
import { boxAt } from "../shown/shown-text.ts";
import { type Amount, amountsIn } from "./amounts.ts";
import { listedAmong } from "./listed.ts";
import { type Wording, wordingOf } from "./wording.ts";

type DescribedAmount = Amount & Placement & Wording;

interface JudgedAmount extends DescribedAmount {
  /** A higher or a lower price stands beside it. */
  isLowerOfPair: boolean;
  isHigherOfPair: boolean;
  /** Struck out, or called regular beside a lower price. */
  isFormer: boolean;
  /** Said to be without tax, beside the price with it. */
  isNet: boolean;
  /** Nothing says that it is anything but the price of the page's product. */
  isPlain: boolean;
}

export interface ShownPrice extends JudgedAmount {
  /** In one of several entries with a price each. They may be the product's own variants. */
  isListed: boolean;
}

const MAX_PAIR_GAP_CHARS = 45;
/** Few sales take off more, so a smaller amount beside a price is something else. */
const MIN_SALE_SHARE = 0.15;
const MAX_TAX_FACTOR = 1.3;
const NEIGHBOURS = 3;
/** A longer line is a sentence that mentions an amount. */
const MAX_PRICE_LINE_CHARS = 80;
/** A hidden price may be another variant's, and a linked or listed one another seller's. Each counts as this much further away. */
const DOUBT_CHARS = 400;
const UNNAMED_DISTANCE_FACTOR = 3;

export function standTogether(one: Amount, other: Amount): boolean {
  return Math.max(one.start - other.end, other.start - one.end) <= MAX_PAIR_GAP_CHARS;
}

function withNeighbours(amount: DescribedAmount, at: number, all: DescribedAmount[]): JudgedAmount {
  const near = all
    .slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1)
    .filter((other) => standTogether(amount, other) && !other.isOtherSum);
  const beside = near.filter(({ isBeforeTax }) => !isBeforeTax);
  const addsTax = (other: DescribedAmount) =>
    !other.isStruck &&
    !other.isCalledRegular &&
    other.value > amount.value &&
    other.value <= amount.value * MAX_TAX_FACTOR;
  const isNet = amount.isBeforeTax && near.some(addsTax);
  const isReduced = (low: Amount, high: Amount) => low.value < high.value && low.value > high.value * MIN_SALE_SHARE;
  const isHigherOfPair = beside.some((other) => isReduced(other, amount));
  const isFormer = amount.isStruck || (amount.isCalledRegular && isHigherOfPair);
  const isPrice = !isFormer && !isNet && !amount.isOtherSum && amount.lineChars <= MAX_PRICE_LINE_CHARS;
  return Object.assign(amount, {
    isLowerOfPair: beside.some((other) => isReduced(amount, other)),
    isHigherOfPair,
    isFormer,
    isNet,
    isPlain: isPrice && isOwn(amount),
  });
}

function remotenessOf(price: ShownPrice): number {
  const distance = distanceOf(price) + (price.isHidden || price.isInLink || price.isListed ? DOUBT_CHARS : 0);
  return price.isCalledPrice ? distance : distance * UNNAMED_DISTANCE_FACTOR;
}

function readShownPrices(page: Page): ShownPrice[] {
  const layout = productLayoutOf(page);
  const described = amountsIn(layout.shown).map((amount, at, all) => {
    // A sign and the cents may have elements of their own, so the box is that of the first digit.
    const firstDigit = Math.max(0, layout.shown.text.slice(amount.start, amount.end).search(/\d/));
    const box = boxAt(layout.shown, amount.start + firstDigit);
    const wording = wordingOf(layout.shown, box, amount, all[at - 1], all[at + 1]);
    return Object.assign(amount, placementOf(layout, box, amount.start), wording);
  });
  // The rand's sign is also the start of many a model's name.
  const judged = described
    .filter(({ sign, isCalledPrice }) => sign !== "R" || isCalledPrice)
    .map(withNeighbours)
    .filter(({ value }) => value > 0);
  const listed = listedAmong(
    layout,
    judged.filter(({ isPlain }) => isPlain),
  );
  return judged
    .map((price) => Object.assign(price, { isListed: listed.has(price) }))
    .sort((a, b) => Number(b.isPlain) - Number(a.isPlain) || remotenessOf(a) - remotenessOf(b));
}

/** The plain ones first, and among those the nearest to the headline. */
export const shownPricesOf = (page: Page) => page.derive(readShownPrices);
