// The recipes in the data that a page carries for its scripts.
import type { Json, JsonObject } from "../../../core/article.ts";
import { parseJson } from "../../../core/json-text.ts";
import type { Page } from "../../../html/page.ts";
import { isRecord } from "../../../spider/values.ts";
import { embeddedJson } from "../../metadata/markup/embedded-json.ts";
import { thingOfData } from "../../metadata/markup/linked-things.ts";
import type { Thing } from "../../metadata/markup/thing.ts";

const HAS_INGREDIENTS = /ngredient\w{0,8}\\?["']?\s?:\s?\[/;
const MAX_DEPTH = 30;

/** What applications call each of schema.org's properties. */
const KEYS = {
  name: /^(?:recipe_?)?(?:name|title)$/i,
  recipeIngredient: /^(?:recipe_?)?ingredients?(?:_?(?:groups|sections|lists?|lines))?$/i,
  recipeInstructions:
    /^(?:recipe_?|preparation_?|cooking_?|method_?)?(?:instructions|steps|directions|method|preparation)$/i,
  recipeYield: /^(?:recipe_?)?(?:yields?|servings|serves|portions)$/i,
  totalTime: /^total_?time(?:_?(?:in_?)?minutes)?$/i,
  prepTime: /^prep(?:aration)?_?time(?:_?(?:in_?)?minutes)?$/i,
  cookTime: /^cook(?:ing)?_?time(?:_?(?:in_?)?minutes)?$/i,
};
const MEMBERS = /ingredients|^(?:items|steps|instructions|list)$/i;
const WHOLE_LINE = /^(?:text|line|raw_?text|display_?text|original)$/i;
const INGREDIENT_PARTS = [
  /^(?:amount|quantity|qty)$/i,
  /^(?:unit|measure(?:ment)?)$/i,
  /^(?:name|ingredient|title|description)$/i,
];
const STEP_PARTS = [/^(?:description|instructions?|content|body|step|directions?)$/i];

function valueAt(object: JsonObject, key: RegExp, isWanted = (value: Json) => value !== null): Json | undefined {
  return Object.entries(object).find(([name, value]) => key.test(name) && isWanted(value))?.[1];
}

/** A unit or a food may be an object with a name. */
function wordsAt(object: JsonObject, key: RegExp): string {
  const value = valueAt(object, key);
  const named = isRecord(value) ? value.name : value;
  return named && typeof named !== "object" ? String(named) : "";
}

/** The lines of a list whose members are text, groups of members, or objects that have a line's `parts`. */
function linesIn(value: Json | undefined, parts: readonly RegExp[], depth = 0): string[] {
  if (typeof value === "string") return [value];
  if (depth > MAX_DEPTH) return [];
  if (Array.isArray(value)) return value.flatMap((member) => linesIn(member, parts, depth + 1));
  if (!isRecord(value)) return [];
  const object = value as JsonObject;
  const members = valueAt(object, MEMBERS, Array.isArray);
  if (members) return linesIn(members, parts, depth + 1);
  return [wordsAt(object, WHOLE_LINE) || parts.map((key) => wordsAt(object, key)).join(" ")];
}

function recipeIn(object: JsonObject): Thing | undefined {
  const ingredients = valueAt(object, KEYS.recipeIngredient, Array.isArray);
  if (!ingredients) return undefined;
  return thingOfData({
    ...Object.fromEntries(Object.entries(KEYS).map(([property, key]) => [property, valueAt(object, key)])),
    recipeIngredient: linesIn(ingredients, INGREDIENT_PARTS),
    recipeInstructions: linesIn(valueAt(object, KEYS.recipeInstructions), STEP_PARTS),
  });
}

function recipesIn(value: Json | undefined, depth: number): Thing[] {
  if (depth > MAX_DEPTH) return [];
  // An application often holds the JSON-LD that it will write as a string.
  if (typeof value === "string") return HAS_INGREDIENTS.test(value) ? recipesIn(parseJson(value), depth + 1) : [];
  if (typeof value !== "object" || value === null) return [];
  const recipe = Array.isArray(value) ? undefined : recipeIn(value);
  const inner = Object.values(value).flatMap((member) => recipesIn(member, depth + 1));
  return recipe ? [recipe, ...inner] : inner;
}

export function embeddedRecipes(page: Page): Thing[] {
  return embeddedJson(page, (script) => HAS_INGREDIENTS.test(script)).flatMap((data) => recipesIn(data, 0));
}
