// Finds the field of a page's record that a user's example stands for. It needs no selector, so it outlasts a redesign.
import type { Json } from "../../core/article.ts";
import { numberIn } from "../../core/numbers.ts";
import { findDate } from "../../extract/metadata/date-text/find-date.ts";
import { estimateField, type FieldEstimate, onlyValue, type Reading } from "../../selectors/confidence.ts";
import { isSameDay, squeezed } from "../../selectors/likeness.ts";
import { type RecordedPage, recordPathsOf, recordValue } from "../../selectors/records.ts";
import type { LearnedDirective } from "./examples.ts";

export interface LearnedRecordField {
  directive: { record: string };
  estimate: FieldEstimate;
}

/** A field of the example's own name wins even if the selector's confidence is higher by this much. */
const HEAD_START = 0.1;
const MIN_CONFIDENCE_OVER_GUESS = 0.9;
/** Where the two differ, the selector is taken to be right half as often as the record. */
const SELECTOR_WEIGHT = 0.5;
/** A text with more letters than this is no amount, although it may hold one. */
const MAX_UNIT_LETTERS = 8;
const ISO_DATE = /^\d{4}-\d\d-\d\d/;

/** Whether a page's text says what the record does: `£40` is 40, and `In stock` is `InStock`. */
function means(text: string, value: Json): boolean {
  if (typeof value === "number")
    return text.replace(/\P{L}/gu, "").length <= MAX_UNIT_LETTERS && numberIn(text) === value;
  if (typeof value !== "string") return false;
  const isSameText = squeezed(text).toLowerCase() === squeezed(value).toLowerCase();
  return isSameText || (ISO_DATE.test(value) && isSameDay(findDate(text) ?? "", value));
}

const asReading = (value: Json): Reading => (value === null ? [] : [String(value)]);

/** The selector's reading in the record's terms, so that the two can be compared. */
function inTermsOf(value: Json, reading: Reading | undefined, isNumber: boolean): Reading {
  const text = onlyValue(reading);
  if (text === undefined) return [];
  if (means(text, value)) return asReading(value);
  return asReading(isNumber ? numberIn(text) : text);
}

/** Nothing unless a field of the record gives every shown value, and does about as well as the selector on `others`. */
export function learnFromRecords(
  field: string,
  shown: readonly (RecordedPage & { value: string })[],
  others: readonly RecordedPage[],
  bySelector: LearnedDirective | undefined,
): LearnedRecordField | undefined {
  const type = shown[0]?.pageRecord?.type;
  if (!type) return undefined;
  const agreeing = recordPathsOf(type).filter(({ path }) =>
    shown.every((page) => means(page.value, recordValue(page, path))),
  );
  const namesake = agreeing.find(({ name, path }) => [name, path].includes(field));
  const path = (namesake ?? agreeing[0])?.path;
  if (path === undefined) return undefined;
  // A value that a model has picked from the visible text is a guess on every page, so a sound selector beats it.
  const isGuessed = shown.some((page) => recordValue(page, `provenance.${path}`) === "page");
  if (isGuessed && bySelector && bySelector.estimate.confidence >= MIN_CONFIDENCE_OVER_GUESS) return undefined;
  const examples = shown.map((page) => recordValue(page, path));
  const values = others.map((page) => recordValue(page, path));
  const isNumber = typeof examples[0] === "number";
  const ofSelector = values.map((value, index) => inTermsOf(value, bySelector?.readings[index], isNumber));
  const estimate = estimateField({
    examples: examples.map(String),
    readings: values.map(asReading),
    isNamed: true,
    rivals: [{ readings: ofSelector, weight: SELECTOR_WEIGHT }],
  });
  // Under another name, the example may be equal to the record's field by accident, as a member's price often is.
  const holds = namesake
    ? estimate.confidence + HEAD_START >= (bySelector?.estimate.confidence ?? 0)
    : estimate.disputed + estimate.findings.missed === 0;
  return holds ? { directive: { record: path }, estimate } : undefined;
}
