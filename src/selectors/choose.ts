// Picks the selector that gives the wanted values on some pages, and checks it on others. The way through:
//
// 1. An example is a page with a known value (`custom-fields.ts`, `directive-fields.ts`). Its anchors are the elements
//    that hold the value (`anchors.ts`).
// 2. Each anchor gives many candidate selectors, each with a cost (`candidates.ts`, `steps.ts`).
// 3. The cheapest candidate that does best on half of the examples is checked on the other half (`learnSelector`).
import type { Element, ParentNode } from "domhandler";
import { candidatesFor } from "./candidates.ts";
import { countOf, splitInHalves } from "./counting.ts";
import { SAME } from "./likeness.ts";

export interface SelectorExample {
  root: ParentNode;
  /** The value is known to be absent here, so a selector must find nothing. */
  isEmpty?: boolean;
  /** The elements that hold the wanted value. */
  anchors(): Element[];
  /** How like the wanted value the selector's is, from 0 to 1. Undefined if it finds none. */
  score(css: string): number | undefined;
}

export interface SelectorEvidence {
  learned_from: number;
  /** How many pages played no part in the choice. */
  checked_on: number;
  /** On how many of those the selector gave the wanted value. */
  agreed: number;
}

export interface LearnedSelector extends SelectorEvidence {
  css: string;
}

export interface SelectorDemands {
  /** Matches the names that suit the field. */
  words: RegExp;
  /** The share of the examples on which a selector may find nothing. */
  mayMiss: number;
  /** The share of the examples on which it may find something else. */
  mayDiffer: number;
  accepts?: ((css: string) => boolean) | undefined;
  /** A costlier test, made only of a selector that would otherwise be the best so far. */
  refuses?: (css: string) => boolean;
}

const MIN_CHECKED = 2;
/** A selector must agree on this many of the checked examples for each one that refutes it. */
const AGREEMENTS_PER_REFUTATION = 2;
/** Candidates are made from the anchors of so many examples. */
const EXAMPLES_FOR_CANDIDATES = 3;
const MAX_ANCHORS = 8;
const MAX_CANDIDATES = 1500;
/** Once a candidate fits, a better one is looked for only among so many that follow it. */
const CANDIDATES_AFTER_FIT = 300;
/** Merits this close are the same, and the cheaper selector wins. */
const MERIT_STEP = 0.01;

type ExampleResult = "agrees" | "misses" | "differs";

const isFilled = ({ isEmpty }: SelectorExample) => !isEmpty;

function resultOn({ isEmpty }: SelectorExample, score: number | undefined): ExampleResult {
  if (score === undefined) return isEmpty ? "agrees" : "misses";
  return !isEmpty && score >= SAME ? "agrees" : "differs";
}

/**
 * The mean of the examples' points: the score where the selector agrees, 0 where it misses, and -1 where it differs.
 * Undefined as soon as it fails more often than it may on all `exampleCount` examples.
 */
function meritOf(css: string, examples: readonly SelectorExample[], demands: SelectorDemands, exampleCount: number) {
  const counts = { agrees: 0, misses: 0, differs: 0 };
  let points = 0;
  for (const example of examples) {
    const score = example.score(css);
    const result = resultOn(example, score);
    counts[result]++;
    if (counts.misses > exampleCount * demands.mayMiss || counts.differs > exampleCount * demands.mayDiffer)
      return undefined;
    points += { agrees: score ?? 1, misses: 0, differs: -1 }[result];
  }
  return points / examples.length;
}

/** The cheapest first, and among equals the shortest. */
export function rankedCandidates(
  examples: readonly Omit<SelectorExample, "score">[],
  { words, accepts }: Pick<SelectorDemands, "words" | "accepts">,
): string[] {
  const costs = new Map<string, number>();
  let examplesUsed = 0;
  for (const example of examples) {
    const anchors = example.isEmpty ? [] : example.anchors().slice(0, MAX_ANCHORS);
    for (const { css, cost } of anchors.flatMap((anchor) => candidatesFor(anchor, example.root, words)))
      costs.set(css, Math.min(cost, costs.get(css) ?? cost));
    if (anchors.length > 0) examplesUsed++;
    if (examplesUsed === EXAMPLES_FOR_CANDIDATES) break;
  }
  return [...costs]
    .map(([css, cost]) => ({ css, cost }))
    .sort((a, b) => a.cost - b.cost || a.css.length - b.css.length || (a.css < b.css ? -1 : 1))
    .map(({ css }) => css)
    .filter((css) => accepts?.(css) ?? true)
    .slice(0, MAX_CANDIDATES);
}

function bestOn(examples: SelectorExample[], demands: SelectorDemands, exampleCount: number): string | undefined {
  let best: { css: string; merit: number; rank: number } | undefined;
  for (const [rank, css] of rankedCandidates(examples, demands).entries()) {
    if (best && rank > best.rank + CANDIDATES_AFTER_FIT) break;
    const merit = meritOf(css, examples, demands, exampleCount);
    const isBetter = merit !== undefined && merit > (best?.merit ?? 0) + MERIT_STEP;
    if (!isBetter || demands.refuses?.(css)) continue;
    if (merit > 1 - MERIT_STEP) return css;
    best = { css, merit, rank };
  }
  return best?.css;
}

/**
 * Undefined unless a selector holds on examples that it was not learned from. One that refutes it is learned from
 * next.
 */
export function learnSelector(
  examples: readonly SelectorExample[],
  demands: SelectorDemands,
): LearnedSelector | undefined {
  const learnFrom = (some: SelectorExample[]) => bestOn(some, demands, examples.length);
  const empty = examples.filter(({ isEmpty }) => isEmpty);
  const learning = [...splitInHalves(examples.filter(isFilled)).learning, ...splitInHalves(empty).learning];
  for (;;) {
    const checking = examples.filter((example) => !learning.includes(example));
    const css = countOf(checking, isFilled) >= MIN_CHECKED ? learnFrom(learning) : undefined;
    if (css === undefined) return undefined;
    const refuting = checking.filter((example) => resultOn(example, example.score(css)) !== "agrees");
    const agreements = countOf(checking, (example) => isFilled(example) && !refuting.includes(example));
    const isBorneOut = agreements >= Math.max(MIN_CHECKED, refuting.length * AGREEMENTS_PER_REFUTATION);
    const holds = isBorneOut && meritOf(css, examples, demands, examples.length) !== undefined;
    const [refuter] = refuting;
    // With examples to spare, one that disagrees is worth another look even if it is tolerated.
    const hasSpareExample = checking.length - 1 > MIN_CHECKED;
    const rival = holds && refuter && hasSpareExample ? learnFrom([...learning, refuter]) : undefined;
    if (holds && (rival ?? css) === css)
      return {
        css,
        learned_from: learning.length,
        checked_on: checking.length,
        agreed: checking.length - refuting.length,
      };
    if (!refuter) return undefined;
    learning.push(refuter);
  }
}
