// The yield and the times that a page shows beside a recipe's ingredients.
import type { RecipeFields } from "../../../core/records.ts";
import { minutesIn } from "./duration.ts";
import type { Line } from "./lines.ts";
import { COUNTED_SERVINGS, TIME_LABELS, YIELD, YIELD_LABEL } from "./phrases.ts";

/** Further above the ingredients, a line may be another recipe's. */
const LINES_BEFORE = 40;
const LINES_AFTER = 4;
const MAX_FACT_CHARS = 120;
/** Several facts may share a line, as in "Prep: 5 min | Cook: 10 min". */
const BETWEEN_FACTS = /\s*[|•·]\s*|(?<=\d[^\p{Lu}]{0,10})\s(?=(?:Prep|Cook|Total|Serv|Yield))/u;

type Facts = Pick<RecipeFields, "yields" | "total_time" | "prep_time" | "cook_time">;

/** What follows each use of a label, on its own line or else on the next. The last comes first, as the nearest. */
function valuesAfter(label: RegExp, texts: readonly string[]): string[] {
  const values = texts.flatMap((text, at) => {
    if (!label.test(text)) return [];
    const rest = text.replace(label, "").replace(/^[\s:.]+/, "");
    return rest || (texts[at + 1] ?? []);
  });
  return values.reverse();
}

function minutesAfter(label: RegExp, texts: readonly string[]): number | null {
  // A bare number may be anything, such as the count of steps.
  const times = valuesAfter(label, texts).filter((value) => /^\d.*[^\d\s]/.test(value));
  return times.map(minutesIn).find((minutes) => minutes !== null) ?? null;
}

function yieldIn(texts: readonly string[]): string | null {
  const labelled = valuesAfter(YIELD_LABEL, texts).map((value) => YIELD.exec(value)?.[1]);
  const counted = texts.map((text) => COUNTED_SERVINGS.exec(text)?.[0]).reverse();
  return [...counted, ...labelled].find(Boolean) ?? null;
}

export function factsAround(lines: readonly Line[], place: number): Facts {
  const texts = lines
    .slice(Math.max(0, place - LINES_BEFORE), place + LINES_AFTER)
    .filter(({ text }) => text.length <= MAX_FACT_CHARS)
    .flatMap(({ text }) => text.split(BETWEEN_FACTS))
    .map((text) => text.toLowerCase());
  return {
    yields: yieldIn(texts),
    total_time: minutesAfter(TIME_LABELS.total_time, texts),
    prep_time: minutesAfter(TIME_LABELS.prep_time, texts),
    cook_time: minutesAfter(TIME_LABELS.cook_time, texts),
  };
}
