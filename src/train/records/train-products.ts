// Trains the product model.
import { appendTo } from "../../core/lists.ts";
import {
  featureRow,
  type ProductQuestion,
  priorLogit,
  type StoredProductModel,
} from "../../extract/records/product/model.ts";
import { trainForest } from "../boosting.ts";
import type { ProductSample } from "./product-samples.ts";

export interface SampledPage {
  site: string;
  samples: ProductSample[];
}

/** Small trees, since there are few sites to learn from. */
const OPTIONS = {
  trees: 250,
  leaves: 4,
  rate: 0.06,
  featureShare: 0.35,
  rowsPerTree: 20_000,
  minLeafWeight: 0.7,
  l2: 2,
};

/**
 * What is known before any page is seen, as weights of a logit. The trees correct it where the pages disagree. They
 * would not learn by themselves what only a few of the labelled sites show, such as that a struck-out price is no price.
 */
const PRIORS: Record<ProductQuestion, Record<string, number>> = {
  page: {
    offersItsSubject: 2,
    offersOneProduct: 2,
    hasOwnControl: 1.5,
    opensWithList: -1,
    isMereList: -7,
    opensWithTiles: -1.5,
    hasCrowdOfPrices: -1.5,
    declaresArticle: -1,
  },
  price: {
    markupVotes: 1,
    isStatedFirst: 1,
    isOverruledByMarkup: -2.5,
    isContradicted: -1.5,
    isOnlyFormer: -5,
    isOtherSum: -2,
    isListed: -1,
    isElsewhere: -1,
  },
  sku: { markup: 1.5, label: 1.5, element: 0.5, variant: 0.5, script: 0.5, isElsewhere: -2, isOutshone: -2 },
};

/** A site's pages share a template, so ten of them teach far less than ten sites do. */
function weightedSamples(pages: readonly SampledPage[], question: ProductQuestion) {
  const bySite = new Map<string, ProductSample[][]>();
  for (const { site, samples } of pages) {
    const own = samples.filter((sample) => sample.question === question);
    if (own.length > 0) appendTo(bySite, site, own);
  }
  return [...bySite.values()].flatMap((ofSite) =>
    ofSite.flat().map((sample) => ({ ...sample, weight: 1 / Math.sqrt(ofSite.length) })),
  );
}

function trainScorer(pages: readonly SampledPage[], question: ProductQuestion) {
  const samples = weightedSamples(pages, question);
  const names = Object.keys(samples[0]?.features ?? {});
  if (names.length === 0)
    throw new Error(`No page has a label for "${question}". Add a folder of labelled product pages.`);
  const priors = Object.fromEntries(names.map((name) => [name, PRIORS[question][name] ?? 0]));
  const rows = samples.map(({ features, isRight, weight }) => ({
    values: featureRow(features),
    offset: 0,
    target: Number(isRight),
    weight,
    start: priorLogit(priors, features),
  }));
  return { priors, forest: trainForest(rows, { ...OPTIONS, width: names.length }) };
}

export function trainProductModel(pages: readonly SampledPage[]): StoredProductModel {
  return { page: trainScorer(pages, "page"), price: trainScorer(pages, "price"), sku: trainScorer(pages, "sku") };
}
