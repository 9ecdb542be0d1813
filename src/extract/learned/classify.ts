import { addContainerFeatures } from "./container-features.ts";
import { addContextFeatures } from "./context-features.ts";
import { type Forest, logitOf } from "./forest.ts";
import { addLexicalFeatures, type Lexicons } from "./lexical-features.ts";
import { type PageView, WIDTH } from "./view.ts";

export interface ContentModel {
  lexicons: Lexicons;
  first: Forest;
  second: Forest;
  /** How much say the first stage keeps beside the second, which can talk a whole page out of its text. */
  firstShare: number;
  adapter?: Forest | undefined;
}

function predictRows({ count, values }: PageView, forest: Forest): Float32Array {
  const probabilities = new Float32Array(count);
  for (let row = 0; row < count; row++) probabilities[row] = forest.predict(values, row * WIDTH);
  return probabilities;
}

/** Fills the columns that the second stage reads, and returns the first stage's probabilities. */
export function addFirstVerdicts(view: PageView, first: Forest): Float32Array {
  const probabilities = predictRows(view, first);
  addContextFeatures(view, probabilities);
  addContainerFeatures(view, probabilities);
  return probabilities;
}

/** Each row's probability of being content. It fills the view's remaining columns. */
export function classify(view: PageView, model: ContentModel): Float32Array {
  const { lexicons, first, second, firstShare, adapter } = model;
  addLexicalFeatures(view, lexicons);
  const ofFirst = addFirstVerdicts(view, first);
  const probabilities = predictRows(view, second).map(
    (ofSecond, row) => ofSecond * (1 - firstShare) + (ofFirst[row] as number) * firstShare,
  );
  return adapter
    ? probabilities.map((probability, row) => adapter.predict(view.values, row * WIDTH, logitOf(probability)))
    : probabilities;
}
