// Takes a spider's kept pages through a reextraction in small portions, each of which is saved whole.

import { setImmediate as letOthersRun } from "node:timers/promises";
import type { Log } from "../../core/log.ts";
import type { Reason } from "../../core/outcomes.ts";
import type { KeptRows, PageOfRows } from "../../store/kept-rows.ts";
import type { KeptForRewrite, Rewriter } from "../../store/store.ts";
import type { PageToRead, Rereading, RowReading } from "./read-again.ts";
import { RowLedger } from "./row-ledger.ts";
import { countItem, countRow, countRowFault, emptyTally, pluginFault, type ReextractionTally } from "./tally.ts";

/** Of compressed HTML. Reading so much takes well under a second, and saving its items some tens of milliseconds. */
const PORTION_BYTES = 64 * 1024;

export interface PortionReader {
  read(pages: PageToRead[]): Promise<(Rereading | RowReading)[]>;
  /** How many portions it may be given before the first of them is saved. */
  atOnce: number;
}

interface BegunPortion {
  pages: PageToRead[];
  reading: ReturnType<PortionReader["read"]>;
}

interface RewriteSteps {
  reader: PortionReader;
  /** Nothing is saved in a dry run. */
  dryRun: boolean;
  signal: AbortSignal;
  log: Log;
  /** After each portion, with the number of pages so far. */
  onPortion(pages: number): void;
}

interface RowWork {
  tally: ReextractionTally;
  /** By the ids of their URLs. */
  pagesOfRows: Map<number, PageOfRows>;
  ledger: RowLedger;
  /** Absent in a dry run. */
  save: KeptRows["save"] | undefined;
}

function sizeOf({ snapshots: [latest] }: KeptForRewrite): number {
  return (latest?.body.length ?? 0) + (latest?.rendered?.length ?? 0) + (latest?.extras?.length ?? 0);
}

async function* portionsOf(rewriter: Rewriter): AsyncGenerator<KeptForRewrite[]> {
  for await (const batch of rewriter.batches()) {
    let portion: KeptForRewrite[] = [];
    let bytes = 0;
    for (const page of batch) {
      if (portion.length > 0 && bytes + sizeOf(page) > PORTION_BYTES) {
        yield portion;
        portion = [];
        bytes = 0;
      }
      portion.push(page);
      bytes += sizeOf(page);
    }
    yield portion;
  }
}

/** Gives the portions in their order, and keeps up to `atOnce` of them under way. */
async function* beginPortions(
  rewriter: Rewriter,
  pagesOfRows: RowWork["pagesOfRows"],
  { read, atOnce }: PortionReader,
): AsyncGenerator<BegunPortion> {
  const begun: BegunPortion[] = [];
  for await (const portion of portionsOf(rewriter)) {
    const pages = portion.map((page) => ({ ...page, rowCallback: pagesOfRows.get(page.urlId)?.callback }));
    const reading = read(pages);
    // A failure is thrown when its turn comes.
    reading.catch(() => {});
    begun.push({ pages, reading });
    if (begun.length === atOnce) yield begun.shift() as BegunPortion;
  }
  yield* begun;
}

const NOW_ROWS: Reason = { code: "no_match", message: "the page now gives rows" };
export const NOW_ONE_ITEM: Reason = { code: "no_match", message: "the page now gives one item, and no rows" };

/** Counts and saves the rows that the page gives, or notes that it no longer gives its stored ones. */
async function rewriteRows(page: KeptForRewrite, result: Rereading | RowReading, work: RowWork): Promise<void> {
  const { ledger, tally, save } = work;
  const stored = work.pagesOfRows.get(page.urlId);
  if (result.fate !== "rows") {
    const reason = "reason" in result ? result.reason : NOW_ONE_ITEM;
    if (stored) await ledger.noteNoRows(stored, result.fate === "needs_fetch" ? "needs_fetch" : "lost", reason);
    return;
  }
  const { fates, fault, toSave } = await ledger.enter(page.urlId, stored, result);
  if (toSave) await save?.(toSave);
  for (const fate of fates) countRow(tally, fate);
  if (fault) countRowFault(tally, result.url, fault);
}

/** What becomes of the item that the page has, or gets, as a whole. Nothing for a page that only ever had rows. */
export function fateOfItem({ item, rowCallback }: PageToRead, result: Rereading | RowReading): Rereading | undefined {
  if (result.fate === "rows") return item && { fate: "lost", before: item, reason: NOW_ROWS };
  return rowCallback === undefined || item || result.fate === "gained" ? result : undefined;
}

function countPage(tally: ReextractionTally, page: PageToRead, result: Rereading | RowReading, log: Log): void {
  tally.pages++;
  const ofItem = fateOfItem(page, result);
  if (ofItem) countItem(tally, ofItem);
  const fault = pluginFault(result);
  if (fault === undefined) return;
  tally.plugin_errors++;
  log("error", `failed ${page.snapshots[0]?.url}: ${fault}`);
}

/** When the signal fires, the portions under way are given up. The tally then has just the portions that were saved. */
export async function rewriteItems(
  { rewriter, rows }: { rewriter: Rewriter; rows: KeptRows },
  { reader, dryRun, signal, log, onPortion }: RewriteSteps,
): Promise<{ interrupted: boolean } & ReextractionTally> {
  const tally = emptyTally();
  const pagesOfRows = new Map((await rows.pages()).map((page) => [page.urlId, page]));
  const work = { tally, pagesOfRows, ledger: new RowLedger(rows), save: dryRun ? undefined : rows.save };
  for await (const { pages, reading } of beginPortions(rewriter, pagesOfRows, reader)) {
    const results = await reading.catch((error) => (signal.aborted ? undefined : Promise.reject(error)));
    if (!results || signal.aborted) return { interrupted: true, ...tally };
    const read = pages.map((page, index) => ({ page, result: results[index] as Rereading | RowReading }));
    const toSave = read.flatMap(({ page, result }) =>
      result.fate !== "rows" && result.toSave ? { page, ...result.toSave } : [],
    );
    if (!dryRun && toSave.length > 0) await rewriter.save(toSave);
    for (const { page, result } of read) {
      await rewriteRows(page, result, work);
      countPage(tally, page, result, log);
    }
    onPortion(tally.pages);
    // SQLite answers at once, so without a thread nothing else would let an abort arrive.
    await letOthersRun();
  }
  for (const row of work.ledger.missing) countRow(tally, row);
  return { interrupted: false, ...tally };
}
