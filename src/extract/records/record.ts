// Chooses the one record that a page is about.
import type { PageRecord } from "../../core/records.ts";
import type { Page } from "../../html/page.ts";
import { eventOf } from "./event.ts";
import { jobOf } from "./job.ts";
import { productOf } from "./product/product.ts";
import { declaredRecipeOf, shownRecipeOf } from "./recipe/recipe.ts";

function readRecord(page: Page): PageRecord | null {
  return declaredRecipeOf(page) ?? jobOf(page) ?? eventOf(page) ?? productOf(page) ?? shownRecipeOf(page) ?? null;
}

export function recordOf(page: Page): PageRecord | null {
  return page.derive(readRecord);
}
