// A page that picks are made on, or tried on.
import type { AnyNode } from "domhandler";
import { pageOfSnapshot } from "../../crawl/pages/numbered-elements.ts";
import { counterparts } from "../../html/counterparts.ts";
import type { Page } from "../../html/page.ts";
import { without } from "../../html/without.ts";
import type { Spider } from "../../spider/spider.ts";
import type { FetchedSnapshot } from "../../store/copies.ts";

export interface FoundPage {
  snapshot: FetchedSnapshot;
  isKept: boolean;
  /** The rule that took a kept page. */
  rule: number | null;
}

export interface Sample extends FoundPage {
  url: string;
  /** Before `REMOVE_SELECTORS`. */
  whole: Page;
}

export function sampleOf(found: FoundPage, { settings }: Spider): Sample {
  return { ...found, url: found.snapshot.url, whole: pageOfSnapshot(found.snapshot, settings) };
}

/** What the spider's fields are read from. */
export const cleanedPage = ({ whole }: Sample, { settings }: Spider) => without(whole, settings.REMOVE_SELECTORS);

/** The cleaned page has elements of its own. This gives each the number of the one that it was copied from. */
export function numbersAfterCleaning(sample: Sample, spider: Spider): Map<AnyNode | undefined, number> {
  const cleaned = counterparts(sample.whole.document, cleanedPage(sample, spider).document);
  return new Map(sample.whole.elements.map((element, number) => [cleaned.get(element), number]));
}
