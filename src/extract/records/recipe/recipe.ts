// The recipe that a page gives. Each field is from the first that has it: the markup, the scripts' data, the visible page.
import type { Origin } from "../../../core/article.ts";
import type { RecipeFields, RecipeRecord } from "../../../core/records.ts";
import type { Page } from "../../../html/page.ts";
import { essence, piecesOf } from "../../words.ts";
import { isHeadlined, likenessToHeadline } from "../subject.ts";
import { declaredRecipes, fieldsOfRecipe } from "./declared.ts";
import { embeddedRecipes } from "./embedded.ts";
import { hasAmount, MEASURE } from "./phrases.ts";
import { mayShowRecipe, shownRecipe } from "./shown.ts";

interface Reading {
  fields: RecipeFields;
  origin: Origin;
}

const FIELDS = ["name", "ingredients", "instructions", "yields", "total_time", "prep_time", "cook_time"] as const;
/** A dish may come with its sauce. A page with this many recipes, none of them its headline's, is a collection. */
const RECIPES_OF_COLLECTION = 3;
/** Some markup names the foods and leaves their amounts out. */
const MAX_BARE_MEASURED_SHARE = 0.25;
const MIN_SHARE_OF_SAME_WORDS = 0.6;
const MIN_ADDED_FOODS = 3;

/** The readings of the recipe that the page is about. It may be declared twice, and more fully the second time. */
function ownAmong(page: Page, readings: Reading[]): Reading[] {
  const whole = readings.filter(({ fields }) => fields.ingredients);
  const candidates = whole.length > 0 ? whole : readings;
  const likeness = ({ fields }: Reading) => likenessToHeadline(page, fields.name ?? "").mutual;
  const [best] = candidates.toSorted((a, b) => likeness(b) - likeness(a));
  if (!best) return [];
  const names = new Set(candidates.map(({ fields }) => fields.name));
  const isCollection = names.size >= RECIPES_OF_COLLECTION && !isHeadlined(page, best.fields.name ?? "");
  return isCollection
    ? []
    : [best, ...readings.filter((other) => other !== best && other.fields.name === best.fields.name)];
}

const measuredShare = (lines: readonly string[]) => lines.filter(hasAmount).length / lines.length;

/** Whether `other` has the same foods as `list`, with the amounts that `list` lacks. */
function addsAmounts(other: readonly string[], list: readonly string[]): boolean {
  if (measuredShare(list) > MAX_BARE_MEASURED_SHARE || measuredShare(other) <= MAX_BARE_MEASURED_SHARE) return false;
  const otherWords = new Set(other.flatMap(piecesOf));
  const words = list.flatMap(piecesOf);
  return words.filter((word) => otherWords.has(word)).length >= words.length * MIN_SHARE_OF_SAME_WORDS;
}

/** Whether `other` has all of `list`, and measured lines of further foods. Markup may hold only one of a recipe's groups. */
function addsFoods(other: readonly string[], list: readonly string[]): boolean {
  const otherLines = new Set(other.map(essence));
  if (!list.every((line) => otherLines.has(essence(line)))) return false;
  // The same foods in other units are no addition.
  const known = new Set(list.flatMap(piecesOf));
  const isNew = (line: string) => piecesOf(line).filter((word) => !known.has(word) && !/\d/.test(word)).length > 1;
  return other.filter((line) => MEASURE.test(line) && isNew(line)).length >= MIN_ADDED_FOODS;
}

const isFuller = (other: readonly string[] | null, list: readonly string[]) =>
  other !== null && (addsAmounts(other, list) || addsFoods(other, list));

function readingFor(field: keyof RecipeFields, readings: readonly Reading[]): Reading | undefined {
  const first = readings.find(({ fields }) => fields[field] !== null);
  const list = field === "ingredients" && first?.fields.ingredients;
  return (list && readings.find(({ fields }) => isFuller(fields.ingredients, list))) || first;
}

function recordFrom(readings: readonly Reading[]): RecipeRecord | undefined {
  const chosen = FIELDS.map((field) => ({ field, reading: readingFor(field, readings) }));
  const fields = Object.fromEntries(chosen.map(({ field, reading }) => [field, reading?.fields[field] ?? null]));
  const provenance = Object.fromEntries(chosen.map(({ field, reading }) => [field, reading?.origin ?? null]));
  return fields.ingredients ? ({ type: "recipe", ...fields, provenance } as RecipeRecord) : undefined;
}

/** An application's data also holds the recipes that it recommends, and the ingredients of a shop's products. */
function embeddedReadings(page: Page): Reading[] {
  const readings = embeddedRecipes(page).map(
    (recipe): Reading => ({ fields: fieldsOfRecipe(recipe), origin: "script" }),
  );
  const isOwn = ({ fields: { name, ingredients, instructions } }: Reading) =>
    instructions && ingredients?.some(hasAmount) && isHeadlined(page, name ?? "");
  return ownAmong(page, readings.filter(isOwn));
}

function shownReadings(page: Page): Reading[] {
  const shown = shownRecipe(page);
  return shown ? [{ fields: shown.fields, origin: "page" }] : [];
}

/** A recipe that the page declares to be one, in its markup or its data. */
export function declaredRecipeOf(page: Page): RecipeRecord | undefined {
  const marked = declaredRecipes(page).map((recipe) => ({ fields: fieldsOfRecipe(recipe), origin: recipe.origin }));
  const own = ownAmong(page, marked);
  const ingredients = own[0]?.fields.ingredients;
  const isWhole = ingredients && measuredShare(ingredients) > MAX_BARE_MEASURED_SHARE && own[0]?.fields.instructions;
  const readings = isWhole ? own : [...own, ...embeddedReadings(page)];
  return readings.length > 0 ? recordFrom([...readings, ...shownReadings(page)]) : undefined;
}

/** A recipe that only the page's text shows to be one. */
export function shownRecipeOf(page: Page): RecipeRecord | undefined {
  const isCollection = declaredRecipes(page).length >= RECIPES_OF_COLLECTION;
  return !isCollection && mayShowRecipe(page) && shownRecipe(page)?.isEvident
    ? recordFrom(shownReadings(page))
    : undefined;
}
