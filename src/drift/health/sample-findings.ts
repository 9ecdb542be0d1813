// What a fresh sample says of a spider by itself, with no history to compare it with.
import { callbackOf, type ItemValues, isBlank } from "../../core/item.ts";
import { UNSPACED_SCRIPT } from "../../extract/words.ts";
import type { Spider } from "../../spider/spider.ts";
import type { HealthFinding } from "./checkup.ts";
import { watchedFields } from "./marks.ts";
import { describeVisit, itemsOf, type PageVisit, rowItemsOf } from "./sample.ts";

export interface SampleDemands {
  /** How many items the sample is to have. */
  limit: number;
  minContentLength: number;
}

/** A spider works if it gives this many items. */
export const MIN_ITEMS = 3;
/** A Chinese or Japanese sign says as much as a few letters. */
const LETTERS_PER_SIGN = 3;

const lengthInLetters = (text: string) => text.length * (UNSPACED_SCRIPT.test(text) ? LETTERS_PER_SIGN : 1);

function* tooFewItems(sample: PageVisit[], limit: number, hadPageItems: boolean): Generator<HealthFinding> {
  // A listing may have one row, or say that it has none. But rows do not make up for items that whole pages used to give.
  const hasReadListing =
    rowItemsOf(sample).length > 0 || sample.some(({ result }) => result.reason?.code === "no_rows");
  if (hasReadListing && !hadPageItems) return;
  const found = itemsOf(sample).length;
  const needed = Math.min(MIN_ITEMS, limit);
  if (found >= needed) return;
  const withoutItem = sample.filter(({ result }) => !result.item && !result.rowItems?.length);
  const example = withoutItem.find(({ wantsItem }) => wantsItem) ?? withoutItem[0];
  const message = `a fresh crawl gave ${found} of ${needed} items from ${sample.length} pages`;
  yield { check: "crawling", message: example ? `${message}, e.g. ${describeVisit(example)}` : message };
}

/** An item is judged by the fields that its spider asks for: a product need have no content. */
function isThin(item: ItemValues, spider: Spider, minContentLength: number): boolean {
  const fields = watchedFields(item, spider);
  const shouldHaveText = "content" in fields && (callbackOf(item) !== undefined || item.content !== null);
  if (shouldHaveText) return lengthInLetters(item.content ?? "") < minContentLength;
  return Object.values(fields).every(isBlank);
}

function* thinItems(items: ItemValues[], spider: Spider, minContentLength: number): Generator<HealthFinding> {
  const thin = items.filter((item) => isThin(item, spider, minContentLength));
  if (thin.length * 2 <= items.length) return;
  yield {
    check: "extraction",
    field: "content",
    message: `${thin.length} of ${items.length} fresh items have under ${minContentLength} characters of content, e.g. ${thin[0]?.url}`,
  };
}

export function sampleFindings(
  sample: PageVisit[],
  spider: Spider,
  { limit, minContentLength }: SampleDemands,
  hadPageItems: boolean,
): HealthFinding[] {
  return [...tooFewItems(sample, limit, hadPageItems), ...thinItems(itemsOf(sample), spider, minContentLength)];
}
