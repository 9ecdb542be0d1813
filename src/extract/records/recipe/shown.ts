// A recipe as the page shows it: a list of measured ingredients, and the steps that go with it.
import type { RecipeFields } from "../../../core/records.ts";
import type { Page } from "../../../html/page.ts";
import { headlineOf } from "../../metadata/headline.ts";
import { isHeadlined } from "../subject.ts";
import { listOrNull } from "./declared.ts";
import { factsAround } from "./facts.ts";
import { linesOf, MAX_LABEL_CHARS } from "./lines.ts";
import { INGREDIENTS_LABEL, KITCHEN_MEASURE, MAY_NAME_INGREDIENTS } from "./phrases.ts";
import { type IngredientList, ingredientLists, isMeasured } from "./shown-ingredients.ts";
import { stepsWith } from "./shown-steps.ts";

/** A page with this many different lists of ingredients is a collection. */
const LISTS_OF_COLLECTION = 4;
/** Grams and litres measure much besides food. Spoons and cups stand in for a missing label. */
const KITCHEN_MEASURES_FOR_LABEL = 2;

export interface ShownRecipe {
  fields: RecipeFields;
  /** Whether the page is a recipe by its text alone. A bag of flour has ingredients too, and a diet has measures. */
  isEvident: boolean;
}

/** A post's discussion of the ingredients comes before its recipe card, and has fewer amounts. */
function weightOf({ members }: IngredientList): number {
  const measured = members.filter(isMeasured).length;
  return measured ** 2 / members.length;
}

/** The heading, since a page's title often adds words for search engines. */
function nameOf(page: Page): string | null {
  const { title, heading } = headlineOf(page);
  return (heading && isHeadlined(page, heading.text) ? heading.text : title) || null;
}

function readShownRecipe(page: Page): ShownRecipe | undefined {
  const lines = linesOf(page.blocks);
  const lists = ingredientLists(lines);
  const [list] = lists.map((list) => ({ ...list, weight: weightOf(list) })).sort((a, b) => b.weight - a.weight);
  if (!list) return undefined;
  const ingredients = list.members.map(({ text }) => text);
  const { steps, isLabelled } = stepsWith(list, lines);
  const isOfKitchen = ingredients.filter((text) => KITCHEN_MEASURE.test(text)).length >= KITCHEN_MEASURES_FOR_LABEL;
  const different = new Set(lists.map(({ members }) => members.map(({ text }) => text).join()));
  const hasSigns = (list.isLabelled && isLabelled) || isOfKitchen || (list.isLabelled && steps.length > 1);
  return {
    fields: {
      name: nameOf(page),
      ingredients,
      instructions: listOrNull(steps),
      ...factsAround(lines, list.start),
    },
    isEvident: hasSigns && steps.length > 0 && different.size < LISTS_OF_COLLECTION,
  };
}

export const shownRecipe = (page: Page) => page.derive(readShownRecipe);

/** The quick test that spares other pages the reading. */
export function mayShowRecipe(page: Page): boolean {
  const mayBeLabel = (text: string) => INGREDIENTS_LABEL.test(text.slice(0, MAX_LABEL_CHARS).toLowerCase());
  return page.blocks.some(
    ({ text }) => (MAY_NAME_INGREDIENTS.test(text) && mayBeLabel(text)) || KITCHEN_MEASURE.test(text),
  );
}
