// Estimates on what share of a site's other pages, or of a list's other rows, a field's selector will be right.
//
// Nobody has said what is right on the sampled pages. So each gets a chance, from what the selector found there and from
// whether its rivals found the same, and the estimate is their mean. The chances are reasoned, and fitted to no corpus.
import { findDate } from "../extract/metadata/date-text/find-date.ts";
import { countOf, sumOf, tally } from "./counting.ts";
import { haveSameForm, squeezed } from "./likeness.ts";

/** The text of each of a selector's matches, on one page or in one row. It is empty where no value can be cut out of it. */
export type Reading = readonly string[];

/** Another way to read the field, which gives the examples too. */
export interface Rival {
  readings: readonly Reading[];
  /** How likely it is to be what the user means, where the chosen way counts as 1. */
  weight: number;
}

export interface FieldEvidence {
  /** The values that the user gave, all of which the selector gives. Without any, values are compared with each other. */
  examples?: readonly string[];
  /** One for each page or row that shows no example. */
  readings: readonly Reading[];
  /** Whether a class, a label or a column's header says what the field is. Its place alone may be an accident. */
  isNamed: boolean;
  rivals?: readonly Rival[];
}

/** What a selector found on a page. It `missed` if it found nothing where a likely rival found a value, or no value in its match. */
export type Finding = "alike" | "unlike" | "several" | "missed" | "absent";

/** The chance that a page with this finding is read rightly. `untried` is for a page of which nothing is known. */
const CHANCES = {
  named: { alike: 1, unlike: 0.6, several: 0.3, missed: 0.2, absent: 0.8, untried: 0.8 },
  placed: { alike: 0.95, unlike: 0.2, several: 0.1, missed: 0.1, absent: 0.5, untried: 0.5 },
};
/** One value on every page is often a banner's, such as the price for free delivery. */
const CONSTANT_VALUE_FACTOR = { named: 0.9, placed: 0.6 };
const MIN_PAGES_FOR_CONSTANT = 3;
/** No sample shows that a selector never fails. */
const MAX_CONFIDENCE = 0.99;

/** A text with digits and more letters than this is no price or measure. */
const MAX_UNIT_LETTERS = 4;
const MAX_DATE_CHARS = 40;
/** Another page's text may be this many times as long as the example, and a phrase more. */
const MAX_LENGTH_RATIO = 4;
const PHRASE_CHARS = 60;

function kindOf(value: string): "date" | "number" | "text" {
  if (!/\d/.test(value)) return "text";
  const letters = value.replace(/\P{L}/gu, "").length;
  // A version such as 3.10.12 can be read as a date too.
  if (value.length <= MAX_DATE_CHARS && /\d{4}/.test(value) && findDate(value) !== undefined) return "date";
  return letters <= MAX_UNIT_LETTERS ? "number" : "text";
}

/** Whether the two could be one field's values, as `£4` and `£12.50` could. */
export function isAlike(value: string, example: string): boolean {
  if (value.trim() === "" || value.length > example.length * MAX_LENGTH_RATIO + PHRASE_CHARS) return false;
  if (haveSameForm(example, value)) return true;
  const kind = kindOf(example);
  // A name may be anything that has a letter, such as "A4" or "May 1968".
  if (kind === "text") return /\p{L}/u.test(value);
  const currencyOf = (text: string) => /\p{Sc}/u.exec(text)?.[0];
  return kindOf(value) === kind && currencyOf(value) === currencyOf(example);
}

/** Nothing unless there is exactly one. */
export const onlyValue = (reading: Reading | undefined) => (reading?.length === 1 ? reading[0] : undefined);

/** A value of the commonest kind and of middling length, which stands in for an example. */
function typicalValue(readings: readonly Reading[]): string[] {
  const values = readings
    .flatMap((reading) => onlyValue(reading) ?? [])
    .map((value) => ({ value, kind: kindOf(value) }));
  const [commonest] = [...tally(values.map(({ kind }) => kind))].sort((a, b) => b[1] - a[1]);
  const usual = values.filter(({ kind }) => kind === commonest?.[0]).sort((a, b) => a.value.length - b.value.length);
  const middle = usual[usual.length >> 1];
  return middle ? [middle.value] : [];
}

/** Rivals that read the sample alike are one opinion, with the weight of the best of them. */
function distinctRivals(readings: readonly Reading[], rivals: readonly Rival[]): Rival[] {
  const keyOf = (all: readonly Reading[]) => squeezed(JSON.stringify(all));
  const lightestFirst = rivals.toSorted((a, b) => a.weight - b.weight);
  const byReadings = new Map(lightestFirst.map((rival) => [keyOf(rival.readings), rival]));
  byReadings.delete(keyOf(readings));
  return [...byReadings.values()];
}

export interface FieldEstimate {
  /** From 0 to 1. */
  confidence: number;
  /** On how many of the pages or rows each was found. */
  findings: Record<Finding, number>;
  /** On how many a rival of some weight gave another value. */
  disputed: number;
  isConstant: boolean;
}

/** A page counts as disputed from this share of the weight on. */
const MIN_DISPUTING_SHARE = 0.2;

export function estimateField({ examples = [], readings, isNamed, rivals = [] }: FieldEvidence): FieldEstimate {
  const standing = isNamed ? "named" : "placed";
  const models = examples.length > 0 ? examples : typicalValue(readings);
  const fits = (value: string | undefined) => value !== undefined && models.some((model) => isAlike(value, model));
  const opinions = distinctRivals(readings, rivals);

  function judge(reading: Reading, index: number): { finding: Finding; dissent: number } {
    const value = onlyValue(reading);
    const offers = opinions
      .map(({ readings: theirs, weight }) => ({ offered: onlyValue(theirs[index]), weight }))
      .filter(({ offered }) => fits(offered));
    const against = sumOf(offers, ({ offered = "", weight }) =>
      squeezed(offered) === squeezed(value ?? "") ? 0 : weight,
    );
    const dissent = against / (1 + sumOf(offers, ({ weight }) => weight));
    if (reading.length > 1) return { finding: "several", dissent: 0 };
    if (value) return { finding: fits(value) ? "alike" : "unlike", dissent };
    return { finding: value === "" || dissent >= MIN_DISPUTING_SHARE ? "missed" : "absent", dissent: 0 };
  }

  const judged = readings.map(judge);
  const count = (wanted: Finding) => countOf(judged, ({ finding }) => finding === wanted);
  // A selector that finds nothing anywhere else more likely fits only its example than a field that is so rare.
  const chanceOfAbsence = (CHANCES[standing].absent * count("alike")) / (count("alike") + 1);
  const chances = { ...CHANCES[standing], absent: chanceOfAbsence };
  const values = [...examples, ...readings.flatMap((reading) => onlyValue(reading) ?? [])];
  const isConstant = values.length >= MIN_PAGES_FOR_CONSTANT && new Set(values.map(squeezed)).size === 1;
  // The selector was made from the first example. Each further one is a page on which it is known to be right.
  const confirmed = Math.max(0, examples.length - 1);
  const expectedRight = sumOf(judged, ({ finding, dissent }) => chances[finding] * (1 - dissent));
  const share = (chances.untried + confirmed + expectedRight) / (1 + confirmed + judged.length);
  return {
    confidence: Math.min(MAX_CONFIDENCE, share * (isConstant ? CONSTANT_VALUE_FACTOR[standing] : 1)),
    findings: {
      alike: count("alike"),
      unlike: count("unlike"),
      several: count("several"),
      missed: count("missed"),
      absent: count("absent"),
    },
    disputed: countOf(judged, ({ dissent }) => dissent >= MIN_DISPUTING_SHARE),
    isConstant,
  };
}

/** What lowers the estimate, in words, such as "several matches on 2". */
export function doubtsOf({ findings, disputed, isConstant }: FieldEstimate): string[] {
  const counts = {
    "another kind of value": findings.unlike,
    "several matches": findings.several,
    "no value": findings.missed + findings.absent,
    "another selector disagrees": disputed,
  };
  const counted = Object.entries(counts).flatMap(([what, count]) => (count > 0 ? `${what} on ${count}` : []));
  return isConstant ? [...counted, "it is the same everywhere"] : counted;
}
