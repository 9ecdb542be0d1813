// What is wrong with the rows that a callback gives, beside rows that it gave earlier.
import { countOf, tally } from "../../selectors/counting.ts";
import type { Callback } from "../../spider/schema.ts";
import { isMost } from "../health/significance.ts";
import { faultOfField, quoted, type RowComparison } from "./field-faults.ts";
import {
  type ComparedRow,
  oneOfEachKey,
  pairRows,
  printOf,
  printsOf,
  type RowPair,
  tellingValues,
  unpaired,
} from "./pairing.ts";
import type { IsShown } from "./shown-values.ts";

export interface RowFault {
  /** The part of the callback that is at fault. */
  part: "rows" | "key" | "next" | "field";
  /** The field's name, or else the same as `part`. */
  name: string;
  /** Values are given that are not the right ones, which is worse than giving none. */
  misleads: boolean;
  /** It follows the name: "is empty on 9 of 9 rows". */
  description: string;
}

/** A few rows may be left out on purpose, or be named elsewhere on the page. */
const MIN_MISSED_SHARE = 0.25;
const MIN_MISSED_ROWS = 2;
/** A few rows that share a key are the site's own slip, which each crawl reports. */
const MIN_DUPLICATE_SHARE = 0.2;

export const isSameFault = (one: RowFault, other: RowFault) => one.part === other.part && one.name === other.name;

export function faultOf(part: "rows" | "key" | "next", description: string): RowFault {
  return { part, name: part, misleads: part === "key", description };
}

function* missedRows({ stored, fresh, pairs, isShown }: RowComparison, minShare: number): Generator<RowFault> {
  const tellingOf = tellingValues(stored);
  const read = new Set(fresh.flatMap((row) => [...printsOf(row)]));
  const missed = unpaired(stored, fresh, pairs)
    .stored.map(tellingOf)
    .filter((values) => !values.some((value) => read.has(printOf(value))))
    .filter((values) => countOf(values, isShown) * 2 > values.length);
  if (missed.length < Math.max(MIN_MISSED_ROWS, stored.length * minShare)) return;
  const example = quoted(missed[0]?.[0] ?? null);
  yield faultOf(
    "rows",
    `misses ${missed.length} of ${stored.length} stored rows that are still shown, e.g. ${example}`,
  );
}

/** `rows` are as the pages gave them, with every row of a key. */
export function* duplicateKeys(rows: readonly ComparedRow[], key: readonly string[]): Generator<RowFault> {
  const distinct = [...new Map(rows.map((row) => [row.key + JSON.stringify(row.fields), row])).values()];
  const counts = tally(distinct.map((row) => row.key));
  const repeated = distinct.find((row) => counts.get(row.key) !== 1);
  if (key.length === 0 || !repeated || distinct.length - counts.size < distinct.length * MIN_DUPLICATE_SHARE) return;
  const example = key.map((name) => quoted(repeated.fields[name] ?? null)).join(" with ");
  yield faultOf("key", `tells only ${counts.size} of ${distinct.length} rows apart, e.g. several have ${example}`);
}

/** Rows that are what they were but for their key would be stored a second time. */
function* newKeys({ stored, fresh, pairs }: RowComparison, key: readonly string[]): Generator<RowFault> {
  const differsIn = ({ stored: before, fresh: after }: RowPair, name: string) =>
    printOf(before.fields[name]) !== printOf(after.fields[name]);
  const keepsOtherValues = (pair: RowPair) =>
    Object.keys(pair.stored.fields).every((name) => key.includes(name) || !differsIn(pair, name));
  // A part of the key that all the rows share, such as the day of a table of rates, is meant to change.
  const isShared = (name: string) => new Set(stored.map(({ fields }) => printOf(fields[name]))).size === 1;
  const rekeyed = pairs.filter((pair) => pair.stored.key !== pair.fresh.key && keepsOtherValues(pair));
  const name = key.find((field) => !isShared(field) && rekeyed.some((pair) => differsIn(pair, field)));
  const example = name === undefined ? undefined : rekeyed.find((pair) => differsIn(pair, name));
  if (name === undefined || !example || !isMost(rekeyed.length, Math.min(stored.length, fresh.length))) return;
  const change = `${quoted(example.stored.fields[name] ?? null)} became ${quoted(example.fresh.fields[name] ?? null)}`;
  yield faultOf(
    "key",
    `is new on ${rekeyed.length} of ${stored.length} rows that are otherwise as stored, e.g. ${change}`,
  );
}

/** Both sides must have rows. `fresh` may have several of one key. */
export function rowFaults(
  { rows, extract }: Callback,
  stored: readonly ComparedRow[],
  fresh: readonly ComparedRow[],
  isShown: IsShown,
  minMissedShare = MIN_MISSED_SHARE,
): RowFault[] {
  const key = rows?.key ?? [];
  const storedRows = oneOfEachKey(stored);
  const comparison = { stored: storedRows, fresh: [...fresh], pairs: pairRows(storedRows, fresh), isShown };
  const ofFields = Object.keys(extract).flatMap((name): RowFault[] => {
    const fault = faultOfField(name, comparison);
    return fault ? [{ part: "field", name, ...fault }] : [];
  });
  return [...missedRows(comparison, minMissedShare), ...newKeys(comparison, key), ...ofFields];
}
