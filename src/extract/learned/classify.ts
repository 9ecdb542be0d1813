import { addContextFeatures } from "./context-features.ts";
import { type Forest, logitOf } from "./forest.ts";
import { addLexicalFeatures, type Lexicons } from "./lexical-features.ts";
import { type PageView, WIDTH } from "./view.ts";

export interface ContentModel {
  lexicons: Lexicons;
  first: Forest;
  second: Forest;
  adapter?: Forest | undefined;
}

export function predictRows({ count, values }: PageView, forest: Forest): Float32Array {
  const probabilities = new Float32Array(count);
  for (let row = 0; row < count; row++) probabilities[row] = forest.predict(values, row * WIDTH);
  return probabilities;
}

/** Each row's probability of being content. It fills the view's remaining columns. */
export function classify(view: PageView, { lexicons, first, second, adapter }: ContentModel): Float32Array {
  addLexicalFeatures(view, lexicons);
  addContextFeatures(view, predictRows(view, first));
  const probabilities = predictRows(view, second);
  return adapter
    ? probabilities.map((probability, row) => adapter.predict(view.values, row * WIDTH, logitOf(probability)))
    : probabilities;
}
