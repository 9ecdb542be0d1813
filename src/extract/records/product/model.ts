// The model that tells a product's page, and chooses its price and its SKU. scripts/train-products.mjs writes it.
import { readFileSync } from "node:fs";
import { packageFile } from "../../../core/package-files.ts";
import { Forest, type StoredForest } from "../../learned/forest.ts";
import { featureValues } from "../../metadata/shared-features.ts";

export const PRODUCT_MODEL_FILE = packageFile("models/products.json");

export type Features = Record<string, number | boolean>;
export type ProductQuestion = "page" | "price" | "sku";

interface StoredScorer {
  /** Each feature's weight in the logit that the trees correct. They know the features by their order here. */
  priors: Record<string, number>;
  forest: StoredForest;
}

export type StoredProductModel = Record<ProductQuestion, StoredScorer>;
/** Gives the probability that the answer is yes. */
export type Scorer = (features: Features) => number;
export type ProductModel = Record<ProductQuestion, Scorer>;

export const featureRow = (features: Features) => new Float32Array(featureValues(features));

export function priorLogit(priors: Record<string, number>, features: Features): number {
  return Object.entries(priors).reduce((sum, [name, weight]) => sum + weight * Number(features[name]), 0);
}

function scorerOf({ priors, forest }: StoredScorer): Scorer {
  const trees = new Forest(forest);
  return (features) => trees.predict(featureRow(features), 0, priorLogit(priors, features));
}

export function productModelOf({ page, price, sku }: StoredProductModel): ProductModel {
  return { page: scorerOf(page), price: scorerOf(price), sku: scorerOf(sku) };
}

let packaged: ProductModel | undefined;

export function packagedProductModel(): ProductModel {
  packaged ??= productModelOf(JSON.parse(readFileSync(PRODUCT_MODEL_FILE, "utf8")));
  return packaged;
}
