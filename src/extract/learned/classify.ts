import type { BatchForest } from "./batch-forest.ts";
import { addContainerFeatures } from "./container-features.ts";
import { addContextFeatures, verdictsOf } from "./context-features.ts";
import { logitOf } from "./forest.ts";
import { addLexicalFeatures, type Lexicons } from "./lexical-features.ts";
import type { PageView } from "./view.ts";

export interface ContentModel {
  lexicons: Lexicons;
  first: BatchForest;
  second: BatchForest;
  /** How much say the first stage keeps beside the second, which can talk a whole page out of its text. */
  firstShare: number;
  adapter?: BatchForest | undefined;
}

/** Fills the columns that the second stage reads, and returns the first stage's probabilities. */
export function addFirstVerdicts(view: PageView, first: BatchForest): Float32Array {
  const probabilities = first.predict(view.values, view.count);
  const verdicts = verdictsOf(view, probabilities);
  addContextFeatures(view, verdicts);
  addContainerFeatures(view, verdicts);
  return probabilities;
}

/** Each row's probability of being content. It fills the view's remaining columns. */
export function classify(view: PageView, model: ContentModel): Float32Array {
  const { lexicons, first, second, firstShare, adapter } = model;
  const { values, count } = view;
  addLexicalFeatures(view, lexicons);
  const ofFirst = addFirstVerdicts(view, first);
  const probabilities = second
    .predict(values, count)
    .map((ofSecond, row) => ofSecond * (1 - firstShare) + (ofFirst[row] as number) * firstShare);
  return adapter ? adapter.predict(values, count, Float64Array.from(probabilities, logitOf)) : probabilities;
}
