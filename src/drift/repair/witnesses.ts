// A witness is a stored item together with its page as it is today: its values say what a selector must find there.
import type { Json } from "../../core/article.ts";
import { ScrapaiError } from "../../core/errors.ts";
import { fieldsOf, type ItemValues } from "../../core/item.ts";
import { readJsonReply } from "../../crawl/pages/json-reply.ts";
import { Page } from "../../html/page.ts";
import { readsJson } from "../../spider/callbacks.ts";
import type { Callback } from "../../spider/schema.ts";
import type { Spider } from "../../spider/spider.ts";
import { type PackedSnapshot, snapshotHtml, unpackSnapshot } from "../../store/snapshot.ts";
import { prevailingObstacle, showsOwnPage } from "../health/access.ts";
import type { PastItem } from "../health/history.ts";
import { type ItemMark, isFieldMark, partsOf } from "../health/marks.ts";
import { withNotices } from "../health/notices.ts";
import type { PageSource } from "../health/page-source.ts";
import { type PageVisit, revisit } from "../health/sample.ts";
import { allMarks, itemsToRevisit, usualMarks, whileItWorked } from "../health/usual-marks.ts";

export interface RepairWitness {
  past: PastItem;
  page: Page;
  /** The reply, for a callback that reads JSON. */
  json?: Json | undefined;
  /** The page as it was fetched, and what the spider as it is made of it. */
  visit: { snapshot: PackedSnapshot; callback: string; item: ItemValues | undefined };
}

/** One kind of item that a spider has stored. */
export interface StoredKind {
  /** Its callback's name, or `ARTICLE_KIND`. */
  kind: string;
  history: PastItem[];
  witnesses: RepairWitness[];
}

/** The right value of one field on a witness's page. */
export interface KnownValue {
  page: Page;
  json?: Json | undefined;
  wanted: Json;
  /** The stored title, which the `custom` extractor leaves out of the content. */
  title: string | null;
}

/** The fields that an article takes from the page's metadata where their selector finds nothing. */
export const FIELDS_WITH_FALLBACK = ["title", "author", "published_date"];

const PAGES_WITHOUT_A_FIELD = 2;

/** The fullest items of one kind, and some that lack an optional field, where its selector must find nothing. */
export function chooseItems(history: PastItem[], count: number): PastItem[] {
  const fieldMarks = allMarks(history).filter(isFieldMark);
  const fullest = itemsToRevisit(history, count, [...new Set([...usualMarks(history), ...fieldMarks])]);
  const lacking = fieldMarks.flatMap((mark) =>
    whileItWorked(history, mark)
      .filter(({ marks }) => !marks.has(mark))
      .slice(0, PAGES_WITHOUT_A_FIELD),
  );
  return [...new Set([...fullest, ...lacking])];
}

export const jsonOfSnapshot = (snapshot: PackedSnapshot, callback: Callback | undefined) =>
  readsJson(callback) ? readJsonReply(unpackSnapshot(snapshot)).reply.json : undefined;

/** @throws ScrapaiError if the site is down, or keeps the crawler out */
export function demandAccess(visits: readonly PageVisit[]): void {
  const hindrance = prevailingObstacle(visits);
  if (!hindrance) return;
  const message = `nothing can be verified, so nothing was changed: ${hindrance.message}.`;
  throw new ScrapaiError(hindrance.obstacle, message);
}

/** Leaves out the items whose pages are gone. @throws what `demandAccess` does */
export async function fetchWitnesses(items: PastItem[], spider: Spider, pages: PageSource): Promise<RepairWitness[]> {
  const { DEFAULT_CHARSET } = spider.settings;
  const visits = withNotices(await revisit(pages, spider, items), DEFAULT_CHARSET);
  demandAccess(visits);
  return visits.filter(showsOwnPage).flatMap(({ past, callback, result: { snapshot, item } }) => {
    if (!snapshot) return [];
    const page = new Page(snapshotHtml(snapshot, DEFAULT_CHARSET), snapshot.url);
    const visit = { snapshot, callback: callback ?? "", item };
    return { past, page, visit, json: jsonOfSnapshot(snapshot, spider.callbacks[visit.callback]) };
  });
}

/**
 * The values of the mark's field that can be trusted: those of the items that have the mark, and the blanks from the
 * time when the spider still worked.
 */
export function knownValues(mark: ItemMark, { history, witnesses }: StoredKind): KnownValue[] {
  const field = partsOf(mark).name;
  const fromWorkingSpider = new Set(whileItWorked(history, mark));
  const isRightlyBlank = (past: PastItem) => fromWorkingSpider.has(past) && !past.marks.has(`field:${field}`);
  return witnesses
    .filter(({ past }) => past.marks.has(mark) || isRightlyBlank(past))
    .map(({ past, page, json }) => ({
      page,
      json,
      wanted: fieldsOf(past.values)[field] ?? null,
      title: past.values.title,
    }));
}
