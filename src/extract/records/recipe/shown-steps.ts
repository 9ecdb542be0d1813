// The steps that a page shows with a list of ingredients.
import { linkShare } from "../../../html/block.ts";
import { closest, contains } from "../../../html/tree.ts";
import { isHeading, isLabel, type Line, shapeOf } from "./lines.ts";
import { INGREDIENTS_LABEL, isSubheading, OTHER_LABEL, STEP_NUMBER, STEPS_LABEL } from "./phrases.ts";
import type { IngredientList } from "./shown-ingredients.ts";

const MAX_LINES_BEFORE_STEPS = 15;
/** Pictures' captions, tips and the step's own ingredients stand between steps. */
const MAX_LINES_IN_GAP = 8;
/** A line that is this long is a sentence, even without a full stop. */
const SENTENCE_CHARS = 60;
const MIN_STEP_CHARS = 15;
const MOSTLY_LINKS = 0.7;
/** "Preparation" also labels a time, and a link to the steps. */
const MAX_LABELS_TRIED = 5;

const textOf = (line: Line) => line.text.replace(STEP_NUMBER, "");
const levelOf = ({ block }: Line) => (block.kind === "heading" ? block.level : undefined);

function mayBeStep(line: Line): boolean {
  const text = textOf(line);
  const isTitle = line.holder.name !== "li" && (isHeading(line) || isSubheading(text));
  return text !== "" && !isTitle && linkShare(line.block) <= MOSTLY_LINKS;
}

function opensSteps(line: Line): boolean {
  const text = textOf(line);
  const isNumbered = text !== line.text || line.block.nesting?.number !== undefined;
  const isSentence = isNumbered || text.length >= SENTENCE_CHARS || /[^.][.!。]$/.test(text);
  return text.length >= MIN_STEP_CHARS && isSentence && mayBeStep(line);
}

function endsSteps(line: Line, label: Line): boolean {
  const isNextSection =
    !STEP_NUMBER.test(line.text) && (levelOf(line) ?? Number.POSITIVE_INFINITY) <= (levelOf(label) ?? 0);
  return isNextSection || isLabel(line, OTHER_LABEL) || isLabel(line, INGREDIENTS_LABEL);
}

/** The lines from `first` on that are shaped like it, in the box and the section of the line at `place`. */
function stepsLike(first: Line, lines: readonly Line[], place: number): string[] {
  const label = lines[place] as Line;
  const box = closest(label.holder, (outer) => contains(outer, first.holder));
  const isStep = (line: Line) => shapeOf(line) === shapeOf(first) && mayBeStep(line);
  let start = lines.indexOf(first, place);
  // A list may begin with a step too short to be known as one.
  while (start > place + 1 && first.holder.name === "li" && lines[start - 1]?.holder.parent === first.holder.parent)
    start--;
  const steps: string[] = [];
  let gap = 0;
  for (const line of lines.slice(start)) {
    const hasLeftBox = box !== undefined && !contains(box, line.holder);
    if (hasLeftBox || gap > MAX_LINES_IN_GAP || endsSteps(line, label)) break;
    gap = isStep(line) ? 0 : gap + 1;
    if (gap === 0) steps.push(textOf(line));
  }
  return steps;
}

/** A lone sentence may stand before the steps, such as an offer to keep the screen awake. */
function stepsAfter(lines: readonly Line[], place: number): string[] {
  const opening = lines.slice(place + 1, place + 1 + MAX_LINES_BEFORE_STEPS);
  const first = opening.find(opensSteps);
  if (!first) return [];
  const steps = stepsLike(first, lines, place);
  const rest = opening.slice(opening.indexOf(first) + 1);
  const next = rest.find((line) => opensSteps(line) || endsSteps(line, lines[place] as Line));
  const others = steps.length === 1 && next ? stepsLike(next, lines, place) : [];
  return others.length > 1 ? others : steps;
}

/** The steps under the first label after the list that has several, else under one before it, else straight after it. */
export function stepsWith(list: IngredientList, lines: readonly Line[]): { steps: string[]; isLabelled: boolean } {
  const labels = lines.flatMap((line, at) => (isLabel(line, STEPS_LABEL) ? at : []));
  const after = labels.filter((at) => at >= list.end);
  const before = labels.filter((at) => at < list.start).reverse();
  const tried = (places: number[]) => places.slice(0, MAX_LABELS_TRIED).map((at) => stepsAfter(lines, at));
  const following = tried(after);
  const labelled =
    following.find((steps) => steps.length > 1) ??
    following.find((steps) => steps.length > 0) ??
    tried(before).find((steps) => steps.length > 1);
  return { steps: labelled ?? stepsAfter(lines, list.end - 1), isLabelled: labelled !== undefined };
}
