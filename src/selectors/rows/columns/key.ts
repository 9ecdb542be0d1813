// Chooses the fields that identify a row. They must tell all rows apart, and stay the same when a row changes.
import type { ColumnType } from "./column-types.ts";

export interface KeyCandidate {
  name: string;
  type: ColumnType;
  /** For each row, and "" where it has none. */
  values: readonly string[];
}

const ID_NAME = /(?:^|_)(?:id|uuid|sku|isbn|ean|gtin|upc|mpn|slug)$/;
const TITLE_NAME = /(?:^|_)(?:title|name|term|version|code)$/;
/** These change while the thing stays the same. */
const PASSING_NAME =
  /price|cost|rank|position|^pos$|rating|score|review|comment|stock|availab|status|badge|update|modified|discount/;
const PASSING_VALUE = /\p{Sc}\s?\d|\d\s?\p{Sc}|\bago\b/u;
/** A link that says where in the list it stood, or in which visit. */
const PASSING_QUERY =
  /[?&;/](?:_?pos(?:ition)?|index|rank|_?sid|\w*sess\w*|qid|query_?id|search_?id|token|ref_?|utm_\w+|_ss|_fid)=/i;
const MAX_KEY_FIELDS = 3;
const MAX_CANDIDATES = 6;
/** A longer text is a description, which gets edited. */
const MAX_KEY_CHARS = 300;

export const hasPassingQuery = (url: string) => PASSING_QUERY.test(url);

/** Whether the values count the rows: 1, 2, 3, or with ties 1, 2, 2, 4. */
function isPosition({ name, values }: KeyCandidate): boolean {
  const numbers = values.map((value) => Number(/^\W?(\d+)\W?$/.exec(value)?.[1]));
  const [first = 0] = numbers;
  const counts = numbers.every((number, index) => number === first + index || number === numbers[index - 1]);
  return counts && first <= 1 && !ID_NAME.test(name);
}

function mayIdentify(column: KeyCandidate, isFirst: boolean): boolean {
  const { name, type, values } = column;
  if (values.some((value) => value === "" || (type === "text" && value.length > MAX_KEY_CHARS))) return false;
  if (ID_NAME.test(name)) return true;
  if (type === "url") return !values.some(hasPassingQuery);
  if (PASSING_NAME.test(name) || isPosition(column)) return false;
  if (type === "number") return name === "year";
  if (TITLE_NAME.test(name)) return true;
  // A date that could not be read is one like "3d", and figures such as "23-8" are a tally.
  const isTally = !isFirst && !values.some((value) => /\p{L}{2}/u.test(value));
  const isPassingText = /date|time|^age$/.test(name) || isTally || values.some((value) => PASSING_VALUE.test(value));
  return type === "date" || (type === "text" && !isPassingText && name !== "description");
}

/** Lower is better. */
function rankOf({ name, type }: KeyCandidate): number {
  const tests = [ID_NAME.test(name), name === "url", TITLE_NAME.test(name), type === "text", type !== "url", true];
  return tests.indexOf(true);
}

function* setsOf<T>(list: readonly T[], size: number): Generator<T[]> {
  if (size === 0) return yield [];
  for (const [index, last] of list.entries())
    for (const others of setsOf(list.slice(0, index), size - 1)) yield [...others, last];
}

const countDistinct = (columns: readonly KeyCandidate[]) =>
  new Set(columns[0]?.values.map((_, row) => JSON.stringify(columns.map(({ values }) => values[row])))).size;

/** The fewest and best fields that tell the rows apart. None if no lasting fields do. */
export function keyOf(columns: readonly KeyCandidate[]): string[] {
  const distinctRows = countDistinct(columns);
  const candidates = columns
    .filter((column, index) => mayIdentify(column, index === 0))
    .sort((one, other) => rankOf(one) - rankOf(other))
    .slice(0, MAX_CANDIDATES);
  for (let size = 1; size <= MAX_KEY_FIELDS; size++)
    for (const key of setsOf(candidates, size))
      if (countDistinct(key) === distinctRows) return key.map(({ name }) => name);
  return [];
}
