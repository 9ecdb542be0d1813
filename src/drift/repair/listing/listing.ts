// Mends a callback with `rows`: first what finds the rows, then each field within them, then the way to the next page.
import type { Json, JsonObject } from "../../../core/article.ts";
import { type Path, withChanges } from "../../../core/difference.ts";
import { isBlank } from "../../../core/item.ts";
import { replayWithHooks } from "../../../crawl/pages/replay.ts";
import type { Page } from "../../../html/page.ts";
import { without } from "../../../html/without.ts";
import { sumOf } from "../../../selectors/counting.ts";
import { Router } from "../../../spider/routing.ts";
import { buildSpider, type Spider } from "../../../spider/spider.ts";
import type { SpiderRecords } from "../../health/records.ts";
import type { ExaminedListing } from "../../rows/examine.ts";
import { hasAnswered, type ListingVisit, pageOfVisit, rowsOfVisit } from "../../rows/listings.ts";
import { pagesAfter } from "../../rows/lost-page.ts";
import { type ComparedRow, comparedRow, oneOfEachKey, pairByKeys, pairRows, unpaired } from "../../rows/pairing.ts";
import { duplicateKeys, type RowFault, rowFaults } from "../../rows/row-faults.ts";
import { checkedOn, type Mending, MIN_PAGES_TO_VERIFY, repaired } from "../mending.ts";
import type { ComparedValues } from "../samples.ts";
import { jsonOfSnapshot } from "../witnesses.ts";
import { mendColumn } from "./columns.ts";
import { findElements } from "./find-elements.ts";
import { findEntries } from "./find-entries.ts";
import type { RowSearch } from "./found-rows.ts";
import { mendNext } from "./next-link.ts";

/** What today's pages give, by the spider as it is and with the verified changes. */
export interface RowsRepair {
  callback: string;
  pages: number;
  before: number;
  after: number;
  /** Those of `after` that have a stored row's key, and so its id. */
  known: number;
  /** One row. `before` is null if the spider as it is does not give it. */
  example: { before: JsonObject | null; after: JsonObject } | null;
}

interface FetchedPage {
  visit: ListingVisit;
  /** With all its elements. */
  page: Page;
  json: Json | undefined;
}

/** The rows of each fetched page. */
type RowsByVisit = Map<ListingVisit, ComparedRow[]>;

/** A few stored rows in a sidebar, such as "recently viewed", are not the listing. */
const MIN_REMAINING_SHARE = 0.5;

/** A new selector is held to more than an old one: it may miss next to none of the stored rows that are still shown. */
const MAX_MISSED_SHARE = 0.02;
/** A selector is too wide if the rows grow by this factor, and the new ones have under this share of the usual fields. */
const MAX_GROWTH = 1.1;
const MIN_FULLNESS = 0.9;

const unverified = (path: Path, fault: string): Mending => ({
  path,
  state: "unverified",
  misleads: false,
  fault,
  edits: [],
});
const working = (path: Path): Mending => ({ path, state: "working", misleads: false, fault: "", edits: [] });
const faultIn = ({ faults }: ExaminedListing, part: RowFault["part"]) => faults.find((fault) => fault.part === part);

const filledFields = ({ fields }: ComparedRow) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => !isBlank(value)));

function fetchedPages({ callback, visits }: ExaminedListing, spider: Spider): FetchedPage[] {
  return visits.filter(hasAnswered).flatMap((visit) => {
    const page = pageOfVisit(visit, spider);
    const { snapshot } = visit.result;
    if (!page || !snapshot) return [];
    return { visit, page, json: jsonOfSnapshot(snapshot, callback) };
  });
}

function searchRows({ callback, standard }: ExaminedListing, fetched: FetchedPage[], { settings }: Spider): RowSearch {
  const { rows, extract } = callback;
  const pages = fetched.map(({ page: whole, json }) => {
    const page = without(whole, settings.REMOVE_SELECTORS);
    return { page, root: json === undefined ? page.document : { json } };
  });
  if (rows?.json) return findEntries(pages, rows.json, extract, standard);
  const documents = pages.map(({ page }) => page);
  return rows ? findElements(documents, rows.selector, extract, standard) : { found: [], source: undefined };
}

/** What a crawl would make of the fetched pages after these changes. */
async function rowsAfter(
  mendings: Mending[],
  name: string,
  fetched: FetchedPage[],
  spider: Spider,
): Promise<RowsByVisit> {
  const [definition, options] = spider.recipe;
  const edits = mendings.flatMap((mending) => mending.edits);
  const mended = buildSpider(withChanges(definition, edits), {
    ...options,
    plugins: spider.plugins,
    root: spider.root,
  });
  const rows: RowsByVisit = new Map();
  for (const { visit } of fetched) {
    const snapshot = visit.result.snapshot && { ...visit.result.snapshot, id: 0, createdAt: new Date().toISOString() };
    const replayed = snapshot && (await replayWithHooks(snapshot, name, mended, new Router(mended)));
    rows.set(visit, replayed?.rowItems?.map((row) => comparedRow(row, snapshot?.url ?? visit.url)) ?? []);
  }
  return rows;
}

/** When the stored rows cannot be found again, whatever is at fault stays so. */
function withoutWitnesses(listing: ExaminedListing, search: RowSearch, rowsPath: Path): Mending[] {
  const { name, faults, standard } = listing;
  const why =
    search.source !== undefined && search.found.length === 0
      ? "no selector gives the stored rows that the pages still show"
      : `the pages show ${search.found.length} of ${standard.length} stored rows, where it takes ${MIN_PAGES_TO_VERIFY} to verify a change`;
  const broken = faults.filter(({ part }) => part === "rows" || part === "field");
  const pathOf = (fault: RowFault) => (fault.part === "rows" ? rowsPath : ["callbacks", name, "extract", fault.name]);
  const mendings = broken.map((fault) => unverified(pathOf(fault), `${fault.description}, and ${why}`));
  return faultIn(listing, "rows") ? mendings : [working(rowsPath), ...mendings];
}

function mendRowsAndFields(listing: ExaminedListing, fetched: FetchedPage[], spider: Spider): Mending[] {
  const { name, callback, faults, isShown } = listing;
  const [definition] = spider.recipe;
  const rowsPath = ["callbacks", name, "rows", callback.rows?.json ? "json_path" : "selector"];
  const search = searchRows(listing, fetched, spider);
  const { found, source } = search;
  if (found.length < MIN_PAGES_TO_VERIFY) return withoutWitnesses(listing, search, rowsPath);
  const fault = faultIn(listing, "rows")?.description ?? "does not give the stored rows";
  const isRedesigned = faults.some(({ part }) => part !== "next");
  // A selector that gives the right rows is left alone, even if a better one could be found.
  const edits = source !== undefined && isRedesigned ? [{ path: rowsPath, after: source }] : [];
  const ofRows =
    edits.length > 0 ? repaired(unverified(rowsPath, fault), edits, checkedOn(found.length), []) : working(rowsPath);
  if (source !== undefined && !isRedesigned) return [ofRows];
  const ofFields = Object.entries(callback.extract).map(([field, directive]) => {
    const path = ["callbacks", name, "extract", field];
    return mendColumn({ name: field, directive, definition, path, found, isShown, isRedesigned });
  });
  return [ofRows, ...ofFields];
}

/** A listing may grow, but its new rows are then as full as its old ones. */
function countStrays(standard: ComparedRow[], rows: ComparedRow[], usual: number): number {
  const pairs = pairRows(standard, rows);
  const unknown = unpaired(standard, rows, pairs).fresh;
  const fullness = (some: ComparedRow[]) => sumOf(some, (row) => Object.keys(filledFields(row)).length) / some.length;
  const arePoorer = fullness(unknown) < fullness(pairs.map(({ fresh }) => fresh)) * MIN_FULLNESS;
  return rows.length > usual * MAX_GROWTH && arePoorer ? unknown.length : 0;
}

/** What is still wrong after the changes, beyond the fields that are known to stay broken. */
function faultsLeft(listing: ExaminedListing, mendings: Mending[], rowsByVisit: RowsByVisit): Mending[] {
  const { name, callback, standard, isShown } = listing;
  const rows = [...rowsByVisit.values()].flat();
  const isKnown = mendings.some(({ state }) => state === "unverified");
  const hasNewRows = mendings[0]?.state === "repaired";
  if (isKnown || (listing.faults.length === 0 && !hasNewRows)) return [];
  const rowsPath = ["callbacks", name, "rows"];
  const usual = sumOf([...rowsByVisit.keys()], ({ stored }) => stored?.liveRows ?? 0);
  const given = oneOfEachKey(rows).length;
  const shortfall = hasNewRows
    ? given < usual * MIN_REMAINING_SHARE && `would give only ${given} rows where the same pages had ${usual}`
    : mendings.every(({ state }) => state === "working") && faultIn(listing, "rows")?.description;
  if (shortfall) return [unverified(rowsPath, `${shortfall}, and the others are not on the pages`)];
  const strays = hasNewRows ? countStrays(standard, oneOfEachKey(rows), usual) : 0;
  if (strays > 0)
    return [unverified(rowsPath, `would also give ${strays} rows that have fewer fields than the stored ones`)];
  const left = [
    ...rowFaults(callback, standard, rows, isShown, hasNewRows ? MAX_MISSED_SHARE : undefined),
    ...duplicateKeys(rows, callback.rows?.key ?? []),
  ];
  return left.map(({ part, name: field, description }) => {
    if (part === "key") return unverified([...rowsPath, "key"], `${description}, and only you can choose another`);
    return unverified(part === "rows" ? rowsPath : ["callbacks", name, "extract", field], description);
  });
}

/**
 * A callback that stores nothing, or has lost its key, is changed only if all of it then works. Otherwise the next crawl
 * would write blanks and wrong values over the stored rows, or store them again under new ids.
 */
function withheldIfPartial({ callback }: ExaminedListing, mendings: Mending[]): Mending[] {
  const key = callback.rows?.key ?? [];
  const identifies = ({ path }: Mending) => path[2] === "rows" || key.length === 0 || key.includes(String(path[3]));
  const broken = mendings.filter(({ state }) => state === "unverified").map(({ path }) => path.at(-1));
  if (broken.length === 0 || !mendings.some((one) => one.state !== "working" && identifies(one))) return mendings;
  return mendings.map((mending) => {
    if (mending.state !== "repaired") return mending;
    const found = JSON.stringify(mending.edits[0]?.after);
    return unverified(
      mending.path,
      `${mending.fault}, and ${found} is held back while ${broken.join(" and ")} cannot be verified`,
    );
  });
}

function mendPaging(listing: ExaminedListing, fetched: FetchedPage[], rows: RowsByVisit, spider: Spider): Mending[] {
  const { name, callback } = listing;
  const pages = fetched.map(({ visit, page, json }) => {
    const keys = new Set(rows.get(visit)?.map(({ key }) => key));
    const [following] = pagesAfter(visit, listing).filter((later) =>
      rows.get(later)?.some(({ key }) => !keys.has(key)),
    );
    const request = { url: visit.url, form: visit.form };
    return { input: { page, json, request, rowCount: keys.size }, following: following?.url };
  });
  const { next } = callback;
  if (next?.by === "link" || next?.by === "cursor")
    return [mendNext(next, ["callbacks", name, "next"], spider.recipe[0], pages)];
  const lost = faultIn(listing, "next");
  const path = next ? ["callbacks", name, "next"] : ["rules"];
  return lost ? [unverified(path, `${lost.description}, and only a next link or a cursor is rewritten`)] : [];
}

/** `iterate` beside `rows` is not mended, and a repair must not seem complete while it finds nothing. */
function lostLinks({ name, callback }: ExaminedListing, fetched: FetchedPage[], mendings: Mending[]): Mending[] {
  const hasNewRows = mendings.some(({ state }) => state === "repaired");
  const hasLinks = ({ visit }: FetchedPage) =>
    Array.from(visit.result.links ?? []).some(({ route }) => route?.extra?.source === "row");
  if (!callback.iterate || !hasNewRows || fetched.some(hasLinks)) return [];
  const fault = `finds no link on ${fetched.length} of ${fetched.length} pages, and is not rewritten`;
  return [unverified(["callbacks", name, "iterate"], fault)];
}

async function compare(
  { name, standard }: ExaminedListing,
  before: ComparedRow[],
  rows: RowsByVisit,
  records: SpiderRecords,
): Promise<RowsRepair> {
  const after = oneOfEachKey([...rows.values()].flat());
  const example = pairByKeys(standard, after)[0]?.fresh ?? after[0];
  const earlier = pairRows(before, after).find(({ fresh }) => fresh === example)?.stored;
  const sameRow =
    earlier ?? (before.length === after.length ? before[after.indexOf(example as ComparedRow)] : undefined);
  return {
    callback: name,
    pages: rows.size,
    before: before.length,
    after: after.length,
    known: await records.countRowsWithKeys(after.map(({ key }) => key)),
    example: example ? { before: sameRow ? filledFields(sameRow) : null, after: filledFields(example) } : null,
  };
}

/** The stored rows that the pages still give. If they give none, even after the changes, then all the stored ones. */
function compareRows({ standard }: ExaminedListing, before: ComparedRow[], rows: RowsByVisit): ComparedValues[] {
  const after = oneOfEachKey([...rows.values()].flat());
  const byStored = (fresh: ComparedRow[]) =>
    new Map(pairRows(standard, fresh).map((pair) => [pair.stored, pair.fresh]));
  const rowBefore = byStored(before);
  const rowAfter = byStored(after);
  const stillGiven = standard.filter((row) => rowAfter.has(row));
  return (stillGiven.length > 0 ? stillGiven : standard).map((row) => {
    const mended = rowAfter.get(row);
    // A row whose columns have all moved is known only by its place.
    const atSamePlace = mended && before.length === after.length ? before[after.indexOf(mended)] : undefined;
    const today = rowBefore.get(row) ?? atSamePlace;
    return {
      url: row.item.url,
      stored: row.fields,
      before: today?.fields ?? {},
      after: mended?.fields ?? {},
      fallbacks: [],
      storedFallbacks: [],
    };
  });
}

export async function mendListing(listing: ExaminedListing, spider: Spider, records: SpiderRecords) {
  const { name } = listing;
  const fetched = fetchedPages(listing, spider);
  const proposed = mendRowsAndFields(listing, fetched, spider);
  const withProposed = await rowsAfter(proposed, name, fetched, spider);
  const verified = withheldIfPartial(listing, [...proposed, ...faultsLeft(listing, proposed, withProposed)]);
  const isWithheld = proposed.some((mending) => !verified.includes(mending));
  const after = isWithheld ? await rowsAfter([], name, fetched, spider) : withProposed;
  const before = oneOfEachKey(fetched.flatMap(({ visit }) => rowsOfVisit(visit)));
  return {
    mendings: [
      ...verified,
      ...lostLinks(listing, fetched, verified),
      ...mendPaging(listing, fetched, withProposed, spider),
    ],
    rows: await compare(listing, before, after, records),
    compared: compareRows(listing, before, after),
    pages: fetched.map(({ page }) => page),
  };
}
