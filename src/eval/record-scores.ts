// Scores a page's record against a label's `fields` or `posts`. docs/measuring.md gives the measures.
import type { Json } from "../core/article.ts";
import { appendTo } from "../core/lists.ts";
import { numberIn } from "../core/numbers.ts";
import type { PageRecord, ProductRecord, RecipeRecord } from "../core/records.ts";
import { essence } from "../extract/words.ts";
import type { Page } from "../html/page.ts";
import type { Label } from "./corpus.ts";
import { MATCHES } from "./field-scores.ts";
import { scorePosts } from "./post-scores.ts";
import { mean } from "./statistics.ts";
import { sumOfTallies, tallyOf, type ValueTally } from "./tally.ts";
import { type Overlap, overlapOf, wordOverlap } from "./text-scores.ts";

/** One page's scores, by names such as `product.price`. Lists of text are scored by their words, and the rest is counted. */
export type RecordScores = Record<string, ValueTally | Overlap>;

export interface RecordFigures extends Overlap {
  /** The number of values that the labels have. */
  labelled: number;
}

type LabelledFields = Record<string, Json>;
type Matcher = (given: string, wanted: string) => boolean;

const numberOf = (text: string) => numberIn(text, { decimal: "." });
const isSameNumber: Matcher = (given, wanted) => numberOf(given) !== null && numberOf(given) === numberOf(wanted);
const isSameCode: Matcher = (given, wanted) => given.trim().toLowerCase() === wanted.trim().toLowerCase();
/** A GTIN may be padded with zeros. */
const isSameGtin: Matcher = (given, wanted) => isSameCode(given.replace(/^0+/, ""), wanted.replace(/^0+/, ""));

/** A label may have the sign that the page prints. */
function isSameCurrency(currency: string, wanted: string): boolean {
  if (!/^[A-Z]{3}$/.test(currency)) return false;
  const format = new Intl.NumberFormat("en", { style: "currency", currency, currencyDisplay: "narrowSymbol" });
  const sign = format.formatToParts(0).find(({ type }) => type === "currency")?.value;
  return wanted === currency || wanted === sign;
}

export const PRODUCT_MATCHERS = {
  name: MATCHES.title,
  price: isSameNumber,
  regular_price: isSameNumber,
  currency: isSameCurrency,
  sku: isSameCode,
  gtin: isSameGtin,
  mpn: isSameCode,
  brand: (given, wanted) => essence(given) === essence(wanted),
  availability: isSameCode,
} satisfies Record<string, Matcher>;

const RECIPE_MATCHERS = {
  name: MATCHES.title,
  // Labels reword the unit, as in "4 servings", and give one end of a range.
  yields: (given, wanted) => given.match(/\d+/g)?.some((count) => isSameNumber(count, wanted)) ?? given === wanted,
  total_time: isSameNumber,
  prep_time: isSameNumber,
  cook_time: isSameNumber,
} satisfies Record<string, Matcher>;

const RECIPE_LISTS = ["ingredients", "instructions"] as const;

const answersIn = (labelled: Json | undefined) => [labelled ?? []].flat().map(String);

/** Each label is a list of accepted answers, one answer, or null. A field without a label is not scored. */
function scoreValues<Field extends string>(
  record: Record<NoInfer<Field>, string | number | null> | undefined,
  labels: LabelledFields,
  matchers: Record<Field, Matcher>,
): RecordScores {
  const fields = (Object.keys(matchers) as Field[]).filter((field) => labels[field] !== undefined);
  const tallies = fields.map((field) => {
    const given = record?.[field];
    const answers = answersIn(labels[field]);
    const isRight = answers.some((answer) => matchers[field](String(given), answer));
    return [field, tallyOf(given, answers.length > 0, isRight)];
  });
  return Object.fromEntries(tallies);
}

export function scoreProduct(record: ProductRecord | undefined, labels: LabelledFields): RecordScores {
  return scoreValues(record, labels, PRODUCT_MATCHERS);
}

export function scoreRecipe(record: RecipeRecord | undefined, labels: LabelledFields): RecordScores {
  const lists = RECIPE_LISTS.filter((field) => labels[field] !== undefined).map((field) => [
    field,
    wordOverlap(record?.[field]?.join("\n") ?? "", answersIn(labels[field]).join("\n"), "signs"),
  ]);
  return { ...Object.fromEntries(lists), ...scoreValues(record, labels, RECIPE_MATCHERS) };
}

function prefixed(type: string, scores: RecordScores): RecordScores {
  return Object.fromEntries(Object.entries(scores).map(([field, score]) => [`${type}.${field}`, score]));
}

/** Empty if the label is of no record. A record of another type counts as none. */
export function scoreRecord(record: PageRecord | null, { fields, posts }: Label, page: Page): RecordScores {
  if (posts) return prefixed("thread", scorePosts(record?.type === "thread" ? record.posts : [], posts, page));
  const labels = (fields ?? {}) as LabelledFields;
  if ("ingredients" in labels)
    return prefixed("recipe", scoreRecipe(record?.type === "recipe" ? record : undefined, labels));
  if ("price" in labels || "sku" in labels)
    return prefixed("product", scoreProduct(record?.type === "product" ? record : undefined, labels));
  return {};
}

function figuresOf(scores: (ValueTally | Overlap)[]): RecordFigures {
  const overlaps = scores.filter((score) => "f1" in score);
  if (overlaps.length > 0) {
    const meanOf = (key: keyof Overlap) => mean(overlaps.map((overlap) => overlap[key])) ?? 0;
    return { precision: meanOf("precision"), recall: meanOf("recall"), f1: meanOf("f1"), labelled: overlaps.length };
  }
  const { right, given, wanted } = sumOfTallies(scores.filter((score) => "right" in score));
  return { ...overlapOf(right, given, wanted), labelled: wanted };
}

/** Each field's figures over many pages. A field that nothing was given or wanted for has none. */
export function recordFigures(pages: readonly RecordScores[]): Record<string, RecordFigures> {
  const byField = new Map<string, (ValueTally | Overlap)[]>();
  for (const [field, score] of pages.flatMap((scores) => Object.entries(scores)))
    if ("f1" in score || score.given + score.wanted > 0) appendTo(byField, field, score);
  return Object.fromEntries(Array.from(byField, ([field, scores]) => [field, figuresOf(scores)]));
}
