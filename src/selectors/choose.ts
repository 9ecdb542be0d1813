// Picks the selector that gives the wanted values on some pages, and checks it on others.
import type { Element, ParentNode } from "domhandler";
import { candidatesFor } from "./candidates.ts";
import { SAME } from "./likeness.ts";

export interface Example {
  root: ParentNode;
  /** The value is known to be absent here, so a selector must find nothing. */
  isEmpty?: boolean;
  /** The elements that hold the wanted value. */
  anchors(): Element[];
  /** How like the wanted value the selector's is, from 0 to 1. Nothing if it finds none. */
  score(css: string): number | undefined;
}

export interface Evidence {
  learned_from: number;
  /** Pages that played no part in the choice, and how many of them agreed. */
  checked_on: number;
  agreed: number;
}

export interface Learned extends Evidence {
  css: string;
}

export interface Demands {
  /** Matches the names that suit the field. */
  words: RegExp;
  /** The shares of pages on which it may find nothing, and something else. */
  mayMiss: number;
  mayDiffer: number;
  accepts?: ((css: string) => boolean) | undefined;
  /** A costlier test, made only of a selector that would otherwise be the best so far. */
  refuses?: (css: string) => boolean;
}

const MIN_CHECKED = 2;
const PAGES_FOR_CANDIDATES = 3;
const MAX_ANCHORS = 8;
const MAX_CANDIDATES = 1500;
const PATIENCE = 300;
/** Scores this close are the same, and the cheaper selector wins. */
const SCORE_STEP = 0.01;

type Verdict = "agrees" | "misses" | "differs";

function verdictOn({ isEmpty }: Example, score: number | undefined): Verdict {
  if (score === undefined) return isEmpty ? "agrees" : "misses";
  return !isEmpty && score >= SAME ? "agrees" : "differs";
}

/** The mean score, or nothing as soon as it is past the tolerances, which are counted on `of` pages. */
function meritOf(
  css: string,
  examples: Example[],
  { mayMiss, mayDiffer }: Demands,
  of = examples.length,
): number | undefined {
  const counts = { agrees: 0, misses: 0, differs: 0 };
  let sum = 0;
  for (const example of examples) {
    const score = example.score(css);
    const verdict = verdictOn(example, score);
    counts[verdict]++;
    if (counts.misses > of * mayMiss || counts.differs > of * mayDiffer) return undefined;
    sum += verdict === "agrees" ? (score ?? 1) : verdict === "misses" ? 0 : -1;
  }
  return sum / examples.length;
}

export function rankedCandidates(
  examples: Example[],
  { words, accepts }: Pick<Demands, "words" | "accepts">,
): string[] {
  const costs = new Map<string, number>();
  let pages = 0;
  for (const { root, anchors, isEmpty } of examples) {
    const found = isEmpty ? [] : anchors().slice(0, MAX_ANCHORS);
    for (const { css, cost } of found.flatMap((anchor) => candidatesFor(anchor, root, words)))
      costs.set(css, Math.min(cost, costs.get(css) ?? cost));
    if (found.length > 0 && ++pages === PAGES_FOR_CANDIDATES) break;
  }
  const ranked = [...costs].sort(
    ([a, first], [b, second]) => first - second || a.length - b.length || (a < b ? -1 : 1),
  );
  return ranked
    .map(([css]) => css)
    .filter((css) => accepts?.(css) ?? true)
    .slice(0, MAX_CANDIDATES);
}

function bestOn(examples: Example[], demands: Demands, of: number): string | undefined {
  let best: { css: string; merit: number } | undefined;
  // Once one fits, a better one is looked for only among the next few.
  let patience = Number.POSITIVE_INFINITY;
  for (const css of rankedCandidates(examples, demands)) {
    const merit = meritOf(css, examples, demands, of);
    if (merit !== undefined && merit > (best?.merit ?? 0) + SCORE_STEP && !demands.refuses?.(css))
      [best, patience] = [{ css, merit }, merit > 1 - SCORE_STEP ? 0 : PATIENCE];
    if (patience-- <= 0) break;
  }
  return best?.css;
}

/** Nothing unless a selector holds on pages that it was not learned from. A page that refutes one is learned from next. */
export function learnSelector(examples: readonly Example[], demands: Demands): Learned | undefined {
  const [filled, empty] = [examples.filter(({ isEmpty }) => !isEmpty), examples.filter(({ isEmpty }) => isEmpty)];
  const learning = [...filled.filter((_, index) => index % 2 === 1), ...empty.filter((_, index) => index % 2 === 1)];
  let checking = examples.filter((example) => !learning.includes(example));
  while (checking.filter(({ isEmpty }) => !isEmpty).length >= MIN_CHECKED) {
    const css = bestOn(learning, demands, examples.length);
    if (css === undefined) return undefined;
    const refuting = checking.filter((example) => verdictOn(example, example.score(css)) !== "agrees");
    const agreeing = checking.filter((example) => !example.isEmpty && !refuting.includes(example));
    const holds =
      agreeing.length >= Math.max(MIN_CHECKED, refuting.length * 2) &&
      meritOf(css, [...examples], demands) !== undefined;
    // With pages to spare, one that disagrees is worth another look even if it is tolerated.
    const rival =
      refuting.length > 0 && checking.length - 1 > MIN_CHECKED
        ? bestOn([...learning, refuting[0] as Example], demands, examples.length)
        : undefined;
    if (holds && (rival === undefined || rival === css))
      return {
        css,
        learned_from: learning.length,
        checked_on: checking.length,
        agreed: checking.length - refuting.length,
      };
    if (refuting.length === 0) return undefined;
    learning.push(refuting[0] as Example);
    checking = checking.filter((example) => example !== refuting[0]);
  }
  return undefined;
}
