// The lists of ingredients that a page shows: lines of one shape, many with an amount, most often under a label.
import { closest, contains, parentElement } from "../../../html/tree.ts";
import { isHeading, isLabel, type Line, shapeOf } from "./lines.ts";
import {
  hasAmount,
  INGREDIENTS_LABEL,
  isSubheading,
  LEADING_AMOUNT,
  MEASURE,
  NUTRIENT,
  OTHER_LABEL,
  STEP_NUMBER,
  STEPS_LABEL,
} from "./phrases.ts";

const MAX_INGREDIENT_CHARS = 200;
const MIN_SENTENCE_CHARS = 60;
/** Choices of units and servings, and subheadings, stand before and among the ingredients. */
const MAX_LINES_BEFORE_LIST = 15;
const MAX_LINES_IN_GAP = 4;
const MIN_INGREDIENTS = 2;
/** A longer list is a week's shopping, or a catalogue. */
const MAX_INGREDIENTS = 50;
/** Without a label, it takes this many lines with a unit to make a list of ingredients. */
const MIN_UNLABELLED_MEASURES = 3;
const MIN_MEASURED_SHARE = 0.3;

export interface IngredientList {
  members: Line[];
  /** The places of its first line and of the line after its last. */
  start: number;
  end: number;
  isLabelled: boolean;
}

export function isMeasured({ text }: Line): boolean {
  return text.length <= MAX_INGREDIENT_CHARS && hasAmount(text) && !STEP_NUMBER.test(text) && !NUTRIENT.test(text);
}

const endsList = (line: Line) => isLabel(line, STEPS_LABEL) || isLabel(line, OTHER_LABEL);

function commonest(shapes: readonly string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const shape of shapes) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** The shape of the measured lines that soon follow `start`. */
function shapeOfList(lines: readonly Line[], start: number): string | undefined {
  const opening = lines.slice(start, start + MAX_LINES_BEFORE_LIST);
  const end = opening.findIndex((line, at) => endsList(line) && opening.slice(0, at).some(isMeasured));
  return commonest((end < 0 ? opening : opening.slice(0, end)).filter(isMeasured).map(shapeOf));
}

/** A paragraph, or the first item of a list, may be an ingredient or a step. Only its words tell which. */
function isProse({ text, holder }: Line, previous: Line | undefined): boolean {
  if (holder.name === "li" && holder.parent === previous?.holder.parent) return false;
  if (STEP_NUMBER.test(text)) return true;
  const isSentence = text.length > MIN_SENTENCE_CHARS && /[.!。]$/.test(text);
  return !LEADING_AMOUNT.test(text) && (isSentence || text.length > MAX_INGREDIENT_CHARS);
}

function isTitle(line: Line): boolean {
  if (isSubheading(line.text) || isLabel(line, INGREDIENTS_LABEL)) return true;
  return !isMeasured(line) && (isHeading(line) || endsList(line));
}

/** The lines of one shape from `start`, up to the next part of the recipe or a gap. */
function linesShaped(shape: string, lines: readonly Line[], start: number): Line[] {
  const found: Line[] = [];
  let last = start + MAX_LINES_BEFORE_LIST;
  for (let at = start; at <= last && at < lines.length; at++) {
    const line = lines[at] as Line;
    const fits = shapeOf(line) === shape;
    if (found.length > 0 && (endsList(line) || (fits && isProse(line, found.at(-1))))) break;
    if (!fits || isTitle(line) || isProse(line, found.at(-1))) continue;
    found.push(line);
    last = at + 1 + MAX_LINES_IN_GAP;
  }
  return found;
}

/** A page may have the list again, for printing or for a narrow screen. */
function withoutRepeat(members: Line[]): Line[] {
  const [first, second] = members;
  const again = members.findIndex(
    ({ text }, at) => at > 1 && text === first?.text && members[at + 1]?.text === second?.text,
  );
  return again < 0 ? members : members.slice(0, again);
}

/** The last group may be a garnish without amounts, but not once the box around the lists has ended. */
function withinOwnBox(members: Line[]): Line[] {
  const measured = members.filter(isMeasured);
  const [first] = measured;
  const last = measured.at(-1);
  if (!first || !last) return [];
  const box = closest(first.holder, (outer) => contains(outer, last.holder));
  const isOneList = box !== undefined && /^(?:ul|ol|li|tbody|table|p)$/.test(box.name);
  const outer = (isOneList && parentElement(box)) || box;
  return members.filter(({ holder }) => outer === undefined || contains(outer, holder));
}

function isListOfIngredients(members: readonly Line[], isLabelled: boolean): boolean {
  const measured = members.filter(isMeasured);
  const withUnit = measured.filter(({ text }) => MEASURE.test(text));
  return (
    members.length >= MIN_INGREDIENTS &&
    members.length <= MAX_INGREDIENTS &&
    measured.length >= members.length * MIN_MEASURED_SHARE &&
    withUnit.length >= (isLabelled ? 1 : MIN_UNLABELLED_MEASURES)
  );
}

function listsIn(lines: readonly Line[], isLabelled: boolean): IngredientList[] {
  const lists: IngredientList[] = [];
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as Line;
    const opensList = isLabelled ? isLabel(line, INGREDIENTS_LABEL) : isMeasured(line);
    const start = isLabelled ? at + 1 : at;
    const shape = opensList ? shapeOfList(lines, start) : undefined;
    const found = shape === undefined ? [] : linesShaped(shape, lines, start);
    if (found.length === 0) continue;
    const members = withinOwnBox(withoutRepeat(found));
    // The search goes on after these lines whatever they are, so that a long table is read once.
    at = lines.indexOf(found.at(-1) as Line, start);
    if (!isListOfIngredients(members, isLabelled)) continue;
    lists.push({ members, start, end: lines.indexOf(members.at(-1) as Line, start) + 1, isLabelled });
  }
  return lists;
}

/** Those under a label, if there are any. */
export function ingredientLists(lines: readonly Line[]): IngredientList[] {
  const labelled = listsIn(lines, true);
  return labelled.length > 0 ? labelled : listsIn(lines, false);
}
