// What a page describes beside its text. These keys are stored and printed, so none may be renamed.
import type { Origin } from "./article.ts";

export const RECORD_TYPES = ["product", "recipe", "thread", "job", "event"] as const;
export type RecordType = (typeof RECORD_TYPES)[number];

/** `provenance` says where each field was read. It has null where the page gives no value. */
type RecordOf<Type extends RecordType, Fields> = { type: Type } & Fields & {
    provenance: Record<keyof Fields, Origin | null>;
  };

export type ProductFields = {
  name: string | null;
  /** What a buyer pays for this product today. */
  price: number | null;
  /** The higher price that the page strikes out or compares with. */
  regular_price: number | null;
  /** ISO 4217. */
  currency: string | null;
  sku: string | null;
  gtin: string | null;
  mpn: string | null;
  brand: string | null;
  /** A member of schema.org's ItemAvailability, such as `InStock`. */
  availability: string | null;
  images: string[] | null;
};

export type RecipeFields = {
  name: string | null;
  ingredients: string[] | null;
  instructions: string[] | null;
  yields: string | null;
  /** The times are in minutes. */
  total_time: number | null;
  prep_time: number | null;
  cook_time: number | null;
};

/** `date` is ISO 8601. */
export type Post = { text: string; author: string | null; date: string | null };
export type ThreadFields = { posts: Post[] };

export type ProductRecord = RecordOf<"product", ProductFields>;
export type RecipeRecord = RecordOf<"recipe", RecipeFields>;
export type ThreadRecord = RecordOf<"thread", ThreadFields>;

export type PageRecord = ProductRecord | RecipeRecord | ThreadRecord;
