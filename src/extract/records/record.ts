// Chooses the one record that a page is about.
import type { PageRecord } from "../../core/records.ts";
import type { Page } from "../../html/page.ts";
import { eventOf } from "./event.ts";
import { jobOf } from "./job.ts";
import { productOf } from "./product/product.ts";
import { declaredRecipeOf, shownRecipeOf } from "./recipe/recipe.ts";
import { threadOf } from "./thread/thread.ts";

/**
 * The first that gives a record wins. A recipe or an event may have a price without being a product, a product has
 * reviews that look like posts, and a forum's post may hold a recipe.
 */
const READERS = [declaredRecipeOf, jobOf, eventOf, productOf, threadOf, shownRecipeOf];

function readRecord(page: Page): PageRecord | null {
  for (const read of READERS) {
    const record = read(page);
    if (record) return record;
  }
  return null;
}

export function recordOf(page: Page): PageRecord | null {
  return page.derive(readRecord);
}
