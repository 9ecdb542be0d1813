// The names of an element that should hold for every row, on every page.
import type { Element } from "domhandler";
import { classesOf } from "../../html/tree.ts";
import { type CandidateSelector, stepsFor } from "../steps.ts";

/** Such a name belongs to one row, or to a state or a variety that the next row may lack. */
const PASSING_NAME =
  /[-_]\d+$|--[a-z]|(?:in|of)-?stock|on-?sale|\.sale|featured|active|status-|\.(?:category|tag|has)-|[._-](?:odd|even|first|last)$|\.undefined/;
/** Such a class says how a thing looks, and a new design will drop it. */
const STYLING_CLASS =
  /\.(?:(?:cursor|overflow|line-clamp|tracking|object|z|top|shadow|transition|list-style|position|inline|xs|sm|md|lg|xl)-|[a-z]{1,2}\d+$|(?:relative|absolute|block|isolate|group|truncate|uppercase|italic|underline)$)/;
/** A class from a CSS module, such as `card_title__CVoTa`. This captures the part that outlasts a release. */
const MODULE_CLASS = /^([A-Za-z][\w-]*__)(?=.*[A-Z\d])[\w-]{5}$/;
const COST = { passingName: 4, hash: 5, stem: 1, folder: 2, stylingClass: 2.5, laterClass: 0.1, perChar: 0.005 };

const MAX_COUNTED_PLACE = 3;

export const cheapestFirst = <T extends CandidateSelector>(list: T[]) =>
  list.sort((one, other) => one.cost - other.cost);

/** Each selector once, at its lowest cost. Cheapest first. */
export function cheapestOfEach(steps: readonly CandidateSelector[]): CandidateSelector[] {
  const dearestFirst = cheapestFirst([...steps]).reverse();
  return cheapestFirst([...new Map(dearestFirst.map((step) => [step.css, step])).values()]);
}

/** Whether the text can stand in `:contains("…")`. */
export const isQuotable = (text: string) => /^[^"\\(),|]{1,80}$/.test(text);

/** Cheapest first. `words` matches the names that suit the element. */
export function lastingSteps(element: Element, words: RegExp): CandidateSelector[] {
  const classes = classesOf(element);
  const steps = stepsFor(element, words).flatMap(({ css, cost }) => {
    const name = css.replace(/^.*\./, "");
    // The first class tends to say what a thing is, and the later ones how it differs from its kind.
    const place = Math.min(Math.max(0, classes.indexOf(name)), MAX_COUNTED_PLACE);
    const extras = [
      PASSING_NAME.test(css) ? COST.passingName : 0,
      STYLING_CLASS.test(css) ? COST.stylingClass : 0,
      css.includes("[href") ? COST.folder : 0,
      place * COST.laterClass + css.length * COST.perChar,
    ];
    const total = extras.reduce((sum, extra) => sum + extra, cost);
    const stem = MODULE_CLASS.exec(name)?.[1];
    if (stem === undefined) return { css, cost: total };
    return [
      { css: `[class*="${stem}"]`, cost: total + COST.stem },
      { css, cost: total + COST.hash },
    ];
  });
  return cheapestOfEach(steps);
}
