// Writes a spider that makes an item of each row of a listing. `html-listing.ts` or `json-listing.ts` learns the
// listing. This file drafts the spider, and tries it on the listing's pages as a crawl would run it.
import type { JsonObject } from "../../core/article.ts";
import { ScrapaiError } from "../../core/errors.ts";
import { fieldsOf, type ItemValues, isBlank, type RowItem } from "../../core/item.ts";
import { NO_LOST_PAGES } from "../../core/left-out.ts";
import { processPage } from "../../crawl/pages/process-page.ts";
import { contentType, type Reply } from "../../net/reply.ts";
import { estimateField } from "../../selectors/confidence.ts";
import { countOf } from "../../selectors/counting.ts";
import type { ColumnType } from "../../selectors/rows/columns/column-types.ts";
import type { Column } from "../../selectors/rows/columns/columns.ts";
import { keyOf } from "../../selectors/rows/columns/key.ts";
import { spreadOver } from "../../selectors/rows/measures.ts";
import { Router } from "../../spider/routing.ts";
import type { Spider } from "../../spider/spider.ts";
import type { SpiderBrief } from "../brief.ts";
import { confidenceAfter, SpiderDraft } from "../draft/draft.ts";
import { draftGivenSettings } from "../draft/given-settings.ts";
import { finishDraft } from "../draft/spider-text.ts";
import { warnOfCharset } from "../draft/trial.ts";
import type { SiteReader } from "../sample/site-reader.ts";
import { namedByExamples } from "./examples.ts";
import { htmlListingOf } from "./html-listing.ts";
import { jsonListingOf } from "./json-listing.ts";
import type { Listing, OtherList } from "./listing.ts";

export interface FoundRows {
  /** How many items the pages that were read give. */
  count: number;
  pages: number;
  columns: { name: string; type: ColumnType; filled: number }[];
  key: string[];
  /** The first few rows, with a value for each column. */
  first: JsonObject[];
  other_lists: OtherList[];
}

const CALLBACK = "parse_row";
const SHOWN_ROWS = 5;
const MAX_WEIGHED_ROWS = 200;
const SNIFFED_BYTES = 100;
const MAX_KEY_CONFIDENCE = 0.99;
const WAIT_SECONDS = 15;
/** Below this, the user is asked to look. */
const SURE_ENOUGH = 0.7;

const whereRowsAre = ({ source }: Listing) => ("selector" in source ? source.selector : source.json_path);

/** A request for a page leaves a JSON body unread. Some APIs call their JSON text, or even HTML. */
function mayBeJson({ headers, body }: Reply): boolean {
  const start = Buffer.from(body.subarray(0, SNIFFED_BYTES)).toString();
  return /json|javascript/.test(contentType(headers).type ?? "") || /^\s*(?:\{\s*"|\[\s*\{)/.test(start);
}

function draftSpider(listing: Listing, columns: readonly Column[], key: string[], brief: SpiderBrief): SpiderDraft {
  const draft = new SpiderDraft();
  draft.set(["name"], brief.name);
  draft.set(["source_url"], brief.url);
  draft.set(["start_urls"], [listing.pages[0]?.url]);
  const callback = ["callbacks", CALLBACK];
  draft.set([...callback, "rows"], { ...listing.source, ...(key.length > 0 && { key }) }, "Each row becomes an item.");
  if (listing.next) draft.set([...callback, "next"], listing.next.written);
  for (const { name, directive } of columns) draft.set([...callback, "extract", name], directive);
  if (listing.needsBrowser) {
    draft.setting("BROWSER_ENABLED", true, "The rows are not there until the page's scripts have run.");
    draft.setting("PLAYWRIGHT_WAIT_SELECTOR", whereRowsAre(listing));
    draft.setting("PLAYWRIGHT_WAIT_TIMEOUT", WAIT_SECONDS);
  }
  return draft;
}

/** @throws ScrapaiError if the first page gives no item */
function rowsOfTrial(spider: Spider, listing: Listing, draft: SpiderDraft): RowItem[] {
  const router = new Router(spider);
  return listing.pages.flatMap((page, index) => {
    const result = processPage({ ...page, route: router.routeStart(page.url), isStart: index === 0 }, spider, router);
    const { rowItems = [], reason } = result.next === "store" ? result : {};
    if (index === 0 && rowItems.length === 0)
      throw new ScrapaiError(
        reason?.code ?? "no_rows",
        `${page.url}: its rows give no item: ${reason?.message ?? "no field matched"}.`,
      );
    if (reason) draft.warnings.push(`${page.url}: ${reason.message}.`);
    return rowItems;
  });
}

/** A row without a link of its own has its page's `url`, which is no value of that column. */
function valuesOf(item: ItemValues, columns: readonly Column[], pages: Listing["pages"]): JsonObject {
  const url = pages.some((page) => page.url === item.url) ? null : item.url;
  const fields: JsonObject = { ...fieldsOf(item), url };
  return Object.fromEntries(columns.map(({ name }) => [name, fields[name] ?? null]));
}

/** A column that goes by its place, and whose values are not all alike, may mix two parts of a row. */
function warnOfPlacedColumns(draft: SpiderDraft, columns: readonly Column[]): void {
  for (const { name, values } of columns.filter(({ goesByPlace }) => goesByPlace)) {
    const readings = spreadOver(values, MAX_WEIGHED_ROWS).map((value) => (value ? [value] : []));
    const { unlike } = estimateField({ readings, isNamed: false }).findings;
    if (unlike > 0)
      draft.warnings.push(
        `Check ${name}. It is found by its place alone, and gives another kind of value in ${unlike} of ${readings.length} rows.`,
      );
  }
}

function weighChoices(
  draft: SpiderDraft,
  listing: Listing,
  key: string[],
  counts: { rows: number; items: number },
): void {
  const { confidence, next, pages, otherLists } = listing;
  const { rows, items } = counts;
  const where = pages.length > 1 ? `${pages.length} pages` : "the page";
  const rivals = otherLists.length > 0 ? "ahead of the other lists" : "and there is no other list";
  draft.addWeighedChoice(`rows: ${whereRowsAre(listing)}`, confidence, `${rows} like rows on ${where}, ${rivals}`);
  const keyConfidence = Math.min(confidenceAfter({ agreed: items, checked: items }), MAX_KEY_CONFIDENCE);
  if (key.length > 0)
    draft.addWeighedChoice(`key: ${key.join(", ")}`, keyConfidence, `filled and different in all ${items} rows`);
  else
    draft.warnings.push(
      'No lasting field tells the rows apart, so a row that changes will count as a new one. Name a "key" if you know one.',
    );
  if (next)
    draft.addChoice(
      `next: ${
        next.written.css ??
        Object.entries(next.written)
          .map((pair) => pair.join(" "))
          .join(", ")
      }`,
      next.trial,
      next.basis,
    );
  if (items < rows)
    draft.warnings.push(`${rows - items} of the ${rows} rows only repeat others, and give no item of their own.`);
}

/**
 * `scout` is the spider that `scoutFor` gives for the brief, and that `reader` fetches with.
 * @throws PageError if the first page cannot be had
 * @throws ScrapaiError if it has no rows, or none that shows an example
 */
export async function writeRowsSpider(brief: SpiderBrief, scout: Spider, reader: SiteReader) {
  const site = { brief, settings: scout.settings, reader };
  const answer = await reader.read(brief.url, "page");
  const listing = mayBeJson(answer.reply)
    ? await jsonListingOf(answer.reply.url, site)
    : await htmlListingOf(answer, site);
  const { columns, warnings } = namedByExamples(listing.columns, brief);
  if (columns.length === 0)
    throw new ScrapaiError(
      "no_rows",
      `${brief.url}: the rows of ${whereRowsAre(listing)} all say the same. Point to another list with an ${brief.optionNames.example}.`,
    );
  const key = keyOf(columns);
  const draft = draftSpider(listing, columns, key, brief);
  draftGivenSettings(draft, brief.settings, scout.settings);
  const requests = await reader.requestCount();
  const { text, spider } = finishDraft(draft, brief, scout, requests);

  if (listing.confidence < SURE_ENOUGH)
    draft.warnings.push(
      `These may not be the rows that you want. An ${brief.optionNames.example} picks a list by a value in it.`,
    );
  draft.warnings.push(...listing.warnings, ...warnings);
  warnOfPlacedColumns(draft, columns);
  const rowItems = rowsOfTrial(spider, listing, draft);
  const items = [...new Map(rowItems.map(({ key, item }) => [key, item])).values()];
  weighChoices(draft, listing, key, { rows: rowItems.length, items: items.length });
  warnOfCharset(draft, items, scout);
  const values = items.map((item) => valuesOf(item, columns, listing.pages));
  const rows: FoundRows = {
    count: items.length,
    pages: listing.pages.length,
    columns: columns.map(({ name, type }) => ({ name, type, filled: countOf(values, (row) => !isBlank(row[name])) })),
    key,
    first: values.slice(0, SHOWN_ROWS),
    other_lists: listing.otherLists,
  };
  const { choices } = draft;
  const preview = items.slice(0, SHOWN_ROWS);
  return {
    name: brief.name,
    text,
    requests,
    choices,
    preview,
    fields: [],
    lost_much: NO_LOST_PAGES,
    warnings: draft.warnings,
    rows,
  };
}
