// A recipe as schema.org's Recipe declares it, with the faults that real pages' markup has.
import type { Element } from "domhandler";
import type { RecipeFields } from "../../../core/records.ts";
import { readBlocks } from "../../../html/blocks.ts";
import type { Page } from "../../../html/page.ts";
import { closest, collapse, parentElement } from "../../../html/tree.ts";
import { plainText } from "../../metadata/markup/json-ld.ts";
import { isThing, type Statement, type Thing, textAt, textsAt } from "../../metadata/markup/thing.ts";
import { markedThingsOf, thingsOf } from "../../metadata/markup/things.ts";
import { linesOfMarkup } from "../declared-values.ts";
import { minutesIn } from "./duration.ts";
import { linesOf } from "./lines.ts";
import { isSubheading, STEP_NUMBER } from "./phrases.ts";

const RECIPE = /^Recipe$/i;
/** `ingredients` and `ingredient` are older names. */
const INGREDIENT_PROPERTIES = ["recipeIngredient", "recipeIngredients", "ingredients", "ingredient"];
const STEP_PROPERTIES = ["recipeInstructions", "recipeInstruction", "instructions", "step"];
const MEMBER_PROPERTIES = ["itemListElement", "item", "steps", "step"];
/** A section holds steps, and a step directions. Things may also hold each other in a circle. */
const MAX_DEPTH = 4;
/** Such a circle would multiply the lines at each level. No recipe has this many statements. */
const MAX_STATEMENTS = 5000;
const MIN_INGREDIENTS_IN_ONE_LINE = 3;
/** Not the comma of "1,5 l", nor one in brackets. */
const LIST_COMMA = /(?:,\s+|;\s*|(?<!\d),|,(?!\d))(?![^()]{0,100}\))/;

function statementsAt(thing: Thing, properties: readonly string[]): Statement[] {
  return properties.map((property) => thing.statements(property)).find((found) => found.length > 0) ?? [];
}

/** The members of the sections among `statements`, in the sections' place. */
function withoutSections(statements: Statement[]): Statement[] {
  let met = statements.length;
  const opened = (statement: Statement, depth: number): Statement[] => {
    const { value } = statement;
    const mayOpen = isThing(value) && depth < MAX_DEPTH && met <= MAX_STATEMENTS && textAt(value, "text") === undefined;
    const members = mayOpen ? statementsAt(value, MEMBER_PROPERTIES) : [];
    met += members.length;
    return members.length > 0 ? members.flatMap((member) => opened(member, depth + 1)) : [statement];
  };
  const all = statements.flatMap((statement) => opened(statement, 0));
  return met <= MAX_STATEMENTS ? all : [];
}

function linesOfStatement({ value, element }: Statement): string[] {
  const isShown = element !== undefined && element.attribs.content === undefined;
  if (isShown) return linesOf(readBlocks(element)).map(({ text }) => text);
  return isThing(value) ? [] : linesOfMarkup(String(value));
}

function linesOfStep(step: Statement): string[] {
  const said = isThing(step.value) ? statementsAt(step.value, ["text", "description"]).flatMap(linesOfStatement) : [];
  if (said.length > 0) return said;
  const lines = linesOfStatement(step);
  return lines.length === 0 && isThing(step.value) ? textsAt(step.value, "name") : lines;
}

/** Splits "1. Boil. 2. Drain." at numbers that count up from one, so that "gas mark 4. Bake" stays whole. */
function numberedSteps(text: string): string[] {
  const starts: number[] = [];
  for (const found of text.matchAll(/(?<=^|[\s.!])(\d{1,2})[.)]\s*(?=\p{Lu})/gu))
    if (Number(found[1]) === starts.length + 1) starts.push(found.index);
  return starts[0] === 0 ? starts.map((start, at) => text.slice(start, starts[at + 1]).trim()) : [text];
}

function stepsOf(recipe: Thing): string[] {
  const lines = withoutSections(statementsAt(recipe, STEP_PROPERTIES)).flatMap(linesOfStep);
  const steps = lines.length === 1 ? lines.flatMap(numberedSteps) : lines;
  return steps.map((step) => step.replace(STEP_NUMBER, "")).filter(Boolean);
}

function linesOfIngredient(ingredient: Statement): string[] {
  const lines = linesOfStatement(ingredient);
  const { value } = ingredient;
  if (lines.length > 0 || !isThing(value)) return lines;
  const parts = [textAt(value, "value", "amount"), textAt(value, "unitText"), textAt(value, "text", "name")];
  return [collapse(parts.join(" "))];
}

/** One statement is one ingredient, however its lines are broken, unless it is the whole list. */
function ingredientsOf(recipe: Thing): string[] {
  const each = withoutSections(statementsAt(recipe, INGREDIENT_PROPERTIES)).map(linesOfIngredient);
  const lines = each.length === 1 ? each.flat() : each.map((own) => own.join(" "));
  const listed = lines.length === 1 ? lines.flatMap((line) => line.split(LIST_COMMA)) : [];
  const ingredients = listed.length >= MIN_INGREDIENTS_IN_ONE_LINE ? listed : lines;
  return ingredients.map(collapse).filter((line) => line !== "" && !isSubheading(line));
}

/** Sites give both "4" and "4 servings". */
function yieldOf(recipe: Thing): string | null {
  const texts = [...textsAt(recipe, "recipeYield"), ...textsAt(recipe, "yield")].filter((text) => text !== "0");
  const [first] = texts;
  return texts.find((text) => text.startsWith(`${first} `)) ?? first ?? null;
}

function minutesAt(recipe: Thing, property: string): number | null {
  const [statement] = recipe.statements(property);
  if (!statement) return null;
  const { value } = statement;
  return minutesIn((isThing(value) ? textAt(value, "maxValue", "value", "@value", "minValue") : String(value)) ?? "");
}

export const listOrNull = (lines: string[]) => (lines.length > 0 ? lines : null);

export function fieldsOfRecipe(recipe: Thing): RecipeFields {
  return {
    // A name is often escaped twice.
    name: plainText(textAt(recipe, "name", "headline") ?? "") || null,
    ingredients: listOrNull(ingredientsOf(recipe)),
    instructions: listOrNull(stepsOf(recipe)),
    yields: yieldOf(recipe),
    total_time: minutesAt(recipe, "totalTime"),
    prep_time: minutesAt(recipe, "prepTime"),
    cook_time: minutesAt(recipe, "cookTime"),
  };
}

/** A template may mark a whole page as a recipe, around the card that is one. Any deeper, the same text would be read again and again. */
function isNestedDeeply({ element }: Thing, all: ReadonlySet<Element | undefined>): boolean {
  const around = (inner: Element | undefined) => inner && closest(parentElement(inner), (outer) => all.has(outer));
  return around(around(element)) !== undefined;
}

export function declaredRecipes(page: Page): Thing[] {
  const recipes = [...new Set([...thingsOf(page, RECIPE), ...markedThingsOf(page, RECIPE)])];
  const elements = new Set(recipes.map(({ element }) => element));
  return recipes.filter((recipe) => !isNestedDeeply(recipe, elements));
}
