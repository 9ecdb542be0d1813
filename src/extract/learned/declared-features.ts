// Whether a block's words are those that the page's structured data gives as its text, or as a recipe's lines.
import type { Page } from "../../html/page.ts";
import { isRecord } from "../../spider/values.ts";
import { linkedValues } from "../metadata/markup/json-ld.ts";
import { BagWriter, pairOf } from "./bags.ts";
import { ColumnWriter } from "./column-writer.ts";
import { familyMeans } from "./families.ts";
import { COLUMNS, type PageView } from "./view.ts";

const TEXT_PROPERTIES = ["articleBody", "text", "recipeIngredient", "recipeInstructions"];
const TAG = /<[^<>]*>/g;

/** A recipe's steps are strings, objects with a text, or sections of those. */
function textsIn(value: unknown): unknown[] {
  if (!isRecord(value)) return [value];
  const steps = [value.itemListElement].flat().map((step) => (isRecord(step) ? step.text : step));
  return [value.text, ...steps];
}

function declaredPairs(page: Page): Set<number> {
  const bag = new BagWriter();
  for (const text of TEXT_PROPERTIES.flatMap((property) => linkedValues(page, property)).flatMap(textsIn))
    if (typeof text === "string") bag.addText(text.replace(TAG, " "));
  return new Set(bag.words.slice(1).map((word, place) => pairOf(bag.words[place] as number, word)));
}

/** For each row, the share of its pairs of words that are declared. */
function declaredShares({ count, sizes, text: { words, starts } }: PageView, pairs: Set<number>): Float32Array {
  const shares = new Float32Array(count);
  for (let row = 0; row < count; row++) {
    let found = 0;
    for (let at = (starts[row] as number) + 1; at < (starts[row + 1] as number); at++)
      found += Number(pairs.has(pairOf(words[at - 1] as number, words[at] as number)));
    shares[row] = found / Math.max(1, (sizes[row] as number) - 1);
  }
  return shares;
}

export function addDeclaredFeatures(view: PageView, page: Page): void {
  const out = new ColumnWriter(view, COLUMNS.declared);
  const { count, family } = view;
  const pairs = declaredPairs(page);
  const shares = pairs.size > 0 ? declaredShares(view, pairs) : new Float32Array(count).fill(-1);
  out.add(shares);
  out.addPicked(familyMeans(family, shares), family.ofMember);
  out.end();
}
