// Learns a weight for each common word by logistic regression, with one AdaGrad step for each page.
import { seededRandom } from "../core/random.ts";
import { type Bags, bagScale, scoreBags } from "../extract/learned/bags.ts";
import { sigmoid } from "../extract/learned/forest.ts";
import { inheritedScores, type Lexicons, PAGE_TYPES } from "../extract/learned/lexical-features.ts";
import { Lexicon } from "../extract/learned/lexicon.ts";
import type { ExamplePage } from "./examples.ts";

/** A word that few sites use could only teach the model those sites. */
const MIN_SITES = 8;
const EPOCHS = 3;
const BIAS_RATE = 0.02;
const NEGLIGIBLE_WEIGHT = 0.02;

interface LexiconTask {
  bagsOf(example: ExamplePage): Bags;
  rate: number;
  /** The loss's gradient for each bag's score, and for the bias. */
  gradients(example: ExamplePage, scores: Float32Array, bias: number): { ofBags: Float32Array; ofBias: number };
}

function vocabulary(examples: readonly ExamplePage[], bagsOf: LexiconTask["bagsOf"]): number[] {
  const seen = new Map<number, { site: string; sites: number }>();
  for (const example of examples.toSorted((a, b) => Number(a.site > b.site) - Number(a.site < b.site))) {
    for (const word of bagsOf(example).words) {
      const entry = seen.get(word);
      if (!entry) seen.set(word, { site: example.site, sites: 1 });
      else if (entry.site !== example.site) Object.assign(entry, { site: example.site, sites: entry.sites + 1 });
    }
  }
  return [...seen].filter(([, { sites }]) => sites >= MIN_SITES).map(([word]) => word);
}

/** A weight for each word's id. Unknown words share the id after the last, whose weight stays zero. */
class WordWeights {
  readonly weights: Float64Array;
  readonly #unknownId: number;
  readonly #rate: number;
  /** Each word's gradient on the page at hand. */
  readonly #gradients: Float64Array;
  /** The sum of each word's squared gradients so far. */
  readonly #squares: Float64Array;

  constructor(wordCount: number, rate: number) {
    this.weights = new Float64Array(wordCount + 1);
    this.#unknownId = wordCount;
    this.#rate = rate;
    this.#gradients = new Float64Array(wordCount + 1);
    // Starting above zero keeps a rare word's first step from being a full one.
    this.#squares = new Float64Array(wordCount + 1).fill(1e-3);
  }

  /** One AdaGrad step, for a page's bags of ids and the gradient of each bag's score. */
  step({ words: ids, starts }: Bags, ofBags: Float32Array): void {
    const gradients = this.#gradients;
    for (let bag = 0; bag < ofBags.length; bag++) {
      const start = starts[bag] as number;
      const end = starts[bag + 1] as number;
      const share = (ofBags[bag] as number) * bagScale(end - start);
      for (let at = start; at < end; at++) (gradients[ids[at] as number] as number) += share;
    }
    for (const id of ids) {
      const gradient = gradients[id] as number;
      if (gradient === 0 || id === this.#unknownId) continue;
      (this.#squares[id] as number) += gradient ** 2;
      (this.weights[id] as number) -= (this.#rate * gradient) / Math.sqrt(this.#squares[id] as number);
      gradients[id] = 0;
    }
  }
}

function fit(
  examples: readonly ExamplePage[],
  { bagsOf, rate, gradients }: LexiconTask,
  words = vocabulary(examples, bagsOf),
): Lexicon {
  const random = seededRandom(1);
  const places = new Map(words.map((word, place) => [word, place]));
  const pages = examples.map((example) => ({
    example,
    rank: 0,
    ids: bagsOf(example).words.map((word) => places.get(word) ?? words.length),
  }));
  const model = new WordWeights(words.length, rate);
  const { weights } = model;
  const lexicon = { weightOf: (id: number) => weights[id] as number };
  let bias = 0;
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const page of pages) page.rank = random();
    for (const { example, ids } of pages.toSorted((a, b) => a.rank - b.rank)) {
      const bags = { words: ids, starts: bagsOf(example).starts };
      const { ofBags, ofBias } = gradients(example, scoreBags(bags, lexicon), bias);
      model.step(bags, ofBags);
      bias -= BIAS_RATE * ofBias;
    }
  }
  const rounded = words.map((word, id) => [word, Number(weights[id]?.toFixed(2))] as const);
  const kept = new Map(rounded.filter(([, weight]) => Math.abs(weight) > NEGLIGIBLE_WEIGHT));
  return new Lexicon([...kept.keys()], [...kept.values()]);
}

/** Every block counts, the long ones somewhat more, and every page the same. */
function rowGradients({ view, targets, weights }: ExamplePage, logitOf: (row: number) => number): Float32Array {
  const importance = weights.map((weight, row) => (weight > 0 ? Math.sqrt((view.sizes[row] as number) + 1) : 0));
  const total = importance.reduce((sum, value) => sum + value, 50);
  return importance.map((value, row) => ((sigmoid(logitOf(row)) - (targets[row] as number)) * value) / total);
}

const sum = (values: Float32Array) => values.reduce((total, value) => total + value, 0);

const TEXT: LexiconTask = {
  bagsOf: ({ view }) => view.text,
  rate: 0.4,
  gradients(example, scores, bias) {
    const ofBags = rowGradients(example, (row) => bias + (scores[row] as number));
    return { ofBags, ofBias: sum(ofBags) };
  },
};

const CUES: LexiconTask = { ...TEXT, bagsOf: ({ view }) => view.cues };

const NAMES: LexiconTask = {
  bagsOf: ({ view }) => view.regions.names,
  rate: 0.3,
  gradients(example, own, bias) {
    const { regions, regionOf } = example.view;
    const scores = inheritedScores(regions, own);
    const ofRows = rowGradients(example, (row) => bias + (scores[regionOf[row] as number] as number));
    const below = new Float32Array(scores.length);
    for (const [row, gradient] of ofRows.entries()) (below[regionOf[row] as number] as number) += gradient;
    for (let region = below.length - 1; region >= 0; region--) {
      const parent = regions.parents[region] as number;
      if (parent >= 0) (below[parent] as number) += below[region] as number;
    }
    return {
      ofBags: below.map((gradient, region) => gradient * (regions.narrowness[region] as number)),
      ofBias: sum(ofRows),
    };
  },
};

const outlineOf = ({ view }: ExamplePage) => view.outline;

function typeTask(type: string): LexiconTask {
  return {
    bagsOf: outlineOf,
    rate: 0.3,
    gradients({ pageType }, scores, bias) {
      const error = sigmoid(bias + sum(scores)) - Number(pageType === type);
      return { ofBags: scores.map(() => error), ofBias: error };
    },
  };
}

export function trainLexicons(examples: readonly ExamplePage[]): Lexicons {
  const typed = examples.filter(({ pageType }) => PAGE_TYPES.some((type) => type === pageType));
  const outlineWords = vocabulary(typed, outlineOf);
  return {
    text: fit(examples, TEXT),
    names: fit(examples, NAMES),
    cues: fit(examples, CUES),
    types: PAGE_TYPES.map((type) => fit(typed, typeTask(type), outlineWords)),
  };
}
