// Trains the block classifier. Each stage learns from what the one before makes of sites that it has not seen,
// since that is what it will be given in use.
import { seededRandom } from "../core/random.ts";
import { BatchForest } from "../extract/learned/batch-forest.ts";
import { addFirstVerdicts, type ContentModel, classify } from "../extract/learned/classify.ts";
import { logitOf, type StoredForest } from "../extract/learned/forest.ts";
import { addLexicalFeatures, type Lexicons } from "../extract/learned/lexical-features.ts";
import { PLACE_POSITION_COLUMNS } from "../extract/learned/place-features.ts";
import { KIND_COLUMNS } from "../extract/learned/text-features.ts";
import { TREE_POSITION_COLUMNS } from "../extract/learned/tree-features.ts";
import { COLUMNS, WIDTH } from "../extract/learned/view.ts";
import { type BoostingOptions, type TrainingRow, trainForest } from "./boosting.ts";
import type { ExamplePage } from "./examples.ts";
import { outOfFold } from "./folds.ts";
import { trainLexicons } from "./lexicons.ts";

const LEXICON_FOLDS = 4;
const STAGE_FOLDS = 3;
/** Lighter rows are drawn by lot, in proportion to their weight, and then weigh this much. */
const LIGHTEST_ROW = 0.02;

const range = (from: number, to: number) => Array.from({ length: to - from }, (_, index) => from + index);

/** What the first stage made of the rows around a row. */
const VERDICT_COLUMNS = [...range(...COLUMNS.context), ...range(...COLUMNS.container)];
/** Trees that know how far down a row is learn to cut long pages short. Only models of format 1 read these. */
const POSITION_COLUMNS = [...PLACE_POSITION_COLUMNS, ...TREE_POSITION_COLUMNS];

const FIRST_STAGE: BoostingOptions = {
  width: WIDTH,
  features: range(0, WIDTH).filter((column) => !VERDICT_COLUMNS.includes(column) && !POSITION_COLUMNS.includes(column)),
  trees: 320,
  leaves: 64,
  rate: 0.06,
  featureShare: 0.2,
  rowsPerTree: 30_000,
  minLeafWeight: 0.15,
  l2: 2,
};
/** Given every feature, or more leaves, this stage learns single pages' labelling quirks and does worse than the first. */
const SECOND_STAGE: BoostingOptions = {
  ...FIRST_STAGE,
  features: [...range(0, KIND_COLUMNS), ...VERDICT_COLUMNS],
  trees: 80,
  leaves: 12,
  rate: 0.1,
  featureShare: 0.7,
  minLeafWeight: 2,
  l2: 1,
};
const ADAPTER: BoostingOptions = {
  ...FIRST_STAGE,
  features: range(0, WIDTH).filter((column) => !POSITION_COLUMNS.includes(column)),
  trees: 60,
  leaves: 16,
  rate: 0.15,
  minLeafWeight: 0.08,
  l2: 1,
};

/** A few pages cannot fill leaves that are sized for thousands. */
const FULL_SIZE_PAGES = 300;

function trainStage(
  examples: readonly ExamplePage[],
  options: BoostingOptions,
  startsOf?: (example: ExamplePage) => Float32Array,
): StoredForest {
  const random = seededRandom(1);
  const scale = Math.max(1, FULL_SIZE_PAGES / examples.length);
  const samples: TrainingRow[] = [];
  for (const example of examples) {
    const { view, targets, weights } = example;
    const starts = startsOf?.(example);
    for (const [row, weight] of weights.entries()) {
      if (random() * LIGHTEST_ROW >= weight * scale) continue;
      samples.push({
        values: view.values,
        offset: row,
        stride: view.count,
        target: targets[row] as number,
        weight: Math.max(weight * scale, LIGHTEST_ROW),
        start: starts?.[row],
      });
    }
  }
  return trainForest(samples, options);
}

export function trainContent(examples: readonly ExamplePage[]): {
  lexicons: Lexicons;
  first: StoredForest;
  second: StoredForest;
} {
  outOfFold(examples, LEXICON_FOLDS, trainLexicons, ({ view }, lexicons) => addLexicalFeatures(view, lexicons));
  const trainFirst = (some: readonly ExamplePage[]) =>
    new BatchForest(trainStage(some, FIRST_STAGE), { givesUp: true });
  outOfFold(examples, STAGE_FOLDS, trainFirst, ({ view }, first) => addFirstVerdicts(view, first));
  return {
    lexicons: trainLexicons(examples),
    first: trainStage(examples, FIRST_STAGE),
    second: trainStage(examples, SECOND_STAGE),
  };
}

/** Trees that correct a model on a few sites, and leave it as it is elsewhere. */
export function trainAdapter(examples: readonly ExamplePage[], model: ContentModel): StoredForest {
  return trainStage(examples, ADAPTER, ({ view }) => classify(view, model).map(logitOf));
}
