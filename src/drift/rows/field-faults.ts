// Whether a field of rows has changed as a redesign changes it. Prices that move, and rows that come and go, are no fault.
import type { Json } from "../../core/article.ts";
import { isBlank } from "../../core/item.ts";
import { startOf } from "../../core/well-formed.ts";
import { countOf, tally } from "../../selectors/counting.ts";
import { alteredPairs, type ValuePair } from "../health/alteration.ts";
import { isMost, isTooFew } from "../health/significance.ts";
import { usualShareFor } from "../health/usual-marks.ts";
import { type ComparedRow, printOf, type RowPair } from "./pairing.ts";
import type { IsShown } from "./shown-values.ts";

export interface RowComparison {
  stored: ComparedRow[];
  fresh: ComparedRow[];
  /** The rows that are among both. */
  pairs: RowPair[];
  /** Of the pages that gave the fresh rows. */
  isShown: IsShown;
}

export interface FieldFault {
  /** The field gives values that are not its own, which is worse than giving none. */
  misleads: boolean;
  /** It follows the field's name: "is empty on 9 of 9 rows". */
  description: string;
}

const EXAMPLE_CHARS = 60;
/** Each pair is compared with all the others. */
const MAX_ALTERED_PAIRS = 40;
/** A field has a type if so many of its values are of it. */
const USUAL_TYPE_SHARE = 0.8;
/** Prices and counts drift. When most of them are suddenly this many times larger or smaller, they are other numbers. */
const MAX_DRIFT_FACTOR = 4;
/** A field is a state, such as "In stock", if each of its values is on so many rows on average. */
const MIN_ROWS_PER_STATE = 2;
const MAX_STATES = 4;
/** Such as "12", "£1,200.50" or "40 EUR". */
const AMOUNT = /^(?:[A-Z]{3}|\P{L}{0,2})[\d.,]*\d(?:[A-Z]{3}|\P{L}{0,2})$/u;

export const quoted = (value: Json) => startOf(JSON.stringify(value), EXAMPLE_CHARS);
const exampleOf = ({ before, after }: ValuePair) => `e.g. ${quoted(before)} became ${quoted(after)}`;
const filledValues = (rows: ComparedRow[], name: string) =>
  rows.map(({ fields }) => fields[name] ?? null).filter((value) => printOf(value) !== "");

export function typeOf(value: Json): string {
  if (Array.isArray(value)) return "a list";
  if (typeof value === "number") return "a number";
  if (typeof value === "boolean") return "true or false";
  if (typeof value !== "string") return "an object";
  if (/^\s*https?:\/\//.test(value)) return "an address";
  return AMOUNT.test(printOf(value)) ? "a number in text" : "text";
}

/** Only the pairs in which both rows have the field. */
function valuePairs(name: string, pairs: RowPair[]): (ValuePair & RowPair)[] {
  return pairs
    .map((pair) => ({ ...pair, before: pair.stored.fields[name] ?? null, after: pair.fresh.fields[name] ?? null }))
    .filter(({ before, after }) => !isBlank(before) && !isBlank(after));
}

function hasJumped({ before, after }: ValuePair): boolean {
  if (typeof before !== "number" || typeof after !== "number" || before <= 0 || after <= 0) return false;
  return Math.max(before / after, after / before) >= MAX_DRIFT_FACTOR;
}

function goneEmpty(name: string, { stored, fresh, pairs }: RowComparison): string | undefined {
  const before = filledValues(stored, name);
  if (before.length === 0 || before.length < stored.length * usualShareFor(before[0] ?? null)) return undefined;
  const filledNow = { count: filledValues(fresh, name).length, of: fresh.length };
  const hadIt = pairs.filter((pair) => printOf(pair.stored.fields[name]) !== "");
  const lost = countOf(hadIt, (pair) => printOf(pair.fresh.fields[name]) === "");
  // A badge that moves to other rows is lost by most that had it, and is as common as ever.
  const hasHalved = filledNow.count / filledNow.of <= before.length / stored.length / 2;
  const isLost =
    (hasHalved && isMost(lost, hadIt.length)) || isTooFew(filledNow, { count: before.length, of: stored.length });
  return isLost ? `is empty on ${fresh.length - filledNow.count} of ${fresh.length} rows` : undefined;
}

function tookAnothersValues(name: string, { stored, pairs }: RowComparison): string | undefined {
  const filled = valuePairs(name, pairs);
  const changed = filled.filter(({ before, after }) => printOf(before) !== printOf(after));
  for (const other of Object.keys(stored[0]?.fields ?? {})) {
    const taken = changed.filter((pair) => printOf(pair.after) === printOf(pair.stored.fields[other]));
    // A column such as "previous price" takes the price's values by right, but the price does not take that column's.
    const mayBeEarlierValue = (pair: ValuePair & RowPair) => {
      const otherNow = pair.fresh.fields[other] ?? null;
      const areNumbers = [pair.before, pair.after, otherNow].every((value) => typeOf(value).startsWith("a number"));
      const isSwapped = printOf(otherNow) === printOf(pair.before);
      return areNumbers && !isSwapped && !hasJumped(pair) && !hasJumped({ before: pair.after, after: otherNow });
    };
    const moved = taken.filter((pair) => !mayBeEarlierValue(pair));
    if (moved[0] && isMost(moved.length, filled.length))
      return `has the values that ${other} had on ${moved.length} of ${filled.length} rows, ${exampleOf(moved[0])}`;
  }
  return undefined;
}

function changedType(name: string, { stored, fresh }: RowComparison): string | undefined {
  const before = filledValues(stored, name);
  const usual = [...tally(before.map(typeOf))].find(([, count]) => count >= before.length * USUAL_TYPE_SHARE)?.[0];
  const now = filledValues(fresh, name);
  const others = now.filter((value) => typeOf(value) !== usual);
  const [other] = others;
  if (usual === undefined || other === undefined || !isMost(others.length, now.length)) return undefined;
  return `was ${usual} and is ${typeOf(other)} on ${others.length} of ${now.length} rows, e.g. ${quoted(other)}`;
}

/** Stock runs out and jobs close, on many rows at once, and that is no redesign. */
function isState(values: Json[]): boolean {
  const states = new Set(values.map(printOf)).size;
  return states <= MAX_STATES && states * MIN_ROWS_PER_STATE <= values.length;
}

function otherValues(name: string, { stored, fresh, pairs, isShown }: RowComparison): string | undefined {
  if (isState(filledValues(stored, name)) && isState(filledValues(fresh, name))) return undefined;
  const compared = valuePairs(name, pairs).slice(0, MAX_ALTERED_PAIRS);
  // In a chart whose key is the rank, the titles move to other rows or leave the page, and neither is a fault.
  const stillRead = new Set(filledValues(fresh, name).map(printOf));
  const isPassedOver = ({ before }: ValuePair) => !stillRead.has(printOf(before)) && isShown(before);
  const altered = [...new Set([...alteredPairs(name, compared), ...compared.filter(hasJumped)])].filter(isPassedOver);
  if (!altered[0] || !isMost(altered.length, compared.length)) return undefined;
  return `differs on ${altered.length} of ${compared.length} stored rows, ${exampleOf(altered[0])}`;
}

export function faultOfField(name: string, comparison: RowComparison): FieldFault | undefined {
  const wrong = tookAnothersValues(name, comparison) ?? changedType(name, comparison) ?? otherValues(name, comparison);
  const description = goneEmpty(name, comparison) ?? wrong;
  return description === undefined ? undefined : { misleads: wrong !== undefined, description };
}
