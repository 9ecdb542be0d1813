// What a page gives a callback with `rows` or `iterate`: its rows, the pages that they link to, and its next page.
import type { Reason } from "../../core/outcomes.ts";
import { shownPage } from "../../extract/chain.ts";
import { type CallbackInput, iterateRows, rootOf } from "../../extract/fields/callback.ts";
import { rowsAt } from "../../extract/fields/evaluate.ts";
import { errorInJson, frameOf, showsFrame, whyNoRows } from "../../extract/fields/no-rows.ts";
import { readRows } from "../../extract/fields/rows.ts";
import { wallOf } from "../../extract/walls/wall.ts";
import { isCounted } from "../../spider/next.ts";
import type { Callback, Listing } from "../../spider/schema.ts";
import type { Spider } from "../../spider/spider.ts";
import { type ListingPage, turnPage, whyRepeated } from "./paging.ts";
import { type IoRequest, mayRenderPast, type PageVerdict, type ParsedPage, rulesOutItem } from "./verdict-kinds.ts";

export interface ListingTask {
  parsed: ParsedPage;
  input: CallbackInput;
  name: string;
  callback: Callback;
  /** The callback's `rows`, or else its `iterate`. */
  listing: Listing;
  spider: Spider;
}

interface Reading extends Pick<PageVerdict, "rowItems" | "rows" | "reason"> {
  rowCount: number;
  rowIds: string[];
  everyFieldMatched: boolean;
}

function linkedRows({ input, callback }: ListingTask): NonNullable<PageVerdict["rows"]> {
  return iterateRows(input, callback).map(({ url, row }) => ({
    url,
    row: { ...input.row, ...row },
    callback: callback.iterate?.follow.callback as string,
  }));
}

function readItems(task: ListingTask): Reading {
  const read = readRows(task.name, task.callback, task.input);
  const rows = read.reason?.code === "too_many_rows" ? [] : linkedRows(task);
  return { ...read, rows, rowIds: read.rowItems.map(({ key }) => key) };
}

function readLinks(task: ListingTask): Reading {
  const { input, name, listing } = task;
  const rows = linkedRows(task);
  const entries = listing.json ? rowsAt(input.page, rootOf(input), listing).length : undefined;
  const read = { rows, rowCount: entries ?? rows.length, rowIds: rows.map(({ url }) => url) };
  if (rows.length > 0) return { ...read, everyFieldMatched: true };
  const reason: Reason =
    entries === 0
      ? whyNoRows(`callbacks.${name}.iterate`, listing, 0, input)
      : { code: "no_match", message: `no row of ${name} has a link` };
  return { ...read, reason, everyFieldMatched: false };
}

/** A counted page without rows ends its listing, unless it may be an outage's notice: then stored rows would be removed. */
function pastTheEnd({ parsed, input, name, callback, listing }: ListingTask, wall?: Reason): Reason | undefined {
  const { paging } = parsed.route.extra ?? {};
  if (!paging?.frame || !isCounted(callback.next) || parsed.rendered?.failure) return undefined;
  const page = `page ${paging.pagesRead + 1}`;
  const isEnd = wall ? wall.code === "soft_404" : !listing.empty && showsFrame(input.page, paging.frame);
  if (isEnd) return { code: "no_rows", message: `the listing has ended: ${page} has no rows` };
  const fix = callback.rows ? `; if it does, name what such a page shows in callbacks.${name}.rows.empty` : "";
  return wall ?? { code: "no_match", message: `${page} has no rows, and no sign that the listing ends there${fix}` };
}

const STILL_GROWING: Reason = {
  code: "bad_next",
  message: "the page still grew at the last scroll or click; raise MAX_SCROLLS or MAX_CLICKS",
};

/** Why the page may have more rows than it gave. */
function whyIncomplete({ parsed, input }: ListingTask, { reason }: Reading): Reason | undefined {
  const error = errorInJson(input.json);
  if (error) return { code: "bad_json", message: error };
  return parsed.rendered?.failure ?? reason ?? (parsed.mayHaveMore ? STILL_GROWING : undefined);
}

function verdictOnRows(task: ListingTask, reading: Reading, wall: Reason | undefined): PageVerdict {
  const { rowItems, rows = [], rowIds } = reading;
  if (rowIds.length > 0) {
    const reason = whyIncomplete(task, reading);
    return { outcome: rowItems ? "stored" : "followed", reason, isPartial: reason !== undefined, rowItems, rows };
  }
  const ending = reading.rowCount === 0 && reading.reason?.code === "no_match" ? pastTheEnd(task, wall) : undefined;
  const reason = ending ?? task.parsed.rendered?.failure ?? wall ?? reading.reason;
  if (reason?.code === "no_rows") return { outcome: "followed", reason, rowItems, rows };
  return { outcome: rowItems ? "rejected" : "followed", reason, isPartial: true, rows };
}

function withPaging(verdict: PageVerdict, task: ListingTask, { rowCount, rowIds }: Reading): PageVerdict {
  const { parsed, input, name, callback, listing, spider } = task;
  if (!callback.next) return verdict;
  const { paging, form } = parsed.route.extra ?? {};
  const page: ListingPage = {
    page: shownPage(parsed),
    json: input.json,
    linkHeader: parsed.linkHeader,
    request: { url: paging?.url ?? parsed.url, form },
    rowCount,
    rowIds,
    callback: name,
    next: callback.next,
    paging,
    frame: frameOf(listing, input.page),
  };
  const repeated = whyRepeated(page);
  // The rows are given all the same: the earlier page that had them may be of an earlier crawl.
  if (repeated?.code === "no_rows")
    return verdict.isPartial ? verdict : { ...verdict, outcome: "followed", reason: repeated };
  if (repeated) return withPagingFault(verdict, repeated);
  const { nextPage, fault } = turnPage(page, spider);
  return fault ? withPagingFault(verdict, fault) : { ...verdict, nextPage };
}

/** A page that has failed in itself keeps its own reason. */
export function withPagingFault(verdict: PageVerdict, fault: Reason): PageVerdict {
  return { ...verdict, reason: verdict.outcome === "rejected" ? verdict.reason : fault, isPartial: true };
}

export function listingVerdict(task: ListingTask): PageVerdict | IoRequest {
  const { parsed, input, callback, spider } = task;
  const reading = callback.rows ? readItems(task) : readLinks(task);
  const { reason, rowIds, everyFieldMatched } = reading;
  if (reason?.code === "too_many_rows") return { outcome: "rejected", reason };
  const isKnownEmpty = reason?.code === "no_rows";
  const lacksRows = rowIds.length === 0 && !isKnownEmpty;
  // A wall's own list or table would pass for rows.
  const wall = everyFieldMatched || isKnownEmpty ? undefined : wallOf(input.page, spider.settings);
  const mayShowMore = lacksRows || wall !== undefined || spider.settings.INFINITE_SCROLL;
  if (parsed.mayRender && mayShowMore && mayRenderPast(wall))
    return { next: "render", needsSelector: callback.rows !== undefined && lacksRows };
  if (rowIds.length > 0 && rulesOutItem(wall)) return { outcome: "rejected", reason: wall };
  return withPaging(verdictOnRows(task, reading, wall), task, reading);
}
