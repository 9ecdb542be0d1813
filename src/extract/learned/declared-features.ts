// Whether a block's words are those that the page's structured data gives as its text, or as a recipe's lines.
import type { Page } from "../../html/page.ts";
import { isRecord } from "../../spider/values.ts";
import { linkedValues } from "../metadata/markup/json-ld.ts";
import { BagWriter, pairOf } from "./bags.ts";
import { familyMeans } from "./families.ts";
import { RowWriter } from "./row-writer.ts";
import { COLUMNS, type PageView, WIDTH } from "./view.ts";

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

export function addDeclaredFeatures(view: PageView, page: Page): void {
  const out = new RowWriter(view.values, WIDTH, COLUMNS.declared);
  const { count, family, sizes } = view;
  const { words, starts } = view.text;
  const pairs = declaredPairs(page);
  const shares = new Float32Array(count).fill(-1);
  for (let row = 0; pairs.size > 0 && row < count; row++) {
    let found = 0;
    for (let at = (starts[row] as number) + 1; at < (starts[row + 1] as number); at++)
      found += Number(pairs.has(pairOf(words[at - 1] as number, words[at] as number)));
    shares[row] = found / Math.max(1, (sizes[row] as number) - 1);
  }
  const ofFamilies = familyMeans(family, (row) => shares[row] as number);
  for (let row = 0; row < count; row++) {
    out.startRow(row);
    out.add(shares[row] as number);
    out.add(ofFamilies[family.ofRow[row] as number] as number);
    out.endRow();
  }
}
